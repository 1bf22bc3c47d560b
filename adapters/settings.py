"""Settings, from the environment or `.env`."""

import json
import os
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from decimal import Decimal
from ipaddress import IPv4Network, IPv6Network, ip_network
from typing import Annotated, Any, Literal, get_args
from urllib.parse import urlsplit

from dotenv import dotenv_values
from pydantic import Field, PrivateAttr, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict
from yarl import URL

from bot.hours import read_hours
from bot.oversight import Oversight, Risk
from policy import InputError
from policy.mistakes import unknown

Ids = Annotated[frozenset[str], NoDecode]

_FOR_LIBRARIES = re.compile(r"(OPENAI|HF|SSL_CERT)_\w+|(?i:(https?|all|no)_proxy)")
"""Libraries read these from the environment themselves, and know nothing of `.env`."""

_OF_A_TABLE = re.compile(r"OWED_(ACCOUNTS|LOOKUP)(_\w+)?")
_ITS_OWN = ("", "_map", "_values", "_query", "_header")
_AS_THE_RECORDS = ("_dates", "_decimal", "_money", "_zone", "_encoding", "_timeout", "_retries")
"""The endings of a table's settings. For the second kind, the records' own is the default."""

_AGENT_IDS = {
    "slack": ("[UWS][A-Z0-9]+", "Slack users (U...) or user groups (S...)"),
    "discord": ("[0-9]+", "Discord users or roles"),
}


class SettingError(InputError):
    """A setting is missing or wrong. The message names it, and never holds a secret."""


def reveal(secret: SecretStr | None) -> str:
    """Without the space that pasting leaves around it. Empty if it is not set."""
    return secret.get_secret_value().strip() if secret else ""


class Settings(BaseSettings):
    """Each field is read from the variable of the same name in capitals.

    The comments and the fields' docstrings are the manual's page of settings: run `make reference`.
    """

    model_config = SettingsConfigDict(
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        str_strip_whitespace=True,
    )

    # Risks: Owed refuses a set-up that could pay wrongly or lose a message, unless you accept that risk by
    # name.
    owed_accept: Annotated[frozenset[Risk], NoDecode] = frozenset()
    """The [risks](operations.md#accepting-a-risk) that you accept, such as `proof_alone`."""

    # The model: All of these are optional. See [Models](models.md).
    owed_model: str | None = None
    """The name of the model that reads messages. Without it, the local reader does."""
    openai_api_key: SecretStr | None = None
    """The key for the model's server."""
    openai_base_url: str | None = None
    """The address of an OpenAI-compatible server. Without it, OpenAI's own is used."""
    owed_model_deadline: float = Field(default=90, gt=0)
    """Seconds allowed for one reading, wording or judgement, retries included."""
    owed_model_max_tokens: int = Field(default=8192, ge=1)
    """The most tokens in one answer, thinking included."""
    owed_model_extra_body: Annotated[dict[str, Any], NoDecode] = {}
    """A JSON object that is added to each request to the model."""
    owed_wording: Literal["checked", "approved", "strict"] = "strict"
    """Who words a reply. With `strict` it is the book. With `checked` it is the model, once code has reviewed
    its wording. With `approved` a person must have approved that wording too."""
    owed_wording_notes: str = ""
    """Your own instructions for the model's wording. A change has every wording written again."""
    owed_judge_model: str | None = None
    """A second model on the same server, which also checks each new wording."""
    owed_judge_extra_body: Annotated[dict[str, Any] | None, NoDecode] = None
    """A JSON object for the judge's requests, in place of `OWED_MODEL_EXTRA_BODY`."""
    owed_model_calls_at_once: int = Field(default=64, ge=1)
    """The most calls that one process has open to one model."""
    owed_daily_tokens: int | None = Field(default=None, ge=0)
    """The tokens that may be spent in a day. Past that, the local reader serves until midnight UTC."""
    owed_messages_per_minute: int = Field(default=20, ge=1)
    """How many of one person's messages are answered in a minute. The rest wait."""
    owed_local_model: str = "Xenova/all-MiniLM-L6-v2"
    """The local reader's embedding model: a name on the Hugging Face hub, a folder, or `none`."""

    # Redis: It holds the conversations, the ledger and the log. See [Redis](redis.md).
    owed_redis_url: SecretStr | None = None
    """A `redis://`, `rediss://`, `unix://` or `redis+sentinel://` URL. `owed serve` needs it, and so do the
    commands that read what it stored."""
    owed_redis_prefix: str = "owed"
    """The start of every key. Give each book its own."""
    owed_redis_replicas: int | None = Field(default=None, ge=0, le=100)
    """How many replicas must have a write before Owed acts on it. Without it, one under Sentinel and
    otherwise none."""
    owed_redis_sentinel_username: str | None = None
    """The user name for the sentinels, if they ask for one."""
    owed_redis_sentinel_password: SecretStr | None = None
    """The sentinels' password. The one in the URL is for the primary and its replicas."""
    owed_renamed_from: str | None = None
    """The name that the book had before. Set it for one start after you rename a book."""
    owed_words_days: int = Field(default=30, ge=1, le=36500)
    """How many days the words that customers typed are kept."""

    # Records: Where the facts come from, and how a customer shows that a record is theirs. See
    # [Records](records.md). The accounts and each lookup have the same settings under names of their own,
    # such as `OWED_ACCOUNTS`, `OWED_ACCOUNTS_MAP` and `OWED_LOOKUP_VARIANTS_QUERY`.
    owed_records: SecretStr | None = None
    """A file, a service's URL or a database's URL. Without it, the book's samples are used as a demo."""
    owed_records_map: str = ""
    """Which column holds each of the book's names, as in `reference=Booking code, price=total`."""
    owed_records_dates: Literal["dmy", "mdy"] | None = None
    """`dmy` or `mdy`, for a date such as 03/04/2026."""
    owed_records_values: str = ""
    """Which of the book's options each of your own words stands for."""
    owed_records_decimal: Literal["point", "comma"] | None = None
    """`point` or `comma`: the mark that comes before the cents."""
    owed_records_money: Literal["major", "minor"] | None = None
    """`major` if 1200 means 1,200 dollars, or `minor` if it means 12."""
    owed_records_zone: str | None = None
    """The time zone of times that give none, such as `Europe/Paris`."""
    owed_records_encoding: str = "utf-8"
    """The encoding of a text file."""
    owed_records_known: str | None = None
    """The reference of a record that is never deleted, by which Owed checks a service or a database."""
    owed_records_header: SecretStr | None = None
    """A header for the service, such as `Authorization: Bearer TOKEN`."""
    owed_records_query: str = ""
    """The SQL that fetches one record from the database."""
    owed_records_by_owner: SecretStr | None = None
    """The URL or the SQL that lists one customer's records."""
    owed_records_timeout: float = Field(default=5, gt=0)
    """Seconds that a service or a database has to answer."""
    owed_records_retries: int = Field(default=2, ge=0, le=10)
    """How many more times a failed request to a service is tried."""
    owed_link_secret: SecretStr | None = Field(default=None, min_length=32)
    """Signs the codes that link a customer to an account. It needs 32 or more random characters."""
    owed_smtp_url: SecretStr | None = None
    """The mail server that sends guests their codes, as in `smtp://user:password@host:587`."""
    owed_mail_from: str | None = None
    """The sender of those codes, as in `Shop <help@example.com>`."""

    # The HTTP service: It serves health, metrics, [the API](middleware.md) and Slack's HTTP route. Calls that
    # Owed makes obey the usual `HTTPS_PROXY`, `HTTP_PROXY`, `NO_PROXY` and `SSL_CERT_FILE`.
    owed_api_token: SecretStr | None = None
    """The API's bearer token. Without it, every call to the API gets 401."""
    owed_http_host: str = "127.0.0.1"
    """The address to listen on."""
    owed_http_port: int = Field(default=3000, ge=0, le=65535)
    """The port to listen on."""

    # The MCP proxy: These are read by `owed mcp` alone. See [The MCP proxy](mcp.md).
    owed_mcp_account: str | None = None
    """The id of the one customer whom this proxy serves."""
    owed_mcp_secret: SecretStr | None = Field(default=None, min_length=32)
    """Signs each customer's token, when one proxy serves many. It needs 32 or more random characters."""
    owed_mcp_host: str = "127.0.0.1"
    """The address to listen on, with `--port`."""
    owed_mcp_names: Ids = frozenset()
    """The host names by which other machines may reach the proxy."""
    owed_mcp_server_token: SecretStr | None = None
    """The bearer token for the MCP server behind the proxy."""
    owed_mcp_timeout: float = Field(default=30, gt=0, le=600)
    """Seconds that the server has to answer a call."""

    # Slack: See [Slack](slack.md).
    slack_bot_token: SecretStr | None = None
    """The bot's token, which starts with `xoxb-`."""
    slack_app_token: SecretStr | None = None
    """The app's token for Socket Mode, which starts with `xapp-`."""
    slack_signing_secret: SecretStr | None = None
    """The signing secret, if Slack delivers events by HTTP."""
    owed_slack_channels: Ids = frozenset()
    """The ids of channels in which every message is answered."""
    owed_slack_api_url: str | None = None
    """Replaces the address of Slack's API, for a reverse proxy or a test."""

    # Discord: See [Discord](discord.md).
    discord_token: SecretStr | None = None
    """The bot's token."""
    owed_discord_channels: Ids = frozenset()
    """The ids of text or forum channels in which every message is answered."""
    owed_discord_api_url: str | None = None
    """Replaces the address of Discord's API, as in `http://127.0.0.1:8080/api/v10`."""
    owed_discord_gateway_url: str | None = None
    """Replaces the gateway's `wss://` address. Set both addresses or neither."""

    # The web chat: See [The web](web.md).
    owed_web_secret: SecretStr | None = Field(default=None, min_length=32)
    """Signs visitors' tokens, and turns the web chat on. It needs 32 or more random characters."""
    owed_web_host: str = "127.0.0.1"
    """The address to listen on."""
    owed_web_port: int = Field(default=3001, ge=0, le=65535)
    """The port to listen on."""
    owed_web_origins: Ids = frozenset()
    """The sites that may embed the chat, each in full, as in `https://www.example.com`."""
    owed_web_proxies: Annotated[tuple[IPv4Network | IPv6Network, ...], NoDecode] = ()
    """The addresses or networks of your proxies, whose `X-Forwarded-For` is believed."""
    owed_web_name: str = Field(default="", max_length=60)
    """The name at the top of the chat. Without it, the chat says "Support"."""
    owed_web_colour: str = "#2952cc"
    """Your colour, in hex."""
    owed_web_files_mb: int = Field(default=200, ge=0)
    """MiB of Redis for all visitors' files. Past that, files are refused and messages go on."""

    # The desk: The staff channel where agents take over. See [Setting up the desk](desk-setup.md).
    owed_desk: str | None = None
    """The staff channel, as in `slack:C0123ABCD` or `discord:1234567890`."""
    owed_agents: Ids = frozenset()
    """The ids of the agents: Slack users and user groups, or Discord users and roles."""
    owed_leads: Ids = frozenset()
    """The ids of the leads, who alone can then approve. Without it, any agent can."""
    owed_desk_hours: str = ""
    """When the desk is open, in the book's time zone, as in `Mon-Fri 09:00-17:00`. Without it, always."""
    owed_alert_minutes: int = Field(default=15, ge=1, le=10_000)
    """Agents are pinged when anything has waited this many minutes."""
    owed_abandon_minutes: int = Field(default=30, ge=1, le=10_000)
    """A case goes back to the queue when its customer has waited this many minutes for their agent."""
    owed_shadow: bool = False
    """With `true`, each of the bot's replies is a draft until an agent sends it."""
    owed_ask_satisfaction: bool = False
    """With `true`, customers are asked whether they got the help that they needed."""
    owed_approve_above: Decimal | None = Field(default=None, ge=0)
    """A payout or a charge above this amount waits for an agent's approval."""

    # Webhooks: Where commitments and the events of cases are sent. See [Webhooks](webhooks.md).
    owed_webhook_url: SecretStr | None = None
    """Where commitments are sent. Without it, each becomes a card for an agent to carry out."""
    owed_webhook_secret: SecretStr | None = None
    """Signs them. It is `whsec_` followed by 24 or more random bytes in base64."""
    owed_case_events_url: SecretStr | None = None
    """Where the events of cases are sent, for a helpdesk."""
    owed_case_events_secret: SecretStr | None = None
    """Signs those events. It has the same form as `OWED_WEBHOOK_SECRET`."""
    owed_case_events_words: bool = False
    """With `true`, an event also carries what the customer and the agents wrote."""

    _tables: dict[str, str] = PrivateAttr(default_factory=dict)
    """`OWED_ACCOUNTS*` and `OWED_LOOKUP_*`, whose names depend on the book."""

    def model_post_init(self, context: Any) -> None:
        given = (*dotenv_values(".env", encoding="utf-8-sig").items(), *os.environ.items())
        self._tables = {
            name.upper(): value.strip()
            for name, value in given
            if value and _OF_A_TABLE.fullmatch(name.upper())
        }

    def of_table(self, prefix: str) -> "Settings":
        """With those that start with the prefix, such as `OWED_ACCOUNTS`, in place of the records' own."""
        own = self.model_copy()
        for ending in (*_ITS_OWN, *_AS_THE_RECORDS):
            field, name = f"owed_records{ending}", prefix + ending.upper()
            if name in self._tables:
                with _naming_mistakes(name):
                    self.__pydantic_validator__.validate_assignment(own, field, self._tables[name])
            elif ending in _ITS_OWN:
                setattr(own, field, Settings.model_fields[field].default)
        return own

    def stray_tables(self, prefixes: Collection[str]) -> list[str]:
        """The settings of accounts or lookups that are of none of these."""
        known = {prefix + each.upper() for prefix in prefixes for each in (*_ITS_OWN, *_AS_THE_RECORDS)}
        return sorted(self._tables.keys() - known)

    @property
    def oversight(self) -> Oversight:
        return Oversight(
            read_hours(self.owed_desk_hours),
            self.owed_shadow,
            self.owed_approve_above,
            timedelta(minutes=self.owed_alert_minutes),
            timedelta(minutes=self.owed_abandon_minutes),
            self.owed_messages_per_minute,
            accepted=self.owed_accept,
            has_leads=bool(self.owed_leads),
            asks_satisfaction=self.owed_ask_satisfaction,
        )

    @property
    def desk_leads(self) -> frozenset[str]:
        """Those on the desk's platform."""
        return frozenset(each for each in self.owed_leads if not each.startswith("terminal:"))

    @property
    def desk_platform(self) -> str:
        return (self.owed_desk or "").partition(":")[0]

    def desk_on(self, platform: str) -> str | None:
        """The staff channel's id, if it is on that platform."""
        name, _, channel = (self.owed_desk or "").partition(":")
        if name != platform:
            return None
        pattern, wanted = _AGENT_IDS[platform]
        if not self.owed_agents or not all(re.fullmatch(pattern, each) for each in self.owed_agents):
            raise SettingError(f"OWED_DESK needs OWED_AGENTS: the ids of {wanted}, separated by commas")
        if not all(re.fullmatch(pattern, each) for each in self.desk_leads):
            raise SettingError(f"OWED_LEADS takes the ids of {wanted}, or terminal:NAME, separated by commas")
        return channel

    @field_validator("owed_accept", mode="before")
    @classmethod
    def _read_risks(cls, risks: object) -> object:
        if not isinstance(risks, str):
            return risks
        names = risks.replace(",", " ").lower().split()
        for name in names:
            if name not in get_args(Risk):
                raise ValueError(unknown("risk", name, get_args(Risk)))
        return names

    @field_validator("owed_model_extra_body", "owed_judge_extra_body", mode="before")
    @classmethod
    def _read_body(cls, body: object) -> object:
        with suppress(ValueError):
            body = json.loads(body) if isinstance(body, str) else body
        if not isinstance(body, dict | None):
            raise ValueError('it must be a JSON object, such as {"reasoning_effort": "low"}')
        if ours := sorted({"model", "messages", "stream"}.intersection(body or ())):
            raise ValueError(f"it cannot set {ours[0]}")
        return body

    @field_validator("owed_web_origins", mode="before")
    @classmethod
    def _read_origins(cls, origins: str | Collection[str]) -> list[str]:
        """As a browser writes them."""
        return [*map(_origin, origins.replace(",", " ").split() if isinstance(origins, str) else origins)]

    @field_validator("owed_web_proxies", mode="before")
    @classmethod
    def _read_proxies(cls, proxies: object) -> object:
        if not isinstance(proxies, str):
            return proxies
        try:
            networks = [ip_network(each, strict=False) for each in proxies.replace(",", " ").split()]
        except ValueError:
            raise ValueError("give addresses or networks, as in 127.0.0.1, 10.0.0.0/8") from None
        if any(each.prefixlen == 0 for each in networks):
            raise ValueError("with every address listed, a visitor could claim to be at any")
        return networks

    @field_validator("owed_web_colour")
    @classmethod
    def _read_colour(cls, colour: str) -> str:
        if not (found := re.fullmatch(r"#?([0-9a-f]{3}|[0-9a-f]{6})", colour.lower())):
            raise ValueError("give a colour in hex, as in 2952cc")
        return "#" + "".join(digit * (6 // len(found[1])) for digit in found[1])

    @field_validator("owed_desk")
    @classmethod
    def _check_desk(cls, desk: str | None) -> str | None:
        found = re.fullmatch(
            r"(slack) ?: ?([CG][A-Z0-9]+)|(discord) ?: ?(\d+)", desk or "", re.ASCII | re.IGNORECASE
        )
        if desk and not found:
            raise ValueError(
                "give a platform and a channel's id, as in slack:C0123ABCD or discord:1234567890"
            )
        return found and f"{(found[1] or found[3]).lower()}:{(found[2] or found[4]).upper()}"

    @field_validator("owed_desk_hours")
    @classmethod
    def _check_hours(cls, hours: str) -> str:
        try:
            read_hours(hours)
        except InputError as error:
            raise ValueError(str(error)) from None
        return hours

    @field_validator("owed_webhook_url", "owed_case_events_url")
    @classmethod
    def _check_url(cls, url: SecretStr | None) -> SecretStr | None:
        with suppress(ValueError):
            if not url or (
                re.fullmatch(r"https?://[^/\s]+\S*", reveal(url)) and urlsplit(reveal(url)).port != 0
            ):
                return url
        raise ValueError("it must be an http:// or https:// URL")

    @field_validator(
        "owed_slack_channels",
        "owed_discord_channels",
        "owed_agents",
        "owed_leads",
        "owed_mcp_names",
        mode="before",
    )
    @classmethod
    def _split(cls, ids: object) -> object:
        return ids.replace(",", " ").split() if isinstance(ids, str) else ids


def _origin(given: str) -> str:
    with suppress(ValueError):
        url = URL(given)
        origin = str(url.origin())
        if re.fullmatch(r"https?://[a-z0-9.-]+(:\d+)?", origin) and url.path_qs == "/" and not url.user:
            return origin
    raise ValueError("give each site in full, with no path or *, as in https://www.example.com")


@contextmanager
def _naming_mistakes(name: str = "") -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        # pydantic's own message quotes the input, which may be a secret.
        mistakes = (
            f"{name or str(each['loc'][0]).upper()}: {each['msg'].removeprefix('Value error, ')}"
            for each in error.errors()
        )
        raise SettingError("\n".join(mistakes)) from None


def read_settings() -> Settings:
    try:
        given = {name.upper() for name, value in os.environ.items() if value}
        for name, value in dotenv_values(".env", encoding="utf-8-sig").items():
            if value and _FOR_LIBRARIES.fullmatch(name) and name.upper() not in given:
                os.environ[name] = value
        with _naming_mistakes():
            return Settings()
    except UnicodeDecodeError:
        raise SettingError(".env is not UTF-8 text; save it again as UTF-8") from None
