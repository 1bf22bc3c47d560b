"""Cases, commitments and the desk's pages, as a terminal shows them."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from adapters.printing import printable

if TYPE_CHECKING:
    from bot.case import Case
    from bot.commitments.commitment import Commitment
    from bot.desk.pages import Line, Page


def to_json(value: object) -> str:
    from pydantic_core import to_jsonable_python

    return json.dumps(value, default=to_jsonable_python)


def case_fields(case: "Case") -> dict[str, Any]:
    from bot.desk.cards import called

    return asdict(case) | {"reference": case.reference and called(case.reference)}


def case_line(case: "Case", asked: str = "") -> str:
    from bot.desk.cards import called, case_status
    from bot.desk.topic import in_brief

    parts = (f"{case.number:<5}", f"{case.priority:<6}", f"{case.opened_at:%Y-%m-%d %H:%M %Z}", case.person)
    about = f"{case.reason} ({case_status(case)})" + f"  “{in_brief(asked, 60)}”" * bool(asked)
    return _one_line(*parts, called(case.reference or "-"), about)


def commitment_line(commitment: "Commitment") -> str:
    from bot.desk.cards import commitment_status
    from policy.record import account_in

    made, what = f"{commitment.made_at:%Y-%m-%d %H:%M %Z}", commitment.offer.what
    what += f" (account {account})" if (account := account_in(commitment.terms.reference)) else ""
    why = commitment.by_hand or (commitment.approval if commitment.is_held else "")
    status = commitment_status(commitment) + (f" ({why})" if why else "")
    return _one_line(commitment.number, made, commitment.person, f"{what}: {status}")


def _one_line(*parts: str) -> str:
    return printable("  ".join(parts).replace("\n", " "))


def shown(line: "Line") -> str:
    return indented(line.label, line.text) if line.label else f"  {_one_line(line.text)}"


def indented(label: str, text: str) -> str:
    """Further lines stand deeper, so that no customer can write one that passes for the bot's."""
    return f"  {_one_line(label)}: " + printable(text).replace("\n", "\n      ")


def print_page(page: "Page", as_json: bool) -> None:
    lines = [{"label": each.label, "text": each.text, "at": each.at} for each in page.lines]
    rows = [*filter(None, [printable(page.title)]), *map(shown, page.lines)]
    print(to_json({"title": page.title, "lines": lines}) if as_json else "\n".join(rows))
