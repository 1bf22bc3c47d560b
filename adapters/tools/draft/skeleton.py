"""A book for a person to fill in. It loads as it is, and sends every request to an agent."""

import json
import keyword
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate
from pathlib import Path
from string import Template

from adapters.printing import printable
from adapters.tools.draft.prose import Prose, Sentence
from adapters.tools.draft.questions import seems_to_decide
from adapters.tools.draft.sample import Shape
from policy.language.parser import RESERVED

MARK = """\
# yaml-language-server: $schema=book.schema.json
# `owed serve` refuses a draft. Remove the next line once a person has read each rule against its source.
draft: yes
"""

_CURRENCIES = {"£": "GBP", "€": "EUR", "$": "USD"}
_MOST_BYTES = 200_000
"""Of each kind of stub, so that the book of a very long policy is still small enough to load."""


def skeleton(name: str, prose: Prose, shapes: Mapping[str, Shape]) -> str:
    deciding = [each for each in prose.sentences if seems_to_decide(each.text)]
    others = [each for each in prose.sentences if not seems_to_decide(each.text)]
    text = " ".join(each.text for each in prose.sentences)
    return MARK + Template(Path(__file__).with_name("skeleton.yaml").read_text("utf-8")).substitute(
        name=_written(name),
        currency=next((code for sign, code in _CURRENCIES.items() if sign in text), "USD"),
        reference=_written(shapes.get("reference", "[A-Z]{3}-[0-9]{4}")),
        facts="\n".join(_facts(shapes)) or "  # price: money\n  # delivered_on: date",
        rules=_commented(_rule(prose, each) for each in deciding),
        statements=_commented(_statement(prose, each) for each in others),
    )


def _facts(shapes: Mapping[str, Shape]) -> Iterator[str]:
    """Text is a comment, since it is mostly personal and decides nothing. So is what needs mending."""
    for name, shape in shapes.items():
        is_name = name.isidentifier() and name.isascii() and not (keyword.iskeyword(name) or name in RESERVED)
        is_ready = "one_of" in shape if isinstance(shape, dict) else shape not in ("text", "unknown")
        if name != "reference":
            written = shape if isinstance(shape, str) else _written(shape)
            yield f"  {'' if is_name and is_ready and len(name) <= 50 else '# '}{name}: {written}"


def _rule(prose: Prose, sentence: Sentence) -> list[str]:
    return [*_stub(f"RULE-{sentence.number}", prose, sentence), "  when:", "  obliged:"]


def _statement(prose: Prose, sentence: Sentence) -> list[str]:
    return _stub(f"INFO-{sentence.number}", prose, sentence)


def _stub(rule_id: str, prose: Prose, sentence: Sentence) -> list[str]:
    quote = _written(sentence.text)
    return [
        f"- id: {rule_id}",
        f"  source: {{file: {_written(prose.name)}, quote: {quote}}}",
        f"  text: {quote}",
    ]


def _commented(stubs: Iterable[list[str]]) -> str:
    blocks = ["\n".join(f"  # {line}" for line in stub) for stub in stubs]
    kept = bisect_right([*accumulate(len(each.encode()) + 2 for each in blocks)], _MOST_BYTES)
    rest = [f"  # The report has {len(blocks) - kept:,} more sentences."] * (kept < len(blocks))
    return "\n\n".join(blocks[:kept] + rest)


def _written(value: object) -> str:
    """JSON is YAML, and keeps any text on one line."""
    return json.dumps(printable(value) if isinstance(value, str) else value, ensure_ascii=False)
