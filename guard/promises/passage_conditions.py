"""Which facts, answers and events a clause of an article is about, among those that decide one act."""

import re
from collections.abc import Collection, Iterator

from guard.promises.passage_topics import WORDS, any_form, plain, whole_words
from guard.review.english import FUNCTION_WORDS, stem, words_in
from guard.review.reviewer import checked_language
from policy.book import SLOT, Book, Event

Options = dict[str, list[bool | str]]
"""For each fact or answer, the values that are named."""


def _ending(name: str, between: int) -> re.Pattern[str]:
    """Matches the words before a phrase, if they end in that pattern and so many more."""
    return re.compile(rf"{whole_words(WORDS['assertions'][name])}(?: [a-z']+){{0,{between}}} $")


_EXCEPTED, _LACKING, _AFTER = _ending("excepting", 3), _ending("lacking", 2), _ending("after", 3)
_AFTERWARDS = re.compile(whole_words(WORDS["assertions"]["afterwards"]))
_AIMED_AT = re.compile(r"\b(?:to|into) $|\bACT (?:\w+ )?(?:is|are|be) $")


def _phrase(text: str) -> str:
    words = map(any_form, words_in(plain(text)))
    return whole_words(r"(?: (?:an?|the|your|my|our))?[ -]".join(words) or "(?!)")


def _stems(text: str) -> set[str]:
    words = words_in(re.sub("[A-Z]{3,}|_", " ", text))
    return {stem(each)[:5] for each in words if (each,) not in FUNCTION_WORDS and len(each) > 2}


class Conditions:
    def __init__(self, book: Book, act: str) -> None:
        self._book, self._subject = book, book.subjects[act]
        self._language = language = checked_language(book) or book.languages[0]
        self._aims = book.acts[act].sets
        self._set_by_events = {name for each in self._subject.events for name in each.sets}
        named = sorted(self._named(), key=lambda each: -len(each[0]))
        self._options = [(re.compile(pattern), name, value) for _, pattern, name, value in named]
        self._events = [(re.compile(self._event(each)), each) for each in self._subject.events]
        types = {name: each for name, each in book.facts.items() if name in self._subject.reads}
        self._flags = {name: _stems(name) for name, each in types.items() if each.kind == "bool"}
        self._kinds = {option for each in types.values() for option in each.options}
        refusals = (rule for rule, norm in self._subject.rules if norm != "obliged")
        told = " ".join(f"{rule.title} {SLOT.sub('', rule.text[language])}" for rule in refusals)
        own = book.acts[act]
        common = [own.says[language], own.verb[language], book.record.called[language], "items"]
        self._refusing = _stems(told.lower()) - _stems(" ".join([*common, *own.words.get(language, ())]))

    def _named(self) -> Iterator[tuple[str, str, str, bool | str]]:
        """Each phrase and its pattern, with the fact or answer that it gives and the value."""
        book, reads = self._book, self._subject.reads
        types = {name: each.type for name, each in book.questions.items()} | dict(book.facts)
        of_facts = {option for each in book.facts.values() for option in each.options}
        for name, type_ in ((name, each) for name, each in types.items() if name in reads):
            question = book.questions.get(name)
            for value in type_.options:
                words = value.replace("_", " ")
                if len(value) < 3:
                    yield (
                        words,
                        rf"\b{name}s? (?:\w(?:,| and| or|, and) )*{re.escape(value.lower())}\b",
                        name,
                        value,
                    )
                elif not question or (question.is_claim and value not in of_facts and value != "other"):
                    yield words, _phrase(words) if " " in words else _option(words), name, value
            if type_.kind == "bool" and name not in self._set_by_events:
                yield name, _phrase(name.replace("_", " ")), name, True
            for answer, by_language in question.words.items() if question else ():
                for words in by_language.get(self._language, ()):
                    if " " in words or (question and question.is_claim):
                        yield words, _phrase(words), name, answer

    def _event(self, event: Event) -> str:
        phrases = (event.says[self._language].removeprefix("you "), *event.words.get(self._language, ()))
        nouns = (each.split()[-1] for each in phrases if each.startswith("take the "))
        return "|".join(map(_phrase, (*phrases, *nouns)))

    def is_a_kind(self, text: str, start: int, end: int) -> bool:
        """Whether those words are an option of a fact, and say what kind of record is meant."""
        is_predicate = re.search(r"\b(?:is|are|be|not)(?: \w+ly| also| still)? $", text[:start])
        return re.sub("[- ]", "", text[start:end]) in self._kinds and not is_predicate

    def given(self, text: str) -> Options:
        options: Options = {}
        taken: set[int] = set()
        for pattern, name, value in self._options:
            for match in pattern.finditer(text):
                before = text[: match.start()]
                if match.end() in taken or (_AIMED_AT.search(before) and name in self._aims):
                    continue
                taken.add(match.end())
                if value is True and _LACKING.search(before):
                    options.setdefault(name, []).append(False)
                elif not _EXCEPTED.search(before):
                    options.setdefault(name, []).append(value)
        if event := self._event_passed(text):
            options |= {name: [each] for name, each in event.sets.items() if isinstance(each, bool | str)}
        return options

    def _event_passed(self, text: str) -> Event | None:
        passed: list[tuple[int, Event]] = []
        for pattern, event in self._events:
            for match in pattern.finditer(text):
                before, is_past = text[: match.start()], re.search(r"(?:ed|wn)\b|^no\b", match[0])
                if (is_past or _AFTER.search(before)) and not _EXCEPTED.search(before):
                    passed.append((match.start(), event))
        if passed:
            return min(passed, key=lambda each: each[0])[1]
        # "Afterwards" is after the first event that the record keeps a mark of.
        lasting = (each for each in self._subject.turning if each.recorded[self._language])
        return next(lasting, None) if _AFTERWARDS.search(text) else None

    def unsaid(self, text: str) -> frozenset[str]:
        said = _stems(text)
        return frozenset(name for name, stems in self._flags.items() if said.isdisjoint(stems))

    def echoes_a_refusal(self, text: str, given: Collection[str]) -> bool:
        """Whether it has words of a refusing rule that no fact accounts for: it may only repeat that rule."""
        for pattern, name, _ in self._options:
            text = pattern.sub(" ", text) if name in given else text
        return not self._refusing.isdisjoint(_stems(text) - _stems(" ".join(given)))


def _option(word: str) -> str:
    """ "Delivered" is also "delivery", but "refundable" is not "refund"."""
    if word.endswith("ed"):
        return whole_words(f"{re.escape(word)}|(?<=after ){re.escape(word[:-2])}\\w*")
    return whole_words(
        "non[- ]?" + re.escape(word[3:]) if word.startswith("non") else f"(?<!non[- ]){re.escape(word)}"
    )
