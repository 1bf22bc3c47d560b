"""A logged decision, derived again: to check it, to try it under a new book, or to explain it."""

from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass
from datetime import datetime

from adapters.http.situation import decide_line
from adapters.records import RecordFile
from adapters.redis.log import Entry
from adapters.tools.audit.history import History, Query
from adapters.tools.explanation import explain
from bot.desk.entries import commitments_in, decided_in, subject_in
from bot.gate.logged import authorize_again
from policy import Book, Decision, InputError
from policy.book import Rule
from policy.evaluate.evaluator import VERSION
from policy.language.text import digest_of

_NO_RECORDS = RecordFile([])
_OUTCOME = ("verdict", "owed", "values", "conditions", "rules", "question", "lapses")


def derived(book: Book, given: Entry) -> Decision:
    return decide_line(book, _NO_RECORDS, given, datetime.fromisoformat(given["at"]))


def difference(logged: Entry, given: Entry, book: Book) -> str:
    """Empty if the book gives what was logged."""
    try:
        again = derived(book, given).as_json()
    except InputError as error:
        return f"it cannot be decided: {error}"
    differing = [key for key in _OUTCOME if not _agrees(logged[key], again[key])]
    # A fact that was withheld from the customer is logged as null.
    told = {name: each for name, each in logged.get("shown", {}).items() if _is_whole(each)}
    facts = again.get("shown", {})
    if not differing and (other := [name for name in told if not _agrees(told[name], facts.get(name))]):
        return "; ".join(f"{name} {_plain(told[name])} -> {_plain(facts.get(name))}" for name in other)
    # With another verdict, it goes without saying that the rest differs.
    shown = [key for key in differing if key in ("verdict", "values", "rules")] or differing
    return "; ".join(f"{key} {_plain(logged[key])} -> {_plain(again[key])}" for key in shown)


def _is_whole(shown: object) -> bool:
    parts = shown.values() if isinstance(shown, dict) else shown if isinstance(shown, list) else None
    return shown is not None if parts is None else all(map(_is_whole, parts))


def _agrees(logged: object, again: object) -> bool:
    """Either may be the digest of the other."""
    match logged, again:
        case {"digest": str() as digest}, str():
            return digest in (again, digest_of(again))
        case dict(), dict():
            return logged.keys() == again.keys() and all(_agrees(logged[key], again[key]) for key in logged)
        case str(), str():
            return again in (logged, digest_of(logged))
    return logged == again


@dataclass(slots=True)
class Tally:
    derived: int = 0
    differing: int = 0


async def differences(
    history: History, query: Query, other: Book | None, tally: Tally
) -> AsyncIterator[dict[str, str]]:
    """Under `other`, or else under each decision's own book."""
    async for entry in history.entries(query):
        if not (entry.get("decisions") or "call" in entry):
            continue
        for record, request, differs in _derived_again(entry, other or await history.book(entry["book"])):
            tally.derived += 1
            if differs:
                tally.differing += 1
                yield {"id": entry["id"], "record": record or "-", "request": request, "difference": differs}


def _derived_again(entry: Entry, book: Book) -> Iterator[tuple[str | None, str, str]]:
    """Each decision's record, its request or tool, and how it differs."""
    if (call := entry.get("call")) is None:
        for logged, given in decided_in(entry):
            yield (
                given["record"] and given["record"]["reference"],
                given["request"],
                difference(logged, given, book),
            )
    elif call["arguments"] is not None:
        yield call["record"], call["tool"], _call_difference(entry, book)


def _call_difference(entry: Entry, book: Book) -> str:
    try:
        logged, again = entry["call"], authorize_again(entry, book).as_json()
    except InputError as error:
        return f"it cannot be decided: {error}"
    differing = [key for key in ("decision", "rules") if logged[key] != again[key]]
    own = "; ".join(f"{key} {_plain(logged[key])} -> {_plain(again[key])}" for key in differing)
    return own or "; ".join(difference(*each, book) for each in decided_in(entry))


def _plain(value: object) -> str:
    match value:
        case {"digest": str() as digest}:
            return f"[typed text {digest}]"
        case dict():
            return (
                " ".join(f"{name}={_plain(each)}" for name, each in value.items() if each is not None)
                or "none"
            )
        case list():
            return f"[{', '.join(map(_plain, value))}]"
        case bool():
            return "yes" if value else "no"
    return "unknown" if value is None else " ".join(str(value).split())


def appeal(entry: Entry, book: Book) -> Iterator[str]:
    """Which version of which rule, on which facts, at what time."""
    at = datetime.fromisoformat(entry["at"]).astimezone(book.conventions.zone)
    yield f"Entry {entry['id']}, at {at.isoformat(timespec='seconds')}, with {entry['conversation']}"
    yield f"Book: {book.name}, version {book.version}, digest {book.digest}"
    if "summary" in entry:
        yield " ".join([f"By {entry['agent']['id']}: {entry['summary']}", *(entry.get("exception") or ())])
    if "call" in entry:
        yield from _call(entry, book)
    else:
        yield from _quoted("They wrote", entry["words"] or "(no words are kept)")
    if reading := entry.get("reading"):
        yield f"Read as: {_plain({key: each for key, each in reading.items() if each})}"
    for logged, given in decided_in(entry):
        yield from ("", *_decision(logged, given, book))
    if entry.get("evaluator", VERSION) != VERSION:
        yield f"It was decided by evaluator {entry['evaluator']}, and this is {VERSION}."
    for violation in entry.get("violations", ()):
        yield f"Blocked: {violation['reason']}"
    for each in commitments_in(entry):
        what = f"{each['act']} on {subject_in(each)}, {_plain(each['values'])}"
        yield f"Commitment {each['number']}: {what}, {each['status']}"
    if entry["text"]:
        yield from ("", *_quoted("The bot's draft" if entry.get("draft") else "The reply", entry["text"]))


def _call(entry: Entry, book: Book) -> Iterator[str]:
    call = entry["call"]
    if call["arguments"] is None:
        yield f"Decided: {call['decision']}. Its arguments are not kept, so it cannot be derived again."
    else:
        differs = _call_difference(entry, book)
        yield f"Arguments: {_plain(call['arguments'])}"
        again = f"DIFFERS: {differs}" if differs else "is the same"
        yield f"Decided: {call['decision']}. Derived again, it {again}."
    yield from _quoted("The reason", entry["words"]) if entry["words"] else ()


def _decision(logged: Entry, given: Entry, book: Book) -> Iterator[str]:
    facts = {name: each for name, each in (given["record"] or {}).items() if name != "reference"}
    yield f"Facts, from the record: {_plain(facts)}"
    yield from [f"Facts, from the account: {_plain(given['account'])}"] if "account" in given else ()
    yield f"The customer's word: {_plain(given['say'])}"
    yield f"Granted before: {', '.join(given['granted']) or 'nothing'}"
    if differs := difference(logged, given, book):
        yield f"Logged as {logged['verdict']}. Derived again, it DIFFERS: {differs}"
        return
    decision = derived(book, given)
    yield from ("", *explain(decision).splitlines()[:-2], "")
    standings = [decision.standing, decision.standing_now, *(each.after for each in decision.changes)]
    for rule in dict.fromkeys(reason.rule for standing in standings for reason in standing.reasons):
        yield from _rule(rule, book)
    yield "Derived again from the stored book, it is the same."


def _rule(rule: Rule, book: Book) -> Iterator[str]:
    yield f"{rule.id} {rule.title} (line {rule.line})"
    yield f"  when: {rule.when.source}"
    yield from (f"  {norm}: {', '.join(acts)}" for norm, acts in rule.norms.items() if acts)
    yield from (f"  {name} = {formula.source}" for name, formula in rule.values.items())
    yield f"  text: {rule.text[book.languages[0]]}"


def _quoted(label: str, text: str) -> Iterator[str]:
    yield f"{label}:"
    yield from (f"  | {line}".rstrip() for line in text.splitlines())
