"""Finds a model's quotation again in the customer's message, with whatever was masked in it put back (G3)."""

import re
from dataclasses import replace
from difflib import SequenceMatcher

from bot.reading.commands import Answer, ReadCommand
from bot.reading.reading import Reading
from policy import Book

_TOKEN = re.compile(r"\[[a-z ]{2,12}\]|\w+|\S")


def with_own_words(book: Book, reading: Reading, sent: str, text: str) -> Reading:
    """`sent` is the message `text` as the model was given it."""
    commands, dropped = list[ReadCommand](), [*reading.dropped]
    for each in reading.commands:
        if not isinstance(each, Answer) or each.form != "quotation":
            commands.append(each)
            continue
        # A transcript quotes the message as it was typed.
        found = own_words(str(each.value), sent, text) or own_words(str(each.value), text, text)
        is_text = book.questions[each.name].is_text
        if found or not is_text:
            # A description that is not theirs still says that they want another row.
            commands.append(replace(each, value=found or "", form="text" if is_text else "description"))
        else:
            dropped.append("answer: a quotation that the message does not have")
    return replace(reading, commands=tuple(commands), dropped=tuple(dict.fromkeys(dropped)))


def own_words(quotation: str, sent: str, text: str) -> str | None:
    wanted, given, own = (_folded(each) for each in (quotation, sent, text))
    places = [at for at in range(len(given)) if given[at : at + len(wanted)] == wanted]
    if not (wanted and places):
        return None
    spans = [each.span() for each in _TOKEN.finditer(text)]
    changes = SequenceMatcher(None, given, own, False).get_opcodes()

    def unmasked(first: int) -> str:
        last, inside = first + len(wanted), list[int]()
        for kind, start, end, own_start, own_end in changes:
            if kind == "equal":
                inside += range(max(start, first) - start + own_start, min(end, last) - start + own_start)
            elif start < last and first < end:
                inside += range(own_start, own_end)
        return text[spans[inside[0]][0] : spans[inside[-1]][1]] if inside else ""

    has_marks = any(each.startswith("[") for each in wanted)
    found, *others = map(unmasked, places if has_marks else places[:1])
    # In "change [name] to [name]", a mark does not say which is meant, unless both are the same.
    return found if found and all(_folded(each) == _folded(found) for each in others) else None


def _folded(text: str) -> list[str]:
    return [each.casefold() for each in _TOKEN.findall(text)]
