"""A reading as the log keeps it, and as a transcript scripts it."""

from dataclasses import asdict
from typing import Any

from bot.conversation import ITEM
from bot.reading import commands as c
from bot.reading.reading import Reading, commands_for, of_kind, signals_in

NAMES: dict[str, type[c.ReadCommand]] = {
    "start": c.Start, "answer": c.Answer, "use": c.Use, "drop": c.Drop, "withdraw": c.Withdraw,
    "hold": c.Hold, "repeat": c.Repeat, "why": c.Why, "status": c.AskedStatus, "look_up": c.LookUp,
    "small_talk": c.SmallTalk, "person": c.Person, "signal": c.Signal, "article": c.Article,
}  # fmt: skip
"""What a model, the log and a transcript call each command."""


def logged_reading(reading: Reading) -> dict[str, Any]:
    """Its gist is under keys of its own. `commands` is there where the gist would leave something out."""
    starts = of_kind(c.Start, reading.commands)
    requests = [*dict.fromkeys(each.request for each in starts if each.request)]
    events = tuple(dict.fromkeys(event for each in starts for event in each.events))
    wait = next((each.wait for each in starts if each.wait), None)
    answers = of_kind(c.Answer, reading.commands)
    say = {each.name: each.value for each in answers if each.name != ITEM and each.form == "name"}
    signals = signals_in(reading.commands)
    remark = next(
        (each.remark for each in of_kind(c.SmallTalk, reading.commands) if each.remark != "help"), None
    )
    is_whole = commands_for(requests, events, wait, say, signals, remark) == reading.commands
    return {
        "requests": requests,
        "events": [*map(asdict, events)],
        "wait": wait,
        "say": say,
        "signals": [*signals],
        "promises": [*map(asdict, reading.promises)],
        "remark": remark,
        "unsure": reading.unsure,
        "language": reading.language,
        "commands": [] if is_whole else [*map(_command, reading.commands)],
        "dropped": [*reading.dropped],
    }


def _command(command: c.ReadCommand) -> dict[str, Any]:
    fields: dict[str, Any] = {"do": next(name for name, kind in NAMES.items() if isinstance(command, kind))}
    match command:
        case c.Start(request, records, events, wait):
            plan = [f"{each.asks} {each.event}" for each in events]
            fields |= {"request": request, "records": [*records], "events": plan, "wait": wait}
        case c.Answer(name, value, _, about, form):
            # The log has none of their words.
            fields |= {"name": name, "value": value if form == "name" else None, "about": about}
        case c.Use(records):
            fields["record"] = next(iter(records), None)
        case c.SmallTalk(remark):
            fields["remark"] = remark
        case c.Signal(name) | c.Article(name):
            fields["name"] = name
    if isinstance(command, c.Answer | c.Use | c.Drop):
        fields["task"] = command.task.item or command.task.request or command.task.reference
    return {name: each for name, each in fields.items() if each or each is False}
