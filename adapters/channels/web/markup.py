"""A post as the page sets it out. The page makes elements of these, and reads no text as markup."""

from dataclasses import asdict
from datetime import datetime

from adapters.channels.links import pieces
from adapters.redis.history import Entry
from bot.conversation import Question
from bot.messages import Post
from bot.reading.picks import PAGES, button_for
from bot.replies.posts import listing


def entry_for(post: Post, asked: Question | None, at: datetime) -> Entry:
    """`asked` is the conversation's open question, which may not be this post's."""
    entry: Entry = {"id": post.id, "by": "agent" if post.kind == "agent" else "bot", "at": at.isoformat()}
    if post.file:
        return entry | {"file": post.text}
    text, summary, yes = post.text, "", []
    if asked and asked.token == post.question:
        if asked.kind == "confirm" and asked.text in text:
            text, summary = text.replace(asked.text, ""), asked.text
            yes = [button_for(asked, place) for place, each in enumerate(asked.options) if each.value is True]
        elif lines := listing(asked):
            # Here a button shows its whole label.
            text = text.replace("\n".join(lines), "")
    return entry | {
        "pieces": [*pieces(text.strip(), post.links)],
        "summary": summary,
        "question": post.question,
        "done": post.done_label,
        "buttons": [
            asdict(each) | {"main": each.value in yes, "turns": each.value.partition(":")[2] in PAGES}
            for each in post.buttons
        ],
    }
