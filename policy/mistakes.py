"""What is wrong with someone's input, said so that they can mend it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from difflib import get_close_matches


class InputError(ValueError):
    """A book, record, plan or answer that cannot be used. The message names the cause."""


@dataclass(frozen=True, slots=True)
class Mistake:
    file: str
    line: int
    message: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.message}"


class BookError(InputError):
    """Every mistake found in one of a book's files."""

    def __init__(self, mistakes: Iterable[Mistake]) -> None:
        self.mistakes = tuple(sorted(dict.fromkeys(mistakes), key=lambda mistake: mistake.line))
        super().__init__("\n".join(map(str, self.mistakes)))


@dataclass
class Report:
    """Gathers a file's mistakes, so that its author sees them all at once."""

    file: str
    mistakes: list[Mistake] = field(default_factory=list)
    warnings: list[Mistake] = field(default_factory=list)

    def add(self, line: int, message: str) -> None:
        self.mistakes.append(Mistake(self.file, line, message))

    def warn(self, line: int, message: str) -> None:
        self.warnings.append(Mistake(self.file, line, message))

    def fatal(self, line: int, message: str) -> BookError:
        self.add(line, message)
        return BookError(self.mistakes)

    def check(self) -> None:
        if self.mistakes:
            raise BookError(self.mistakes)


def quoted(text: object) -> str:
    """Someone's text inside a message: short, and with nothing that a terminal would obey."""
    shown = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in str(text)[:61])
    return f'"{shown[:60]}..."' if len(str(text)) > 60 else f'"{shown}"'


def nearest(name: str, known: Iterable[str]) -> str | None:
    spellings = {each.lower(): each for each in known}
    match = get_close_matches(name[:100].lower(), spellings, n=1, cutoff=0.7)
    return spellings[match[0]] if match else None


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """`unknown fact "flwon"; did you mean "flown"?`"""
    names = list(known)
    if meant := nearest(name, names):
        hint = f'did you mean "{meant}"?'
    elif names:
        hint = "choose from " + ", ".join(names[:20]) + (", ..." if len(names) > 20 else "")
    else:
        hint = "there are none"
    return f"unknown {what} {quoted(name)}; {hint}"
