"""Which of a book's acts a passage speaks of, and whether it promises anything. In doubt, it does."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import re2  # type: ignore[import-untyped]
from babel.numbers import get_currency_name, get_currency_symbol

from guard.folding import folded
from guard.promises.finding import WORDS as REPLY_WORDS
from guard.review.english import FUNCTION_WORDS, IRREGULAR, stem, words_in
from guard.review.reviewer import checked_language
from guard.review.vocabulary import phrases_of
from policy.book import SLOT, Act, Book

WORDS: dict[str, Any] = tomllib.loads(Path(__file__).with_name("passages.toml").read_text(encoding="utf-8"))

_ENDINGS = "(?:[a-z]?(?:e|s|es|ed|ing|ings|able|ables|ations?|ions?|ements?|ments?)|y|ies)?"
_BETWEEN = r"(?:[ -][a-z']+){0,2}?[ -]"
_PASSIVE = r"(?: [a-z']+){0,4}? (?:be|been|is|are)(?: [a-z]+)? "
_CURRENCY_NAMES = (get_currency_symbol, get_currency_name)
_MARKUP = re.compile(r"[*_`~]")


class Topics(NamedTuple):
    acts: tuple[str, ...]
    promise: str
    """The first words that promise something or speak of money, if any do."""

    @property
    def need_approval(self) -> bool:
        return bool(self.acts or self.promise)


def plain(text: str) -> str:
    """As the patterns expect it."""
    return " ".join(_MARKUP.sub("", folded(text)).replace("‑", "-").replace("‐", "-").split())


def whole_words(pattern: str) -> str:
    return rf"\b(?:{pattern})\b".replace("\n", "")


def any_form(word: str) -> str:
    """ "Cancel" is also "cancelled", "cancellation" and "non-cancellable"."""
    root = stem(word) if word.startswith(stem(word)) else word[: len(stem(word)) - 1]
    forms = [word, *(form for form, base in IRREGULAR.items() if base == word)]
    forms += [f"(?:non-?|un)?{root}{_ENDINGS}"] if len(root) > 2 else []
    return f"(?:{'|'.join(forms)})"


def _english(phrase: str) -> Iterator[str]:
    """ "Change flight" is also "change your flight", "flight changes" and "flights can be changed"."""
    words = words_in(folded(phrase))
    while words[1:] and words[0] in ("i", "to"):
        words.pop(0)
    if not words or all((each,) in FUNCTION_WORDS for each in words):
        return
    if words[1:] and ((words[-1],) in FUNCTION_WORDS or words[0] in ("in", "on", "was", "new", "another")):
        yield (_BETWEEN if words[-1] == "back" else " ").join(map(any_form, words))
        return
    first, *rest = (any_form(each) for each in words if each not in ("of", "it"))
    yield _BETWEEN.join([first, *rest])
    if rest:
        yield f"{' '.join(rest)}(?: |{_PASSIVE}){first}"


def _declined(phrase: str) -> str:
    """In any other language, endings are cut. Not every script has spaces between its words."""
    roots = (re.escape(word[: max(4, len(word) - 2)]) for word in plain(phrase).split())
    return r"\b" * plain(phrase).isascii() + r"\S* ".join(roots)


def pattern_of(book: Book, phrases: Iterable[tuple[str, str]]) -> str:
    """Of phrases, each with its language. The longest is tried first."""
    found: set[str] = set()
    for language, phrase in phrases:
        if language == checked_language(book):
            found.update(map(whole_words, _english(phrase)))
        elif phrase.strip():
            found.add(_declined(phrase))
    return "|".join(sorted(found, key=lambda each: (-len(each), each))) or r"[^\s\S]"


def _asked_with(book: Book, act: Act) -> list[tuple[str, str]]:
    requests = (each for each in book.requests.values() if each.act == act.name)
    return [(language, word) for one in requests for language, words in one.words.items() for word in words]


def _names(book: Book, act: Act) -> Iterator[tuple[str, str]]:
    for language in book.languages:
        own = [act.says[language], *act.words.get(language, ())]
        asked = [word for each, word in _asked_with(book, act) if each == language]
        if language == checked_language(book):
            own += phrases_of(act, language)
            own += [word for group in WORDS["synonyms"] if {*own, *asked} & {*group} for word in group]
            # "Change the flights on {record}", less its last word.
            own.append(re.sub(r" (on|from|to|for) $", "", SLOT.split(act.verb[language])[0]))
            own = [
                each for each in own if each.strip() not in ("move", "change", "add", "get", "have", "pay")
            ]
        yield from ((language, each) for each in own)


@lru_cache(maxsize=32)
def act_patterns(book: Book) -> dict[str, tuple[str, str]]:
    """For each act, a pattern of its names, and one of the looser words in which customers ask for it."""
    return {
        name: (pattern_of(book, _names(book, act)), pattern_of(book, _asked_with(book, act)))
        for name, act in book.acts.items()
    }


def _promises(book: Book) -> str:
    currency, words = book.conventions.currency, WORDS["topics"]
    locales = [each.replace("-", "_") for each in book.languages]
    own = {currency, *(get(currency, locale=each) for each in locales for get in _CURRENCY_NAMES)}
    marks = "|".join([words["currencies"], *(re.escape(plain(each)) for each in sorted(own))])
    foreign = (REPLY_WORDS["languages"].get(each[:2], {}).get("gifts") for each in book.languages)
    sums = [r"\p{Sc} ?\d[\d.,]*|\d[\d.,]* ?\p{Sc}", whole_words(rf"(?:{marks}) ?\d+|\d+ ?(?:{marks})")]
    sums.append(whole_words("dollars|euros"))
    return "|".join(
        [whole_words(words["promises"]), *sums, *(rf"\b(?:{each})\w*" for each in foreign if each)]
    )


def compiled(pattern: str) -> Any:
    """RE2 reads a whole help centre in the time that `re` takes for a few pages."""
    options = re2.Options()
    options.never_capture, options.max_mem = True, 64 << 20
    return re2.compile(pattern.encode(), options)


@cache
def _everyday(name: str) -> Any:
    return compiled(whole_words(WORDS["topics"][name]))


@lru_cache(maxsize=32)
def _finders(book: Book) -> tuple[Any, dict[str, tuple[Any, Any]]]:
    acts = {name: (compiled(own), compiled(loose)) for name, (own, loose) in act_patterns(book).items()}
    return compiled(_promises(book)), acts


def without_innocent_words(text: str) -> str:
    return str(_everyday("innocent").sub(b"thing", text.encode(errors="replace")).decode())


def topics_of(book: Book, text: str) -> Topics:
    promises, acts = _finders(book)
    words = without_innocent_words(plain(text)).encode()
    promise = promises.search(words)

    def is_asked_for(loose: Any) -> bool:
        sentences = (each for each in words.split(b". ") if loose.search(each))
        return bool(loose.search(words) and (promise or any(map(_everyday("allowing").search, sentences))))

    named = tuple(name for name, (own, loose) in acts.items() if own.search(words) or is_asked_for(loose))
    return Topics(named, promise[0].decode() if promise else "")
