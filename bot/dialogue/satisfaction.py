"""The optional question at the end: were they helped? One press answers it, and nothing waits for that."""

from datetime import datetime, timedelta

from bot.conversation import Conversation, Survey
from bot.dialogue.events import Surveyed
from bot.dialogue.machine import step
from bot.messages import Button, Message, Post
from bot.oversight import Oversight
from bot.reading.commands import Command, Rate, SmallTalk
from guard.wording.voice import Voice

NOT_AGAIN_FOR = timedelta(hours=24)

_ANSWERS = {"satisfied": True, "unsatisfied": False}
_PARTINGS = ((SmallTalk("thanks"),), (SmallTalk("goodbye"),))


def is_due(conversation: Conversation, commands: tuple[Command, ...], at: datetime) -> bool:
    """They are leaving, after an answer of the bot's, with nothing open."""
    agenda, survey, case = conversation.agenda, conversation.survey, conversation.case
    is_open = (
        agenda.tasks or (agenda.question and not agenda.question.is_optional) or (case and case.is_queued)
    )
    is_recent = survey is not None and at - survey.at < NOT_AGAIN_FOR
    return commands in _PARTINGS and bool(agenda.last) and not is_open and not is_recent


def asked(
    conversation: Conversation, person: str, survey: Survey, voice: Voice, oversight: Oversight
) -> tuple[Conversation, tuple[Post, ...]]:
    if not oversight.asks_satisfaction or oversight.shadow:
        return conversation, ()
    buttons = tuple(Button(voice(each), f"{survey.token}:{each}") for each in _ANSWERS)
    text = oversight.marked(voice("ask_satisfaction"), voice)
    post = Post(f"{survey.token}q", person, conversation.place, text, buttons, private=True, kind="aside")
    return step(conversation, Surveyed(survey))[0], (post,)


def rating_in(conversation: Conversation, message: Message, voice: Voice) -> Rate | None:
    """A press, or a button's label typed out, as at a terminal."""
    if conversation.survey is None or message.is_edit:
        return None
    for phrase, is_satisfied in _ANSWERS.items():
        is_typed = not (message.button or conversation.agenda.question) and message.text == voice(phrase)
        if is_typed or message.button == f"{conversation.survey.token}:{phrase}":
            return Rate(is_satisfied)
    return None
