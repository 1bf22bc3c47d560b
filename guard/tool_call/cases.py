"""Whether a call fits one case of a tool, and the rows that its lists then stand for."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from guard.tool_call.answers import Say
from guard.tool_call.arguments import MAX_LISTED
from policy.book import SLOT, Listing, Part, Tool
from policy.evaluate.choices import Row, candidates
from policy.evaluate.timeline import Moment
from policy.language.types import KEY, Unknown


class Mismatch(Exception):
    """The message says what would fit, if this case is for that record at all."""

    def __init__(self, message: str = "", *, is_in_doubt: bool = False) -> None:
        super().__init__(message)
        self.is_in_doubt = is_in_doubt
        """A fact or a lookup is missing, so it might have fitted."""


def fitted(tool: Tool, given: Mapping[str, Any], say: Say, moment: Callable[[Say], Moment]) -> Say:
    """With the answers that the lists give."""
    if tool.when and (holds := tool.when.run(moment(say).state)) is not True:
        raise Mismatch(is_in_doubt=holds is not False)
    say = dict(say)
    for name, listing in tool.lists.items():
        rest, wanted, fits = [_id(listing, each) for each in given[name]], [], True
        for part in listing.parts:
            ways = _ways(part, moment(say), is_needed=fits)
            starting = [(key, ids) for key, ids in ways if rest[: len(ids)] == ids]
            wanted.append(_described(part, [ids for _, ids in ways]))
            # Two rows with the same ids may have two prices, and the call does not say which is meant.
            if fits := fits and len(starting) == 1:
                key, ids = starting[0]
                rest = rest[len(ids) :]
                say |= {part.choice: key} if part.choice else {}
        if rest or not fits:
            raise Mismatch(f'"{name}" can be {", then ".join(filter(None, wanted))}.')
    return say


def _id(listing: Listing, entry: Any) -> str:
    return SLOT.sub(lambda slot: str(entry[slot[1]]), listing.spelled) if listing.spelled else str(entry)


def _ways(part: Part, now: Moment, *, is_needed: bool) -> list[tuple[str | None, list[str]]]:
    """Each run of ids that could stand here, with the key of the row that it would choose."""
    rows = candidates(now.book.questions[part.choice], now.state) if part.choice else part.rows.run(now.state)
    if isinstance(rows, Unknown) or any(
        isinstance(row[name], Unknown) for row in rows for name in part.fields
    ):
        if is_needed:
            raise Mismatch(is_in_doubt=True)
        return []
    if part.choice:
        return [(row[KEY], _ids([row], part)) for row in rows]
    return [(None, _ids(rows, part))]


def _ids(rows: Iterable[Row], part: Part) -> list[str]:
    """A direct flight is both the first and the last of its journey, and is listed once."""
    return [each for row in rows for each in dict.fromkeys(str(row[name]) for name in part.fields)]


def _described(part: Part, ways: list[list[str]]) -> str:
    runs = [" and ".join(each) for each in ways[:MAX_LISTED]]
    if not part.choice:
        return "".join(runs)
    listed = f" ({'; '.join(runs)}{'; and others' if ways[MAX_LISTED:] else ''})" if runs else ""
    return f"an available {part.choice.replace('_', ' ')}{listed}"
