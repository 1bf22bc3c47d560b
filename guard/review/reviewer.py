"""The review: a sentence passes because something supports it, and never because nothing bad was found."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

from guard.plan import Violation
from guard.review.free_text import FreeTexts, unglued
from guard.review.grounds import Grounds, Unsupported
from guard.review.moments import Thread
from guard.review.omissions import omitted
from guard.review.own import OwnWording, spaced
from guard.review.sentences import support_for
from guard.review.sources import sentences_of
from guard.review.support import Support
from guard.wording.answers import answers
from guard.wording.plain import is_settled, plain_wording
from guard.wording.voice import Voice
from policy import Book, Decision
from policy.language.types import LABEL, Unknown

MAX_LENGTH = 4000

_TYPOGRAPHY = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "—": " - ", "–": " - ", "•": " "})
# Any other character, then what Slack or Discord would make a link, an emoji or a list of.
_NOT_PLAIN = re.compile(r"""[^A-Za-z0-9 .,;:!?'"()%$€£-]|[A-Za-z]\.[A-Za-z]|:\w+:|^[-\d.]+ (?=[A-Z])""")
_LABEL = re.compile(r"(?:• )?(?:Now|If|Once|After|From|Before|Until)\b[^:.]{0,80}: ")
_DISTINCT_NAME = re.compile(r"\d\D|\D\d|\w \w|^[A-Z]+$")
_MOVES = "the amount moves with the clock, and holds only for the day"
_SAFE_PHRASES = (
    "offer_agent",
    "offer_review",
    "only_records",
    "rest_not_covered",
    "greeting",
    "thanks",
    "goodbye",
    "okay",
    "bot",
)


@dataclass(frozen=True)
class Review:
    text: str
    violations: tuple[Violation, ...]
    omissions: tuple[str, ...]
    """The rules of the decision that the text leaves out."""
    _decision: Decision = field(repr=False)
    _language: str | None = field(repr=False)

    @property
    def ok(self) -> bool:
        """Whether every sentence is supported. Omissions do not count."""
        return not self.violations

    @cached_property
    def fallback(self) -> str:
        """The book's wording."""
        return plain_wording(self._decision, self._language).text

    @property
    def reply(self) -> str:
        """What to send: the text if nothing was found wrong or left out, or else the book's wording."""
        is_fit = self.ok and not self.omissions and self.text.strip() and is_settled(self._decision)
        return self.text if is_fit else self.fallback

    @property
    def for_judge(self) -> tuple[str, str]:
        """The book's wording and the text, with a slot in place of each free text (G3)."""
        free = FreeTexts(self._decision)
        return free.hidden(self.fallback), free.hidden(self.text)

    def as_json(self) -> dict[str, Any]:
        return {
            "ok": self.ok,
            "violations": [{"sentence": each.sentence, "reason": each.reason} for each in self.violations],
            "omissions": list(self.omissions),
            "fallback": self.fallback,
            "reply": self.reply,
        }


def checked_language(book: Book) -> str | None:
    """The one of a book's languages that the review can read."""
    return next((each for each in book.languages if each[:3] in ("en", "en-", "en_")), None)


def review(decision: Decision, text: str, language: str | None = None) -> Review:
    """Checks anyone's reply against a decision. `language` is that of the fallback."""
    violations, omissions, _ = examine(decision, text)
    return Review(text, tuple(violations), omissions, decision, language)


def examine(decision: Decision, text: str) -> tuple[list[Violation], tuple[str, ...], Mapping[str, Support]]:
    """The violations, the omissions, and what each sentence that passed rests on."""
    if len(text) > MAX_LENGTH:
        return [Violation("unsupported", f"it is longer than {MAX_LENGTH:,} characters", text[:60])], (), {}
    own, courtesies = OwnWording(decision), _courtesies(decision.book)
    glued = [
        line for each in own.free.glued(text).split("\n") if (line := spaced(each)) and line not in courtesies
    ]
    is_whole = own.is_whole(glued)
    own_lines = [unglued(line) for line in glued if own.has_line(line)]
    others = (each for line in glued if not own.has_line(line) for each in unglued(line).split("\n"))
    lines = [line for each in others if (line := spaced(each))]
    if is_whole and not own_lines:
        return [], (), {}
    given = set(plain_wording(decision).rules) if is_whole else own.rules_in(" ".join(own_lines))
    labelled = [each for line in lines for each in _labelled(line)]
    sentences = [sentence for _, sentence in labelled]
    english = checked_language(decision.book)
    if english is None or not sentences:
        unread = [Violation("unsupported", "only English can be checked", each) for each in sentences]
        return (
            unread,
            _without(plain_wording(decision).rules, given) or _unshown(decision, bool(own_lines)),
            {},
        )

    grounds, thread = Grounds(decision, english), Thread(decision.request.act)
    supported, violations = [], []
    for previous, (label, sentence) in zip([None, *sentences], labelled, strict=False):
        try:
            supported.append((sentence, support_for(_plain(label + sentence, decision), thread, grounds)))
        except Unsupported as error:
            if own.has_sentence(sentence, previous):
                supported.append((sentence, _quoted(sentence, own, decision)))
                thread.times = []
            else:
                violations.append(Violation("unsupported", str(error), sentence))
    supports = [support for _, support in supported]
    supports += [_quoted(line, own, decision) for line in own_lines]
    is_dated = any(each.has_a_trend for each in supports) or re.search(r"\b(today|now)\b", text, re.I)
    if not (violations or is_dated) and own.drops_the_day(unglued(" ".join(glued))):
        violations.append(Violation("unsupported", _MOVES, sentences[-1]))
    for sentence, support in supported:
        violations += [
            Violation("unsupported", each, sentence) for each in _in_context(support, supports, decision)
        ]
    omissions = _without(omitted(supports, grounds), given)
    return violations, omissions or _unshown(decision, any(each.claims for each in supports)), dict(supported)


def _unshown(decision: Decision, says_anything: bool) -> tuple[str, ...]:
    """Any of the facts may be the answer, but a greeting is none. They have names, and no rule."""
    return () if says_anything else tuple(each.name for each, _ in decision.shown)


def _labelled(line: str) -> list[tuple[str, str]]:
    """Each sentence, with the "If you fly: " that its line opens with, if that stands in an earlier one."""
    label = _LABEL.match(line)
    return [(label[0] if label and n else "", each) for n, each in enumerate(sentences_of(line))]


def _quoted(text: str, own: OwnWording, decision: Decision) -> Support:
    """What some of the book's own words rest on, and the conditions that they state."""
    now, rules = decision.moments[0], own.rules_in(text)
    standings = [moment.standing(act) for moment in decision.moments for act in decision.request.acts]
    owed = [each for each in standings if each.is_owed]
    voices = [Voice(decision.book, each) for each in decision.book.languages]
    claims = {name for each in owed for name in each.conditions}
    return Support(
        claims=1,
        repeated=rules,
        rests_on={name for each in owed if rules.intersection(each.rules) for name in each.conditions},
        conditions={name for name in claims if any(answers((name,), now, each) in text for each in voices)},
    )


def _without(rules: Iterable[str], given: set[str]) -> tuple[str, ...]:
    return tuple(rule for rule in dict.fromkeys(rules) if rule not in given)


@lru_cache(maxsize=32)
def _courtesies(book: Book) -> frozenset[str]:
    """The book's sentences that may be said whatever is owed."""
    texts = [*book.courtesies.values(), *(book.phrases[name] for name in _SAFE_PHRASES)]
    return frozenset(text[language] for text in texts for language in book.languages)


def _is_mere_name(name: str) -> bool:
    """A name that is one ordinary word could hide a claim, so it stays to be checked."""
    return bool(_DISTINCT_NAME.search(name))


def _plain(sentence: str, decision: Decision) -> str:
    """With the record's own names taken out. What is left must be plain English."""
    if sentence in _courtesies(decision.book):
        return ""
    item, record = decision.moments[0].state["item"], decision.record
    called = decision.book.record.called[checked_language(decision.book) or ""]
    names = [
        *([record.label, record.reference] if record else []),
        *([] if isinstance(item, Unknown) else [item[LABEL]]),
    ]
    for name in dict.fromkeys(names):
        if name.lower() in sentence.lower() and _is_mere_name(name):
            whole = rf"(?<![\w.])#?{re.escape(name)}(?![\w-]|\.\w)"
            sentence = re.sub(whole, called, sentence, flags=re.IGNORECASE | re.ASCII)
    sentence = sentence if sentence.isascii() else spaced(sentence.translate(_TYPOGRAPHY))
    if strange := _NOT_PLAIN.search(sentence):
        raise Unsupported(f"it is not plain English: {strange[0]!a} may be markup, a link or a look-alike")
    return sentence


def _in_context(support: Support, supports: list[Support], decision: Decision) -> Iterator[str]:
    stated = {name for each in supports for name in each.conditions}
    needed = support.rests_on.union(
        *(each.standing.conditions for each in support.told if each.standing.is_owed)
    )
    if dropped := needed - stated:
        yield f"it rests on the claim {', '.join(sorted(dropped))}, which is not stated as a condition"
    has_a_deadline = any(told.when.lasts for each in supports for told in each.told)
    if support.is_undated and has_a_deadline and not any(each.has_a_trend for each in supports):
        yield _MOVES
    if support.cited and (wrong := support.cited - (support.behind or set(plain_wording(decision).rules))):
        yield f"{', '.join(sorted(wrong))} is not a rule behind it"
