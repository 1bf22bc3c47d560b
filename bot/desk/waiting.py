"""A message that nothing answered is kept, and has a second turn after a resume or a hand-back.

The second turn is decided as of when the message was sent, on the records as they now are.
"""

from dataclasses import replace
from datetime import datetime

from bot.change import token_for
from bot.conversation import Conversation
from bot.desk.events import Effect, LeftWaiting, Resumed, TakenUp
from bot.desk.handover import handed
from bot.desk.machine import step
from bot.dialogue.escalation import PAUSED
from bot.messages import Message
from bot.reading.commands import (
    Command,
    Decline,
    Hold,
    Ignore,
    NotUnderstood,
    OffTopic,
    Person,
    Reconsider,
    Relay,
    Signal,
    SmallTalk,
    Unreadable,
)
from bot.reading.grounding import Grounded
from bot.reading.masking import Masking
from bot.reading.message import Heard
from bot.reading.plain_talk import YES
from bot.reading.shortcuts import FEW_WORDS
from policy import Book
from policy.language.parser import SELF_HARM

_AGAIN = ":again"


def first_turn(message: Message) -> str | None:
    """The token of the turn that left it waiting."""
    return token_for(message.id.removesuffix(_AGAIN)) if message.waited_for else None


def is_settled(conversation: Conversation, message: Message) -> bool:
    """Whether it has had its answer since it was kept, or has a draft of one."""
    case, turn = conversation.case, first_turn(message)
    return bool(turn) and (not case or turn not in case.unanswered or _has_a_draft(conversation, message))


def taken_up(
    conversation: Conversation, message: Message, at: datetime, *, paused: bool
) -> tuple[Conversation, tuple[Effect, ...]]:
    """Before a second turn. A case that only a pause has opened leaves the queue."""
    turn = first_turn(message)
    if not turn or not conversation.case or is_settled(conversation, message):
        return conversation, ()
    case, effects = step(conversation.case, TakenUp(turn))
    if case.awaits_agent and case.reason == PAUSED.reason and not paused:
        case, effects = step(case, Resumed(at))
    return handed(conversation, case, effects), effects


def offered_again(heard: Heard, conversation: Conversation, message: Message) -> Heard:
    """A takeover has ended the offer, and the yes may have answered the agent. So it commits nothing."""
    agenda = conversation.agenda
    if message.waited_for and not agenda.question and heard.commands in ((YES,), (Unreadable("old_button"),)):
        return replace(heard, commands=(Reconsider() if agenda.last else Ignore(),))
    return heard


def still_asked(grounded: Grounded, message: Message, *, is_secret: bool, is_first: bool) -> Grounded:
    """A "hello?" from the wait gets no reply, unless it `is_first` after a pause.

    An agent has seen what they hand back, so it does not call for them again: they are only offered.
    """
    commands, by_agent = grounded.commands, message.waited_for == "agent"
    if not message.waited_for or is_first or (message.seen and commands == (YES,)):
        return grounded
    is_long = len(message.text.split()) > FEW_WORDS
    if by_agent and (Signal("disputes_record") in commands or (is_long and NotUnderstood() in commands)):
        return replace(grounded, commands=(OffTopic(),))

    def is_idle(command: Command) -> bool:
        if isinstance(command, SmallTalk | Hold) or (isinstance(command, NotUnderstood) and not is_long):
            return message.waited_for != "draft"
        calls_them = isinstance(command, Person) or (
            isinstance(command, Signal) and command.name != SELF_HARM
        )
        is_a_proof = is_secret and isinstance(command, OffTopic)
        return by_agent and (calls_them or is_a_proof or isinstance(command, Decline | Unreadable))

    rest = tuple(each for each in commands if not is_idle(each))
    return grounded if rest == commands else replace(grounded, commands=rest or (Ignore(),))


def reminder(
    action: str, person: str, conversation: Conversation, at: datetime
) -> tuple[Conversation, Message]:
    """Has the bot take up their last request again, as if they had pressed a button that is gone."""
    assert conversation.case
    message = Message(
        action + _AGAIN, person, "", at, place=conversation.place, button=_AGAIN, waited_for="agent"
    )
    return handed(conversation, *step(conversation.case, LeftWaiting(token_for(action)))), message


def kept(
    before: Conversation,
    after: Conversation,
    message: Message,
    commands: tuple[Command, ...],
    seen: str,
    *,
    book: Book,
    words: str | None,
    is_draft: bool,
) -> tuple[Conversation, Message | None]:
    """The message as it is to have its second turn, if it needs one. `words` are what may be kept of it."""
    case = after.case
    if case is None or message.is_edit:
        return after, None
    if _has_a_draft(before, message):
        return after, message
    again = replace(message, id=message.id + _AGAIN, text=words or "", verbatim="", seen="")
    if PAUSED in commands:
        # After the first, an "ok" may answer the news of the case, and not the offer before it.
        is_first = not (before.case and before.case.unanswered)
        # Nothing has read it yet, so it keeps a proof or a code, as it would in the inbox.
        text = Masking(book, message.text).to_keep(with_proofs=True) if words is not None else message.text
        verbatim = message.verbatim if text == message.text else ""
        again = replace(
            again, waited_for="pause", text=text, verbatim=verbatim, seen=seen if is_first else ""
        )
    elif any(isinstance(each, Relay) and each.awaits_reply for each in commands) or (
        before.is_flagged and before.case and before.case.quiet
    ):
        again = replace(again, waited_for="agent", files=(), attachments=0)
    elif is_draft:
        # The button of a yes that has committed asks after its commitment.
        made = next((each for each in after.yeses if each not in before.yeses), None)
        # A proof has done its work, so all that is left is to answer again, as for a button that is gone.
        again = replace(
            again, waited_for="draft", button=made or (_AGAIN if words is None else message.button)
        )
    else:
        return after, None
    return handed(after, *step(case, LeftWaiting(token_for(message.id)))), again


def _has_a_draft(conversation: Conversation, message: Message) -> bool:
    held = conversation.case.held if conversation.case else ()
    return any(each.turn == first_turn(message) for each in held)
