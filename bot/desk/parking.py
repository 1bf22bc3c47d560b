"""A message that cannot be answered, or a post that cannot be delivered, goes to an agent."""

from dataclasses import asdict
from datetime import datetime

from bot.change import Change, Words, case_move
from bot.conversation import Conversation
from bot.desk.actions import OWED
from bot.desk.events import Parked
from bot.desk.handover import handed
from bot.desk.machine import step
from bot.messages import Post


def parked(
    person: str, conversation: Conversation, number: int, reason: str, post: Post | None, at: datetime
) -> Change:
    """`number` is that of the open case, or a new one."""
    case, effects = step(
        conversation.case, Parked(reason, post is not None, at, number=number, person=person)
    )
    entry = {
        "kind": "action",
        "action": "park",
        "at": at.isoformat(),
        "conversation": person,
        "case": number,
        "move": case_move(conversation.case, case),
        "agent": asdict(OWED),
        "summary": f"{reason}.",
        "text": "",
    }
    return Change(person, at, entry, Words(post.text) if post else None, handed(conversation, case, effects))
