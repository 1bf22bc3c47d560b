"""A request becomes a task on each of its records, and builds on the pieces that came before."""

from dataclasses import replace

from bot.conversation import ITEM, Task
from bot.dialogue.patterns.correct import on_record
from bot.dialogue.patterns.describe import described
from bot.dialogue.patterns.several import with_rows
from bot.dialogue.work import Work
from bot.reading import cues
from bot.reading.commands import Start
from policy.book import Request
from policy.load.provisions import OTHER


def start(work: Work, command: Start) -> None:
    if command.request == OTHER:
        work.is_uncovered = True
    elif command.request is None:
        _what_if(work, command)
    else:
        _request(work, command, command.request)


def _what_if(work: Work, command: Start) -> None:
    tasks = work.in_hand(work.needs_record) or work.in_hand() or [Task()]
    if command.records:
        work.remove(each for each in tasks if each.reference is None)
        tasks = [on_record(each, work.scene.key(to)) for to in command.records for each in tasks]
    work.push(replace(each, events=command.events, wait=command.wait, signals=work.signals) for each in tasks)


def _request(work: Work, command: Start, name: str) -> None:
    scene = work.scene
    request, default = scene.book.requests[name], work.current_reference
    references = [*map(scene.key, command.records)]
    if not request.needs_record:
        work.reference = next(iter(references), work.reference)
        work.remove(each for each in work.tasks if each.request is None)
        work.push([Task(name, None, {}, command.events, command.wait, work.signals)])
        return
    lost = work.lost
    if not references and lost is None:
        references, lost = _own_records(work, request)
    is_lost = not references and lost is not None
    # What was given before the request, or before its record, is part of it.
    pieces = [
        each
        for each in work.tasks
        if each.request is None or (each.request == name and each.reference is None)
    ]
    twins = [each for each in work.tasks if each.request == name and each.reference and not is_lost]
    wanted: list[str | None] = (
        [*references] or [each.reference for each in (*pieces, *twins) if each.reference] or [default]
    )
    tasks = []
    for reference in (
        [None] if is_lost or (pieces and pieces[0].unclear and not references) else dict.fromkeys(wanted)
    ):
        older = (
            [each for each in twins if each.reference == reference]
            or pieces[:1]
            or [_carried(work, reference)]
        )
        for old in older:
            plan = command if command.events or command.wait or old.offers else old
            signals = tuple(dict.fromkeys((*old.signals, *work.signals)))
            task = replace(
                old, request=name, reference=reference, events=plan.events, wait=plan.wait, signals=signals
            )
            tasks.append(replace(task, unclear="record", among=lost or ()) if is_lost else task)
    if cues.corrects(scene.text):
        work.remove(_corrected(work, name, wanted))
    work.remove(pieces)
    work.made = () if request.act else work.made
    work.push(with_rows(work, tasks))


def _own_records(work: Work, request: Request) -> tuple[list[str], tuple[str, ...] | None]:
    """Those that the message describes. Or, if it must be asked which, those that it may be."""
    scene, kind = work.scene, work.scene.book.record
    is_in_hand = any(each.reference and each.request in (None, request.name) for each in work.older)
    is_in_hand |= not scene.text and any(each.reference for each in work.started)
    if kind.reference is None or (work.current_reference and not kind.summary):
        return [], None
    found = described(work, request)
    if found.references or found.among:
        return [*found.references], found.among or None
    # Someone with several orders goes from one to the next, so the last is not taken for granted.
    goes_on = is_in_hand or cues.points_back(scene.text) or (scene.text and not request.act)
    is_open = work.current_reference and len(scene.fetched.own) > 1 and not goes_on
    return [], () if is_open else None


def _carried(work: Work, reference: str | None) -> Task:
    """A claim holds for every request on its record. One that was denied is asked again."""
    claims = {name for name, question in work.scene.book.questions.items() if question.is_claim}
    earlier = (each for each in (*work.before.last, *work.tasks) if each.reference in (None, reference))
    return Task(
        say={
            name: said
            for each in earlier
            for name, said in each.say.items()
            if name in claims and said is not False
        }
    )


def _corrected(work: Work, name: str, references: list[str | None]) -> list[Task]:
    """ "Actually, a credit" takes the place of what was being talked about, if that leads to an act too."""
    book, old = work.scene.book, work.older
    if not (act := book.requests[name].act) or work.answered:
        # A message that has dropped a task has said what it takes back.
        return []
    if book.acts[act].takes and old[1:]:
        # Of several jobs, which took long to put together, none is guessed to be unwanted.
        return []
    top = [each for each in old if (each.request, each.reference) == (old[0].request, old[0].reference)]
    return [
        each
        for each in top
        if not (each.request == name and each.reference in references and ITEM in each.say)
    ]
