"""Settings, from the environment or `.env`."""

from typing import Annotated, Literal

from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from policy import InputError

Ids = Annotated[frozenset[str], NoDecode]


class SettingError(InputError):
    """A setting is missing or wrong. The message names it, and never holds a secret."""


class Settings(BaseSettings):
    """Each field is read from the variable of the same name in capitals."""

    model_config = SettingsConfigDict(
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        str_strip_whitespace=True,
    )

    owed_model: str | None = None
    openai_api_key: SecretStr | None = None
    openai_base_url: str | None = None
    owed_model_deadline: float = Field(default=20, gt=0)
    owed_wording: Literal["checked", "approved", "strict"] = "checked"
    owed_judge_model: str | None = None
    owed_local_model: str = "Xenova/all-MiniLM-L6-v2"

    owed_redis_url: SecretStr | None = None
    owed_redis_prefix: str = "owed"
    owed_words_days: int = Field(default=30, ge=1, le=36500)
    owed_records: str | None = None

    owed_api_token: SecretStr | None = None
    owed_http_host: str = "127.0.0.1"
    owed_http_port: int = Field(default=3000, ge=0, le=65535)

    slack_bot_token: SecretStr | None = None
    slack_app_token: SecretStr | None = None
    slack_signing_secret: SecretStr | None = None
    owed_slack_channels: Ids = frozenset()
    owed_slack_api_url: str | None = None

    discord_token: SecretStr | None = None
    owed_discord_channels: Ids = frozenset()
    owed_discord_api_url: str | None = None
    owed_discord_gateway_url: str | None = None

    @field_validator("owed_slack_channels", "owed_discord_channels", mode="before")
    @classmethod
    def _split(cls, ids: object) -> object:
        return ids.replace(",", " ").split() if isinstance(ids, str) else ids


def read_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        # pydantic's own message quotes the input, which may be a secret.
        mistakes = (f"{str(each['loc'][0]).upper()}: {each['msg']}" for each in error.errors())
        raise SettingError("\n".join(mistakes)) from None
    except UnicodeDecodeError:
        raise SettingError(".env is not UTF-8 text; save it again as UTF-8") from None
