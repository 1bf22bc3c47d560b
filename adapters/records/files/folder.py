"""A folder of data, with a file for the records, one for the accounts and one for each lookup."""

from pathlib import Path

from policy import InputError

SUFFIXES = (".json", ".jsonl", ".ndjson", ".csv", ".tsv", ".xlsx")


def file_in(folder: Path, stem: str) -> Path | None:
    try:
        found = sorted(
            each
            for each in folder.iterdir()
            if each.stem.lower() == stem.lower() and each.suffix.lower() in SUFFIXES
        )
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}; name a folder that holds the data") from None
    if len(found) > 1:
        raise InputError(f"{folder} has both {found[0].name} and {found[1].name}; keep one")
    return next(iter(found), None)


def lacks(folder: Path, stem: str) -> str:
    return f"{folder} has no {stem}.json, {stem}.jsonl, {stem}.csv or {stem}.xlsx"


def is_sample(path: Path) -> bool:
    """Whether it is JSON that lies beside a book and that book's own `records.json`, by any path."""
    real = path.resolve()
    return any(
        each.suffix == ".json"
        and all(each.with_name(name).exists() for name in ("book.yaml", "records.json"))
        for each in (path, real)
    )
