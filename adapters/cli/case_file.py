"""`owed cases show`: all that is known of one case or commitment."""

from typing import Annotated, Any

import typer

from adapters.cli.case_lines import case_fields, case_line, commitment_line, indented, shown, to_json
from adapters.cli.desk import Seat, at_the_desk
from adapters.cli.options import AsJson, RecordsPath

Number = Annotated[str, typer.Argument(metavar="NUMBER", help="The case's or the commitment's.")]


def show(number: Number, records_path: RecordsPath = None, as_json: AsJson = False) -> None:
    """Show a case or a commitment, with its record and its conversation."""
    from bot.desk.thread import lines_of

    head, file = at_the_desk(_read, "show", number, records_path=records_path)
    if as_json:
        print(to_json(file))
        return
    print(head)
    for entry in file["turns"]:
        if lines := lines_of(entry):
            print(f"\n{entry['at'][:19]}", *map(shown, lines), sep="\n")
        for each in () if entry.get("again") else entry["files"]:
            print(indented("Attachment", f"{each.name} {each.url}"))
    for held in file.get("case", {}).get("held", ()):
        print("\n" + indented(f"Held, as {held['id']}", held["posts"][-1]["text"]))
    for parked in file["parked"]:
        print("\n" + indented(f"Parked from the {parked['queue']}", parked["entry"]))


async def _read(seat: Seat) -> tuple[str, dict[str, Any]]:
    from adapters.redis.cases import Cases
    from bot.commitments.commitment import description
    from bot.desk.cards import answer_lines, follow_up_lines, logged_record_lines, record_lines
    from bot.desk.evidence import evidence_lines
    from bot.desk.follow_up import follow_up_of

    cases, subject = seat.desk.store, seat.action.subject
    assert subject
    assert isinstance(cases, Cases)
    entries = await cases.entries(subject)
    file: dict[str, Any]
    reference: str | None
    if subject.kind == "commitment":
        commitment = await cases.commitment(subject.number)
        follow_up = await follow_up_of(commitment, entries, cases)
        title, person, reference = commitment_line(commitment), commitment.person, commitment.terms.reference
        lines = [*answer_lines(commitment), *evidence_lines(commitment, entries), *follow_up_lines(follow_up)]
        file = {
            "commitment": description(commitment),
            "withdrawn": commitment.withdrawn,
            "later": [{"at": each["at"], "words": each["words"]} for each in follow_up.messages],
            "open_case": follow_up.case and follow_up.case.number,
        }
    else:
        case = await cases.case(subject.number)
        title, person, reference, lines = case_line(case), case.person, case.reference, []
        file = {"case": case_fields(case)}
    is_unreadable = seat.is_blind and reference
    record = (
        f"{reference} (give --records)" if is_unreadable else await seat.desk.record_of(person, reference)
    )
    facts = record_lines(record, seat.desk.loaded()[0])
    facts += logged_record_lines(reference, entries) if isinstance(record, str) else []
    file["record"] = [{"label": each.label, "text": each.text} for each in facts]
    head = "\n".join([title, *map(shown, (*facts, *lines))])
    return head, file | {"turns": entries, "parked": await cases.parked(subject)}
