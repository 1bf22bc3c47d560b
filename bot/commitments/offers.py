"""What a decision lets the bot offer, and how an offer and a commitment are put into words."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any

from bot.commitments.commitment import Answers, Commitment, Offer, Terms
from bot.commitments.drawing import draws_of
from bot.commitments.ledger import Ledger
from guard.wording.acts import named
from guard.wording.answers import answers, brief_names, clauses
from guard.wording.money import priced
from guard.wording.plain import is_in_doubt, mentioned
from guard.wording.showing import is_withheld
from guard.wording.voice import Voice, capital
from policy import Book, Decision, Money, PlanError, Record, decide
from policy.evaluate.asking import lacking
from policy.evaluate.decision import spelled
from policy.evaluate.payouts import is_empty_payout
from policy.evaluate.timeline import Moment, differs
from policy.language.types import KEY, Unknown, Value, as_json, inner_as_json


def offers_in(
    decision: Decision, ledger: Ledger, voice: Voice, at: datetime, *, unfinished: bool = False
) -> list[Offer]:
    """Each act that the wording names as owed at moment 0. The plan plays no part.

    One that still lacks what it takes is `unfinished`, and can be compared but not offered.
    """
    now, asked = decision.moments[0], decision.request.act
    if decision.record is None or asked is None or is_in_doubt(decision):
        return []
    book, bases = decision.book, resting(decision, ledger)
    say, offers = spelled(decision.say), []
    # What was picked for one act is not taken for another's.
    for act in (asked, *(each for each in mentioned(decision, now) if not book.acts[each].takes)):
        if not (standing := now.standing(act)).is_owed or pays_nothing(now, act):
            continue
        if not unfinished and (lacking(now, act) or is_unpriced(now, act)):
            continue
        # A claim that would become a fact is verified, whether or not the verdict rests on it.
        claims = (name for name in book.acts[act].sets_from if book.questions[name].is_claim)
        to_verify = tuple(dict.fromkeys((*standing.conditions, *claims)))
        terms = Terms(
            ledger.reference,
            act,
            item_of(now, act),
            {name: as_json(value) for name, value in standing.values.items()},
            answered := answers_for(act, say, book),
            to_verify,
            tuple(each.number for each in bases),
            rows_for(answered, now),
        )
        conditions = [answers(to_verify, now, voice)] if to_verify else []
        conditions += conditions_of(bases, voice)
        sums = [abs(each.amount) for each in standing.values.values() if isinstance(each, Money)]
        offers.append(
            Offer(
                terms,
                at,
                priced(named(decision.record, now, act, voice), book.acts[act], standing.values, voice),
                voice.list(conditions) if conditions else "",
                max(sums, default=None),
                standing.rules,
                next(
                    (each.name for each in book.requests.values() if each.act == act), decision.request.name
                ),
                say,
                sums_in(standing.values),
                book.conventions.currency,
                details_of(now, act, voice),
                draws_of(now, act),
            )
        )
    return offers


def answers_for(act: str, say: Answers, book: Book) -> Answers:
    """Those that the act's rules read, that it takes, or that it sets a fact to."""
    uses = book.subjects[act].uses
    names = (one for name, each in book.questions.items() if name in uses for one in (name, each.count_name))
    return {name: say[name] for name in names if name in say}


def rows_for(answers: Answers, moment: Moment) -> dict[str, Any]:
    book = moment.book
    return {
        name: inner_as_json(question.type, moment.state[name], book.conventions, withholds=False)
        for name, question in book.questions.items()
        if question.rows and name in answers
    }


def details_of(moment: Moment, act: str, voice: Voice) -> tuple[str, ...]:
    """For an act that takes anything, every choice behind it."""
    book = moment.book
    uses, state = book.subjects[act].uses if book.acts[act].takes else (), moment.state
    names = (name for name, each in book.questions.items() if name in uses and not each.is_claim)
    given = [name for name in names if not isinstance(state[name], Unknown)]
    # The lines of a choice with `each` name every picked row.
    listed = {rows.each for name in given if (rows := book.questions[name].rows)}
    said = clauses([name for name in given if name not in listed], moment, voice, by_row=True)
    return (*_holdings(moment, act, voice), *(f"{capital(each)}." for each in said))


def _holdings(moment: Moment, act: str, voice: Voice) -> Iterator[str]:
    """Whoever asked to cancel the lamp must see that the kettle goes with it."""
    book, asked = moment.book, moment.book.acts[act]
    picked = {rows.list for name in asked.takes if (rows := book.questions[name].rows)}
    for name in book.record.summary if asked.takes and asked.pays and not asked.per else ():
        type_, rows = book.facts[name], moment.state[name]
        if (
            type_.kind == "list"
            and name not in picked
            and isinstance(rows, tuple)
            and not is_withheld(type_, rows)
        ):
            yield voice("all_of", items=brief_names(rows, voice))


def is_unpriced(moment: Moment, act: str) -> bool:
    """Whether it is owed, and the sum that it moves cannot be told."""
    standing, counted = moment.standing(act), moment.book.acts[act]
    return standing.is_owed and not {*filter(None, (counted.pays, counted.charges))} <= standing.values.keys()


def pays_nothing(moment: Moment, act: str) -> bool:
    """Whether the book obliges a payout of zero or less."""
    standing = moment.standing(act)
    sums = {name: each.amount for name, each in standing.values.items() if isinstance(each, Money)}
    return standing.is_owed and is_empty_payout(moment.book.acts[act], sums)


def sums_in(values: Mapping[str, Value]) -> tuple[str, ...]:
    return tuple(name for name, each in values.items() if isinstance(each, Money))


def item_of(moment: Moment, act: str) -> str | None:
    item = moment.state["item"]
    return str(item[KEY]) if moment.book.acts[act].per and not isinstance(item, Unknown) else None


def decide_again(offer: Offer, book: Book, record: Record, ledger: Ledger, at: datetime) -> Decision:
    """Raises `InputError` if the book or the record no longer has what the offer names."""
    return decide(
        book, offer.request, ledger.applied(book, record), at=at, say=offer.say, granted=ledger.granted()
    )


def resting(decision: Decision, ledger: Ledger) -> list[Commitment]:
    """The open commitments without which something that the decision grants would not be granted."""

    def needs(without: Sequence[Commitment]) -> bool:
        less = ledger.without(without)
        try:
            other = decide(
                decision.book,
                decision.request.name,
                decision.record and less.applied(decision.book, decision.record),
                at=decision.moments[0].at,
                plan=decision.plan,
                say=decision.say,
                granted=less.granted(),
            )
        except PlanError:
            return True
        return any(
            moment.standing(act).is_owed and differs(moment.standing(act), poorer.standing(act))
            for moment, poorer in zip(decision.moments, other.moments, strict=True)
            for act in decision.request.acts
        )

    open_ = [each for each in ledger.commitments if each.outcome is None]
    return ([each for each in open_ if needs([each])] or open_) if open_ and needs(open_) else []


def conditions_of(bases: Sequence[Commitment], voice: Voice) -> list[str]:
    return [
        each.offer.condition if each.status == "unverified" else voice("is_approved", number=each.number)
        for each in bases
        if each.is_held
    ]


def repeated(offer: Offer, ledger: Ledger) -> Commitment | None:
    """The commitment that a yes to this offer would only make a second time."""
    # After a change and a change back, the first is wanted anew.
    for each in [each for each in ledger.of(offer.terms.grant) if each.counts][-1:]:
        is_current = each.outcome is None or (each.counts and each.made_at >= offer.at)
        if is_current and each.terms.answers == offer.terms.answers:
            return each
    return None


def status_of(commitment: Commitment, voice: Voice) -> str:
    offer = commitment.offer
    slots = {"act": offer.what, "number": commitment.number, "claims": offer.condition}
    return capital(voice(f"status_{commitment.status}", **slots))


def what_follows(commitment: Commitment, voice: Voice) -> str:
    """The act's `next`. It is a promise, so it is not said while an agent may still turn the request down."""
    act = voice.book.acts.get(commitment.terms.act)
    return voice.text(act.next) if act and commitment.status == "requested" else ""
