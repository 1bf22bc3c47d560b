"""The card of a case or a commitment. Each is drawn afresh from what is stored."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from bot.case import Case
from bot.change import Entry
from bot.commitments.commitment import Commitment
from bot.commitments.typed_text import MARK, marked, typed_in
from bot.desk.actions import CaseRecord, Subject
from bot.desk.commands import button
from bot.desk.entries import is_turn
from bot.desk.follow_up import FollowUp
from bot.desk.machine import BUTTONS, allows
from bot.desk.pages import Line, Page
from bot.desk.topic import asked_in, opening_of
from bot.messages import has_chat
from guard.wording.voice import capital
from policy import Book
from policy.evaluate.choices import Answer
from policy.language.types import KEY, LABEL, TEXT, Type, declared
from policy.record import account_in

EXCERPT = 300
LATER_SHOWN = 5
ERASED = "(erased)"

_COMMITMENT_STATUS = {
    "unverified": "to verify",
    "unapproved": "to approve",
    "requested": "to be carried out",
    "fulfilled": "carried out",
    "rejected": "rejected",
    "void": "void",
}


def case_status(case: Case) -> str:
    if case.agent:
        return f"with {case.agent.name}"
    if case.status == "with_bot":
        return "a draft to send" if case.held else "with the bot"
    return "waiting for an agent" if case.status == "waiting" else "closed"


def commitment_status(commitment: Commitment) -> str:
    if commitment.withdrawn:
        return "withdrawn by the customer"
    if commitment.is_running:
        return "sent to its tool, with no result yet: do not carry it out"
    if commitment.by_hand and commitment.called:
        return "to check"
    if commitment.by_hand:
        return "to recall by hand" if commitment.outcome else "to carry out"
    return _COMMITMENT_STATUS[commitment.status]


def case_card(
    case: Case, customer: str, entries: Sequence[Entry], book: Book, record: CaseRecord | str
) -> Page:
    """`record` is a text if there is none to show."""
    turns = [each for each in entries if is_turn(each)]
    lines = [Line("Not delivered", case.undelivered)] if case.undelivered else []
    lines += [Line("Why", case.reason), Line("Opened", at=case.opened_at), Line("Customer", customer)]
    lines += record_lines(record, book)
    if decided := next((each for each in reversed(turns) if each["decisions"]), None):
        lines += _decisions(decided, book)
    if blocked := next((each for each in reversed(turns) if each["violations"]), None):
        lines += blocked_lines(blocked)[:3]
    if case.held:
        lines.append(Line("Held", f"{len(case.held)} in the thread, to send or discard"))
    asked = asked_in(entries, case.number)
    opening = (opening_of(entries, case.number) or {}).get("words")
    lines += [Line("They asked", excerpt(asked), quoted=True)] if asked and asked != opening else []
    lines += [Line("They wrote", excerpt(opening), quoted=True)] if opening else []
    subject = Subject("case", str(case.number))
    verbs = (verb for verb, event in BUTTONS.items() if allows(case, event))
    buttons = [button(verb, subject, str(case.moves.get(verb, 0))) for verb in verbs]
    title = f"Case {case.number} · {case.priority} · {case_status(case)}"
    return Page(tuple(lines), (*buttons, button("queue")), title)


def excerpt(words: str) -> str:
    return words[:EXCERPT] + "…" * (len(words) > EXCERPT)


def message_line(label: str, turn: Entry) -> Line:
    if turn.get("edit") and turn["words"] == "":
        return Line(label, "(deleted an earlier message)")
    label += ", editing an earlier message" * bool(turn.get("edit"))
    label += f", with {turn['attachments']} attached" if turn["attachments"] else ""
    if turn["words"] is None:
        return Line(label, "(not kept: it may have been a proof, or it has expired)")
    return Line(label, turn["words"], quoted=True)


def as_demo(card: Page) -> Page:
    return replace(
        card, lines=(Line("Demo", "The records are the book's samples. Pay nothing."), *card.lines)
    )


def blocked_lines(entry: Entry) -> list[Line]:
    return [
        Line(f"Blocked draft ({each['reason']})", each["sentence"], quoted=True)
        if each["sentence"]
        else Line("Blocked", each["reason"])
        for each in entry["violations"]
    ]


def called(reference: str) -> str:
    """A ledger's reference, as agents know it."""
    return f"account {account}" if (account := account_in(reference)) else reference


def record_lines(case_record: CaseRecord | str, book: Book) -> list[Line]:
    if isinstance(case_record, str):
        return [Line("Record", case_record)]
    record, ledger, is_theirs, _ = case_record
    whose = "" if is_theirs else " (NOT shown to be this customer's)"
    types, given, facts = book.facts, record.given, record.facts
    if record.is_account:
        types, held = book.account, record.data.account or {}
        given = {name: declared(each, held[name]) for name, each in types.items() if name in held}
        facts = {name.partition(".")[2]: each for name, each in record.data.account_facts(book).items()}
    apart = [name for name, each in given.items() if each and _has_text(types[name])]
    plain = _shown({name: each for name, each in given.items() if name not in apart})
    lines = [Line("Record", f"{called(record.reference)}{whose}" + f": {plain}" * bool(plain))]
    for name in apart:
        rows = facts[name] if types[name].kind == "list" else ()
        listed = "\n".join(_shown(f"{each[KEY]}: {each[LABEL]}") for each in rows)
        lines.append(Line(_label(name), listed or _shown(given[name]), quoted=True))
    lines += [Line("Left open", each) for each in record.doubts.values()]
    for pending in ledger.lag.pending:
        is_text = book.fact_type(pending.fact) == TEXT and isinstance(pending.value, str)
        value = f"“{pending.value}”" if is_text else pending.value
        lines.append(Line("Not in the record yet", f"{_shown({pending.fact: value})}, by {pending.number}"))
    for each in ledger.commitments[-3:]:
        lines.append(Line("Commitment", f"{each.number}, {each.offer.what}: {commitment_status(each)}"))
    return lines


def logged_record_lines(reference: str | None, entries: Sequence[Entry]) -> list[Line]:
    """For where the source cannot be asked."""
    for entry in reversed(entries):
        for facts in (*(each["record"] for each in entry.get("inputs", ())), *entry.get("records", ())):
            if facts and facts["reference"].upper() == reference:
                return [Line(f"Record, as it was at {entry['at'][:16]}", _shown(facts), quoted=True)]
    return []


def _has_text(type_: Type) -> bool:
    return TEXT in (type_, *type_.fields.values())


def _label(name: str) -> str:
    return capital(name.replace("_", " "))


def _shown(given: object) -> str:
    """On one line."""
    match given:
        case {"digest": str()}:
            return ERASED
        case bool():
            return "yes" if given else "no"
        case Mapping():
            return ", ".join(f"{name.replace('_', ' ')} {_shown(each)}" for name, each in given.items())
        case list():
            return " ".join(f"({_shown(each)})" for each in given)
    return "unknown" if given is None else " ".join(str(given).split())


def _decisions(entry: Entry, book: Book) -> Iterator[Line]:
    titles = {rule.id: rule.title for rule in book.rules}
    for decision, given in list(zip(entry["decisions"], entry["inputs"], strict=True))[:3]:
        asked = given["request"] + (f" on {given['record']['reference']}" if given["record"] else "")
        asked += f" after {', '.join(given['plan'])}" if given["plan"] else ""
        rules = ", ".join(f"{rule} {titles.get(rule, '')}".strip() for rule in decision["rules"])
        instead = ", ".join(decision["owed"]) if decision["verdict"] == "refused" else ""
        parts = [
            f"{asked}: {decision['verdict']}",
            rules,
            _shown(decision["values"]),
            instead and f"owed: {instead}",
        ]
        yield Line("Decision", "; ".join(filter(None, parts)))


def follow_up_lines(follow_up: FollowUp, case_address: str | None = None) -> list[Line]:
    lines = []
    if case := follow_up.case:
        about = f"{case.priority} · {case_status(case)} · {case.reason}"
        lines.append(Line(f"Case {case.number}", about, link=case_address))
    if (count := len(follow_up.messages)) > LATER_SHOWN:
        lines.append(
            Line("Later messages", f"{count:,}. These are the last {LATER_SHOWN}, and the thread has all")
        )
    for turn in follow_up.messages[-LATER_SHOWN:]:
        line = message_line("They wrote afterwards", turn)
        lines.append(replace(line, text=excerpt(line.text)))
    return lines


def answer_lines(commitment: Commitment) -> list[Line]:
    """All that is needed to carry it out: whose account, the keys, the rows in words, and the typed text."""
    terms, typed = commitment.terms, typed_in(commitment)
    is_needed = commitment.account and (terms.rows or account_in(terms.reference))
    lines = [Line("For", f"account {commitment.account}")] if is_needed else []
    if plain := {name: each for name, each in terms.answers.items() if name not in commitment.typed}:
        lines.append(Line("Answers", _shown({name: spelled_keys(each) for name, each in plain.items()})))
    if terms.rows:
        read_back = (each for each in commitment.offer.details if not MARK.search(marked(each, typed, {})))
        lines.append(Line("Rows", "\n".join(map(_shown, read_back)) or _shown(terms.rows), quoted=True))
    for name in commitment.typed:
        if isinstance(text := terms.answers.get(name), str):
            lines.append(Line(f"{_label(name)}, as typed", f"“{text}”", quoted=True))
        elif text:
            lines.append(Line(_label(name), ERASED))
    return lines


def spelled_keys(answer: Answer) -> bool | str:
    """As `!grant` takes them."""
    if isinstance(answer, dict):
        return ",".join(f"{row}:{each}" for row, each in answer.items())
    return ",".join(answer) if isinstance(answer, list) else answer


def commitment_card(
    commitment: Commitment, customer: str, later: Sequence[Line] = (), *, has_leads: bool = False
) -> Page:
    """`later` are its evidence and its `follow_up_lines`. They stand last, next to the buttons."""
    terms, offer = commitment.terms, commitment.offer
    lines = [
        Line("What", offer.what),
        Line("Made", at=commitment.made_at),
        Line("Customer", customer),
        Line("Grounds", ", ".join(offer.rules) or f"the exception of {commitment.granted_by}"),
    ]
    lines += answer_lines(commitment)
    verbs: list[str] = []
    if commitment.status == "unverified":
        lines.append(Line("Verify", f"the customer was told: provided that {offer.condition}"))
        lines += [Line("Rests on", ", ".join(commitment.waits_for))] if commitment.waits_for else []
        lines += [Line("Then approve", commitment.approval)] if commitment.approval else []
        verbs = ["verify"] if terms.conditions and not commitment.verified_by else []
    elif commitment.status == "unapproved":
        lines.append(Line("A lead must approve" if has_leads else "Approve", commitment.approval))
        verbs = ["approve"]
    elif commitment.by_hand:
        lines.append(Line("By hand", commitment.by_hand))
        verbs = ["done", "retry"] if commitment.missed_webhook else ["done"]
    elif commitment.status == "void" and terms.rests_on:
        lines.append(Line("Rested on", ", ".join(terms.rests_on)))
    if not commitment.outcome:
        verbs += ["reject", "void"] if commitment.needs_agent else ["void"]
        verbs += ["contact"] if has_chat(commitment.person) else []
    subject = Subject("commitment", commitment.number)
    title = f"Commitment {commitment.number} · {commitment_status(commitment)}"
    labels = {"done": "Recalled"} if commitment.outcome else {}
    buttons = (button(verb, subject, label=labels.get(verb, "")) for verb in verbs)
    return Page((*lines, *later), (*buttons, button("queue")), title)
