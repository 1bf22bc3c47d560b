"""An act in words: a noun ("a return for order 7"), or a verb if the book has one ("return order 7")."""

from typing import NamedTuple

from guard.wording.answers import answer_to
from guard.wording.voice import Voice
from policy.book import SLOT
from policy.evaluate.timeline import Moment
from policy.language.types import LABEL, Unknown
from policy.record import Record


class ActWords(NamedTuple):
    text: str
    is_verb: bool = False

    def phrase(self, name: str, voice: Voice, **slots: str) -> str:
        """Each phrase that answers has a twin for verbs."""
        return voice(f"{name}_verb" if self.is_verb else name, act=self.text, **slots)


def named(record: Record | None, now: Moment, act: str, voice: Voice) -> str:
    says, item = voice.text(voice.book.acts[act].says), now.state["item"]
    if record is None or record.is_account:
        return says
    if isinstance(item, Unknown) or not voice.book.acts[act].per:
        return voice("act_on_record", act=says, record=voice.record(record))
    return voice("act_on_item", act=says, item=voice.name(item[LABEL]), record=voice.record(record))


def act_words(record: Record | None, now: Moment, act: str, voice: Voice) -> ActWords:
    """The noun serves while a slot of the verb is still unknown."""
    verb, item = voice.book.acts[act].verb, now.state["item"]
    wanted = SLOT.findall(verb[voice.language])
    known = {
        name: voice.label(name, answer_to(question, now, voice))
        for name, question in voice.book.questions.items()
        if name in wanted and not isinstance(now.state[name], Unknown)
    }
    if voice.book.acts[act].per and not isinstance(item, Unknown):
        known["item"] = voice.name(item[LABEL])
    if record and (not record.is_account or "record" in wanted):
        known["record"] = voice.record(record)
    if not verb or not known.keys() >= {*wanted}:
        return ActWords(named(record, now, act, voice))
    text = voice.text(verb, **known)
    if unnamed := [known[each] for each in ("item", "record") if each in known and each not in wanted]:
        text = voice("verb_on_record", act=text, record=", ".join(unnamed))
    return ActWords(text, is_verb=True)


def bare_words(act: str, voice: Voice) -> ActWords:
    """With no record or item, for a reply that has named them already."""
    verb = voice.book.acts[act].verb[voice.language]
    if verb and not SLOT.search(verb):
        return ActWords(verb, is_verb=True)
    return ActWords(voice.text(voice.book.acts[act].says))
