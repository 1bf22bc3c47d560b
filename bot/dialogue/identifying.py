"""The customer shows that a record is theirs: by its proof, or by linking their account."""

from dataclasses import replace

from bot.conversation import Question
from bot.dialogue import questions
from bot.dialogue.events import CodeAccepted, Linked, Proved
from bot.dialogue.work import Work
from bot.identity.proof import MAX_TRIES
from bot.reading.commands import Command, Escalate, LinkAccount, NotUnderstood, OffTopic, Prove, SmallTalk
from bot.records import loosely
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
    if is_fragment and work.question and work.question.kind == "code":
        work.ask_first = questions.for_code(work.scene, command.reference, "not_a_code")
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
        if _may_mail(work, reference := _in_hand(work, record)):
            why, sent = voice("must_link", how="").strip(), scene.conversation.live_code(scene.at)
            if sent is None or loosely(sent.reference) != loosely(reference or ""):
                return offer_code(work, reference, why)
            question = questions.for_code(scene, sent.reference, "ask_code")
            return replace(question, text=f"{why} {question.text}")
        return Question("record", voice("must_link", how=how_to_link(work)))
    # Raises if its source is down, which is not the same as having no account.
    scene.account()
    if record and record.data.by_proof:
        work.say("not_on_account", record=scene.record_called)
    else:
        work.say("no_account")
    work.way_out = "offer_agent"
    return None


def offer_more(work: Work, record: Record | None) -> None:
    """After an answer that holds back what only an owner is shown."""
    voice, reference = work.scene.voice, _in_hand(work, record)
    if not _may_mail(work, reference):
        work.say("link_for_more", how=how_to_link(work))
    elif work.tasks[1:]:
        # The reply's one question is another task's.
        work.say("link_for_more", how=voice("ask_for_code"))
    else:
        offer = offer_code(work, reference, voice("link_for_more", how="").strip())
        work.ask_first = replace(offer, is_optional=True)


def offer_code(work: Work, reference: str | None, why: str) -> Question:
    """With the book's own way to link, if it has one."""
    link = work.scene.voice.text(work.scene.book.record.link)
    return questions.to_mail_a_code(work.scene, reference, " ".join(filter(None, [why, link])))


def how_to_link(work: Work) -> str:
    voice = work.scene.voice
    return voice.text(voice.book.record.link) or voice("how_to_link")


def _in_hand(work: Work, record: Record | None) -> str | None:
    return record.reference.upper() if record else work.reference


def _may_mail(work: Work, reference: str | None) -> bool:
    """Not for a record whose code has come, and has shown that it has no account to link."""
    mailed = work.scene.mailed
    just_now = [mailed.event.reference] if mailed and isinstance(mailed.event, CodeAccepted) else []
    return mailed is not None and reference not in (*work.scene.conversation.owns, *just_now)
