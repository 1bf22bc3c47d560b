"""The review: a sentence passes because something supports it, and never because nothing bad was found."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from guard.plan import Violation
from guard.reviewing.grounds import Grounds, Unsupported, sentences_of
from guard.reviewing.moments import Thread
from guard.reviewing.omissions import omitted
from guard.reviewing.sentences import support_for
from guard.reviewing.support import Support
from guard.wording import Wording, plain_wording
from policy import Book, Decision
from policy.types import LABEL, Unknown

MAX_LENGTH = 4000

_TYPOGRAPHY = str.maketrans(
    {"’": "'", "‘": "'", "“": '"', "”": '"', "—": " - ", "–": " - ", "…": ".", "•": " "}
)
_NOT_PLAIN = re.compile(r"""[^A-Za-z0-9 .,;:!?'"()%$€£-]|[A-Za-z]\.[A-Za-z]|:\w+:|^[-\d.]+ (?=[A-Z])""")
_OWN_PHRASES = (
    "offer_agent",
    "offer_review",
    "disputed",
    "rest_not_covered",
    "greeting",
    "thanks",
    "goodbye",
    "okay",
    "bot",
)


@dataclass(frozen=True, slots=True)
class Review:
    text: str
    violations: tuple[Violation, ...]
    omissions: tuple[str, ...]
    """The rules of the decision that the text leaves out."""
    fallback: str
    """The book's wording."""
    supports: Mapping[str, Support] = field(default_factory=dict, repr=False, compare=False)

    @property
    def ok(self) -> bool:
        """Whether every sentence is supported. A true but incomplete text is ok."""
        return not self.violations

    @property
    def reply(self) -> str:
        """What to send: the text if it is true and complete, and otherwise the book's wording."""
        return self.text if self.ok and not self.omissions and self.text.strip() else self.fallback

    def as_json(self) -> dict[str, Any]:
        violations = [{"sentence": each.sentence, "reason": each.reason} for each in self.violations]
        return {
            "ok": self.ok,
            "violations": violations,
            "omissions": list(self.omissions),
            "fallback": self.fallback,
            "reply": self.reply,
        }


def checked_language(book: Book) -> str | None:
    """The one of a book's languages that the review can read."""
    return next((each for each in book.languages if each.partition("-")[0].partition("_")[0] == "en"), None)


def review(decision: Decision, text: str, language: str | None = None) -> Review:
    """Checks anyone's reply against a decision. `language` is that of the fallback."""
    own = plain_wording(decision, language)
    if len(text) > MAX_LENGTH:
        too_long = Violation(
            "unsupported", f"it is longer than the limit of {MAX_LENGTH:,} characters", text[:60]
        )
        return Review(text, (too_long,), own.rules, own.text)
    lines = [line for line in map(_spaced, text.split("\n")) if line]
    quoted = _own_lines(decision, lines, own)
    sentences = [each for line in lines if line not in quoted for each in sentences_of(line)]
    english = checked_language(decision.book)
    if english is None or not sentences:
        unread = (Violation("unsupported", "only English can be checked", each) for each in sentences)
        given = {rule for rules in quoted.values() for rule in rules}
        return Review(text, tuple(unread), tuple(rule for rule in own.rules if rule not in given), own.text)

    grounds, thread = Grounds(decision, english), Thread(decision.request.act)
    supports, violations = {}, []
    for number, sentence in enumerate(sentences):
        try:
            supports[number] = support_for(_plain(sentence, grounds), thread, grounds)
        except Unsupported as error:
            violations.append(Violation("unsupported", str(error), sentence))
    found = list(supports.values())
    violations += [
        Violation("unsupported", reason, sentences[number])
        for number, support in supports.items()
        for reason in _across_sentences(support, found, own)
    ]
    given = {rule for rules in quoted.values() for rule in rules}
    omissions = dict.fromkeys(rule for rule in omitted(found, grounds) if rule not in given)
    return Review(
        text,
        tuple(violations),
        tuple(omissions),
        own.text,
        {sentences[number]: each for number, each in supports.items()},
    )


def _spaced(line: str) -> str:
    return re.sub("[ \t\r\xa0\u202f]+", " ", line).strip(" ")


def _own_lines(decision: Decision, lines: list[str], own: Wording) -> dict[str, list[str]]:
    """The lines that the book itself would send, in any language, each with the rules that it cites."""
    book, found = decision.book, dict[str, list[str]]()
    # Each of the book's own lines but the first cites a rule or quotes an answer.
    may_be_foreign = len(book.languages) > 1 and any("(" in line or not line.isascii() for line in lines)
    for language in book.languages:
        wording = plain_wording(decision, language) if may_be_foreign else own
        for line in map(_spaced, wording.text.split("\n")):
            found[line] = [rule for rule in wording.rules if f"({rule})" in line]
        found |= {
            each[language]: []
            for each in (*book.courtesies.values(), *map(book.phrases.get, _OWN_PHRASES))
            if each
        }
    return {line: found[line] for line in lines if line in found}


def _plain(sentence: str, grounds: Grounds) -> str:
    """With the record's own names and the book's courtesies taken out. What is left must be plain English."""
    decision, language = grounds.decision, grounds.voice.language
    if any(
        sentence == each[language]
        for each in (*grounds.book.courtesies.values(), *map(grounds.book.phrases.__getitem__, _OWN_PHRASES))
    ):
        return ""
    item, record = grounds.now.state["item"], decision.record
    names = [
        *([record.label, record.reference] if record else []),
        *([] if isinstance(item, Unknown) else [item[LABEL]]),
    ]
    for name in names:
        # One ordinary word could hide a claim, so it stays to be checked.
        if name.lower() in sentence.lower() and re.search(r"\d\D|\D\d|\w \w|^[A-Z]+$", name):
            sentence = re.sub(
                rf"(?<![\w.])#?{re.escape(name)}(?![\w-]|\.\w)",
                "item",
                sentence,
                flags=re.IGNORECASE | re.ASCII,
            )
    sentence = _spaced(sentence.translate(_TYPOGRAPHY))
    if strange := _NOT_PLAIN.search(sentence):
        raise Unsupported(
            f"it is not plain English text: {strange[0]!a} may be markup, a link or a look-alike"
        )
    return sentence


def _across_sentences(support: Support, supports: list[Support], own: Wording) -> Iterator[str]:
    stated = {name for each in supports for name in each.conditions}
    dropped = {
        name for told in support.told if told.standing.is_owed for name in told.standing.conditions
    } - stated
    if dropped:
        yield f"it rests on the claim {', '.join(sorted(dropped))}, which is not stated as a condition"
    if wrong := support.cited - (support.behind or set(own.rules)):
        yield f"{', '.join(sorted(wrong))} is not a rule behind it"
