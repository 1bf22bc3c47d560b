"""The gate's entries in the log, which have no typed text, and a logged call decided again."""

import re
from collections.abc import Mapping
from dataclasses import asdict, replace
from datetime import datetime
from decimal import Decimal
from typing import Any
from uuid import uuid4

from bot.change import Change, Entry, Words, token_for
from bot.commitments.commitment import Commitment, description
from bot.commitments.ledger import Ledger
from bot.desk.actions import THE_GATE
from bot.gate.call import Status
from bot.gate.weighing import Weighed
from bot.typed_apart import set_apart, texts_in_play
from guard import Authorization, authorize, record_named
from policy import Book, Decision, read_record
from policy.book import Tool
from policy.data import Tables
from policy.evaluate.evaluator import VERSION
from policy.evaluate.norms import OUT_OF_RANGE
from policy.language.text import digest_of

_A_NAME = re.compile(r"[\w./-]{1,128}", re.ASCII)
_DID: dict[Status | None, str] = {
    None: "allowed",
    "repeated": "did not repeat",
    "held": "held",
    "declined": "had no yes for",
    "stopped": "stopped",
}


def tool_of(weighed: Weighed) -> str:
    """A model may write anything there."""
    return tool if _A_NAME.fullmatch(tool := str(weighed.call.tool)) else "(not a name)"


def call_change(
    weighed: Weighed,
    status: Status | None,
    ledgers: tuple[Ledger, ...],
    book: Book,
    *,
    demo: bool,
    watched: bool,
) -> Change:
    """The reason may quote the call, so it is kept as words are."""
    call, on, basis, tool = weighed.call, weighed.on, _basis_of(weighed), tool_of(weighed)
    did = f"would have {'held' if status == 'held' else 'stopped'}" if watched and status else _DID[status]
    made = [each for ledger in ledgers for each in ledger.written_commitments]
    parts = {
        "inputs": [_inputs(weighed, basis)] if basis else [],
        "decisions": [basis.as_json()] if basis else [],
        "commitments": [*map(description, made)],
    }
    texts = texts_in_play(book, (), [on.ledger] if on else (), [basis.say] if basis else ())
    apart, typed = set_apart(book, parts, texts)
    entry = _entry("call", f"The gate {did} {tool}.", call.person, call.account, weighed.at, book, demo) | {
        "kind": "call",
        "evaluator": VERSION,
        "commitments": apart["commitments"],
        "call": {
            "tool": tool,
            "arguments": _arguments(weighed, basis, book),
            "record": on.record.reference if on and not on.record.is_account else None,
            "is_theirs": bool(on and on.is_theirs),
            "decision": weighed.by_book.decision,
            "rules": list(weighed.by_book.rules),
            "status": status or "allowed",
            "watched": watched,
            "repeats": weighed.first and weighed.first.number,
            "inputs": apart["inputs"],
            "decisions": apart["decisions"],
        },
    }
    reason = weighed.authorization.reason if status else None
    words = Words(reason, typed=typed) if reason or typed else None
    return Change(call.person, weighed.at, entry, words, ledgers=ledgers)


def result_change(ended: Commitment, ledger: Ledger, book: Book, at: datetime) -> Change:
    verb, summary = {
        "fulfilled": ("done", f"The tool carried out {ended.number}."),
        "rejected": ("reject", f"The tool turned down {ended.number}."),
        "void": ("void", f"The tool could not be reached, so {ended.number} is void."),
        None: ("doubt", f"{ended.number} is left open. {ended.by_hand}."),
    }[ended.outcome]
    entry = _entry(verb, summary, ended.person, ended.account, at, book, ended.demo)
    entry["commitments"] = [*map(description, ledger.written_commitments)]
    logged, _ = set_apart(book, entry, texts_in_play(book, (), [ledger]))
    return Change(ended.person, at, logged, ledgers=(ledger,))


def _entry(
    verb: str, summary: str, person: str, account: str | None, at: datetime, book: Book, demo: bool
) -> dict[str, Any]:
    """Shaped as an agent's action, so that threads and reports show it as one."""
    return {
        "kind": "action",
        "action": verb,
        "turn": token_for(uuid4().hex),
        "at": at.isoformat(),
        "conversation": person,
        "case": None,
        "move": None,
        "book": book.digest,
        "demo": demo,
        "account": account,
        "agent": asdict(THE_GATE),
        "summary": summary,
        "text": "",
    }


def _basis_of(weighed: Weighed) -> Decision | None:
    """An answer that fits none of its choice's options may be any text."""
    basis = weighed.by_book.basis
    return None if basis is None or basis.moments[0].state[OUT_OF_RANGE] else basis


def _inputs(weighed: Weighed, basis: Decision) -> dict[str, Any]:
    """With the rows that were read to tell which request the call amounts to."""
    assert basis.record
    tables = Tables(basis.book, basis.record.data)
    for name, key in weighed.looked_up:
        tables(name, key)
    return basis.inputs() | ({"lookups": tables.used()} if weighed.looked_up else {})


def _arguments(weighed: Weighed, basis: Decision | None, book: Book) -> dict[str, Any] | None:
    """With a digest for each text that the book has not vouched for.

    None if the call was denied for its form or for an outage, of which a digest would show nothing.
    """
    call, on = weighed.call, weighed.on
    if (tool := book.tools.get(call.tool)) is None:
        return {}
    is_strange = weighed.by_book.decision == "deny" and not (on and on.is_theirs) and not weighed.is_undecided
    is_not_theirs = is_strange and record_named(book, call.tool, call.arguments)
    if not (basis or weighed.by_book.decision == "allow" or is_not_theirs):
        return None
    plain = {tool.record} if on else set()
    plain |= {tool.account} if not is_not_theirs else set()
    for case in tool.cases:
        if basis and case.request == basis.request.name:
            plain |= {*case.equals, *case.lists, *_answering(case, call.arguments, basis)}
    return {name: _logged(each, is_plain=name in plain) for name, each in call.arguments.items()}


def _answering(tool: Tool, arguments: Mapping[str, Any], basis: Decision) -> list[str]:
    """The arguments that gave one of the book's own answers."""
    return [
        argument
        for name, binding in tool.answers.items()
        if not _is_text(basis.book, name) and (name in basis.say or basis.verdict != "refused")
        for argument in binding.arguments
        if not binding.values or arguments.get(argument) in binding.values
    ]


def _is_text(book: Book, name: str) -> bool:
    return name in book.questions and book.questions[name].is_text


def _logged(value: object, *, is_plain: bool) -> object:
    match value:
        case str() if not is_plain and value.strip():
            return digest_of(value)
        case Decimal():
            return float(value)
        case Mapping():
            return {name: _logged(each, is_plain=is_plain) for name, each in value.items()}
        case list() | tuple():
            return [_logged(each, is_plain=is_plain) for each in value]
    return value


def authorize_again(entry: Entry, book: Book) -> Authorization:
    """From the entry alone, which must have its arguments."""
    call = entry["call"]
    given: Entry = next(iter(call["inputs"]), {})
    say, record = dict(given.get("say", {})), None
    if call["record"] and call["is_theirs"]:
        owned = {"reference": call["record"], "owners": [f"account:{entry['account']}"]}
        record = read_record(book, {**(given.get("record") or {}), **owned})
    if tool := book.tools.get(call["tool"]):
        first, *others = (_with_typed(each, say, book) for each in tool.cases)
        book = replace(book, tools={tool.name: replace(first, other_cases=tuple(others))})
        bound = {name for each in tool.cases if each.request == given.get("request") for name in each.answers}
        say = {name: each for name, each in say.items() if name not in bound}
    return authorize(
        book,
        call["tool"],
        call["arguments"],
        record,
        account=entry["account"],
        at=datetime.fromisoformat(entry["at"]),
        say=say,
        granted=given.get("granted", ()),
        account_facts=given.get("account", {}),
        lookups=given.get("lookups", {}),
    )


def _with_typed(tool: Tool, say: Mapping[str, Any], book: Book) -> Tool:
    """The digests of a text's parts cannot be joined, so that of the whole stands in for them."""
    typed = {
        name: replace(binding, always=say[name])
        for name, binding in tool.answers.items()
        if name in say and _is_text(book, name)
    }
    return replace(tool, answers={**tool.answers, **typed})
