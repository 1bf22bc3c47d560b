"""A message that asks for a one-time code, or gives one. Code alone tells, so that no model sees one."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from bot.conversation import Conversation, Question
from bot.messages import Message
from bot.reading import cues
from bot.reading.alarms import find_alarm
from bot.reading.commands import Command, EnterCode, SendCode, Why
from bot.reading.masking import proofs
from bot.reading.references import fitted, spot
from bot.reading.shortcuts import MAX_LENGTH
from bot.records import loosely
from guard.folding import words_of
from policy import Book
from policy.language.parser import SELF_HARM
from policy.record import account_in

MAX_ASKING = 300
"""A longer message says more than that it wants a code."""

# Not a piece of a ZIP+4, a phone number, an amount, a date or a reference.
_SIX_DIGITS = re.compile(
    r"(?<![^\W_])(?<![#$€£+])(?<!\d[ .,/-])(?<![^\W\d_]-)(\d{3}[\s\-–]{0,2}\d{3}|\d\d \d\d \d\d|\d(?: \d){5})"
    r"(?![^\W_]|[ .,/-]\d)"
)
_CODE = frozenset(words_of("code otp passcode kod kodu codigo"))


class _Words(NamedTuple):
    """A request for a code is made of these alone, so "send me a discount code" is none."""

    send: frozenset[str]
    link: frozenset[str]
    account: frozenset[str]
    rest: frozenset[str]


def _words(*groups: str) -> _Words:
    return _Words(*(frozenset(words_of(each)) for each in groups))


_ASKING = {
    "en": _words(
        "send resend email mail new another again",
        "link connect verify",
        "account",
        """a an the me my it its is one time please pls can could would will you i id like want need to get
        for by via with this that chat yes yeah ok okay sure just then instead how do e verification link
        address on of use hi hello thanks thank here number""",
    ),
    "pl": _words(
        "wyslij wyslac przeslij mail mailem email nowy ponownie",
        "polacz polaczyc",
        "konto",
        "mi moje moj go prosze poprosze chce tak na do dla z e jednorazowy czy mozesz to jest numer",
    ),
    "es": _words(
        "envie envieme enviame enviar enviarme reenviar mandame correo nuevo otro",
        "vincular vincule vincula",
        "cuenta",
        "un el mi me por favor quiero si para de electronico puede es numero",
    ),
    "fr": _words(
        "envoyez envoie envoyer renvoyez renvoyer courriel email mail nouveau autre",
        "associer associez lier",
        "compte",
        "un le la ma moi mon me par e je veux voudrais oui sil vous plait svp pour pouvez cest numero",
    ),
}
_MAIL = frozenset(words_of("email mail inbox spam maila correo courriel"))
_A_PERSON = frozenset(words_of("person agent human someone konsultant konsultanta agente persona conseiller"))
_HAS_NOT_COME = re.compile(
    r"\b((didnt|did not|havent|have not|hasnt|has not|never|not)"
    r" (get|got|gotten|received?|come|came|arrived?)"
    r"|(no|nothing|wheres the|where is the) (code|came|arrived|yet)"
    r"|nie (dostal|otrzymal|przysz|dosz)\w+|no (me )?(ha llegado|llega|he recibido)|(pas|rien) recu)\b"
)


def read_code(book: Book, conversation: Conversation, message: Message) -> tuple[Command, str | None] | None:
    """The command and the language that it shows. None if the message is about something else."""
    text, question = unicodedata.normalize("NFKC", message.text).strip(), conversation.agenda.question
    if message.button is not None or len(text) > MAX_LENGTH:
        return None
    if (alarm := find_alarm(message.text)) and alarm.signal == SELF_HARM:
        return None
    if digits := _entered(book, conversation, message, text):
        return EnterCode(digits), None
    if len(text) > MAX_ASKING:
        return None
    if asked := _asked(book, conversation, text):
        return asked
    return (Why(), None) if question and question.kind == "code" and _is_about_the_mail(book, text) else None


def without_code(conversation: Conversation, message: Message) -> str:
    """Its text, with a mark in place of whatever may be the code that is still good."""
    if conversation.live_code(message.sent_at) is None:
        return message.text
    masked, count = _SIX_DIGITS.subn("[code]", unicodedata.normalize("NFKC", message.text))
    return masked if count else message.text


def awaited_proof(book: Book, conversation: Conversation) -> str | None:
    """The reference whose proof the message may be. It still serves after they have asked for a code."""
    agenda, question = conversation.agenda, conversation.agenda.question
    if question is None or question.kind not in ("proof", "code"):
        return None
    reference = question.about[0]
    is_proven = loosely(reference) in map(loosely, conversation.proven)
    is_wanted = book.record.proof and any(each.reference == reference for each in agenda.tasks)
    return reference if question.kind == "proof" or (is_wanted and not is_proven) else None


def _entered(book: Book, conversation: Conversation, message: Message, text: str) -> str | None:
    """One number only, so that a list of them is not many guesses."""
    sent, question = conversation.code, conversation.agenda.question
    found = {*_numbers(book, text)} - {sent and sent.reference.removeprefix("#")}
    if len(found) != 1:
        return None
    (digits,), kind = found, question and question.kind
    words = {each for each in words_of(text) if not each.isdecimal()}
    is_plain = words <= _CODE.union(*(each.rest for each in _ASKING.values()))
    is_named = not _CODE.isdisjoint(words)
    may_be_a_reference = bool(fitted(book.record.reference, digits))
    if kind == "code":
        return digits
    if not conversation.live_code(message.sent_at):
        is_late = is_plain and is_named and kind != "answer"
        return digits if is_late and (sent or not (may_be_a_reference or kind == "proof")) else None
    if is_named and not (question and question.takes_text and not is_plain):
        return digits
    return digits if is_plain and not (may_be_a_reference and kind in ("reference", "code_for")) else None


def _numbers(book: Book, text: str) -> Iterator[str]:
    """Those of six digits, unless they are said to be a reference or the proof."""
    names = filter(None, [*map(re.escape, book.record.called.values()), proofs.called(book)])
    named = re.compile(rf"\b(?:{'|'.join(names)})(?: code| number)?(?: is)?[ :]*$", re.IGNORECASE)
    for each in _SIX_DIGITS.finditer(text):
        if not named.search(text[max(each.start() - 80, 0) : each.start()]):
            yield "".join(str(int(digit)) for digit in each[0] if digit.isdecimal())


def _asked(book: Book, conversation: Conversation, text: str) -> tuple[SendCode, str | None] | None:
    question, called = conversation.agenda.question, book.record.called.values()
    spotted = spot(book.record.reference, text, " ", called)
    is_offered = bool(question and question.offers_a_code)
    awaits_reference = bool(question and (question.kind == "code_for" or (is_offered and not question.about)))
    named = spotted.references or (spotted.guesses if awaits_reference else ())
    if named[1:]:
        return None
    command = SendCode(next(iter(named), None) or _in_hand(conversation, question))
    known = {*words_of(" ".join(called)), *words_of(" ".join(named))}
    # "I don't know the ZIP code, e-mail me one".
    for part in (spotted.text, *(cues.clauses(spotted.text) if is_offered else ())):
        said = {*words_of(part)} - known
        for language, words in _ASKING.items():
            if not said <= _CODE.union(*words):
                continue
            wants_code, wants_it_sent = bool(said & _CODE), bool(said & words.send)
            if (wants_code and wants_it_sent) or (said & words.link and said & words.account):
                return command, language if language in book.languages else None
            is_whole = part is spotted.text
            if is_whole and ((is_offered and wants_it_sent) or (awaits_reference and named)):
                return command, None
    return None


def _is_about_the_mail(book: Book, text: str) -> bool:
    """It has not come, or they ask where it went, or name an address of their own for it."""
    words = words_of(text)
    if not _A_PERSON.isdisjoint(words):
        return False
    if "@" in text:
        return "mail" not in proofs.called(book)
    return not _MAIL.isdisjoint(words) or bool(_HAS_NOT_COME.search(" ".join(words)))


def _in_hand(conversation: Conversation, question: Question | None) -> str | None:
    if question and question.offers_a_code and question.about:
        return question.about[0]
    agenda = conversation.agenda
    references = (*(each.reference for each in agenda.tasks), agenda.reference)
    return next((each for each in references if each and account_in(each) is None), None)
