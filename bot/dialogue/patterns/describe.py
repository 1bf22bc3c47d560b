"""Describe: "the order with the lamp". Their own record is found by what is in it, or in a menu."""

from contextlib import suppress
from typing import NamedTuple

from bot.dialogue.work import Work
from bot.reading import cues
from bot.reading.context import rows_of
from bot.reading.describing import by_name
from bot.records import RecordsDown
from guard.wording.answers import short_name
from policy import InputError, Record
from policy.book import Request
from policy.evaluate.evaluator import present


class Described(NamedTuple):
    references: tuple[str, ...] = ()
    among: tuple[str, ...] = ()
    """If it cannot be told which: those that it may be."""


def described(work: Work, request: Request) -> Described:
    """Which of their records hold the rows that the message names."""
    scene, book = work.scene, work.scene.book
    text = cues.part_about(
        request, [each for each in book.requests.values() if each is not request], scene.text
    )
    records = _readable(work) if text and book.row_lists else []
    labels = {
        each.reference.upper(): {
            short_name(row.label) for name in book.row_lists for row in rows_of(each, name)
        }
        for each in records
    }
    names = sorted(set[str]().union(*labels.values()))
    found = by_name(names, text, cues.verbs_of([request]), ())
    is_vague = found.among is not None and len(found.among) == len(names) > 1
    meant = {names[each] for each in (*found.wanted, *(() if is_vague else found.among or ()))}
    if cues.takes_all(text) and len(found.wanted) + len(found.excluded) == len(names):
        # "All but the lamp" is about the record that has the lamp.
        meant = {names[each] for each in found.excluded}
    holding = {reference: has & meant for reference, has in labels.items() if has & meant}
    worth = {*worth_asking(work, request)}
    holding = {reference: has for reference, has in holding.items() if reference in worth} or holding
    whole = [reference for reference, has in holding.items() if has == meant]
    if work.current_reference in whole and (work.tasks or cues.points_back(text)):
        return Described((work.current_reference or "",))
    if len(whole) == 1:
        return Described((*whole,))
    is_apart = found.among is None and sum(map(len, holding.values())) == len(
        set[str]().union(*holding.values())
    )
    return Described((*holding,)) if is_apart and not whole else Described(among=(*(whole or holding),))


def worth_asking(work: Work, request: Request | None) -> list[str]:
    """Their own records, less those on which the request is sure to be refused, unless all are."""
    scene, refused = work.scene, set[str]()
    for record in _readable(work) if request and request.act else ():
        assert request
        now = present(
            scene.book,
            record,
            at=scene.at,
            granted=scene.ledger(record).granted(),
            per=scene.book.per(request),
        )
        if now.standing(request.act or "").verdict == "refused":
            refused.add(record.reference.upper())
    return [each for each in scene.fetched.own if each not in refused] or [*scene.fetched.own]


def _readable(work: Work) -> list[Record]:
    records = []
    for reference in work.scene.fetched.own:
        with suppress(RecordsDown, InputError):
            records.append(work.scene.record(reference))
    return [*filter(None, records)]
