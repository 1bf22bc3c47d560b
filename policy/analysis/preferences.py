"""What makes an example easy to read."""

from collections.abc import Collection, Iterator
from typing import Any

import z3

from policy.analysis.calendars import DAY, EPOCH, Term
from policy.analysis.rows import Items, RowAnswer
from policy.analysis.texts import UNNAMED
from policy.analysis.world import World
from policy.language.types import KEY, TEXT, Type


def preferences(world: World, names: Collection[str], entries: int = 2) -> list[Term]:
    """The most wanted first. A list may need so many `entries`."""
    near, now = world.near, world.now
    values = {name: each for name, each in world.values.items() if name in names}
    wanted = [term for each in values.values() if isinstance(each, RowAnswer) for term in each.fits]
    wanted += [z3.Not(each) for each in world.granted.values()]
    wanted += [now == near, now >= near, z3.And(now > near - 400 * DAY, now < near + 400 * DAY)]
    for name, value in values.items():
        wanted += _preferred(world, world.types[name], value, entries)
    for name, key, rows in (each for each in world.fetched.values() if each.name in names):
        type_, by = world.types[name], world.lookups[name].by or ""
        if by in type_.fields and type_.fields[by].kind in ("text", "one_of", "int"):
            wanted.append(z3.And([world.as_text(type_.fields[by], each[by]) == key for each in rows.members]))
        wanted += _of_list(world, type_, rows, entries, but=by)
    return [*wanted, *world.plain, (now - near) % DAY == 0]


def _preferred(world: World, type_: Type, value: Any, entries: int = 2) -> Iterator[Term]:
    if isinstance(value, RowAnswer):
        yield from (value.keys.length <= most for most in range(1, entries + 1))
        yield from (value.count(each) == 0 for each in value.keys.members[:entries])
        return
    match type_.kind:
        case "bool":
            yield z3.Not(value)
        case "text":
            yield from (world.texts.like_no_other(value), value >= UNNAMED)
        case "list":
            yield from _of_list(world, type_, value, entries)
        case "map":
            assert type_.of
            for each in value.values():
                yield from _preferred(world, type_.of, each)
        case "date" | "datetime":
            unit = 1 if type_.kind == "date" else DAY
            near = world.near // DAY + EPOCH if type_.kind == "date" else world.near
            yield from (z3.And(value > near - days * unit, value <= near) for days in (40, 400))
            yield z3.And(value > near - 800 * unit, value < near + 800 * unit)
        case "int":
            yield from (value == 1, value >= 0, value <= 100)
        case "money" | "decimal":
            yield from (value == 100, value > 0, value <= 10_000)
            yield z3.Or([value == each for each in range(50, 201, 10)])
            yield from (z3.IsInt(value * 10**places) for places in (0, 2, 6) if type_.kind == "decimal")


def _of_list(world: World, type_: Type, rows: Items, entries: int, but: str = "") -> Iterator[Term]:
    yield rows.length == 1
    yield from (rows.length <= most for most in range(2, entries + 1))
    for member in rows.members[:entries]:
        if type_.key not in type_.fields and not z3.is_int_value(member[KEY]):
            yield from _preferred(world, TEXT, member[KEY])
        for name, each in type_.fields.items():
            yield from () if name == but else _preferred(world, each, member[name])
