"""`owed doctor`'s check of the book's `tools` against the server's own schemas."""

from collections.abc import AsyncIterator, Iterator, Mapping
from typing import Any

from mcp.types import Tool as Listed

from adapters.finding import Finding, failed, fine, warned
from adapters.mcp.additions import WHAT_IS_OWED
from adapters.mcp.arguments import schema_fault
from adapters.mcp.upstream import Upstream, UpstreamDown
from policy import Book
from policy.book import Argument, Tool
from policy.mistakes import quoted, unknown

Schema = Mapping[str, Any]

_MEND = "Make the book's tool agree with the server's."


async def diagnose(book: Book, upstream: Upstream) -> AsyncIterator[Finding]:
    """It lists the tools, and calls none."""
    try:
        listed = await upstream.tools()
    except UpstreamDown as error:
        yield failed(str(error), "Check its URL or its command.")
        return
    for name, tool in book.tools.items():
        if name in listed:
            for finding in [*compare(tool, listed[name])] or [fine(f"{name} fits the server's schema")]:
                yield finding
    lacking, fix = book.tools.keys() - listed.keys(), "Correct each name, or take it out of the book."
    if changing := sorted(name for name in lacking if book.tools[name].changes):
        yield failed(f"the server lacks tools that carry out the book's requests: {', '.join(changing)}", fix)
    if reading := sorted(lacking.difference(changing)):
        yield warned(f"the server lacks tools that only read: {', '.join(reading)}", fix)
    if WHAT_IS_OWED in listed:
        yield warned(f"the server's {WHAT_IS_OWED} is hidden by Owed's own", "Rename it.")
    if hidden := [name for name in listed if name not in book.tools]:
        yield fine(f"not in the book, and so not passed on: {', '.join(hidden)}")


def compare(tool: Tool, listed: Listed) -> Iterator[Finding]:
    if fault := schema_fault(listed):
        yield failed(fault, "Until the server is mended, each call of it is denied.")
        return
    hints, root = listed.annotations, listed.input_schema
    if not tool.changes and hints and not hints.read_only_hint:
        if hints.read_only_hint is False or hints.destructive_hint:
            found = f"{tool.name} only reads by the book, but the server says that it changes something"
            yield failed(found, 'Give it a "request", or take it out of the book.')
    elif tool.changes and hints and hints.read_only_hint:
        yield warned(f"{tool.name} makes a commitment, but the server says that it only reads", _MEND)
    yield from _fields(tool.name, tool.arguments, _forms(root, root)[0], root)
    yield from _values(tool, root)


def _fields(place: str, fields: Mapping[str, Argument], schema: Schema, root: Schema) -> Iterator[Finding]:
    properties, required = schema.get("properties", {}), schema.get("required", ())
    for name in dict.fromkeys([*properties, *required]):
        if name not in fields and name in required:
            yield failed(f"{place} needs {quoted(name)}, which the book does not allow", _MEND)
        elif name not in fields:
            yield warned(f"{place} may be given {quoted(name)}, and such a call is denied", _MEND)
    for name, argument in fields.items():
        if name in properties:
            yield from _argument(f"{place}.{name}", argument, properties[name], root)
        else:
            yield failed(f"{place} on the server: {unknown('argument', name, properties)}", _MEND)


def _argument(place: str, argument: Argument, schema: Schema | bool, root: Schema) -> Iterator[Finding]:
    forms = _forms(schema, root)
    kinds = {"integer", "number"} if argument.kind in ("integer", "number") else {argument.kind}
    fitting = next((each for each in forms if not _kinds(each) or kinds & _kinds(each)), None)
    if fitting is None:
        theirs = " or ".join(sorted(set().union(*map(_kinds, forms))))
        yield failed(f"{place} is {argument.kind} in the book, and {theirs} on the server", _MEND)
    elif argument.of and "items" in fitting:
        yield from _argument(f"{place}[]", argument.of, fitting["items"], root)
    elif argument.fields and "properties" in fitting:
        yield from _fields(place, argument.fields, fitting, root)


def _values(tool: Tool, root: Schema) -> Iterator[Finding]:
    properties = _forms(root, root)[0].get("properties", {})
    ours: dict[str, list[str]] = {}
    for binding in (each for case in tool.cases for each in case.answers.values() if each.values):
        ours.setdefault(binding.arguments[0], []).extend(binding.values)
    for name, words in ours.items():
        theirs = [word for each in _forms(properties.get(name, {}), root) for word in each.get("enum", ())]
        for word in dict.fromkeys(words) if theirs else ():
            if word not in theirs:
                yield failed(f"{tool.name}.{name} cannot be {quoted(word)} on the server", _MEND)
        for word in theirs:
            if isinstance(word, str) and word not in words:
                yield warned(f"{tool.name}.{name} may be {quoted(word)}, and such a call is denied", _MEND)


def _kinds(schema: Schema) -> set[str]:
    kind = schema.get("type", ())
    return {kind} if isinstance(kind, str) else set(kind)


def _forms(schema: object, root: Schema, seen: tuple[str, ...] = ()) -> list[Schema]:
    """Each alternative, with references followed. What cannot be followed allows anything."""
    if not isinstance(schema, Mapping) or schema.get("$ref") in seen:
        return [{}]
    if reference := schema.get("$ref"):
        target: Any = root if reference.startswith("#") else None
        for step in reference.split("/")[1:]:
            target = target.get(step) if isinstance(target, Mapping) else None
        return _forms(target, root, (*seen, reference))
    if "properties" not in schema and (alternatives := schema.get("anyOf") or schema.get("oneOf")):
        return [form for each in alternatives for form in _forms(each, root, seen)]
    return [schema]
