"""`owed articles`: the passages that need approval before the bot quotes them (G12)."""

import getpass
import json
from dataclasses import replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer.core import TyperGroup

from adapters.cli.options import AsJson, BookName, Patience
from adapters.cli.passage_lines import passage_lines, place_of, totals
from adapters.printing import complain, printable, warn
from adapters.text import clean
from policy import Book, InputError, load_book
from policy.mistakes import quoted, unknown

if TYPE_CHECKING:
    from adapters.articles.checking import Checked
    from guard.promises.approval import Approval

SHORTEST_ID = 6

Names = Annotated[
    list[str], typer.Argument(metavar="PASSAGE...", help="An id from the list, a file, or FILE#HEADING.")
]
Person = Annotated[str | None, typer.Option("--as", metavar="NAME", help="Who decides. Default: your login.")]


class _ListsByDefault(TyperGroup):
    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if args[0] not in self.commands:
            book, *rest = args
            args = [rest[0], book, *rest[1:]] if rest and rest[0] in self.commands else ["list", *args]
        return super().resolve_command(ctx, args)


app = typer.Typer(
    cls=_ListsByDefault,
    help="List, show, approve and reject the passages of a book's articles.",
    no_args_is_help=True,
    rich_markup_mode=None,
    context_settings={"ignore_unknown_options": True},
)


@app.command("list")
def list_passages(
    book_name: BookName,
    every: Annotated[bool, typer.Option("--all", help="Also those that need no approval.")] = False,
    patience: Patience = 10,
    as_json: AsJson = False,
) -> None:
    """List those that need approval. This is the default."""
    book, approvals = _open(book_name)
    checked = _checked(book, [each for each in approvals if every or each.state != "plain"], patience)
    if as_json:
        print(json.dumps({"passages": [each.as_json() for each in checked], "total": len(approvals)}))
        return
    lines = [line for each in checked for line in passage_lines(each, with_examples=False)]
    none = f"There is no article in {book.folder}/articles."
    print(printable("\n".join([*lines, f"{totals(approvals)}." if approvals else none])))


@app.command()
def show(book_name: BookName, names: Names, patience: Patience = 10, as_json: AsJson = False) -> None:
    """Show passages whole, with what the book says against them."""
    book, approvals = _open(book_name)
    for each in _checked(book, _named(approvals, names), patience):
        passage = each.approval.passage
        if as_json:
            print(
                json.dumps(
                    each.as_json() | {"title": passage.title, "link": passage.link, "text": passage.text}
                )
            )
            continue
        shown = filter(None, dict.fromkeys([passage.title, passage.heading, passage.text, passage.link]))
        print(printable("\n".join([*passage_lines(each, with_examples=True), "", *shown, ""])))


@app.command()
def approve(
    book_name: BookName,
    names: Names,
    anyway: Annotated[bool, typer.Option("--anyway", help="Even if a rule contradicts it.")] = False,
    person: Person = None,
    patience: Patience = 10,
) -> None:
    """Let the bot quote passages, until they or their rules change."""
    book, approvals = _open(book_name)
    wanted = _named(approvals, names, among_several=("waiting", "lapsed"))
    checked = _checked(book, wanted, patience)
    refused = [each for each in checked if each.contradictions and not anyway]
    _rule(book, approvals, [each for each in checked if each not in refused], "approved", person)
    for each in refused:
        complain("\n".join(passage_lines(each, with_examples=False)))
    if refused:
        complain(f"Not approved: {len(refused)}. Mend the article or the rule, or approve it with --anyway.")
        raise typer.Exit(1)


@app.command()
def reject(book_name: BookName, names: Names, person: Person = None) -> None:
    """Keep the bot from quoting passages."""
    from adapters.articles.checking import Checked

    book, approvals = _open(book_name)
    _rule(book, approvals, [Checked(each, []) for each in _named(approvals, names)], "rejected", person)


def _open(book_name: str) -> tuple[Book, list["Approval"]]:
    from adapters.articles.checking import approvals_beside

    book = load_book(book_name)
    return book, approvals_beside(book)


def _checked(book: Book, approvals: list["Approval"], patience: float) -> list["Checked"]:
    from adapters.articles.checking import check_passages

    checked, undecided = check_passages(book, approvals, datetime.now(UTC).replace(microsecond=0), patience)
    for each in undecided:
        warn(each)
    return checked


def _named(
    approvals: list["Approval"], names: list[str], among_several: tuple[str, ...] = ()
) -> list["Approval"]:
    """Where a name is of several passages, `among_several` has the states that are meant."""
    found: dict[str, Approval] = {}
    for name in names:
        fits = [each for each in approvals if _is_called(each, name)]
        if not fits:
            files = dict.fromkeys(each.passage.file for each in approvals)
            if "." in name and "#" not in name:
                raise InputError(unknown("article", name, files))
            raise InputError(
                f"no passage is {quoted(name)}; it may have changed since `owed articles` listed it"
            )
        is_one = len({each.passage.digest for each in fits}) == 1
        meant = (each for each in fits if is_one or not among_several or each.state in among_several)
        found |= {each.passage.digest: each for each in meant}
    return list(found.values())


def _is_called(approval: "Approval", name: str) -> bool:
    passage = approval.passage
    path, _, heading = name.partition("#")
    path = path.replace("\\", "/")
    is_in_file = passage.file in (path, f"/{path}".partition("/articles/")[2])
    is_its_id = len(name) >= SHORTEST_ID and passage.digest.startswith(name.lower())
    return is_its_id or (is_in_file and heading.casefold() in ("", passage.heading.casefold()))


def _rule(
    book: Book,
    approvals: list["Approval"],
    passages: list["Checked"],
    state: Literal["approved", "rejected"],
    person: str | None,
) -> None:
    from adapters.articles.approvals import read_rulings, write_rulings
    from guard.promises.approval import Ruling, fingerprints, text_digest, with_rulings

    by = " ".join(clean(person or "").split()) or clean(getpass.getuser())
    at, new = datetime.now(UTC).isoformat(timespec="seconds"), []
    for each in passages:
        passage = each.approval.passage
        ruling = Ruling(passage.file, passage.heading, state, by, at, passage.digest)
        if state == "approved":
            acts = fingerprints(book, each.approval.topics)
            new.append(replace(ruling, acts=acts, despite=each.rules_against))
        else:
            new.append(replace(ruling, text=text_digest(passage)))
    if new:
        write_rulings(book, with_rulings(read_rulings(book), new, [each.passage for each in approvals]))
    for each in passages:
        despite = f", despite {', '.join(each.rules_against)}" if each.contradictions else ""
        print(printable(f"{state.capitalize()} {place_of(each.approval)}{despite}."))
    if not passages:
        print("Nothing was approved.")
