"""A post, as the Slack messages that carry it."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from adapters.slack.api import Json
from adapters.slack.markup import escape
from bot.messages import Button, Post

ACTION = "owed-button-"

_TEXT_LIMIT = 3000
_LABEL_LIMIT = 75
_BUTTON_LIMIT = 25


def parts(post: Post) -> list[Json]:
    """The content of each message, in order. The buttons go under the last."""
    # A `rich_text` block is shown as it is given. `text` serves notifications, and is parsed.
    messages: list[Json] = [{"text": escape(text), "blocks": [_literal(text)]} for text in _split(post.text)]
    # A press returns the `block_id`, and so finds its thread even from an ephemeral message.
    for block in actions(post.buttons, post.place.get("thread", "buttons")):
        labels = ", ".join(each["text"]["text"] for each in block["elements"])
        messages = messages or [{"text": labels, "blocks": []}]
        messages[-1]["blocks"].append(block)
    return [{**message, "mrkdwn": False, "parse": "none", "link_names": False} for message in messages]


def actions(buttons: Sequence[Button], block_id: str) -> list[Json]:
    """One block, or none."""
    elements = [_button(number, each) for number, each in enumerate(buttons[:_BUTTON_LIMIT])]
    return [{"type": "actions", "block_id": block_id, "elements": elements}] if elements else []


def _split(text: str) -> list[str]:
    pieces = []
    while text := text.strip():
        end = _fitting(text, _TEXT_LIMIT)
        if end < len(text):
            gaps = (text.rfind(gap, end // 2, end + 1) for gap in ("\n\n", "\n", " "))
            end = next((gap for gap in gaps if gap > 0), end)
        pieces.append(text[:end].rstrip())
        text = text[end:]
    return pieces


def _fitting(text: str, limit: int) -> int:
    """How many characters fit once escaped, counting as two those that take two UTF-16 units."""
    sizes = (2 if ord(character) > 0xFFFF else len(escape(character)) for character in text[:limit])
    return bisect_right(list(accumulate(sizes)), limit)


def _literal(text: str) -> Json:
    section = {"type": "rich_text_section", "elements": [{"type": "text", "text": text}]}
    return {"type": "rich_text", "elements": [section]}


def _button(number: int, button: Button) -> Json:
    label = button.label
    if _fitting(label, _LABEL_LIMIT) < len(label):
        label = label[: _fitting(label, _LABEL_LIMIT - 1)] + "…"
    return {
        "type": "button",
        "action_id": f"{ACTION}{number}",
        "text": {"type": "plain_text", "text": escape(label), "emoji": False},
        "value": button.value,
    }
