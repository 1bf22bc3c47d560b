"""From `book.yaml` to a `Book`, or to every mistake in it."""

import hashlib
import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from functools import cache
from os import PathLike
from pathlib import Path
from zoneinfo import ZoneInfo, available_timezones

from babel import localedata
from babel.numbers import get_currency_precision, is_currency

from policy.book import ACCOUNT, SLOT, Book, Question, RecordKind, Text
from policy.language.conventions import WEEKDAYS, Conventions
from policy.language.expression import Expression
from policy.language.parser import Scope
from policy.language.reference_pattern import compile_reference
from policy.language.types import BOOL, DATE, Type
from policy.load import jobs, provisions
from policy.load.document import Node, parse_document, read_text
from policy.load.draft import Draft, TooLarge
from policy.load.money_keys import read_ceiling, with_money
from policy.load.requests import check_on_account, read_request, with_needs
from policy.load.shape import read_document
from policy.load.subjects import subjects_by_act
from policy.load.tools import read_tools
from policy.load.vocabulary import Scopes, read_facts, read_questions, read_tables
from policy.mistakes import BookError, InputError, Report, quoted, unknown

SHELF = Path(__file__).parents[1] / "books"


def shipped_books() -> list[str]:
    return sorted(path.parent.name for path in SHELF.glob("*/book.yaml"))


def book_file(book: str | PathLike[str]) -> Path:
    path = Path(book)
    if book in shipped_books() and not (path / "book.yaml").exists():
        path = SHELF / path
    if not path.exists():
        raise InputError(
            f"no such folder or file, and an {unknown('shipped book', str(book), shipped_books())}"
        )
    return path / "book.yaml" if path.is_dir() else path


def load_book(book: str | PathLike[str]) -> Book:
    """`book` is a book's folder, its `book.yaml`, or the name of a shipped one."""
    path = book_file(book)
    return replace(parse_book(read_text(path), str(path)), folder=path.parent)


def parse_book(source: str, file: str = "book.yaml") -> Book:
    report = Report(file)
    document = read_document(source, "book", report)
    try:
        return _read_book(Draft(report), document, source)
    except TooLarge:
        raise BookError(report.mistakes) from None


def _read_book(draft: Draft, node: Node, source: str) -> Book:
    draft.languages = _read_languages(draft, node["languages"])
    draft.conventions = _read_conventions(draft, node)
    facts, questions = read_facts(draft, node["facts"]), read_questions(draft, node)
    types = facts | {name: question.type if question else None for name, question in questions.items()}
    names = {name: Expression("name", type_, value=name) if type_ else None for name, type_ in types.items()}
    account = jobs.read_account(draft, node["account"])
    for name, type_ in account.items():
        fact = f"{ACCOUNT}.{name}"
        names[fact] = Expression("name", type_, value=fact) if type_ else None
    lookups = jobs.read_lookups(draft, node["lookups"], node["facts"])
    acts = provisions.read_acts(draft, node, facts)
    names |= jobs.lookup_names(lookups) | read_tables(draft, node["tables"])
    scopes = Scopes(draft, names, acts, node["define"])
    questions = _with_rows(draft, node, questions, names, scopes.book, facts)

    settable = {name: type_ for name, type_ in types.items() if name not in node["choices"].entries}
    events = provisions.read_events(draft, node["events"], scopes.book, settable)
    provisions.check_ids(draft, node)
    rules = provisions.read_rules(draft, node["rules"], scopes, acts)
    statements = provisions.read_statements(draft, node["statements"], scopes.book)
    for name, act in acts.items():
        act = jobs.with_takes(draft, act, node["acts"][name], scopes.per(act.per), questions)
        act = jobs.with_draws(draft, act, node["acts"][name], scopes.per(act.per), questions)
        acts[name] = with_money(draft, act, node["acts"][name], rules, scopes.book, facts, questions, account)
    prices = {act.priced_by for act in acts.values()}
    rules = tuple(replace(rule, is_price=True) if rule.id in prices else rule for rule in rules)
    subjects = subjects_by_act(acts, rules, events)
    assumptions = tuple(
        draft.formula(each.text, draft.condition(each, scopes.book)) for each in node["assume"]
    )
    escalations = provisions.read_escalations(draft, node["escalate"], scopes.book)
    requests = {
        name: read_request(draft, name, each, acts, subjects, statements, events, scopes.book)
        for name, each in provisions.named(draft, node["requests"])
    }
    requests = {name: with_needs(each, subjects, questions, facts) for name, each in requests.items()}
    for name in (name for name, act in acts.items() if act.on_account):
        with draft.at(node["acts"][name]["on"]):
            check_on_account(subjects[name], questions, facts, has_account=bool(account))
    tools = read_tools(draft, node["tools"], requests, subjects, questions, scopes)
    ceiling = read_ceiling(draft, node["record"]["ceiling"], scopes.book, facts)
    record = replace(_read_record(draft, node["record"], facts, questions), ceiling=ceiling)
    courtesies = {name: draft.text(each) for name, each in node["courtesies"].entries.items()}
    replies = provisions.read_replies(draft, node["replies"], [*(rule.id for rule in rules), *statements])
    phrases = _read_phrases(draft, node)
    shows_rule_ids = draft.constant(node["show_rule_ids"], BOOL, "show_rule_ids") is not False
    is_draft = bool(draft.constant(node["draft"], BOOL, "draft"))
    scopes.check_unused()
    if "requests" in node.entries and not requests:
        draft.report.add(node["requests"].line, "there are no requests; add one")
    if draft.money_line and "currency" not in node.entries:
        draft.report.add(
            draft.money_line, 'money needs a currency; add one at the top, such as "currency: EUR"'
        )
    draft.report.check()
    return Book(
        name=node["name"].text,
        version=node["version"].text,
        # Of the content, so that line endings, comments and layout do not make another book.
        digest=hashlib.sha256(json.dumps(node.plain()).encode()).hexdigest(),
        languages=draft.languages,
        conventions=draft.conventions,
        record=record,
        facts={name: type_ for name, type_ in facts.items() if type_},
        assumptions=assumptions,
        questions={name: question for name, question in questions.items() if question},
        events=events,
        acts=acts,
        requests=requests,
        rules=rules,
        statements=statements,
        subjects=subjects,
        escalations=escalations,
        courtesies=courtesies,
        phrases=phrases,
        source=source,
        file=draft.report.file,
        folder=None,
        warnings=tuple(
            sorted(set(draft.report.warnings), key=lambda warning: (warning.line, warning.message))
        ),
        shows_rule_ids=shows_rule_ids,
        account={name: type_ for name, type_ in account.items() if type_},
        lookups={name: lookup for name, lookup in lookups.items() if lookup},
        disputes="offer_agent" if node["disputes"].text == "offer_agent" else "open_case",
        has_row_choices=any(each and each.rows for each in questions.values()),
        replies=replies,
        is_draft=is_draft,
        tools=tools,
    )


def _with_rows(
    draft: Draft,
    book: Node,
    questions: Mapping[str, Question | None],
    names: dict[str, Expression | None],
    scope: Scope,
    facts: Mapping[str, Type | None],
) -> dict[str, Question | None]:
    """Each choice over rows joins the scope's `names` once it is read, so that none can rest on itself."""
    over_rows = {name: node for name, node in book["choices"].entries.items() if node["from"]}
    read: dict[str, Question | None] = {}
    for name in over_rows:
        del names[name]
    for name, node in over_rows.items():
        read[name] = question = jobs.read_row_choice(draft, name, node, scope, read)
        names[name] = Expression("name", question.type, value=name) if question else None
    nodes = book["claims"].entries | book["choices"].entries
    return {
        name: each and jobs.with_suggestions(draft, each, nodes[name], scope, facts)
        for name, each in {**questions, **read}.items()
    }


def _read_languages(draft: Draft, node: Node) -> tuple[str, ...]:
    for each in node:
        if not re.fullmatch(r"[a-z]{2,3}([-_]\w+)?", each.text) or not localedata.exists(
            each.text.replace("-", "_")
        ):
            draft.report.add(
                each.line, f"unknown language {quoted(each.text)}; write a code such as en or pl"
            )
    return tuple(dict.fromkeys(each.text for each in node)) or ("en",)


def _read_conventions(draft: Draft, node: Node) -> Conventions:
    conventions = Conventions(rounding=node["rounding"].text or "half_up")
    if zone := node["timezone"]:
        try:
            conventions = replace(conventions, zone=ZoneInfo(zone.text))
        except (KeyError, ValueError, OSError):
            draft.report.add(zone.line, unknown("time zone", zone.text, sorted(available_timezones())))
    if currency := node["currency"].text.upper():
        if not is_currency(currency):
            draft.report.add(
                node["currency"].line, f"unknown currency {quoted(currency)}; write a code such as EUR"
            )
        unit = Decimal(1).scaleb(-get_currency_precision(currency))
        conventions = replace(conventions, currency=currency, unit=unit)
    calendar = node["calendar"]
    if calendar["weekend"]:
        conventions = replace(
            conventions, weekend=frozenset(WEEKDAYS.index(day.text) for day in calendar["weekend"])
        )
        if len(conventions.weekend) == len(WEEKDAYS):
            draft.report.add(
                calendar["weekend"].line, "the weekend takes the whole week; leave a working day"
            )
    return replace(
        conventions,
        holidays=frozenset(draft.constant(day, DATE, "holidays") for day in calendar["holidays"]),
        calendar_until=draft.constant(calendar["until"], DATE, "until"),
    )


def _read_record(
    draft: Draft, node: Node, facts: Mapping[str, Type | None], questions: Mapping[str, Question | None]
) -> RecordKind:
    pattern, by_identity = None, node["find"].text == "identity"
    with draft.at(node["reference"]):
        if node and by_identity == ("reference" in node.entries):
            raise InputError('a record needs either "reference", a pattern, or "find: identity"')
        pattern = compile_reference(node["reference"].text) if node["reference"] else None
    proof = node["proof"].text
    proof_called = draft.text(node["proof_called"]) or Text({draft.languages[0]: proof.replace("_", " ")})
    if proof and node["link"]:
        draft.report.add(node["link"].line, '"link" takes the place of "proof"; keep one')
    label, link = node["label"].text or None, draft.text(node["link"])
    sources = (each.rows.source.source for each in questions.values() if each and each.rows)
    summary = draft.names(node["summary"], "fact", facts) or tuple(dict.fromkeys(filter(facts.get, sources)))
    return RecordKind(
        draft.text(node["called"]),
        pattern,
        proof or None,
        proof_called,
        label,
        link,
        proof_shows=draft.names(node["proof_shows"], "fact", facts),
        summary=summary,
        email=node["email"].text or None,
    )


@cache
def _default_phrases() -> dict[str, dict[str, str]]:
    path = Path(__file__).parents[1] / "phrases.yaml"
    phrases: dict[str, dict[str, str]] = parse_document(read_text(path), Report(path.name)).plain()
    return phrases


def _read_phrases(draft: Draft, book: Node) -> dict[str, Text]:
    defaults = _default_phrases()
    phrases = {name: Text(versions) for name, versions in defaults.items()}
    for language in draft.languages:
        with suppress(KeyError):
            for name, phrase in phrases.items():
                phrase[language] = defaults[name][re.split("[-_]", language)[0]]
    for name, node in book["phrases"].entries.items():
        if name not in defaults:
            draft.report.add(node.line, unknown("phrase", name, defaults))
            continue
        slots = SLOT.findall(defaults[name]["en"])
        phrases[name].update(own := draft.text(node, slots))
        # Without these, a phrase would promise more than is owed.
        for slot in {"condition", "claims", "until", "when", "code"}.intersection(slots):
            if any(f"{{{slot}}}" not in version for version in own.values()):
                draft.report.add(node.line, f'the phrase "{name}" must keep its slot {{{slot}}}')
    for language in draft.languages:
        if missing := [name for name, phrase in phrases.items() if language not in phrase]:
            message = f'{len(missing)} of the default phrases have no {language}; add them under "phrases"'
            draft.report.warn(book["languages"].line, message)
    return phrases
