"""Slack, through Socket Mode or signed HTTP."""

from collections.abc import AsyncIterator

from adapters.channels.gateway import Channel, Gateway, Wiring
from adapters.finding import Finding
from adapters.settings import Settings


def _is_set_up(settings: Settings) -> bool:
    return bool(settings.slack_bot_token or settings.slack_app_token or settings.slack_signing_secret)


def _gateway(wiring: Wiring) -> Gateway:
    from adapters.channels.slack.gateway import Slack

    return Slack(
        wiring.settings,
        wiring.inbox,
        wiring.bookmarks,
        wiring.handler,
        pace=wiring.pace,
        is_alone=wiring.is_alone,
        second_thoughts=wiring.second_thoughts,
    )


def _diagnose(settings: Settings) -> AsyncIterator[Finding]:
    from adapters.channels.slack.diagnosis import diagnose

    return diagnose(settings)


CHANNEL = Channel("slack", ("SLACK_BOT_TOKEN", "SLACK_APP_TOKEN"), _is_set_up, _gateway, _diagnose)
