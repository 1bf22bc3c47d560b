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
    """Each field is read from the variable of the same name in capitals."""

    model_config = SettingsConfigDict(
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        str_strip_whitespace=True,
    )

    owed_accept: Annotated[frozenset[Risk], NoDecode] = frozenset()

    owed_model: str | None = None
    openai_api_key: SecretStr | None = None
    openai_base_url: str | None = None
    owed_model_deadline: float = Field(default=90, gt=0)
    owed_model_max_tokens: int = Field(default=8192, ge=1)
    owed_model_extra_body: Annotated[dict[str, Any], NoDecode] = {}
    owed_wording: Literal["checked", "approved", "strict"] = "strict"
    owed_wording_notes: str = ""
    owed_judge_model: str | None = None
    owed_judge_extra_body: Annotated[dict[str, Any] | None, NoDecode] = None
    owed_model_calls_at_once: int = Field(default=64, ge=1)
    owed_daily_tokens: int | None = Field(default=None, ge=0)
    owed_messages_per_minute: int = Field(default=20, ge=1)
    owed_local_model: str = "Xenova/all-MiniLM-L6-v2"

    owed_redis_url: SecretStr | None = None
    owed_redis_prefix: str = "owed"
    owed_redis_replicas: int | None = Field(default=None, ge=0, le=100)
    owed_redis_sentinel_username: str | None = None
    owed_redis_sentinel_password: SecretStr | None = None
    owed_renamed_from: str | None = None
    owed_words_days: int = Field(default=30, ge=1, le=36500)

    owed_records: SecretStr | None = None
    owed_records_map: str = ""
    owed_records_dates: Literal["dmy", "mdy"] | None = None
    owed_records_values: str = ""
    owed_records_decimal: Literal["point", "comma"] | None = None
    owed_records_money: Literal["major", "minor"] | None = None
    owed_records_zone: str | None = None
    owed_records_encoding: str = "utf-8"
    owed_records_known: str | None = None
    owed_records_header: SecretStr | None = None
    owed_records_query: str = ""
    owed_records_by_owner: SecretStr | None = None
    owed_records_timeout: float = Field(default=5, gt=0)
    owed_records_retries: int = Field(default=2, ge=0, le=10)
    owed_link_secret: SecretStr | None = Field(default=None, min_length=32)
    owed_smtp_url: SecretStr | None = None
    owed_mail_from: str | None = None

    owed_api_token: SecretStr | None = None
    owed_http_host: str = "127.0.0.1"
    owed_http_port: int = Field(default=3000, ge=0, le=65535)

    owed_mcp_account: str | None = None
    owed_mcp_secret: SecretStr | None = Field(default=None, min_length=32)
    owed_mcp_host: str = "127.0.0.1"
    owed_mcp_names: Ids = frozenset()
    owed_mcp_server_token: SecretStr | None = None
    owed_mcp_timeout: float = Field(default=30, gt=0, le=600)

    slack_bot_token: SecretStr | None = None
    slack_app_token: SecretStr | None = None
    slack_signing_secret: SecretStr | None = None
    owed_slack_channels: Ids = frozenset()
    owed_slack_api_url: str | None = None

    discord_token: SecretStr | None = None
    owed_discord_channels: Ids = frozenset()
    owed_discord_api_url: str | None = None
    owed_discord_gateway_url: str | None = None

    owed_web_secret: SecretStr | None = Field(default=None, min_length=32)
    owed_web_host: str = "127.0.0.1"
    owed_web_port: int = Field(default=3001, ge=0, le=65535)
    owed_web_origins: Ids = frozenset()
    owed_web_proxies: Annotated[tuple[IPv4Network | IPv6Network, ...], NoDecode] = ()
    owed_web_name: str = Field(default="", max_length=60)
    owed_web_colour: str = "#2952cc"
    owed_web_files_mb: int = Field(default=200, ge=0)

    owed_desk: str | None = None
    owed_agents: Ids = frozenset()
    owed_leads: Ids = frozenset()
    owed_desk_hours: str = ""
    owed_alert_minutes: int = Field(default=15, ge=1, le=10_000)
    owed_abandon_minutes: int = Field(default=30, ge=1, le=10_000)
    owed_shadow: bool = False
    owed_ask_satisfaction: bool = False
    owed_approve_above: Decimal | None = Field(default=None, ge=0)
    owed_webhook_url: SecretStr | None = None
    owed_webhook_secret: SecretStr | None = None
    owed_case_events_url: SecretStr | None = None
    owed_case_events_secret: SecretStr | None = None
    owed_case_events_words: bool = False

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
