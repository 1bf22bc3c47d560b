"""`owed cases`: the desk, from a terminal."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from adapters.cli.case_file import Number, show
from adapters.cli.case_lines import case_fields, case_line, commitment_line, print_page, to_json
from adapters.cli.desk import AgentName, act, at_the_desk
from adapters.cli.options import AsJson, RecordsPath
from adapters.cli.stats import stats
from adapters.cli.stored import with_cases
from adapters.printing import printable

if TYPE_CHECKING:
    from adapters.redis.cases import Cases
    from bot.case import Case
    from bot.commitments.commitment import Commitment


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
    "reopen": ("", "Open a closed case again, and take it."),
    "assign": ("NAME [NOTE]", "Give a case to a colleague who works from a terminal."),
    "transfer": ("NAME [NOTE]", "The same as assign."),
    "priority": ("low|normal|high|urgent", "Set a case's place in the queue."),
    "proof": ("[record=REFERENCE] [PROOF]", "Check a proof, by default the customer's last message."),
    "saved": ("[NAME]", "List the book's saved replies, or send one."),
    "book": ("[REQUEST | RULE | WORDS]", "Show what the book says of a case's record."),
    "customer": ("", "Show the customer's account, records, commitments and other cases."),
    "edit": ("[ID] TEXT", "Reword a draft of the bot's, by default the latest."),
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
    from bot.desk.actions import Subject
    from bot.desk.topic import asked_in

    async def read(cases: "Cases") -> tuple[list[tuple["Case", str]], int, bool]:
        asked = [
            (each, asked_in(await cases.entries(Subject("case", str(each.number))), each.number))
            for each in await cases.open()
        ]
        return asked, len(await cases.open_commitments(for_agents=True)), await cases.is_paused()

    cases, commitments, paused = with_cases(read)
    if as_json:
        print(to_json([case_fields(case) | {"asked": asked} for case, asked in cases]))
        return
    print("\n".join(case_line(*each) for each in cases) or "No case is open.")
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
        to_json([*map(description, found)]) if as_json else "\n".join(map(commitment_line, found)) or "None."
    )


app.command()(show)
app.command()(stats)


@app.command()
def close(
    numbers: Annotated[
        list[str], typer.Argument(metavar="NUMBER...", help="One, or several, as in 3 5 8-12.")
    ],
    name: AgentName = None,
    as_json: AsJson = False,
) -> None:
    """Close cases, and give their conversations back to the bot. Exits 1 if one of several is skipped."""
    from bot.desk.bulk import close_many
    from bot.desk.commands import names_several

    if not names_several(text := " ".join(numbers)):
        return _do("close", text, [], name, None, as_json)
    page = at_the_desk(lambda seat: close_many(seat.desk, seat.action), "close", None, text, name)
    print_page(page, as_json)
    raise typer.Exit(bool(page.lines[1:]))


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
    app.command(_verb, help=_help, context_settings=_settings)(
        _command(_verb.replace("transfer", "assign"), _follows)
    )
app.command("release", help="The same as close.")(close)


def _do(
    verb: str, number: str | None, words: list[str], name: str | None, records: Path | None, as_json: bool
) -> None:
    """Exits 1 if a reply is held."""
    from bot.desk.inquiries import page_for
    from bot.typed_apart import restored

    text = " ".join(map(_requoted, words) if verb == "grant" else words)
    if verb in ("book", "customer") or (verb == "saved" and not text):
        if page := at_the_desk(
            lambda seat: page_for(seat.desk, seat.action), verb, number, text, name, records
        ):
            print_page(page, as_json)
        return
    change = act(verb, number, text, name, records)
    entry = restored(change.entry or {}, change.words.typed if change.words else {})
    said = [
        f"Case {entry['case']}: " * (verb in ("next", "contact")) + entry["summary"],
        *entry.get("reasons", ()),
    ]
    said += [f"Cancelled: {text}" for text in entry.get("cancelled", ())]
    is_stopped = "held" in entry and entry["reasons"]
    if "held" in entry:
        said.append(
            f"To send it{' anyway' * bool(is_stopped)}: owed cases send {entry['case']} {entry['held']}"
        )
    print(to_json(entry) if as_json else printable("\n".join(said)))
    if is_stopped:
        raise typer.Exit(1)


def _requoted(word: str) -> str:
    """The shell has taken the quotes off `new_address="12 Elm Road"`, unless that was quoted as a whole."""
    name, is_pair, text = word.partition("=")
    if not (is_pair and name.isidentifier()) or name in ("record", "item"):
        return word
    if re.fullmatch('"(?:[^"]|"")*"', text):
        return word
    return name + '="' + text.replace('"', '""') + '"'
