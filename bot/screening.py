"""What a message's circumstances settle, whatever its words: an agent, a flood, a pause, a code or a file."""

from dataclasses import replace

from bot.conversation import Conversation
from bot.dialogue import escalation
from bot.dialogue.machine import is_silent
from bot.dialogue.satisfaction import rating_in
from bot.identity.linking import Link, has_code
from bot.messages import Message
from bot.rate_limit import excess
from bot.reading.alarms import find_alarm
from bot.reading.codes import read_code, without_code
from bot.reading.commands import (
    EnterCode,
    Escalate,
    Ignore,
    LinkAccount,
    NotUnderstood,
    Relay,
    Start,
    Unreadable,
    Use,
)
from bot.reading.grounding import Grounded
from bot.reading.masking.vocabulary import vocabulary_of
from bot.reading.message import Heard, overhear
from bot.reading.plain_talk import shortcut
from bot.reading.reading import of_kind
from bot.reading.references import spot
from bot.reading.shortcuts import FEW_WORDS, MAX_LENGTH
from guard.folding import words_of
from guard.wording.voice import voice_for
from policy import Book


def unread(
    book: Book,
    conversation: Conversation,
    message: Message,
    link: Link | None,
    rate: int | None,
    *,
    paused: bool,
    mails: bool,
) -> Heard | None:
    """What becomes of a message that no reader may see. `mails` is whether codes are mailed."""
    alarm = None if message.button else escalation.alarm_in(book, message.text)
    if rating := rating_in(conversation, message, voice_for(book, conversation.language)):
        return Heard(
            (rating, Relay(awaits_reply=False)) if is_silent(conversation) else (rating,), keeps_names=True
        )
    if is_silent(conversation):
        heard = overhear(book, replace(message, text=without_code(conversation, message)))
        return replace(heard, commands=(*heard.commands, *filter(None, [alarm])))
    if alarm and (paused or message.is_edit or excess(conversation.in_minute, rate)):
        found_in = find_alarm(message.text)
        is_to_wait = paused and not (message.is_edit or alarm.quiet)
        return Heard((alarm, escalation.PAUSED if is_to_wait else Ignore()), found_in and found_in.language)
    if message.is_edit:
        # It may put a proof right, and nothing would tell which of its words that is.
        return Heard((Ignore(),), is_secret=may_be_only_a_proof(book, message))
    if too_many := excess(conversation.in_minute, rate):
        # They are told once, since a reply to each would be the flood over again.
        return Heard((escalation.FLOODED if too_many == 1 or not conversation.is_flagged else Ignore(),))
    if _is_quiet(conversation):
        return Heard((NotUnderstood(),))
    if paused:
        return Heard((escalation.PAUSED,))
    if has_code(message.text):
        return Heard((LinkAccount(link.account) if link else Unreadable("bad_code"),), is_secret=True)
    if mails and (found := read_code(book, conversation, message)):
        command, language = found
        return Heard((command,), language, is_secret=isinstance(command, EnterCode))
    return None


def with_evidence(grounded: Grounded, conversation: Conversation, message: Message) -> Grounded:
    """A file about something goes to an agent, and the words that came with it are still answered."""
    agenda, commands = conversation.agenda, grounded.commands
    if not message.files or of_kind(Relay | Ignore | Escalate, commands) or _is_quiet(conversation):
        return grounded
    has_subject = agenda.reference or agenda.tasks or agenda.last or of_kind(Start | Use, commands)
    if not (has_subject or conversation.is_flagged):
        return grounded
    rest = (each for each in commands if each not in (NotUnderstood(), Unreadable("attachment")))
    return replace(grounded, commands=(escalation.EVIDENCE, *rest))


def may_be_a_proof(stored: Conversation) -> bool:
    """Even a question that has expired may be answered with one."""
    return stored.agenda.question is not None and stored.agenda.question.kind in ("proof", "code")


def may_be_only_a_proof(book: Book, message: Message) -> bool:
    """For a message that no open question explains."""
    text = message.text[:MAX_LENGTH]
    if not book.record.proof or message.button or not 0 < len(words_of(text)) <= FEW_WORDS or shortcut(text):
        return False
    words = words_of(text)
    is_talk = len(words) > 2 and text.split()[-1].islower() and all(map(vocabulary_of(book).is_common, words))
    return not (is_talk or spot(book.record.reference, text, "").references)


def may_hold_the_code(conversation: Conversation, message: Message) -> bool:
    """An agent is shown the rest of such a message."""
    return not is_silent(conversation) and without_code(conversation, message) != message.text


def _is_quiet(conversation: Conversation) -> bool:
    return conversation.is_flagged and conversation.case is not None and conversation.case.quiet
