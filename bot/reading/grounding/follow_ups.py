"""Messages that start nothing new, and make sense only after what came before."""

from collections.abc import Sequence

from bot.reading import cues
from bot.reading.commands import (
    Answer,
    AskedStatus,
    Choose,
    Command,
    Drop,
    Hold,
    NotUnderstood,
    OffTopic,
    Person,
    Reconsider,
    Signal,
    SmallTalk,
    Start,
    Use,
    Which,
    Why,
    Withdraw,
)
from bot.reading.context import Row
from bot.reading.grounding.records import Meant
from bot.reading.grounding.utterance import NOTED, Utterance
from bot.reading.naming import Named, named
from bot.reading.picks import in_reply
from bot.reading.plain_talk import NO, YES, Shortcut, shortcut
from bot.reading.reading import of_kind, plain_answer
from bot.reading.shortcuts import denied, numbers_in
from guard.folding import words_of
from policy.book import Request
from policy.load.provisions import OTHER

Commands = tuple[Command, ...]


def taking_back_a_no(said: Utterance) -> Commands:
    """ "No wait, yes" corrects the answer, and accepts no offer of an agent that followed it."""
    name = denied(said.agenda)
    return (Answer(name, True),) if name and shortcut(said.text) == Shortcut(Reconsider()) else ()


def regretting(said: Utterance, commands: Sequence[Command], meant: Meant) -> Commands:
    """Just after a yes. To ask whether to withdraw it costs less than to miss that they want to."""
    agenda, requests = said.agenda, said.book.requests
    is_read = of_kind(Withdraw | Person, commands) or any(each.task.item for each in of_kind(Drop, commands))
    if not agenda.made or agenda.tasks or is_read:
        return ()
    if cues.cancels(
        (requests[each.request] for each in agenda.last if each.request in requests and each.request),
        said.text,
    ):
        return (Drop(Which(reference=next(iter(meant.references), None))),)
    asked = {each.request for each in of_kind(Start, commands)} - {OTHER, None}
    others = asked - {each.request for each in agenda.last}
    if any(not requests[each or ""].act for each in others) or not cues.regrets(said.text, is_done=True):
        return ()
    rows, found = _rows_named(said)
    keys = {rows[each].key for each in found.excluded or found.wanted}
    if regretted := [each for each in agenda.last if each.item in keys]:
        return tuple(Drop(Which(None, each.reference, each.item)) for each in regretted)
    made_on = {said.conversation.commitments.get(each) for each in agenda.made}
    named_ones = [each for each in (*meant.excluded, *meant.references) if each in made_on]
    fresh = tuple(each for each in meant.references if each not in made_on)
    if fresh and not cues.corrects(said.text):
        return ()
    instead: list[Command] = [Start(each, fresh) for each in others]
    instead = instead or ([Use(fresh)] if fresh else [])
    return (*([Drop(Which(reference=each)) for each in named_ones] or [Drop()]), *instead)


def choosing_an_offer(said: Utterance, commands: Sequence[Command]) -> Commands:
    """One of several, in any of its request's words."""
    question = said.agenda.question
    if question is None or not question.offers[1:] or "?" in said.text:
        return ()
    if question.several and not cues.narrows(said.text):
        return ()
    asked = (said.book.requests.get(each.request or "") for each in of_kind(Start, commands))
    acts = {each.act if each else None for each in asked}
    chosen = tuple(each for each in question.offers if each.terms.act in acts)
    return (Choose(chosen),) if len(chosen) == len(acts) == 1 and not said.heard.pointers.sure else ()


def changing_a_choice(said: Utterance) -> Commands:
    """ "No, economy" is for economy, though a reader may take it for a denial."""
    turn, _, rest = said.text.rpartition(",")
    given = {name for each in (*said.agenda.last, *said.agenda.tasks) for name in each.say}
    if not (turn and cues.corrects(turn)):
        return ()
    return tuple(
        Answer(name, value)
        for name, question in said.book.questions.items()
        for value, label in question.labels.items()
        if name in given and any(words_of(each) == words_of(rest) for each in label.values())
    )[:1]


def changing_a_number(said: Utterance, commands: Sequence[Command]) -> Commands:
    """Where the task in hand has only one."""
    if of_kind(Answer | Drop | Use, commands) or any(
        each.request != OTHER for each in of_kind(Start, commands)
    ):
        return ()
    asked = said.book.questions
    tasks = (*said.agenda.last, *said.agenda.tasks)
    names = {name for each in tasks for name in each.say if name in asked and asked[name].type.kind == "int"}
    counts = [
        (name, row)
        for each in said.agenda.tasks
        for name, rows in each.say.items()
        if name not in asked and isinstance(rows, dict)
        for row in rows
    ]
    if len(counts) == 1 and not names and (count := cues.new_number(said.text)):
        return (Answer(counts[0][0], count, about=counts[0][1]),)
    number = cues.new_number(said.text) if len(names) == 1 and not said.heard.pointers.candidates else None
    return tuple(filter(None, (plain_answer(said.book, name, number) for name in names)))


def asking_how_long(said: Utterance, commands: Sequence[Command], meant: Meant) -> Commands:
    """About what has been offered or requested, unless the book has an answer of its own."""
    agenda, made = said.agenda, said.conversation.commitments
    in_hand = {each.request for each in (*agenda.tasks, *agenda.last) if each.offers or made}
    if (
        not (in_hand or made)
        or not {*meant.references} <= {said.current}
        or not cues.asks_how_long(said.text)
    ):
        return ()
    asked = (
        said.book.requests[name]
        for each in of_kind(Start, commands)
        if (name := each.request) and name != OTHER
    )
    if not all(each.act and (each.name in in_hand or not agenda.last) for each in asked):
        return ()
    return (AskedStatus(how_long=True), *of_kind(Person | Signal, commands))


def _in_hand_by_row(said: Utterance) -> list[Request]:
    requests = filter(None, map(said.book.requests.get, said.heard.context.topic))
    return [each for each in requests if said.book.per(each)]


def _rows_named(said: Utterance) -> tuple[list[Row], Named]:
    """The rows of the record in hand, and which of them the message names."""
    rows = [row for each in said.heard.context.records if each.reference == said.current for row in each.rows]
    rows = [row for row in rows if any(act.per == row.list for act in said.book.acts.values())]
    labels, lists = [each.label for each in rows], {each.list for each in rows}
    verbs = cues.verbs_of(_in_hand_by_row(said))
    return rows, named(labels, said.text, verbs=verbs, nouns=lists) if rows else Named()


def naming_rows(said: Utterance, commands: Sequence[Command]) -> Commands:
    """ "And October?", "not the lamp": the request is the one in hand, and its pattern finds the rows."""
    asked = _in_hand_by_row(said)
    is_read = of_kind(Use | Answer | Person | Signal | Withdraw | AskedStatus, commands)
    if not asked or is_read or any(each.task.item for each in of_kind(Drop, commands)):
        return ()
    _, found = _rows_named(said)
    is_the_point = found.is_bare or found.excluded or said.is_short or said.awaits == "item"
    if found and (is_the_point or cues.corrects(said.text) or cues.adds(said.text)):
        return tuple(Start(each.name) for each in asked)
    return ()


def otherwise(said: Utterance, commands: Sequence[Command], meant: Meant, *, is_other: bool) -> Commands:
    if not of_kind(Answer | Use | Drop | Withdraw, commands) and _regrets(said):
        return (Drop(), *of_kind(Person | Signal, commands))
    firm = [each for each in commands if not isinstance(each, SmallTalk)]
    # An answer that nobody asked for, beside a question that the book lacks, is more likely part of that.
    if firm and not (is_other and said.awaits != "answer" and of_kind(Answer, firm)):
        return tuple(firm)
    if numbers := numbers_in(said.text, said.conversation):
        return (AskedStatus(numbers),)
    first = next(iter(cues.clauses(said.text)), "")
    if (
        said.awaits
        and shortcut(first) == Shortcut(Hold())
        and "?" not in said.text
        and not cues.corrects(said.text)
    ):
        return (Hold(),)
    if said.agenda.last and words_of(said.text)[:1] in (["why"], ["dlaczego"], ["czemu"]) and said.is_short:
        return (Why(),)
    if is_other:
        return (OffTopic(next(iter(meant.references), None)),)
    remark = next(iter(commands), None)
    # A reader can be wrong, so its yes to an offer stays small talk, and the offer is put again.
    if remark == NO or (remark == YES and said.awaits not in ("confirm", "withdraw")):
        return in_reply(said.agenda.question, is_yes=remark == YES)
    return (remark or (NOTED if _is_a_detail(said) else NotUnderstood()),)


def _regrets(said: Utterance) -> bool:
    """In a clause of a longer message: "Wait, don't, my sister wants it"."""
    if not (said.agenda.tasks or said.agenda.made) or said.awaits == "answer" or "?" in said.text:
        return False
    is_in_a_clause = any(shortcut(each) == Shortcut(Drop()) for each in cues.clauses(said.text))
    return is_in_a_clause or cues.regrets(said.text, is_done=False)


def _is_a_detail(said: Utterance) -> bool:
    """A sentence that asks nothing is no miss where only a yes or a proof is awaited."""
    is_a_sentence = len(words_of(said.text)) > 2 and "?" not in said.text and not cues.corrects(said.text)
    is_unsure = said.heard.reading is None or said.heard.reading.unsure
    return is_a_sentence and (
        said.awaits == "proof"
        or (said.agenda.is_fresh and not is_unsure)
        or (said.awaits == "confirm" and not is_unsure)
    )
