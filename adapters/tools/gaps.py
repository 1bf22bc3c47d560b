"""What the bot could not answer and what the guard blocked, grouped, each with the fix that it needs."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from adapters.redis.log import Entry
from adapters.tools.missed import Missed, Withheld, asks_for_a_rule, by_topic, topics_in
from bot.dialogue.questions import for_request
from bot.log import heard_in
from bot.reading.masking import Masking
from guard.folding import words_of
from guard.promises.approval import Approval
from guard.wording.voice import Voice
from policy import Book
from policy.language.types import read_value
from policy.load.provisions import OTHER

Fix = Literal[
    "extend the book",
    "tighten the wording prompt",
    "add an example",
    "write an article",
    "approve a passage",
    "mend the records",
    "none",
]
Wants = Literal["rule", "example", "article", "approval"]

EXAMPLES = 3
MAX_MISSED = 20_000
"""Messages that are kept for grouping by their words. Further ones are only counted."""

_QUOTED = re.compile('"[^"]*"')
_WANTS: dict[Fix, Wants] = {
    "extend the book": "rule",
    "add an example": "example",
    "write an article": "article",
    "approve a passage": "approval",
}
_A = {"rule": "a rule", "example": "an example", "article": "an article"}


class _Asked(NamedTuple):
    words: str | None
    person: str
    book: Book
    got_titles: bool


@dataclass(slots=True)
class Gap:
    fix: Fix
    what: str
    how: str = ""
    """A stub to fill in, or an instruction."""
    count: int = 0
    examples: list[str] = field(default_factory=list)
    wants: Wants | None = None
    """What would have answered the customer."""
    is_rare: bool = False

    def add(self, example: str | None) -> None:
        self.count += 1
        if example and example not in self.examples and len(self.examples) < EXAMPLES:
            self.examples.append(example[:200])


class Gaps:
    def __init__(self, approvals: Sequence[Approval] = (), least: int = 2) -> None:
        """Nothing is proposed for a question that was asked fewer than `least` times."""
        self._withheld, self._least = Withheld(approvals), least
        self._gaps: dict[tuple[str, str], Gap] = {}
        self._missed: list[Missed] = []
        self._unread: dict[str, _Asked] = {}
        """Each conversation's last message, while the menu that it got is unanswered."""

    def add(self, entry: Entry, book: Book) -> None:
        """A turn, with its words."""
        # An example is there to be copied into the book, which goes to a repository and to the model.
        words = entry["words"] and Masking(book, entry["words"]).to_quote(
            book.record.called[entry["language"]]
        )
        self._misread(entry, words, book)
        for decision, given in zip(entry["decisions"], entry["inputs"], strict=True):
            self._undecided(decision, given, words, book)
        for violation in entry["violations"]:
            self._blocked(violation, entry, words)

    def found(self) -> list[Gap]:
        """The most frequent first."""
        for asked in self._unread.values():
            self._miss(asked, is_unread=True)
        self._unread.clear()
        self._group_missed()
        return sorted(self._gaps.values(), key=lambda gap: (gap.is_rare, -gap.count))

    def _gap(self, fix: Fix, what: str, how: str, example: str | None) -> None:
        self._gaps.setdefault((fix, what), Gap(fix, what, how, wants=_WANTS.get(fix))).add(example)

    def _misread(self, entry: Entry, words: str | None, book: Book) -> None:
        reading, person, heard = entry["reading"], entry["conversation"], heard_in(entry)
        asked = _Asked(words, person, book, heard == ["Suggest"])
        if person in self._unread:
            before = self._unread.pop(person)
            if reading is None and (picked := _picked(entry, before)):
                self._meant(picked, before)
            elif not (reading is None and entry.get("sources")):
                self._miss(before, is_unread=True)
        if reading is None or entry["state"] == "with_agent" or entry.get("sources"):
            return
        if heard in (["NotUnderstood"], ["Suggest"]) or (
            entry["opened_case"] and not any(reading[key] for key in ("requests", "signals"))
        ):
            self._unread[person] = asked
        elif OTHER in reading["requests"]:
            # The book has a request of which the message uses the very words.
            named = (
                self._requests_named(words or "", book, entry["language"])
                if len(reading["requests"]) == 1
                else []
            )
            self._meant(next(iter(named), OTHER), asked)

    def _requests_named(self, words: str, book: Book, language: str) -> list[str]:
        said = f" {' '.join(words_of(words))} "
        return [
            name
            for name, request in book.requests.items()
            if any(f" {' '.join(words_of(each))} " in said for each in request.words.get(language, ()))
        ]

    def _meant(self, request: str, asked: _Asked) -> None:
        if request == OTHER:
            self._miss(asked)
            return
        words = asked.words
        how = f"requests:\n  {request}:\n    examples:\n      - {_in_yaml(words or '...')}"
        self._gap("add an example", f'"{request}" was not recognised', how, words)

    def _miss(self, asked: _Asked, *, is_unread: bool = False) -> None:
        if asked.words and topics_in(asked.words) and len(self._missed) < MAX_MISSED:
            is_on_policy = asks_for_a_rule(asked.book, asked.words)
            self._missed.append(Missed(asked.words, asked.person, is_unread, is_on_policy))
        else:
            self._gap("none", "It was not answered, and the words do not say what was asked", "", asked.words)

    def _group_missed(self) -> None:
        for each in self._missed:
            if approval := self._withheld.answering(each.words):
                passage = approval.passage
                what = f'"{passage.heading}" in {passage.file} may answer it, and is not approved'
                how = f"Read it with `owed articles show BOOK {passage.digest[:8]}`, and approve or mend it."
                self._gap("approve a passage", what, how, each.words)
        unanswered = [each for each in self._missed if not self._withheld.answering(each.words)]
        for topic, group in by_topic(unanswered).items():
            # One person who says the same thing again has still asked once.
            is_rare = len({(each.person, *words_of(each.words)) for each in group}) < self._least
            fix, what, how = _proposal(topic, group)
            if is_rare:
                wants = _WANTS[fix]
                what = f"Asked too seldom to propose anything. If it comes up again, it wants {_A[wants]}"
                self._gaps.setdefault(("none", what), Gap("none", what, wants=wants, is_rare=True))
                fix, how = "none", ""
            for each in group:
                self._gap(fix, what, how, each.words)
        self._missed.clear()

    def _undecided(self, decision: Entry, given: Entry, words: str | None, book: Book) -> None:
        request, about = book.requests[given["request"]], ", ".join(decision["about"] or decision["rules"])
        if decision["verdict"] == "not_covered":
            facts, reads = given["record"] or {}, book.reads(request)
            tests = [
                _condition(name, facts[name], book)
                for name, type_ in book.facts.items()
                if name in reads and type_.domain and facts.get(name) not in (None, "")
            ]
            when = " and ".join(tests) or "FILL IN"
            norm = f"\n    forbidden: {request.act}    # or obliged" if request.act else ""
            kind = "rules" if request.act else "statements"
            stub = f"{kind}:\n  - id: NEW-1\n    when: {when}{norm}\n    text: FILL IN"
            self._gap("extend the book", f'No rule speaks of "{request.name}" when {when}', stub, words)
        elif decision["doubt"] == "conflict":
            self._gap(
                "extend the book",
                f"The rules conflict: {about}",
                "Give one of them `overrides`. `owed check` shows where.",
                words,
            )
        elif decision["doubt"] in ("missing", "assumption"):
            what = "Records lack" if decision["doubt"] == "missing" else "Records break the assumption"
            self._gap(
                "mend the records", f"{what}: {about}", "", given["record"] and given["record"]["reference"]
            )

    def _blocked(self, violation: Entry, entry: Entry, words: str | None) -> None:
        kind, reason = violation["kind"], violation["reason"]
        if violation["sentence"] or kind in ("unsupported", "omission", "veto"):
            rules = ", ".join(entry["decisions"][0]["rules"]) if entry["decisions"] else ""
            how = f"Add to OWED_WORDING_NOTES: for {rules}, say all of the policy's answer, and no more."
            what = f"The wording of {rules} was blocked: {_QUOTED.sub('something', reason)}"
            self._gap("tighten the wording prompt", what, how, violation["sentence"])
        elif kind == "unknown_step":
            stub = "events:\n  FILL_IN:\n    says: you ...\n    sets: {FACT: true}"
            self._gap("extend the book", "Customers speak of a step that the book lacks", stub, words)
        elif kind == "impossible_step":
            how = "If the customer did not mean that, add their words to the `words` of the right event."
            self._gap("add an example", f"A step was read that cannot happen: {reason}", how, words)
        else:
            how = "The customer got the book's wording. If this should be owed, write a rule for it."
            self._gap("none", f"The model would have promised: {reason}", how, words)


def _picked(entry: Entry, before: _Asked) -> str | None:
    """The request that was picked from the menu."""
    typed = " ".join(words_of(entry["words"] or ""))
    if before.got_titles and typed.isdecimal():
        # Titles take up some of that menu's numbers.
        return next((each["request"] for each in entry["inputs"]), None)
    return _requests_by_label(before.book, entry["language"]).get(typed)


def _proposal(topic: str, group: list[Missed]) -> tuple[Fix, str, str]:
    """What is owed is the book's to say. How things are done is the help centre's."""
    words = group[0].words
    if 2 * sum(each.is_on_policy for each in group) >= len(group):
        stub = (
            f"statements:\n  - {{id: {topic.upper()}-1, text: FILL IN}}\nrequests:\n  {topic}:\n"
            f"    tell: [{topic.upper()}-1]\n    examples: [{_in_yaml(words)}]"
        )
        return "extend the book", f'The book is silent on "{topic}"', stub
    if not any(each.is_a_question for each in group):
        how = "Add each that you can place to the examples of its request."
        return "add an example", f'Messages on "{topic}" were not understood', how
    stub = f"In articles/{topic}.md:\n## {' '.join(words[:200].split())}\nFILL IN"
    return "write an article", f'No article answers questions on "{topic}"', stub


def _condition(fact: str, given: object, book: Book) -> str:
    """That a bool or a one_of is as given."""
    type_ = book.facts[fact]
    if type_.options:
        return f'{fact} == "{given}"'
    return fact if read_value(type_, given, fact, book.conventions) else f"not {fact}"


def _in_yaml(words: str) -> str:
    return json.dumps(words[:200], ensure_ascii=False)


def _requests_by_label(book: Book, language: str) -> dict[str, str]:
    """What picks each entry of the menu: its label, or its number."""
    options = for_request(Voice(book, language), "").options
    picks = [
        (str(each.value), each.label, number)
        for number, each in enumerate(options, 1)
        if each.means == "request"
    ]
    return {pick: name for name, label, number in picks for pick in (" ".join(words_of(label)), str(number))}
