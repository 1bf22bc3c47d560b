"""Slack's part of `owed doctor`: tokens, scopes and channels."""

from collections.abc import AsyncIterator

from adapters.channels.slack.board import is_group
from adapters.channels.slack.client import Client, open_session, token_in
from adapters.channels.slack.failures import call
from adapters.channels.slack.history import LISTING_SCOPES
from adapters.channels.slack.tokens import Refused, Tokens, unreachable
from adapters.finding import Finding, failed, fine
from adapters.settings import Settings
from bot.ports import SendLater, Undeliverable

SCOPES = frozenset(
    {"app_mentions:read", "chat:write", "im:write", "reactions:write", "files:read", "files:write"}
    | {"users:read", "usergroups:read", *(f"{kind}:history" for kind in ("channels", "groups", "im", "mpim"))}
    | set(LISTING_SCOPES.values())
)


async def diagnose(settings: Settings) -> AsyncIterator[Finding]:
    if not token_in("SLACK_BOT_TOKEN", settings.slack_bot_token):
        yield failed(
            "SLACK_BOT_TOKEN is not set", "Install the app, and copy its token that starts with xoxb-."
        )
        return
    async with open_session() as session:
        client = Client(settings, session)
        tokens = Tokens(client, token_in("SLACK_APP_TOKEN", settings.slack_app_token))
        try:
            account = await tokens.sign_in()
        except SendLater as error:
            raise unreachable(error) from None
        if missing := ", ".join(sorted(SCOPES - account.scopes)):
            yield failed(
                f"the token lacks {missing}",
                "Add the scopes under OAuth & Permissions, and reinstall the app.",
            )
        else:
            yield fine(f"signed in to {account.team}, with every scope")
        if tokens.app_token:
            try:
                await tokens.ticket()
            except Refused as error:
                yield failed(error.found, error.fix)
            except SendLater as error:
                yield failed(f"SLACK_APP_TOKEN could not be tried ({error})", "Try again in a minute.")
        elif not settings.slack_signing_secret:
            yield failed("Slack cannot deliver messages", "Set SLACK_APP_TOKEN, or SLACK_SIGNING_SECRET.")
        for channel in filter(None, (settings.desk_on("slack"), *sorted(settings.owed_slack_channels))):
            try:
                await call(client.conversations_history(channel=channel, limit=1))
            except (SendLater, Undeliverable) as error:
                yield failed(
                    f"channel {channel} cannot be read ({error})", "Check its id, and /invite the bot to it."
                )
        for group in (
            filter(is_group, sorted(settings.owed_agents | settings.desk_leads))
            if settings.desk_on("slack")
            else ()
        ):
            try:
                await call(client.usergroups_users_list(usergroup=group))
            except (SendLater, Undeliverable) as error:
                yield failed(f"user group {group} cannot be read ({error})", "Check its id in OWED_AGENTS.")
