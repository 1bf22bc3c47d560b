"""`owed init`: a small book to start from."""

import json
import re
import shlex
from collections.abc import Mapping
from pathlib import Path
from string import Template
from typing import Annotated

import typer

import policy
from policy import InputError

_STARTER = Path(__file__).with_name("starter")


def init(folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to write it.")]) -> None:
    """Write a small, commented book, with sample records, tests and its editor's schemas."""
    slots = {"name": json.dumps(name_for(folder), ensure_ascii=False)}
    files = {
        path.name: Template(path.read_text("utf-8")).safe_substitute(slots) for path in _STARTER.iterdir()
    }
    write_files(folder, files | schemas())
    quoted = shlex.quote(str(folder))
    print(f"Wrote {folder / 'book.yaml'}. Next:\n  owed check {quoted}\n  owed chat {quoted}")


def name_for(folder: Path) -> str:
    return re.sub(r"[^\w .-]", "", folder.resolve().name).strip() or "book"


def schemas() -> dict[str, str]:
    return {path.name: path.read_text("utf-8") for path in Path(policy.__file__).parent.glob("*.schema.json")}


def write_files(folder: Path, files: Mapping[str, str | bytes]) -> None:
    """None of them, if any is there already."""
    try:
        if taken := sorted(name for name in files if (folder / name).exists()):
            raise InputError(f"{folder} already has {', '.join(taken)}; nothing was written")
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}") from None
