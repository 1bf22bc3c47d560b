"""The secrets that calls and callbacks are signed with. There are two while one replaces the other."""

import base64
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from pydantic import SecretStr
from standardwebhooks.webhooks import Webhook, WebhookVerificationError

from adapters.settings import SettingError, Settings, reveal

MIN_SECRET = 24
_MAKE_ONE = "make one with: echo whsec_$(openssl rand -base64 32)"


@dataclass(frozen=True, slots=True)
class Signer:
    secrets: tuple[Webhook, ...]
    setting: str
    """What the names of its endpoint's settings begin with."""

    def sign(self, event_id: str, at: datetime, body: str) -> str:
        return " ".join(each.sign(event_id, at, body) for each in self.secrets)

    def verify(self, body: bytes, headers: Mapping[str, str]) -> None:
        """Raises `WebhookVerificationError` unless one of the secrets signed it."""
        *others, last = self.secrets
        for each in others:
            with suppress(WebhookVerificationError):
                each.verify(body, dict(headers), json_parse=False)
                return
        last.verify(body, dict(headers), json_parse=False)


def signer_of(settings: Settings) -> Signer | None:
    """That of commitments, and of the callback."""
    return _signer("OWED_WEBHOOK", settings.owed_webhook_url, settings.owed_webhook_secret)


def case_signer_of(settings: Settings) -> Signer | None:
    url, secret = settings.owed_case_events_url, settings.owed_case_events_secret
    signer = _signer("OWED_CASE_EVENTS", url, secret)
    if url and reveal(url) == reveal(settings.owed_webhook_url):
        raise SettingError(
            "OWED_CASE_EVENTS_URL must differ from OWED_WEBHOOK_URL, or its failures would stop commitments"
        )
    if signer and {*_keys("OWED_CASE_EVENTS", secret)} & {
        *_keys("OWED_WEBHOOK", settings.owed_webhook_secret)
    }:
        raise SettingError(
            "OWED_CASE_EVENTS_SECRET must differ from OWED_WEBHOOK_SECRET, or the helpdesk could mark "
            f"commitments as carried out; {_MAKE_ONE}"
        )
    return signer


def _signer(setting: str, url: SecretStr | None, secret: SecretStr | None) -> Signer | None:
    if url and secret is None:
        raise SettingError(f"{setting}_URL needs {setting}_SECRET, to sign with")
    return None if secret is None else Signer(tuple(map(Webhook, _keys(setting, secret))), setting)


def _keys(setting: str, secrets: SecretStr | None) -> list[bytes]:
    if secrets is None:
        return []
    return [_key(setting, each) for each in reveal(secrets).replace(",", " ").split() or [""]]


def _key(setting: str, secret: str) -> bytes:
    encoded = secret.removeprefix("whsec_").rstrip("=")
    try:
        key = base64.b64decode(encoded + "=" * (-len(encoded) % 4), validate=True)
    except ValueError:
        key = b""
    if len(key) < MIN_SECRET:
        raise SettingError(
            f"{setting}_SECRET must be whsec_ and at least {MIN_SECRET} random bytes in base64, or "
            f"several such with spaces between; {_MAKE_ONE}"
        )
    return key
