"""A card's thread, drawn from the log."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from bot.change import Entry
from bot.desk.actions import Subject
from bot.desk.cards import blocked_lines, message_line
from bot.desk.commands import button
from bot.desk.entries import commitments_in, has_commitment, is_message, is_turn, subject_in
from bot.desk.pages import Line, Page
from bot.messages import Attachment

_GIVE_A_CASE = ("take", "contact", "assign", "reopen")


def thread_of(
    subject: Subject, entries: Sequence[Entry], *, is_new: bool = False, is_repost: bool = False
) -> Iterator[Page | Attachment]:
    """Lines share a page until a file or a pair of buttons comes between.

    A new thread starts with history, which is marked as that and dated. Only what still stands at the end of
    the entries has buttons, or pings.
    """
    history = (len(entries) if is_repost else _opening(subject, entries)) if is_new else 0
    lines = [Line("Earlier", "the conversation so far")] if history else []
    for place, entry in enumerate(entries):
        is_ours, later = subject == ("case", str(entry["case"])), entries[place + 1 :]
        own = lines_of(entry)
        if own and is_ours and entry.get("action") in _GIVE_A_CASE and not any(map(_changes_hands, later)):
            own[0] = replace(own[0], ping=((entry.get("move") or entry)["agent"] or entry["agent"])["id"])
        if own and place < history and entry["at"]:
            own[0] = replace(own[0], at=datetime.fromisoformat(entry["at"]))
        lines += own
        lines += [Line("Now", "what follows is new")] if place + 1 == history else []
        held = _held_in(entry)
        verbs = (
            ("send", "discard") if held and is_ours and not any(_ends(each, entry) for each in later) else ()
        )
        files = entry["files"] if is_message(entry) else ()
        if verbs or files:
            labels = {"send": "Send anyway" if entry.get("reasons") else "Send", "discard": "Discard"}
            yield Page(tuple(lines), tuple(button(verb, subject, str(held), labels[verb]) for verb in verbs))
            yield from files
            lines = []
    if lines:
        yield Page(tuple(lines))


def _opening(subject: Subject, entries: Sequence[Entry]) -> int:
    """How many entries are from before the case or the commitment."""
    for place, entry in enumerate(entries):
        if subject == ("case", str(entry["case"])) or has_commitment(entry, subject.number):
            return place
    return 0


def _changes_hands(entry: Entry) -> bool:
    return entry.get("action") in (*_GIVE_A_CASE, "handback", "requeue", "timeout", "close")


def _held_in(entry: Entry) -> str | None:
    """The id of the draft or the reply that it left for an agent to send."""
    return entry["turn"] if entry.get("draft") else entry.get("held")


def _ends(later: Entry, entry: Entry) -> bool:
    """Whether the reply that `entry` holds can no longer be sent after it."""
    if _held_in(entry) in (later.get("sent"), later.get("discarded"), later.get("edited")):
        return True
    is_draft = entry.get("draft") or entry.get("edited")
    return later.get("action") in (
        ("take", "assign", "close") if is_draft else ("handback", "requeue", "close")
    )


def lines_of(entry: Entry) -> list[Line]:
    """An entry with `is_shown` is an agent's post that stands in the thread already."""
    return list(_turn(entry) if is_turn(entry) else _action(entry))


def _turn(entry: Entry) -> Iterator[Line]:
    if is_message(entry):
        yield message_line("Customer", entry)
    yield from blocked_lines(entry)
    if entry["text"]:
        who = "Bot's draft" if entry.get("draft") else "Bot"
        yield Line(who if is_message(entry) else f"{who}, to what was waiting", entry["text"], quoted=True)
    for each in commitments_in(entry):
        yield Line("Commitment", f"{each['number']}, {each['act']} on {subject_in(each)}")


def _action(entry: Entry) -> Iterator[Line]:
    agent, verb = entry["agent"], entry["action"]
    is_sent = verb == "reply" and "held" not in entry
    if not is_sent:
        yield Line("", entry["summary"])
    if entry["words"] and not entry.get("is_shown"):
        labels = {"park": "Not delivered"} | dict.fromkeys(("note", "assign"), f"{agent['name']}'s note")
        yield Line(labels.get(verb, agent["name"]), entry["words"], quoted=True)
    for reason in entry.get("reasons", ()):
        yield Line("Why", reason)
    for text in entry.get("cancelled", ()):
        yield Line("The bot's reply, cancelled", text, quoted=True)
    if entry["text"]:
        yield Line(
            "To the customer, once you leave" if entry.get("put_off") else "Bot", entry["text"], quoted=True
        )
