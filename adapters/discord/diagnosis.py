"""Discord's part of `owed doctor`: the token, the intent and the channels. It opens no session."""

from collections.abc import AsyncIterator

from adapters.discord.client import listened_channels, make_client, sign_in
from adapters.discord.failures import calling_discord
from adapters.finding import Finding, failed, fine
from adapters.settings import Settings
from bot.platform import SendLater, Undeliverable


async def diagnose(settings: Settings) -> AsyncIterator[Finding]:
    desk = settings.desk_on("discord")
    async with make_client(settings) as client:
        await sign_in(client, settings)
        flags = client.application_flags
        if client.intents.message_content and not (
            flags.gateway_message_content or flags.gateway_message_content_limited
        ):
            yield failed(
                "the Message Content intent is off", "Switch it on in the Developer Portal, on the Bot page."
            )
        else:
            yield fine(f"signed in as {client.user}, with every intent that is needed")
        if client.application and client.application.interactions_endpoint_url:
            yield failed(
                "button presses go to a URL", "Empty the Interactions Endpoint URL, in the Developer Portal."
            )
        for channel in (*([int(desk)] if desk else []), *sorted(listened_channels(settings))):
            try:
                async with calling_discord():
                    await client.fetch_channel(channel)
            except (SendLater, Undeliverable) as error:
                yield failed(
                    f"channel {channel} cannot be seen ({error})", "Check its id, and let the bot view it."
                )
