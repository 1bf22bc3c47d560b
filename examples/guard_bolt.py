"""Guards the replies of a Bolt app. `answer` is your bot: it gives a draft, the request and the record."""

from datetime import UTC, datetime

from guard import review
from policy import decide, load_book, read_record

book = load_book("airline")


def guard_replies(app, answer):
    @app.event("message")
    async def on_message(event, say):
        draft, request, booking = await answer(event["user"], event["text"])
        decision = decide(book, request, read_record(book, booking), at=datetime.now(UTC))
        await say(review(decision, draft).reply, mrkdwn=False)
