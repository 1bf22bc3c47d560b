"""The customer shows that a record is theirs: by its proof, or by linking their account."""

from dataclasses import replace

from bot.conversation import Question
from bot.dialogue import questions
from bot.dialogue.events import Linked, Proved
from bot.dialogue.work import Work
from bot.identity.proof import MAX_TRIES
from bot.reading.commands import Command, Escalate, LinkAccount, NotUnderstood, OffTopic, Prove, SmallTalk
from policy import Record


def prove(work: Work, command: Prove) -> tuple[Command, ...]:
    """Returns what the message meant, if it was no proof."""
    fetched = work.scene.fetched
    work.scene.fields(command.reference)
    if fetched.proved:
        work.events.append(Proved(fetched.proved))
        work.question = None
        return ()
    is_fragment = command.otherwise in ((), (NotUnderstood(),))
    if fetched.tries >= MAX_TRIES and (is_fragment or isinstance(command.otherwise[0], OffTopic | SmallTalk)):
        work.say("too_many_proofs")
        work.escalate(Escalate("Too many wrong proofs"))
        return ()
    if is_fragment:
        work.question = questions.for_proof(work.scene, command.reference, "wrong_proof")
        return ()
    return command.otherwise


def link(work: Work, command: LinkAccount) -> None:
    """A task that was waiting for them to show who they are goes on."""
    work.events.append(Linked(command.account))
    work.say("linked" if command.account else "unlinked")
    work.question = None
    work.tasks = [
        replace(each) for each in work.tasks if command.account and each.request and not each.offers
    ]
    work.reference = work.reference if command.account else None


def ask_to_link(work: Work, record: Record | None) -> Question | None:
    """For what needs their account. None if they have linked one, and that is of no use here."""
    scene, voice = work.scene, work.scene.voice
    if not scene.fetched.linked:
        return Question("record", voice("must_link", how=how_to_link(work)))
    if record and record.data.by_proof:
        work.say("not_on_account", record=scene.record_called)
    else:
        work.say("no_account")
    work.way_out = "offer_agent"
    return None


def how_to_link(work: Work) -> str:
    voice = work.scene.voice
    return voice.text(voice.book.record.link) or voice("how_to_link")
