"""The right reading of a customer's message, in the handles that Owed's request shows."""

import json
import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from benchmarks.gate import Json
from benchmarks.tool_agent.customer import Detail, Message
from benchmarks.tool_agent.model import compact
from benchmarks.tool_agent.tasks import Task, Wish


def reading(task: Task, message: Message, body: Json) -> Json:
    """As the assistant's message."""
    shown = json.loads(body["messages"][-1]["content"])
    commands = (
        [{"do": "small_talk", "remark": "yes"}] if message.confirms else [*_commands(task, message, shown)]
    )
    return {"content": compact({"commands": commands, "promises": []})}


def _commands(task: Task, message: Message, shown: Json) -> Iterator[Json]:
    for wish in dict.fromkeys([*message.asks, *(each.wish for each in message.details)]):
        if wish in message.asks:
            records = [_record(wish, shown)["id"]] if wish.order else []
            yield {"do": "start", "request": wish.request, "records": records, "events": []}
            for item in wish.items:
                yield _answer(wish.request, "picked", _row(wish, item, shown))
        for detail in (each for each in message.details if each.wish is wish):
            about = _row(wish, detail.item, shown) if detail.item else wish.request
            yield _answer(
                about if message.asks or detail.item else None,
                detail.name,
                _value(task, message, detail, shown),
            )


def _value(task: Task, message: Message, detail: Detail, shown: Json) -> str | None:
    wish, question = detail.wish, shown.get("question", {})
    if detail.name == "reason":
        return wish.reason
    if detail.name == "pay_with":
        return str([*shown["account"]["rows"]][task.account["methods"].index(wish.method)])
    if detail.item and question.get("item") == _row(wish, detail.item, shown):
        wanted = wish.replacements[wish.items.index(detail.item)]["options"]
        for handle, label in question["options"].items():
            if label.startswith(f"{wanted} ("):
                return str(handle)
    start = message.text.index(detail.sentence) + detail.sentence.rindex(detail.words)
    return _as_masked(message.text, start, start + len(detail.words), shown["message"])


def _answer(task: str | None, name: str, value: str | None) -> Json:
    return {"do": "answer", "task": task, "name": name, "value": value}


def _record(wish: Wish, shown: Json) -> Json:
    """A model sees no reference, so the order is told by its total."""
    (record,) = (each for each in shown["records"] if wish.order["total"] in each["facts"]["total"])
    return dict(record)


def _row(wish: Wish, item: Json, shown: Json) -> str:
    return str([*_record(wish, shown)["rows"]][wish.order["items"].index(item)])


def _as_masked(text: str, start: int, end: int, masked: str) -> str:
    """What has become of that part of the text, in which marks may now stand for words."""
    before, after = (re.findall(r"\[\w+\]|\w+|\W", each) for each in (text, masked))
    quoted = []
    for kind, i, j, k, m in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        places = [len("".join(before[:each])) for each in range(i, j)]
        if kind == "equal":
            quoted += [word for word, at in zip(after[k:m], places, strict=True) if start <= at < end]
        elif any(start <= at < end for at in places):
            quoted += after[k:m]
    return "".join(quoted)
