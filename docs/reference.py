"""Writes the manual's two reference pages from the code: `make reference`."""

import ast
import inspect
import json
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

from pydantic.fields import FieldInfo

import policy
from adapters.settings import Settings

Schema = dict[str, Any]

_SETTINGS = """\
# Settings

<!-- Written by `make reference` from adapters/settings.py. -->

This page lists every setting, for an operator who wants to look one up. [Running Owed](running.md) says
which you need, in order.

Owed reads each setting from the environment, or else from a file named `.env` in the folder where it is
started. An empty value counts as not set. Separate the entries of a list with commas. A wrong value stops
the command, with a message that names the setting.
"""

_BOOK_KEYS = """\
# The keys of a book

<!-- Written by `make reference` from policy/book.schema.json. -->

This page lists every key that `book.yaml` can have, for an author who wants to look one up. To learn how
they fit together, read [Writing a book](books.md). An editor with YAML support shows the same descriptions
as you type, in a folder made by `owed init`.
"""

_KINDS = {"string": "plain text", "integer": "a whole number", "boolean": "`yes` or `no`"}


def _table(head: str, rows: Iterable[Iterable[str]]) -> str:
    lines = [head, "|---" * (head.count("|") - 1) + "|", *(f"| {' | '.join(row)} |" for row in rows)]
    return "\n".join(lines) + "\n"


def _settings() -> Iterator[str]:
    """A comment in `Settings` starts a section: its heading, a colon, and its opening."""
    yield _SETTINGS
    for part in re.split(r"\n    # (?=[\w ]+: )", inspect.getsource(Settings).partition("\n    _")[0])[1:]:
        heading, _, opening = " ".join(re.findall(r"(?:\A|^    # )(.*)", part, re.MULTILINE)).partition(": ")
        names = re.findall(r"^    (\w+): ", part, re.MULTILINE)
        yield f"## {heading}\n\n{opening}\n"
        yield _table("| Setting | Default | Meaning |", map(_setting, names))


def _setting(name: str) -> tuple[str, str, str]:
    field = Settings.model_fields[name]
    return f"`{name.upper()}`", _default(field), " ".join(_meanings()[name].split())


def _meanings() -> dict[str, str]:
    """The docstring under each field. pydantic could read these, but at a cost to every start."""
    (settings,) = ast.parse(inspect.getsource(Settings)).body
    return {
        field.target.id: after.value.value
        for field, after in pairwise(settings.body)
        if isinstance(field, ast.AnnAssign) and isinstance(after, ast.Expr)
    }


def _default(field: FieldInfo) -> str:
    if isinstance(field.default, bool):
        return f"`{str(field.default).lower()}`"
    return f"`{field.default}`" if field.default or field.default == 0 else ""


def _book_keys() -> Iterator[str]:
    schema = json.loads(Path(policy.__file__).with_name("book.schema.json").read_text("utf-8"))
    shared = schema["$defs"]
    yield _BOOK_KEYS
    yield "## The book\n"
    yield _keys(schema, shared)
    for name, each in schema["properties"].items():
        yield from _sections(name, each, shared, "##")
    yield "## Kinds of value\n\nThe tables above link to these.\n"
    for name, each in shared.items():
        yield f"### Kind: {name}\n\n{_prose(each['description'])}\n"
        if keyed := _keyed(each):
            yield _keys(keyed, shared, f"{name}.")
            for key, inner in keyed["properties"].items():
                yield from _sections(f"{name}.{key}", inner, shared, "####")
        if names := [one for shape in each.get("anyOf", ()) for one in shape.get("enum", ())]:
            yield f"The types are {', '.join(f'`{one}`' for one in names)}.\n"


def _keyed(schema: Schema) -> Schema | None:
    """The object with fixed keys that this is, or that it is a list or a map of."""
    if "properties" in schema:
        return schema
    inner = schema.get("anyOf") or [schema.get("items") or schema.get("additionalProperties")]
    return next(filter(None, map(_keyed, filter(None, inner))), None)


def _sections(path: str, schema: Schema, shared: Schema, level: str) -> Iterator[str]:
    if keyed := _keyed(schema):
        yield f"{level} `{path}`\n\n{_prose(schema['description'])}\n"
        yield _keys(keyed, shared, f"{path}.")
        for name, each in keyed["properties"].items():
            yield from _sections(f"{path}.{name}", each, shared, level + "#")


def _keys(schema: Schema, shared: Schema, prefix: str = "") -> str:
    rows = []
    for name, each in schema["properties"].items():
        required = " (required)" * (name in schema.get("required", ()))
        meaning = each.get("description") or shared[each["$ref"].rpartition("/")[2]]["description"]
        rows.append((f"`{name}`{required}", _takes(each, prefix + name), _prose(meaning)))
    return _table("| Key | Takes | Meaning |", rows)


def _takes(schema: Schema, path: str) -> str:
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        return f"[{name}](#kind-{name})"
    if "anyOf" in schema:
        return ", or ".join(_takes(each, path) for each in schema["anyOf"])
    if "enum" in schema:
        return "one of " + ", ".join(f"`{each}`" for each in schema["enum"])
    if "properties" in schema:
        return f"[its own keys](#{path.replace('.', '')})"
    if schema["type"] == "array":
        return f"a list, each entry {_takes(schema['items'], path)}"
    if schema["type"] == "object":
        return f"names, each with {_takes(schema['additionalProperties'], path)}"
    return next(words for kind, words in reversed(_KINDS.items()) if kind in schema["type"])


def _prose(description: str) -> str:
    """An editor shows a description as plain text, so Markdown's marks are added here."""
    return re.sub(
        r'"[^"]*\{[^"]*"|\{[^}]*\}|\b[a-z]+(?:[_./][a-z]+)+(?:\[[^]]*\])?|\w*\[[^]]*\]',
        r"`\g<0>`",
        description,
    )


def pages() -> dict[Path, str]:
    folder = Path(__file__).parent
    return {folder / "settings.md": "\n".join(_settings()), folder / "book-keys.md": "\n".join(_book_keys())}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, "utf-8")
