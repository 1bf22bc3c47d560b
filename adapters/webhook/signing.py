"""The secret that both directions are signed with."""

import base64

from standardwebhooks.webhooks import Webhook

from adapters.settings import SettingError, Settings, reveal

MIN_SECRET = 24


def signer_of(settings: Settings) -> Webhook | None:
    if settings.owed_webhook_secret is None:
        if settings.owed_webhook_url:
            raise SettingError("OWED_WEBHOOK_URL needs OWED_WEBHOOK_SECRET, to sign with")
        return None
    encoded = reveal(settings.owed_webhook_secret).removeprefix("whsec_").rstrip("=")
    try:
        key = base64.b64decode(encoded + "=" * (-len(encoded) % 4), validate=True)
    except ValueError:
        key = b""
    if len(key) < MIN_SECRET:
        raise SettingError(
            f"OWED_WEBHOOK_SECRET must be whsec_ and at least {MIN_SECRET} random bytes in base64; "
            "make one with: echo whsec_$(openssl rand -base64 32)"
        )
    return Webhook(key)
