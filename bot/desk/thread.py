"""A card's thread, drawn from the log."""

from collections.abc import Iterable, Iterator

from bot.change import Entry
from bot.desk.actions import Subject
from bot.desk.cards import blocked_lines, message_line
from bot.desk.commands import button
from bot.desk.entries import commitments_in, is_turn, subject_in
from bot.desk.pages import Line, Page
from bot.messages import Attachment


def thread_of(subject: Subject, entries: Iterable[Entry]) -> Iterator[Page | Attachment]:
    """Lines share a page until a file or a pair of buttons comes between."""
    lines: list[Line] = []
    for entry in entries:
        lines += lines_of(entry)
        held = entry["turn"] if entry.get("draft") else entry.get("held")
        is_ours = subject == ("case", str(entry["case"]))
        verbs = ("send", "discard") if held and is_ours else ()
        files = entry["files"] if is_turn(entry) else ()
        if verbs or files:
            labels = {"send": "Send" if entry.get("draft") else "Send anyway", "discard": "Discard"}
            yield Page(tuple(lines), tuple(button(verb, subject, str(held), labels[verb]) for verb in verbs))
            yield from files
            lines = []
    if lines:
        yield Page(tuple(lines))


def lines_of(entry: Entry) -> list[Line]:
    """An entry with `is_shown` is an agent's post that stands in the thread already."""
    return list(_turn(entry) if is_turn(entry) else _action(entry))


def _turn(entry: Entry) -> Iterator[Line]:
    yield message_line("Customer", entry)
    yield from blocked_lines(entry)
    if entry["text"]:
        yield Line("Bot's draft" if entry.get("draft") else "Bot", entry["text"], quoted=True)
    for each in commitments_in(entry):
        yield Line("Commitment", f"{each['number']}, {each['act']} on {subject_in(each)}")


def _action(entry: Entry) -> Iterator[Line]:
    agent, verb = entry["agent"], entry["action"]
    is_sent = verb == "reply" and "held" not in entry
    if not is_sent:
        yield Line("", entry["summary"], ping=agent["id"] if verb in ("take", "contact") else None)
    if entry["words"] and not entry.get("is_shown"):
        yield Line("Not delivered" if verb == "park" else agent["name"], entry["words"], quoted=True)
    for reason in entry.get("reasons", ()):
        yield Line("Why", reason)
    for text in entry.get("cancelled", ()):
        yield Line("The bot's reply, cancelled", text, quoted=True)
    if entry["text"]:
        yield Line(
            "To the customer, once you leave" if entry.get("put_off") else "Bot", entry["text"], quoted=True
        )
