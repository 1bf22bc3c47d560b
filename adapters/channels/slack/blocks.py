"""Slack's blocks, and a post as the messages that carry it."""

from dataclasses import replace

from adapters.channels.lengths import Limit
from adapters.channels.links import pieces
from adapters.channels.slack.buttons import actions
from adapters.channels.slack.client import Json
from adapters.channels.slack.markup import escape
from bot.messages import Post

_TEXT = Limit(3000, escape)


def parts(post: Post) -> list[Json]:
    """The content of each message, in order. The buttons go under the last."""
    texts = replace(_TEXT, links=post.links).split(post.text)
    messages = [content(text, [rich_text([section(_elements(text, post.links))])]) for text in texts]
    if post.buttons:
        messages = messages or [content(_TEXT.shorten(", ".join(each.label for each in post.buttons)), [])]
        # A press returns the `block_id`, and so finds its thread even from an ephemeral message.
        messages[-1]["blocks"] += actions(post.buttons, post.place.get("thread", "buttons"), post.done_label)
    return messages


def content(notification: str, blocks: list[Json]) -> Json:
    """Slack parses the text that serves notifications, so that is disarmed."""
    return {
        "text": escape(notification),
        "blocks": blocks,
        "mrkdwn": False,
        "parse": "none",
        "link_names": False,
    }


def rich_text(sections: list[Json]) -> Json:
    """A block that is shown as it is given. Only an element of its own can be a link or a ping."""
    return {"type": "rich_text", "elements": sections}


def section(elements: list[Json]) -> Json:
    return {"type": "rich_text_section", "elements": elements}


def words(text: str, *, bold: bool = False) -> Json:
    return {"type": "text", "text": text} | ({"style": {"bold": True}} if bold else {})


def _elements(text: str, links: tuple[str, ...]) -> list[Json]:
    """A link with no label shows its address."""
    return [
        {"type": "link", "url": each} if is_link else words(each) for each, is_link in pieces(text, links)
    ]
