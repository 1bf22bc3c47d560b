"""While the bot is paused, or a message is an edit, no task moves and the open question stands."""

from dataclasses import replace

from bot.dialogue.events import AskedConfirmation, Event
from bot.dialogue.scene import Scene
from bot.messages import Message
from bot.reading.commands import AskedStatus, Confirm, SmallTalk
from bot.reading.picks import pressed
from bot.reading.plain_talk import NO, shortcut


def second_thoughts(scene: Scene, message: Message) -> tuple[Event, ...]:
    """A yes that is waiting no longer counts once they have said more, and the offer is then read back."""
    agenda, case = scene.conversation.agenda, scene.conversation.case
    if not (case and case.unanswered and agenda.question and agenda.question.kind == "confirm"):
        return ()
    found, (option, *_) = shortcut(message.text), pressed(agenda.question, message.button or "")
    is_idle = found and isinstance(found.command, SmallTalk | AskedStatus) and found.command != NO
    if (is_idle or isinstance(option, Confirm)) and not message.is_edit:
        return ()
    question = replace(agenda.question, token=scene.token, drafted=())
    return (AskedConfirmation(replace(agenda, question=question), scene.voice.language),)
