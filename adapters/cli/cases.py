"""`owed cases`: the desk, from a terminal."""

import json
import re
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from adapters.cli.desk import AgentName, act
from adapters.cli.options import AsJson, RecordsPath
from adapters.cli.stored import with_cases
from adapters.printing import printable

if TYPE_CHECKING:
    from adapters.redis.cases import Cases
    from bot.case import Case
    from bot.commitments.commitment import Commitment
    from bot.desk.pages import Line

Number = Annotated[str, typer.Argument(metavar="NUMBER", help="The case's or the commitment's.")]

app = typer.Typer(help="Work on cases and commitments, as the desk's buttons do.", rich_markup_mode=None)

# Each action, with what follows its number, and its help.
_ACTIONS = {
    "take": ("", "Take a case over. The bot falls silent."),
    "reply": ("TEXT", "Write to the customer, taking the case if nobody has it."),
    "note": ("TEXT", "Leave a note that only agents see."),
    "send": ("[ID]", "Send a draft, or a held reply as your own exception."),
    "discard": ("[ID]", "Discard a draft or a held reply."),
    "handback": ("", "Give the conversation back to the bot. The case stays open."),
    "requeue": ("", "Return a case to the queue."),
    "close": ("", "Close a case, and give its conversation back to the bot."),
    "grant": (
        "ACT [AMOUNT] [record=REFERENCE] [item=KEY] [CHOICE=ANSWER]",
        "Record a commitment of your own.",
    ),
    "verify": ("", "Say that a commitment's claim is true."),
    "approve": ("", "Approve a commitment that is held for that."),
    "done": ("", "Say that a commitment has been carried out."),
    "reject": ("[REASON]", "Turn a commitment down."),
    "void": ("[REASON]", "Withdraw a commitment that was made in error."),
    "retry": ("", "Send a commitment to the webhook again."),
    "contact": ("", "Open a case with a commitment's customer, and take it."),
}


@app.callback(invoke_without_command=True)
def by_default(context: typer.Context, as_json: AsJson = False) -> None:
    if context.invoked_subcommand is None:
        list_cases(as_json)


@app.command("list")
def list_cases(as_json: AsJson = False) -> None:
    """List the open cases, the most urgent first, then the oldest. This is the default."""

    async def read(cases: "Cases") -> tuple[list["Case"], int, bool]:
        return await cases.open(), len(await cases.open_commitments(for_agents=True)), await cases.is_paused()

    cases, commitments, paused = with_cases(read)
    if as_json:
        print(_json([*map(_case_fields, cases)]))
        return
    print("\n".join(map(_case_line, cases)) or "No case is open.")
    if commitments:
        print(f"Commitments that need an agent: {commitments}. See: owed cases commitments")
    if paused:
        print("The bot is paused. See: owed resume")


@app.command()
def commitments(
    reference: Annotated[
        str | None, typer.Argument(metavar="[REFERENCE]", help="All of one record's, or of account:ID.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List the commitments that are still open."""
    from bot.commitments.commitment import description
    from policy.record import account_reference

    async def read(cases: "Cases") -> list["Commitment"]:
        if reference and reference.startswith("account:"):
            return await cases.commitments_on(account_reference(reference.removeprefix("account:")))
        if reference:
            return await cases.commitments_on(reference)
        return await cases.open_commitments()

    found = with_cases(read)
    print(
        _json([*map(description, found)]) if as_json else "\n".join(map(_commitment_line, found)) or "None."
    )


@app.command()
def show(number: Number, as_json: AsJson = False) -> None:
    """Show a case or a commitment, with its conversation."""
    from bot.commitments.commitment import description
    from bot.desk.actions import subject_of
    from bot.desk.cards import answer_lines, follow_up_lines
    from bot.desk.follow_up import follow_up_of
    from bot.desk.thread import lines_of

    subject = subject_of(number)

    async def read(cases: "Cases") -> tuple[str, dict[str, Any]]:
        entries = await cases.entries(subject)
        file: dict[str, Any]
        if subject.kind == "commitment":
            commitment = await cases.commitment(subject.number)
            follow_up = await follow_up_of(commitment, entries, cases)
            lines = [*answer_lines(commitment), *follow_up_lines(follow_up)]
            head = "\n".join([_commitment_line(commitment), *map(_shown, lines)])
            file = {
                "commitment": description(commitment),
                "withdrawn": commitment.withdrawn,
                "later": [{"at": each["at"], "words": each["words"]} for each in follow_up.messages],
                "open_case": follow_up.case and follow_up.case.number,
            }
        else:
            case = await cases.case(subject.number)
            head, file = _case_line(case), {"case": _case_fields(case)}
        return head, file | {"turns": entries, "parked": await cases.parked(subject)}

    head, file = with_cases(read)
    if as_json:
        print(_json(file))
        return
    print(head)
    for entry in file["turns"]:
        print(f"\n{entry['at'][:19]}", *map(_shown, lines_of(entry)), sep="\n")
        for each in entry["files"]:
            print(_indented("Attachment", f"{each.name} {each.url}"))
    for held in file.get("case", {}).get("held", ()):
        print("\n" + _indented(f"Held, as {held['id']}", held["posts"][-1]["text"]))
    for parked in file["parked"]:
        print("\n" + _indented(f"Parked from the {parked['queue']}", parked["entry"]))


@app.command("next")
def take_next(name: AgentName = None, as_json: AsJson = False) -> None:
    """Take the first case in the queue."""
    _do("next", None, [], name, None, as_json)


def _command(verb: str, follows: str) -> Callable[..., None]:
    def plain(number: Number, name: AgentName = None, as_json: AsJson = False) -> None:
        _do(verb, number, [], name, None, as_json)

    def with_words(
        number: Number,
        words: Annotated[list[str] | None, typer.Argument(metavar=follows)] = None,
        name: AgentName = None,
        records_path: RecordsPath = None,
        as_json: AsJson = False,
    ) -> None:
        _do(verb, number, words or [], name, records_path, as_json)

    return with_words if follows else plain


for _verb, (_follows, _help) in _ACTIONS.items():
    # A grant's amount can be below zero, and is then no option.
    _settings = {"ignore_unknown_options": _verb == "grant"}
    app.command(_verb, help=_help, context_settings=_settings)(_command(_verb, _follows))
app.command("release", help="The same as close.")(_command("close", ""))


def _do(
    verb: str, number: str | None, words: list[str], name: str | None, records: Path | None, as_json: bool
) -> None:
    """Exits 1 if a reply is held."""
    from bot.typed_apart import restored

    change = act(verb, number, " ".join(map(_requoted, words) if verb == "grant" else words), name, records)
    entry = restored(change.entry or {}, change.words.typed if change.words else {})
    said = [
        f"Case {entry['case']}: " * (verb in ("next", "contact")) + entry["summary"],
        *entry.get("reasons", ()),
    ]
    said += [f"Cancelled: {text}" for text in entry.get("cancelled", ())]
    said += [f"To send it anyway: owed cases send {entry['case']} {entry['held']}"] if "held" in entry else []
    print(_json(entry) if as_json else printable("\n".join(said)))
    if "held" in entry:
        raise typer.Exit(1)


def _requoted(word: str) -> str:
    """The shell has taken the quotes off `new_address="12 Elm Road"`, unless that was quoted as a whole."""
    name, is_pair, text = word.partition("=")
    if not (is_pair and name.isidentifier()) or name in ("record", "item"):
        return word
    if re.fullmatch('"(?:[^"]|"")*"', text):
        return word
    return name + '="' + text.replace('"', '""') + '"'


def _json(value: object) -> str:
    from pydantic_core import to_jsonable_python

    return json.dumps(value, default=to_jsonable_python)


def _case_fields(case: "Case") -> dict[str, Any]:
    from bot.desk.cards import called

    return asdict(case) | {"reference": case.reference and called(case.reference)}


def _case_line(case: "Case") -> str:
    from bot.desk.cards import called, case_status

    parts = (f"{case.number:<5}", f"{case.priority:<6}", f"{case.opened_at:%Y-%m-%d %H:%M %Z}", case.person)
    return _one_line(*parts, called(case.reference or "-"), f"{case.reason} ({case_status(case)})")


def _commitment_line(commitment: "Commitment") -> str:
    from bot.desk.cards import commitment_status
    from policy.record import account_in

    made, what = f"{commitment.made_at:%Y-%m-%d %H:%M %Z}", commitment.offer.what
    what += f" (account {account})" if (account := account_in(commitment.terms.reference)) else ""
    why = commitment.by_hand or (commitment.approval if commitment.is_held else "")
    status = commitment_status(commitment) + (f" ({why})" if why else "")
    return _one_line(commitment.number, made, commitment.person, f"{what}: {status}")


def _one_line(*parts: str) -> str:
    return printable("  ".join(parts).replace("\n", " "))


def _shown(line: "Line") -> str:
    return _indented(line.label, line.text) if line.label else f"  {_one_line(line.text)}"


def _indented(label: str, text: str) -> str:
    """Further lines stand deeper, so that no customer can write one that passes for the bot's."""
    return f"  {_one_line(label)}: " + printable(text).replace("\n", "\n      ")
