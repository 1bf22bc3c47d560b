"""The bot's questions, each with its options."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from bot.articles import label_of
from bot.conversation import Option, Question
from bot.dialogue.scene import Scene
from bot.identity.mailed_code import MINUTES
from bot.reading.context import Row
from bot.records import RecordsDown
from guard.passage import Passage
from guard.wording.answers import brief_names
from guard.wording.voice import Voice, capital
from policy import InputError, book
from policy.evaluate.asking import Open
from policy.language.types import KEY, LABEL, Unknown, outward
from policy.load.provisions import OTHER

MAX_COUNTS = 10
"""A greater number of pieces is typed."""


def for_request(voice: Voice, text: str, *, is_public: bool = False, is_optional: bool = False) -> Question:
    options = [*_requests(voice), Option(voice("menu_other"), "request", OTHER), _person(voice)]
    return Question("request", text, tuple(options), is_public=is_public, is_optional=is_optional)


def for_article(
    voice: Voice, phrase: str, passages: Iterable[Passage], with_requests: bool = False
) -> Question:
    options = [Option(label_of(each), "article", each.digest) for each in passages]
    options += [*(_requests(voice) if with_requests else ()), Option(voice("menu_none"), "request", OTHER)]
    return Question("article", voice(phrase), tuple(options), is_public=True, is_optional=True)


def for_reference(scene: Scene, phrase: str = "ask_reference", among: Iterable[str] = ()) -> Question:
    again = phrase if phrase.startswith("which") else "ask_reference"
    text, later = (scene.voice(each, record=scene.record_called) for each in (phrase, again))
    options = [*_records(scene, among), *([_person(scene.voice)] if phrase == "why_reference" else [])]
    return Question("reference", text, tuple(options), several=len(options) > 1, later=later)


def for_record(scene: Scene, among: Iterable[str]) -> Question:
    text = scene.voice("which_record", record=scene.record_called)
    return Question("record", text, tuple(_records(scene, among)), several=True)


def for_link(scene: Scene) -> Question:
    how = scene.voice.text(scene.book.record.link)
    return Question("record", scene.voice("ask_link", record=scene.record_called, how=how))


def for_proof(scene: Scene, reference: str, phrase: str = "ask_proof") -> Question:
    slots = {"record": scene.record_called, "proof": scene.voice.text(scene.book.record.proof_called)}
    options = [_person(scene.voice)] if phrase == "why_proof" else []
    text, later = (scene.voice(each, **slots) for each in (phrase, "ask_proof"))
    if scene.mailed:
        other = scene.voice("or_a_code", record=scene.record_called)
        text, later = f"{text} {other}", f"{later} {other}"
        options.insert(0, Option(scene.voice("menu_code"), "code", True))
    return Question("proof", text, tuple(options), (reference,), later=later)


def to_mail_a_code(scene: Scene, reference: str | None, why: str) -> Question:
    voice = scene.voice
    text = voice("offer_code" if reference else "offer_any_code", record=scene.record_called)
    options = (Option(voice("menu_code"), "code", True), _person(voice))
    return Question("record", f"{why} {text}", options, (reference,) if reference else ())


def for_code(scene: Scene, reference: str, phrase: str) -> Question:
    voice = scene.voice
    text = voice(phrase, record=f"{scene.record_called} {reference}", minutes=voice.show(MINUTES))
    options = (Option(voice("menu_new_code"), "code"), _person(voice))
    return Question("code", text, options, (reference,), later=voice("ask_code"))


def for_answer(voice: Voice, asked: book.Question, among: Iterable[bool | str] | None = None) -> Question:
    options = (
        Option(
            capital(voice.text(asked.labels[each]) if isinstance(each, str) else voice.show(each)),
            "answer",
            each,
        )
        for each in (asked.type.domain if among is None else among)
    )
    return Question("answer", voice.text(asked.ask), tuple(options), (asked.name,))


def for_text(voice: Voice, asked: book.Question, suggestions: Iterable[str]) -> Question:
    options = tuple(Option(" ".join(each.split()), "answer", each) for each in suggestions)
    text = " ".join([voice.asked(asked), *[voice("type_or_pick")] * bool(options)])
    return Question("answer", text, options, (asked.name,), takes_text=True)


def for_rows(
    voice: Voice, open_: Open, rows: Iterable[Mapping[str, Any]], place: tuple[int, int] | None
) -> Question:
    asked, item = open_.question, open_.item
    options = tuple(Option(each[LABEL], "row", each[KEY]) for each in rows)
    name = item[LABEL] if item else ""
    name = voice("nth_item", item=name, place=str(place[0]), count=str(place[1])) if place else name
    text, about = voice.asked(asked, name), (asked.name, *([item[KEY]] if item else []))
    return Question("answer", text, options, about, several=bool(asked.rows and asked.rows.many))


def for_count(voice: Voice, open_: Open) -> Question:
    assert open_.item
    row, asked = open_.item, open_.question
    whole = row[asked.type.quantity or ""]
    counts = dict.fromkeys(map(str, [*range(1, min(whole, MAX_COUNTS)), whole]))
    text = voice("how_many", item=row[LABEL], count=voice.show(whole))
    options = tuple(Option(each, "answer", each) for each in counts)
    return Question("answer", text, options, (asked.count_name, row[KEY]))


def for_item(voice: Voice, rows: Iterable[Row]) -> Question:
    options = tuple(Option(each.label, "item", each.key) for each in rows)
    return Question("item", voice("which_item"), options, several=len(options) > 1)


def for_agent(voice: Voice, phrase: str, *, is_public: bool) -> Question:
    options = (Option(capital(voice("yes")), "person", True), no(voice))
    return Question("agent", voice(phrase), options, is_optional=True, is_public=is_public)


def no(voice: Voice) -> Option:
    return Option(capital(voice("no")), "nothing", False)


def _requests(voice: Voice) -> list[Option]:
    requests = voice.book.requests.items()
    return [Option(capital(voice.text(each.says)), "request", name) for name, each in requests]


def _person(voice: Voice) -> Option:
    return Option(voice("menu_person"), "person")


def _records(scene: Scene, references: Iterable[str]) -> list[Option]:
    own = scene.fetched.own
    return [
        Option(_summary(scene, each) if each in own else each, "record", each)
        for each in references
        if each in own or each in scene.fetched.records
    ]


def _summary(scene: Scene, reference: str) -> str:
    """ "#1003 (delivered; Desk lamp, Mug)"."""
    book, label, parts = scene.book, scene.fetched.own[reference], []
    with suppress(RecordsDown, InputError):
        record = scene.record(reference) if book.record.summary else None
        for name in book.record.summary:
            if record is None or isinstance(value := record.facts[name], Unknown):
                continue
            if book.facts[name].kind == "list":
                parts.append(brief_names(value, scene.voice))
            elif book.facts[name].kind != "map":
                parts.append(scene.voice.show(outward(book.facts[name], value, book.conventions)))
    return f"{label} ({'; '.join(filter(None, parts))})" if any(parts) else label
