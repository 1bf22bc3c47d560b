"""`!saved`: the book's replies, statements and rules, as texts that an agent can send by name."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from bot.conversation import Conversation
from bot.desk.actions import Action, CaseRecord
from bot.desk.desk import Desk
from bot.desk.inquiry import Inquiry
from bot.desk.pages import Line, Page
from bot.desk.refusal import Refusal
from bot.records import RecordsDown
from guard.review.grounds import statements_at
from guard.wording.money import rule_text
from guard.wording.voice import Voice, voice_for
from policy import Book, InputError
from policy.book import SLOT, Rule
from policy.evaluate.norms import Reason
from policy.mistakes import unknown
from policy.record import account_in


async def saved_page(desk: Desk, action: Action) -> Page:
    inquiry = await Inquiry.of(desk, action)
    book, voice = inquiry.book, voice_for(inquiry.book, inquiry.conversation.language)
    slots = _slots(inquiry.conversation, voice)
    lines = [
        Line(name, SLOT.sub(lambda slot: slots.get(slot[1], slot[0]), each.text[voice.language]))
        for name, each in book.replies.items()
    ]
    lines += [Line(name, each.text[voice.language]) for name, each in book.statements.items()]
    if not book.replies:
        lines.append(Line("", 'The book has no replies of its own. They go under its key "replies".'))
    if book.rules:
        ids = ", ".join(dict.fromkeys(rule.id for rule in book.rules))
        lines.append(Line("Rules", f"{ids}. To read one before you send it: !book {book.rules[0].id}"))
    return Page(tuple(lines), title="Saved replies: !saved NAME sends one, in a case's thread")


async def saved_reply(desk: Desk, action: Action) -> str:
    """The `saved_text` that the action names, with a rule's values as they are on the case's record."""
    inquiry, reasons = await Inquiry.of(desk, action), list[Reason]()
    if inquiry.reference and _rules_called(inquiry.book, action.text):
        found = await inquiry.records([inquiry.reference], await inquiry.account())
        if (on := found.get(inquiry.reference)) and on.is_theirs:
            reasons = await inquiry.with_lookups(lambda: _holding(inquiry, on))
    try:
        return saved_text(inquiry.book, action.text, inquiry.conversation, reasons)
    except Refusal as refusal:
        down = (f"A source is down ({each.text})." for each in inquiry.outages)
        raise Refusal(" ".join([str(refusal), *down])) from None


def saved_text(book: Book, name: str, conversation: Conversation, holding: Sequence[Reason] = ()) -> str:
    """`holding` are the rules that hold on a record of the customer's own, with their values."""
    voice, name = voice_for(book, conversation.language), name.strip()
    if rules := _rules_called(book, name):
        return _rule_text(rules, holding, voice)
    names = {each.lower(): each for each in book.replies}
    if name.lower() not in names:
        known = dict.fromkeys([*book.replies, *book.statements, *(rule.id for rule in book.rules)])
        raise Refusal(f"Nothing was sent: {unknown('saved reply', name, known)}")
    text, slots = book.replies[names[name.lower()]].text, _slots(conversation, voice)
    if lacking := [each for each in SLOT.findall(text[voice.language]) if each not in slots]:
        why = f"this case is about no {book.record.called['en']}" if slots else "no case is open"
        raise Refusal(f"Nothing was sent: {name} has the slot {{{lacking[0]}}}, and {why}.")
    return voice.text(text, **slots)


def _slots(conversation: Conversation, voice: Voice) -> Mapping[str, str]:
    if (case := conversation.case) is None:
        return {}
    slots, reference = {"case": str(case.number)}, case.reference or conversation.agenda.reference
    if not reference or account_in(reference):
        return slots
    return slots | {"reference": reference, "record": f"{voice.text(voice.book.record.called)} {reference}"}


def _rules_called(book: Book, name: str) -> list[Rule]:
    """Both sides of a rule that has two, unless the name picks one: "REF-1 if", "REF-1 otherwise"."""
    id_, _, side = " ".join(name.split()).partition(" ")
    everything = (*book.rules, *book.statements.values())
    rules = [each for each in everything if each.id == id_] or [
        each for each in everything if each.id.lower() == id_.lower()
    ]
    return [each for each in rules if side.lower() in ("", "otherwise" if each.otherwise else "if")]


def _rule_text(rules: Sequence[Rule], holding: Sequence[Reason], voice: Voice) -> str:
    rule = rules[0]
    held = {rule_text(each.rule, each.values, voice) for each in holding if each.rule in rules}
    if len(held) == 1:
        return held.pop()
    # The two sides say opposite things, so neither is taken for granted.
    if rules[1:]:
        sides = (
            f'"!saved {each.id} {"otherwise" if each.otherwise else "if"}" for: {each.text[voice.language]}'
            for each in rules
        )
        raise Refusal("\n".join([f"Nothing was sent: {rule.id} has two texts. Write", *sides]))
    if slots := SLOT.findall(rule.text[voice.language]):
        raise Refusal(
            f"Nothing was sent: {{{slots[0]}}} in {rule.id} has no value, since that is not known to hold "
            "on a record of this customer's. !book shows what holds."
        )
    return rule.text[voice.language]


def _holding(inquiry: Inquiry, on: CaseRecord) -> list[Reason]:
    """Without any that rest on the customer's word, since a rule's text does not state that condition."""
    reasons: list[Reason] = []
    for request in inquiry.book.requests.values():
        with suppress(RecordsDown, InputError):
            decision = inquiry.decide(request, on, inquiry.answers(request, on))
            reasons += statements_at(decision.moments[0])
            if not decision.conditions and decision.standing.doubt != "conflict":
                reasons += (each for each in decision.standing.reasons if each.sure)
    return reasons
