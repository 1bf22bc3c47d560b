"""Text for a terminal."""

import shutil
import sys
import textwrap


def printable(text: str) -> str:
    """With nothing that a terminal would obey."""
    return "".join(
        letter if letter.isprintable() or letter == "\n" else " " if letter.isspace() else ascii(letter)[1:-1]
        for letter in text
    )


def complain(text: str) -> None:
    print(printable(text), file=sys.stderr)


def warn(warning: str) -> None:
    complain(f"warning: {warning}")


def wrapped(text: str) -> str:
    """Only at a terminal: in a pipe, a line stays whole."""
    if not sys.stdout.isatty():
        return printable(text)
    width = min(shutil.get_terminal_size().columns, 100)
    lines = printable(text).split("\n")
    return "\n".join(
        textwrap.fill(line, width, subsequent_indent="  " * line.startswith("•"), break_on_hyphens=False)
        for line in lines
    )
