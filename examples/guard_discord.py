"""Guards a discord.py bot's replies. `answer` is your bot: it gives a draft, the request and the record."""

from datetime import UTC, datetime

from guard import review
from policy import decide, load_book, read_record

book = load_book("airline")


def guard_replies(client, answer):
    @client.event
    async def on_message(message):
        if not message.author.bot:
            draft, request, booking = await answer(message.author.id, message.content)
            decision = decide(book, request, read_record(book, booking), at=datetime.now(UTC))
            await message.channel.send(review(decision, draft).reply)
