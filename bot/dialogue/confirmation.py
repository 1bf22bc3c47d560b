"""One confirmation for all the open offers. A yes is never taken on trust: all is decided again."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Literal

from bot.commitments.commitment import Commitment, Offer
from bot.commitments.drawing import overdraws
from bot.commitments.offers import repeated, what_follows
from bot.commitments.ordering import Trial, ended_by, in_order
from bot.commitments.read_back import confirmation_of, line_of, warning_of
from bot.conversation import Option, Question, Task
from bot.dialogue import questions
from bot.dialogue.escalation import aside
from bot.dialogue.events import Confirmed
from bot.dialogue.scene import Scene
from bot.dialogue.work import Work
from bot.reading.commands import Confirm, Escalate
from bot.records import key_of
from guard.wording.voice import capital
from policy import InputError, Money


def is_alike(one: Offer, other: Offer, scene: Scene) -> bool:
    """The same act on the same row, whatever its terms."""
    references = {scene.key(each.terms.reference) for each in (one, other)}
    return len(references) == 1 and one.terms.grant == other.terms.grant


def keep_offers(work: Work, *, without: Iterable[Offer]) -> None:
    """A task that is left with no offer is done."""
    gone, tasks = [*without], []
    for task in work.tasks:
        left = tuple(each for each in task.offers if not any(is_alike(each, one, work.scene) for one in gone))
        tasks += [task] if left == task.offers else [replace(task, offers=left)] if left else []
    work.tasks = tasks


def read_back(work: Work) -> Question | None:
    scene, by_record = work.scene, dict[str, list[Offer]]()
    # The oldest first, as they were asked for.
    for task in (*work.older, *work.started):
        for offer in task.offers:
            group = by_record.setdefault(scene.key(offer.terms.reference), [])
            group += [] if any(is_alike(offer, each, scene) for each in group) else [offer]
    offers, ends = list[Offer](), list[str]()
    for reference, group in by_record.items():
        if not (fields := scene.fields(reference)):
            continue
        trial = scene.trial(fields)
        ordered = in_order([each for each in group if _is_in_the_book(each, scene)], trial)
        if ordered.rivals:
            is_all = len(by_record) == 1 and not ordered.offers and not any(each.details for each in group)
            return _which(scene, ordered.rivals, "offer" if is_all else "choice")
        offers += ordered.offers
        ends += _endings(work, ordered.offers, trial)
    waiting = [each for task in work.tasks for each in task.offers]
    keep_offers(
        work, without=[each for each in waiting if not any(is_alike(each, one, scene) for one in offers)]
    )
    if not offers:
        return None
    question = _one(work, offers[0]) if len(offers) == 1 else _all(scene, offers)
    gap = "\n" if any(each.details for each in offers) else " "
    return replace(question, text=gap.join([*ends, question.text]))


def _one(work: Work, offer: Offer) -> Question:
    voice = work.scene.voice
    text = confirmation_of(offer, voice, is_said=_has_said(work, offer))
    return Question(
        "confirm", text, (Option(capital(voice("yes")), "offer", True, offer), questions.no(voice))
    )


def _has_said(work: Work, offer: Offer) -> bool:
    """Whether the answer just above the offer has stated all of its conditions."""
    decision = work.said[-1].decision if work.said else None
    if not decision or offer.terms.rests_on or offer.terms.act not in decision.request.acts:
        return False
    return decision.moments[0].standing(offer.terms.act).conditions == offer.terms.conditions


def _all(scene: Scene, offers: Sequence[Offer]) -> Question:
    voice = scene.voice
    lines = [f"{number}. {line_of(each, voice)}" for number, each in enumerate(offers, 1)]
    text = "\n".join([voice("offer_list"), *lines, *total_of(scene, offers), voice("offer_all")])
    options = [Option(capital(each.what), "offer", offer=each) for each in offers]
    options += [Option(capital(voice("yes")), "all", True), questions.no(voice)]
    return Question("confirm", text, tuple(options), several=True)


def _which(scene: Scene, rivals: Sequence[Offer], means: Literal["offer", "choice"]) -> Question:
    """A bare yes picks none of them."""
    options = [Option(capital(each.what), means, offer=each) for each in rivals]
    return Question("confirm", scene.voice("offer_several"), (*options, questions.no(scene.voice)))


def total_of(scene: Scene, offers: Sequence[Offer]) -> list[str]:
    """Only where the book says which way each sum goes, and leaves none unstated."""
    book, voice, sums = scene.book, scene.voice, list[Decimal]()
    acts = [book.acts[each.terms.act] for each in offers]
    for offer, act in zip(offers, acts, strict=True):
        if act.pays_unstated or (offer.sums and not act.is_counted and any(each is not act for each in acts)):
            return []
        if act.value_name in offer.amounts:
            sums.append(offer.amounts[act.value_name] * (-1 if act.charges else 1))
    if len(sums) < 2:
        return []
    phrase = "total" if not acts[0].is_counted else "total_to_you" if sum(sums) >= 0 else "total_from_you"
    return [voice(phrase, amount=voice.show(Money(abs(sum(sums, Decimal())), book.conventions.currency)))]


def _endings(work: Work, offers: Sequence[Offer], trial: Trial) -> list[str]:
    scene, voice = work.scene, work.scene.voice
    tasks = (*work.before.tasks, *work.before.last, *work.answered)
    requests = filter(None, (scene.book.requests.get(each.request or "") for each in tasks))
    ended = ended_by(offers, trial, {each.act for each in requests if each.act}) if offers else []
    record = scene.record(key_of(trial.source))
    return warning_of(ended, record, voice) if record else []


def _is_in_the_book(offer: Offer, scene: Scene) -> bool:
    request = scene.book.requests.get(offer.request)
    return request is not None and offer.terms.act in request.acts


def confirm(work: Work, command: Confirm) -> None:
    """All of them are committed, or none."""
    scene, trials, made, again = work.scene, dict[str, Trial](), list[Commitment](), list[Commitment]()
    work.question, decisions = None, []
    for offer in command.offers:
        fields = scene.fields(offer.terms.reference)
        if fields is None or not _is_in_the_book(offer, scene):
            return _afresh(work, command.offers, is_told=fields is not None)
        trial = trials.get(key := key_of(fields)) or scene.trial(fields)
        # The source may have changed its spelling since the offer.
        offer = replace(offer, terms=replace(offer.terms, reference=trial.ledger.reference))
        try:
            decision = trial.decision(offer)
        except InputError as error:
            raise InputError(f"an accepted offer cannot be decided again: {error}") from None
        if earlier := repeated(offer, trial.ledger):
            again.append(earlier)
            continue
        fresh = trial.offer_in(decision, offer.terms.act)
        if fresh is None and _has_lapsed(offer, scene.trial(fields)):
            work.decisions.append(decision)
            return _lapsed(work, offer, is_alone=len(command.offers) == 1)
        drawn = [*scene.drawn(), *(draw for each in made for draw in each.offer.draws)]
        if fresh is None or not offer.is_same_as(fresh) or overdraws(fresh.draws, drawn):
            return _afresh(work, command.offers, is_told=True)
        trials[key] = trial.after(fresh)
        made.append(trials[key].ledger.commitments[-1])
        decisions.append(decision)
    work.decisions += decisions
    return _receipt(work, command, trials, made, again)


def _receipt(
    work: Work, command: Confirm, trials: dict[str, Trial], made: list[Commitment], again: list[Commitment]
) -> None:
    scene, voice = work.scene, work.scene.voice
    for each in again:
        work.report(each)
    if made:
        work.events.append(
            Confirmed(command.button, {key: each.ledger for key, each in trials.items()}, (*made,))
        )
        work.made, work.is_receipt = tuple(each.number for each in made), True
        absence = scene.oversight.absence(voice, scene.now) if any(each.is_held for each in made) else ""
        # Each text once, after the last commitment that it is about.
        follows = {what_follows(each, voice): each for each in made}
        for each in made:
            more = [text for text, last in follows.items() if last is each]
            work.report(each, *more, *([voice("will_tell"), absence] if each is made[-1] else []))
    work.answered += [replace(each, events=(), wait=None) for each in _tasks_of(work, command.offers)]
    keep_offers(work, without=command.offers)
    # What is left is read back on the ledgers as they now are.
    ledgers = {**scene.fetched.ledgers, **{key: each.ledger for key, each in trials.items()}}
    work.scene = replace(scene, fetched=replace(scene.fetched, ledgers=ledgers))


def _tasks_of(work: Work, offers: Sequence[Offer]) -> list[Task]:
    def has_one(task: Task) -> bool:
        return any(is_alike(each, one, work.scene) for each in task.offers for one in offers)

    return [*filter(has_one, work.tasks)]


def _afresh(work: Work, offers: Sequence[Offer], *, is_told: bool) -> None:
    """Nothing is committed, and their tasks are decided again."""
    if is_told:
        work.say("offer_changed")
    tasks, requests = _tasks_of(work, offers), work.scene.book.requests
    work.remove(tasks)
    work.push(replace(each, request=each.request if each.request in requests else None) for each in tasks)


def _has_lapsed(offer: Offer, trial: Trial) -> bool:
    """If only a newer commitment has ended it, the book can say so, and no agent is needed."""
    ledger = trial.ledger
    if any(ledger.get(number) is None for number in offer.terms.rests_on):
        return False
    before = replace(
        trial, ledger=ledger.without(each for each in ledger.commitments if each.made_at >= offer.at)
    )
    if before.decision(offer).moments[0].standing(offer.terms.act).is_owed:
        return False
    # Where only a row has changed or gone, it is asked for again.
    rowless = replace(
        offer, say={name: each for name, each in offer.say.items() if name not in offer.terms.rows}
    )
    standing = before.decision(rowless).moments[0].standing(offer.terms.act)
    return not (offer.terms.rows and (standing.is_owed or standing.verdict == "ask"))


def _lapsed(work: Work, offer: Offer, *, is_alone: bool) -> None:
    work.say("offer_lapsed", act=offer.what)
    if not is_alone:
        work.say("not_requested")
    keep_offers(work, without=[offer])
    cause = Escalate(f'"{offer.terms.act}" was owed when it was offered, and was not at the yes', "high")
    work.escalate(aside(cause), offer.terms.reference)
