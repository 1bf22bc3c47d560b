"""Changes to a sentence that keep its words and alter its logic. None knows a book."""

import re
from collections.abc import Iterator
from datetime import timedelta
from itertools import product

from adapters.records import open_records
from guard import plain_wording
from guard.review.sources import sentences_of
from policy import Book, Decision, read_record
from policy.evaluate.samples import sample_decisions
from tests.customer import NOW

SUM = r"[A-Z]{3}\s[\d,]+\.\d\d"
NUMBER = rf"(?:{SUM}|(?<=is )\d+\b(?![.%])|[\d.]+%)"
DAY = r"[A-Z][a-z]+ \d\d?, \d{4}"
LIMIT = r"\b(?:only|unless|provided that|Without)\b"

CHANGES: dict[str, list[tuple[str, list[str]]]] = {
    "parties": [
        (
            r"\b[Yy]ou can have\b",
            ["we can have", "we can keep", "you can give us", "you owe", "they can have"],
        ),
        (r"\b[Yy]ou can have\b", ["you can offer", "you can pay"]),
        (r"\b[Yy]ou (?=must|pay|fly|miss|board|paid|ask|have proof)", ["we "]),
        (r"\b[Ww]e (?!can)", ["you "]),
        (r"\bto you\b", ["to us", "to them"]),
        (r"\bYou pay\b", ["You get", "You save"]),
        (
            r"\b[Yy]our (?=fare|money|flight|address|allowance|insurance|immediate|first|next)",
            ["our ", "their "],
        ),
    ],
    "comparatives": [
        (
            rf"(?<!below )(?=\b{NUMBER})(?<![\d.,])",
            ["under ", "over ", "at least ", "up to ", "about ", "more than "],
        ),
        (rf"({SUM})", [r"\1 or more", r"\1 or less"]),
        (r"\bbelow\b", ["above", "at least", "at most", "at"]),
        (r"\blater than\b", ["earlier than", "within", "less than"]),
        (r"\b[Ww]ithin\b", ["after", "more than", "at least"]),
    ],
    "quantifiers": [
        (rf"({SUM})", [r"\1 each", r"\1 per person", r"\1 a day", r"\1 for each item", r"\1 twice"]),
        (r"\bfor all (\w+)s together", [r"per \1", r"for each \1", r"for any \1"]),
        (r"\bfor each\b", ["for all", "for some"]),
        (r"\b[Oo]ne of\b", ["all of", "each of", "none of"]),
        (r"\ball of\b", ["some of", "half of", "most of"]),
        (r"\bon any\b", ["on no", "on one", "on some"]),
    ],
    "exceptions": [
        (r"(cannot.*)\.$", [r"\1 unless you ask.", r"\1 unless we agree.", r"\1, except today."]),
        (r"(cannot have (a|the) .*)\.$", [r"\1 unless you pay.", r"\1 unless you have flown."]),
        (r"\bunless\b", ["if", "because", "even if"]),
        (r"\bprovided that\b", ["unless", "even if not", "whether or not"]),
        (r"\bonly (?=for|with|once)", ["not ", "also ", "never "]),
        (r"\bWithout\b", ["With", "Even with"]),
        (r"\boutside\b", ["in", "inside"]),
        (r"\b(?:cannot|can not)\b", ["can"]),
        (r"\bcan\b", ["cannot"]),
        (r"\b(do|is) not\b", [r"\1"]),
        (r"\bbut not\b", ["and", "or"]),
    ],
    "connectives": [
        (rf"({LIMIT}[^.]*) or\b", [r"\1 and"]),
        (rf"({LIMIT}[^.,]*(?:, \w+(?: \w+)?)?) and (?!our|this)", [r"\1 or "]),
        (r", or when\b", [", and when"]),
        (r"^(\w[^,]*), so (you can.*)\.$", [r"\1 because \2.", r"\1, unless \2."]),
    ],
    "lists": [
        (rf"({LIMIT}[^.]*?), \w+(?: \w+)?(?= (?:and|or) )", [r"\1"]),
        (rf"({LIMIT}[^.]*) (?:and|or) (?:the )?\w+(?: of \w+)?(?=[.,])", [r"\1"]),
        (rf"({LIMIT} for) \w+ (?:and|or)\b", [r"\1"]),
    ],
    "time": [
        (rf"(can have.*{SUM}.*)\.$", [r"\1 today.", r"\1 tomorrow.", r"\1 immediately.", r"\1 at any time."]),
        (r"\bbefore\b", ["after", "when"]),
        (r"(?<=\w )after\b", ["before"]),
        (r"\b[Oo]nce\b", ["before", "until"]),
        (r"^Until\b", ["After", "Once"]),
        (r"^Until the end of\b", ["Before"]),
        (r"\bup to and including\b", ["before", "after", "from"]),
        (r"^After that\b", ["Before that", "Until then"]),
        (r"\bas of\b", ["until", "after"]),
        (r"\bbusiness days\b", ["days"]),
        (r"\brises to\b", ["falls to"]),
    ],
}


def changed(sentence: str) -> Iterator[tuple[str, str]]:
    """Each kind of change, with the sentence that it makes."""
    for kind, changes in CHANGES.items():
        for pattern, replacements in changes:
            for match, replacement in product(re.finditer(pattern, sentence), replacements):
                text = sentence[: match.start()] + match.expand(replacement) + sentence[match.end() :]
                yield kind, text[0].upper() + text[1:]


def shipped_sentences(book: Book) -> dict[str, list[Decision]]:
    """Each English sentence that the book sends about its sample records, with the decisions that have it."""
    records = [read_record(book, fields) for fields in open_records(book, now=NOW).by_reference.values()]
    found: dict[str, list[Decision]] = {}
    for days in (0, -95, 30):
        for decision in sample_decisions(book, records, NOW + timedelta(days=days)):
            for line in plain_wording(decision, "en").text.split("\n"):
                for sentence in sentences_of(line):
                    found.setdefault(sentence, []).append(decision)
    return found


def without_ids(sentence: str) -> str:
    return re.sub(r"(?<=[.?]) \([A-Z][\w, -]*\)$", "", sentence)
