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
from policy import Book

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


def left_for_the_bot(grounded: Grounded, message: Message, *, is_secret: bool) -> Grounded:
    """An agent has seen the message and handed it back, so it does not call for them again.

    What asks nothing of the bot was meant for that agent, and gets no reply.
    """
    if message.waited_for != "agent":
        return grounded
    if Signal("disputes_record") in grounded.commands:
        # The bot could only say again what the record shows.
        return replace(grounded, commands=(Ignore(),))
    idle = SmallTalk | NotUnderstood | Hold | Decline | Unreadable | Person
    rest = tuple(
        each
        for each in grounded.commands
        if not (isinstance(each, idle) or (is_secret and isinstance(each, OffTopic)))
        and not (isinstance(each, Signal) and each.name != "self_harm")
    )
    return replace(grounded, commands=rest or (Ignore(),))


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
