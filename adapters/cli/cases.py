"""`owed cases`: the conversations that wait for an agent."""

import json
from collections.abc import Awaitable, Callable
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from adapters.cli.options import AsJson
from adapters.cli.printing import printable
from adapters.cli.stored import with_redis
from bot.conversation import Case

if TYPE_CHECKING:
    from adapters.redis.cases import Cases

T = TypeVar("T")
Number = Annotated[int, typer.Argument(metavar="NUMBER", help="The case's number.")]

app = typer.Typer(
    help="List, read and release the conversations that wait for an agent.", rich_markup_mode=None
)


@app.callback(invoke_without_command=True)
def by_default(context: typer.Context, as_json: AsJson = False) -> None:
    if context.invoked_subcommand is None:
        list_cases(as_json)


@app.command("list")
def list_cases(as_json: AsJson = False) -> None:
    """List the open cases, the most urgent first. This is the default."""
    cases = _with_cases(lambda cases: cases.open())
    if as_json:
        print(_json([asdict(case) for case in cases]))
    else:
        print("\n".join(map(_line, cases)) or "No case is open.")


@app.command()
def show(number: Number, as_json: AsJson = False) -> None:
    """Show a case, with its conversation."""
    file = _with_cases(lambda cases: cases.file(number))
    if as_json:
        print(_json(asdict(file)))
        return
    print(_line(file.case) + (f"\nReleased at {file.released_at}" if file.released_at else ""))
    for turn in file.turns:
        words = "(not kept)" if turn["words"] is None else turn["words"]
        attached = f" ({turn['attachments']} attached)" if turn["attachments"] else ""
        print(f"\n{turn['at'][:19]}\n{_quoted('customer', words + attached)}\n{_quoted('bot', turn['text'])}")
        for violation in turn["violations"]:
            print(_quoted("blocked", f"{violation['sentence']} ({violation['reason']})".strip()))
    for parked in file.parked:
        print(f"\n{printable(parked['reason'])}\n{_quoted(parked['queue'], parked['entry'])}")


@app.command()
def release(number: Number, as_json: AsJson = False) -> None:
    """Close a case, and give its conversation back to the bot."""
    case = _with_cases(lambda cases: cases.release(number))
    print(_json(asdict(case)) if as_json else printable(f"Released case {number}, of {case.person}."))


def _with_cases(action: Callable[["Cases"], Awaitable[T]]) -> T:
    from adapters.redis.cases import Cases

    return with_redis("cases", lambda database: action(Cases(database)))


def _json(value: object) -> str:
    return json.dumps(value, default=lambda instant: instant.isoformat())


def _line(case: Case) -> str:
    parts = (f"{case.number:<5}", f"{case.priority:<6}", f"{case.opened_at:%Y-%m-%d %H:%M %Z}", case.person)
    return printable("  ".join([*parts, case.reference or "-", case.reason]).replace("\n", " "))


def _quoted(speaker: str, text: str) -> str:
    """Every line is indented, so that no customer can write one that passes for the bot's."""
    return f"  {speaker + ':':<10}" + printable(text).replace("\n", "\n" + " " * 12)
