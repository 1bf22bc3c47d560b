"""An agent's own grant. The book need not oblige it; where it does not, it is that agent's exception."""

import re
from dataclasses import replace
from decimal import Decimal
from typing import Any, NamedTuple

from bot.change import Change
from bot.commitments.commitment import Asker, Offer, Terms
from bot.commitments.ledger import NeverRequested
from bot.commitments.offers import details_of, item_of, rows_for, status_of, sums_in, what_follows
from bot.desk.actions import ActionContext, CaseRecord
from bot.desk.arguments import read_arguments
from bot.desk.events import Granted
from bot.desk.grant_answers import check_answers
from bot.desk.handover import handed
from bot.desk.machine import step
from bot.desk.refusal import Refusal
from bot.messages import Post
from bot.reading.reading import usable_answers
from bot.records import key_of, meant_by
from guard.wording.acts import named
from guard.wording.money import priced
from policy import Book, Money
from policy.book import Act
from policy.evaluate.evaluator import present
from policy.evaluate.timeline import Moment
from policy.language.closures import TABLES
from policy.language.types import Value, as_json, declared
from policy.mistakes import quoted, unknown
from policy.record import account_in

USAGE = "grant ACT [AMOUNT] [record=REFERENCE] [item=KEY] [CHOICE=ANSWER]"
_AMOUNT = re.compile(r"-?\d{1,12}(\.\d{1,4})?", re.ASCII)


class Grant(NamedTuple):
    act: str
    amount: Decimal | None
    reference: str | None
    say: dict[str, str]


def read_grant(book: Book, text: str) -> Grant:
    act, rest = [*text.split(maxsplit=1), "", ""][:2]
    if act.lower() not in book.acts:
        raise Refusal(f"{unknown('act', act, book.acts)} Write: {USAGE}" if act else f"Write: {USAGE}")
    words, pairs = read_arguments(book, rest, USAGE)
    bare = [each for each in words if each.upper() != book.conventions.currency]
    amount = Decimal(bare[0]) if len(bare) == 1 and _AMOUNT.fullmatch(bare[0]) else None
    # With more decimals than the currency has, "1.250" may be a thousand and a quarter.
    if bare and (amount is None or _decimals(amount) > _decimals(book.conventions.unit)):
        raise Refusal(f"{quoted(' '.join(bare))} is not an amount such as 1250.50. Write: {USAGE}")
    return Grant(act.lower(), amount, pairs.pop("record", "").upper() or None, pairs)


def _decimals(number: Decimal) -> int:
    return len(f"{number:f}".partition(".")[2])


def grant(context: ActionContext) -> Change:
    book, voice, agent = context.book, context.voice, context.action.agent
    wanted = read_grant(book, context.action.text)
    case, effects = step(context.case, Granted(agent, context.at))
    act = book.acts[wanted.act]
    on = (
        _account(wanted, context)
        if act.on_account
        else _case_record(wanted.reference or case.reference, context)
    )
    record, ledger, is_theirs, source = on
    if not (is_theirs or wanted.reference):
        raise Refusal(
            f"{ledger.reference} has not been shown to be this customer's. "
            f"If you have checked that it is, add record={ledger.reference}."
        )
    if not (act.on_account or wanted.reference) and (others := _others(on, context)):
        raise Refusal(
            f"This case has been about {', '.join(others)} as well as {ledger.reference}. "
            "Say which you mean, with record=REFERENCE."
        )
    data = replace(record.data, by_proof=False)
    now = present(
        book, record, at=context.at, say=wanted.say, granted=ledger.granted(), per=act.per, data=data
    )
    item = item_of(now, act.name)
    if act.per and item is None:
        raise Refusal("Say which item it is for, with item=KEY.")
    for earlier in ledger.of(Terms(ledger.reference, act.name, item).grant):
        if earlier.counts and not act.repeatable:
            raise Refusal(f"That has been committed already, as {earlier.number}.")
    check_answers(now, act.name, wanted.say)
    standing, answers = now.standing(act.name), usable_answers(book, wanted.say)
    owed = standing.values if standing.is_owed else {}
    values = _values(wanted, owed, book)
    terms = Terms(
        ledger.reference,
        act.name,
        item,
        {name: as_json(value) for name, value in values.items()},
        answers,
        rows=rows_for(answers, now),
    )
    is_exception = not standing.is_owed or values != owed
    amounts = [abs(each.amount) for each in values.values() if isinstance(each, Money)]
    what = priced(named(record, now, act.name, voice), act, values, voice)
    offer = Offer(
        terms,
        context.at,
        what,
        "",
        max(amounts, default=None),
        () if is_exception else standing.rules,
        sums=sums_in(values),
        currency=book.conventions.currency,
        details=details_of(now, act.name, voice),
    )
    asker = Asker(
        context.person,
        context.conversation.place,
        voice.language,
        context.at,
        context.conversation.account,
        agent=agent.id,
        exceeds_book=is_exception and not _is_part_of(values, owed, act),
    )
    try:
        ledger = ledger.commit(offer, asker, book, source, context.oversight)
    except NeverRequested as error:
        raise Refusal(f"{error} Write: {USAGE}") from None
    made = ledger.commitments[-1]
    exception = [
        *(["The book does not oblige this."] if is_exception else []),
        *([] if is_theirs else ["The record has not been shown to be the customer's."]),
    ]
    # They have had no read-back, so this is where they can see a mistake.
    details = (f"• {each}" for each in offer.details if is_theirs and not record.data.by_proof)
    status = "\n".join([f"{status_of(made, voice)} {what_follows(made, voice)}".strip(), *details])
    status = context.oversight.marked(status, voice)
    told = Post(f"{context.token}s", made.person, made.place, status, private=True, kind="status")
    held = [f"It waits for another agent's approval. {made.approval}."] if made.approval else []
    return context.change(
        f"{agent.name} granted {what}{', as their own exception' if exception else ''}. It is {made.number}.",
        handed(context.conversation, case, effects, made),
        [told],
        ledger=ledger,
        exception=exception or None,
        reasons=[*exception, *held],
        data=_read(now),
    )


def _read(now: Moment) -> dict[str, Any]:
    """The account and the rows that it was made on, as a decision's input has them."""
    if (tables := now.state.get(TABLES)) is None:
        return {}
    given, types = tables.data.account or {}, now.book.account
    account = {name: declared(each, given[name]) for name, each in types.items() if name in given}
    return {"account": account, "lookups": tables.used()}


def _account(wanted: Grant, context: ActionContext) -> CaseRecord:
    if wanted.reference:
        raise Refusal(f"{wanted.act} is on the customer's account, so it takes no record=.")
    for each in context.case_records:
        if each.record.is_account:
            return each
    linked = context.conversation.account
    raise Refusal(
        f"Account {quoted(linked)} cannot be found, or cannot be read."
        if linked
        else f"{wanted.act} is on the customer's account, and they have not linked one."
    )


def _is_part_of(values: dict[str, Value], owed: dict[str, Value], act: Act) -> bool:
    """Whether it is a smaller payout than the book obliges."""
    given, obliged = (each.get(act.pays or "amount") for each in (values, owed))
    return isinstance(given, Money) and isinstance(obliged, Money) and given < obliged


def _case_record(reference: str | None, context: ActionContext) -> CaseRecord:
    case_records = {key_of(each.source): each for each in context.case_records if not each.record.is_account}
    reference = None if reference and account_in(reference) else reference
    if key := reference and meant_by(reference, case_records):
        return case_records[key]
    raise Refusal(
        f"Record {quoted(reference)} cannot be found."
        if reference
        else "Name a record, with record=REFERENCE."
    )


def _others(shown: CaseRecord, context: ActionContext) -> list[str]:
    """The card follows the customer, so an agent may still have one of these in mind."""
    theirs = (each for each in context.case_records if each.is_theirs and not each.record.is_account)
    named = dict.fromkeys((*context.case.earlier, *(each.ledger.reference for each in theirs)))
    return [each for each in named if not meant_by(each, [key_of(shown.source)])]


def _values(wanted: Grant, owed: dict[str, Value], book: Book) -> dict[str, Value]:
    """The agent's amount takes the name that the book's rules give to this act's."""
    rules = [rule for rule, norm in book.subjects[wanted.act].rules if norm == "obliged"]
    names = [
        name for rule in rules for name, each in rule.values.items() if each.expression.type.kind == "money"
    ]
    if wanted.amount is None:
        if names and not owed:
            raise Refusal(f"The book does not oblige that here, so it gives no amount. Write: {USAGE}")
        return owed
    act = book.acts[wanted.act]
    name = (
        act.pays
        or act.charges
        or next((each for each in names if each in owed), names[0] if names else "amount")
    )
    return owed | {name: Money(book.conventions.round(wanted.amount), book.conventions.currency)}
