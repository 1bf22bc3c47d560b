"""`!customer`: the account, records, commitments and other cases of a thread's customer."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from bot.case import Case
from bot.commitments.commitment import Commitment
from bot.desk.actions import Action, CaseRecord, Subject
from bot.desk.cards import case_status, commitment_status
from bot.desk.desk import Desk
from bot.desk.inquiry import Inquiry
from bot.desk.pages import Line, Page
from bot.desk.refusal import Refusal
from bot.identity.proof import proof_of
from bot.ports import CaseStore
from bot.reading.masking.details import plain, replaced
from bot.reading.masking.proofs import occurrences
from bot.reading.masking.vocabulary import vocabulary_of
from bot.records import meant_by
from guard.review.reviewer import checked_language
from guard.wording.answers import brief_names
from guard.wording.voice import Voice, voice_for
from policy import Book
from policy.language.types import COMPOUND, Unknown, outward
from policy.record import account_reference

SHOWN = 10
"""Of each: records, commitments and cases."""
FACTS_SHOWN = 5
LONGEST_LINE = 160


async def customer_page(desk: Desk, action: Action) -> Page:
    if action.subject is None:
        raise Refusal("That needs a customer: write it in the thread of a case or a commitment.")
    inquiry = await Inquiry.of(desk, action)
    book, conversation = inquiry.book, inquiry.conversation
    voice = voice_for(book, checked_language(book))
    own = await inquiry.owned()
    # The latest come first, after the one that the thread is about.
    references = [*dict.fromkeys(reversed([*own, *conversation.owns, *conversation.proven]))]
    in_hand = meant_by(inquiry.reference or "", references)
    references.sort(key=lambda each: each != in_hand)
    found = await inquiry.records(references[:SHOWN], None)
    owners = {*own, *conversation.owns}
    records = [_record(each, found.get(each), each in owners, voice) for each in references[:SHOWN]]
    cases = await desk.store.cases_of(inquiry.person)
    made = await _commitments(desk.store, inquiry, references, cases)
    others = [each for each in cases if Subject("case", str(each.number)) != action.subject]
    lines = [
        *inquiry.outages,
        Line("Account", conversation.account or "none is linked"),
        *_section("Records", records, len(references), is_sure=not inquiry.outages),
        *_section("Commitments", map(_commitment, made[:SHOWN]), len(made)),
        *_section("Other cases", map(_case, others[:SHOWN]), len(others)),
    ]
    sources = (*(each.source for each in found.values()), *own.values())
    proofs = {proof_of(book, each) for each in sources} - {""}
    return Page(tuple(_fit(each, book, proofs) for each in lines), title="The customer")


def _section(name: str, lines: Iterable[Line], count: int, *, is_sure: bool = True) -> list[Line]:
    size = f"{count:,}" + f". These are the latest {SHOWN}" * (count > SHOWN)
    return [Line(name, size if count else "none" if is_sure else "not known"), *lines]


def _record(reference: str, found: CaseRecord | None, is_owner: bool, voice: Voice) -> Line:
    facts = [*_facts(found, voice)][:FACTS_SHOWN] if found else ["cannot be read"]
    return Line(
        reference, " · ".join([*["by its proof alone"] * (not is_owner), *facts]) or "no facts are known"
    )


def _facts(found: CaseRecord, voice: Voice) -> Iterator[str]:
    """The book's own summary, and then its plain facts. Of those that are yes or no, only a yes."""
    book, record = voice.book, found.record
    if record.label != record.reference:
        yield record.label
    plain_facts = (name for name, each in book.facts.items() if each.kind not in (*COMPOUND, "text"))
    for name in dict.fromkeys((*book.record.summary, *plain_facts)):
        type_, value = book.facts[name], record.facts[name]
        if name == book.record.proof or value is False or isinstance(value, Unknown) or type_.kind == "map":
            continue
        if type_.kind == "list":
            yield from [brief_names(value, voice)] if value else []
        else:
            shown = "" if value is True else voice.show(outward(type_, value, book.conventions))
            yield f"{name.replace('_', ' ')} {shown}".strip()


async def _commitments(
    store: CaseStore, inquiry: Inquiry, theirs: Sequence[str], cases: Sequence[Case]
) -> list[Commitment]:
    """The latest first: all on their records and account, and their own on any record that they spoke of."""
    conversation = inquiry.conversation
    theirs = [*theirs, *([account_reference(conversation.account)] if conversation.account else [])]
    spoken_of = (inquiry.reference, *conversation.commitments.values(), *(each.reference for each in cases))
    made = {
        each.number: each
        for reference in dict.fromkeys(filter(None, (*theirs, *spoken_of)))
        for each in await store.commitments_on(reference)
        if each.person == inquiry.person or reference in theirs
    }
    return sorted(made.values(), key=lambda each: (each.made_at, each.position), reverse=True)


def _commitment(made: Commitment) -> Line:
    return Line(made.number, f"{commitment_status(made)} · {made.offer.what}", at=made.made_at)


def _case(case: Case) -> Line:
    return Line(f"Case {case.number}", f"{case_status(case)} · {case.reason}", at=case.opened_at)


def _fit(line: Line, book: Book, proofs: Collection[str]) -> Line:
    """On one short line. A proof may stand inside another field, as a last name does in a label."""
    text, vocabulary = " ".join(line.text.split()), vocabulary_of(book)
    text = replaced(text, [span for each in proofs for span in occurrences(each, plain(text), vocabulary)])
    return replace(line, text=text[:LONGEST_LINE] + "…" * (len(text) > LONGEST_LINE))
