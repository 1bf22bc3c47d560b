"""All that the desk writes in a conversation, and all that it reads of the dialogue."""

from collections.abc import Mapping, Sequence

from bot.case import Case
from bot.commitments.commitment import Commitment
from bot.conversation import Conversation
from bot.desk.events import Effect, HandOver, WordsErased
from bot.desk.machine import step
from bot.dialogue.events import CaseMoved, Expired, HandedBack, Located, Reported, TakenOver, Vouched
from bot.dialogue.machine import run


def handed(
    conversation: Conversation, case: Case, effects: Sequence[Effect], granted: Commitment | None = None
) -> Conversation:
    """The conversation after a step of its case. `granted` is what an agent has just committed."""
    hands = [each.to for each in effects if isinstance(each, HandOver)]
    moved = CaseMoved(case) if not hands else TakenOver(case) if hands == ["agent"] else HandedBack(case)
    return run(conversation, [moved, Reported(granted)] if granted else [moved])[0]


def reachable(conversation: Conversation, commitment: Commitment) -> Conversation:
    """A conversation may have expired, and a commitment remembers the way to its customer."""
    return run(conversation, [] if conversation.place else [Located(commitment.place, commitment.language)])[
        0
    ]


def awaits_a_yes(conversation: Conversation) -> bool:
    question = conversation.agenda.question
    return question is not None and question.kind == "confirm"


def vouched(conversation: Conversation, reference: str) -> Conversation:
    return run(conversation, [Vouched(reference)])[0]


def without_tasks(conversation: Conversation) -> Conversation:
    """As after a day of silence, and with nothing held in its case. So it has no typed text."""
    conversation = run(conversation, [Expired()])[0]
    if (case := conversation.case) and case.held:
        return handed(conversation, *step(case, WordsErased(drafts_too=True)))
    return conversation


def answers_on(conversation: Conversation, reference: str) -> Mapping[str, object]:
    """The claims and choices that the customer has given the bot about this record."""
    agenda = conversation.agenda
    tasks = (each for each in (*agenda.last, *agenda.tasks) if each.reference == reference.upper())
    return {name: said for each in tasks for name, said in each.say.items()}
