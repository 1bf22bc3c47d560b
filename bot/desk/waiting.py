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
    Reconsider,
    Relay,
    SmallTalk,
    Unreadable,
)
from bot.reading.plain_talk import YES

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


def left_for_the_bot(
    commands: tuple[Command, ...], conversation: Conversation, message: Message, *, is_secret: bool
) -> tuple[Command, ...]:
    """The message may have been meant for an agent, and a takeover may have ended its offer."""
    agenda = conversation.agenda
    if agenda.question:
        return commands
    if commands in ((YES,), (Unreadable("old_button"),)):
        # It may have answered the agent, so it commits nothing, and the offer is made again.
        return (Reconsider(),) if agenda.last else (Ignore(),)
    idle = SmallTalk | NotUnderstood | Hold | Decline | Unreadable
    is_idle = all(isinstance(each, idle) or (is_secret and isinstance(each, OffTopic)) for each in commands)
    return (Ignore(),) if commands and is_idle and message.waited_for != "pause" else commands


def kept(
    before: Conversation,
    after: Conversation,
    message: Message,
    commands: tuple[Command, ...],
    seen: str,
    *,
    is_draft: bool,
) -> tuple[Conversation, Message | None]:
    """The message as it is to have its second turn, if it needs one."""
    case = after.case
    if case is None or message.is_edit:
        return after, None
    if _has_a_draft(before, message):
        return after, message
    again = replace(message, id=message.id + _AGAIN, seen=seen)
    if PAUSED in commands:
        # After the first, an "ok" may answer the news of the case, and not the offer before it.
        is_first = not (before.case and before.case.unanswered)
        again = replace(again, waited_for="pause", seen=seen if is_first else "")
    elif any(isinstance(each, Relay) and each.awaits_reply for each in commands) or (
        before.is_flagged and before.case and before.case.quiet
    ):
        again = replace(again, waited_for="agent", seen="")
    elif is_draft:
        # The button of a yes that has committed asks after its commitment.
        made = next((each for each in after.yeses if each not in before.yeses), None)
        again = replace(again, waited_for="draft", seen="", button=made or message.button)
    else:
        return after, None
    return handed(after, *step(case, LeftWaiting(token_for(message.id)))), again


def _has_a_draft(conversation: Conversation, message: Message) -> bool:
    held = conversation.case.held if conversation.case else ()
    return any(each.turn == first_turn(message) for each in held)
