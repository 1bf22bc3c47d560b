"""The types of the inputs that several books can all read."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from policy.book import ACCOUNT, Book
from policy.language.types import Type
from policy.mistakes import InputError


def types_of(book: Book) -> dict[str, Type]:
    """Of its facts, the account's, its lookups, and its claims and choices. One over rows has only a kind."""
    return {
        **book.facts,
        **{f"{ACCOUNT}.{name}": type_ for name, type_ in book.account.items()},
        **{name: each.type for name, each in book.lookups.items()},
        **{name: Type(each.type.kind) if each.rows else each.type for name, each in book.questions.items()},
    }


def shared_types(books: Sequence[Book]) -> dict[str, Type]:
    types: dict[str, Type] = {}
    roles: dict[str, object] = {}
    for book in books:
        for name, type_ in types_of(book).items():
            if roles.setdefault(name, role := _role(book, name)) != role:
                raise _unlike(name)
            types[name] = _shared(name, types.get(name, type_), type_)
    return types


def _role(book: Book, name: str) -> object:
    rows = book.questions[name].rows if name in book.questions else None
    return ("lookup", book.lookups[name].by) if name in book.lookups else rows and ("rows", rows.each)


def _unlike(name: str) -> InputError:
    return InputError(f'"{name}" has another type in each book, so no record fits both; give one a new name')


def _shared(name: str, one: Type, other: Type) -> Type:
    """The type of the values that both books can read."""
    options = tuple(each for each in one.options if each in other.options)
    if one.kind != other.kind or (one.kind == "one_of" and not options):
        raise _unlike(name)
    fields: Mapping[str, Type] = {
        key: _shared(f"{name}.{key}", one.fields.get(key, each), each)
        for key, each in {**one.fields, **other.fields}.items()
    }
    if one.of and other.of:
        return replace(
            other,
            options=tuple(dict.fromkeys(one.options + other.options)),
            of=_shared(name, one.of, other.of),
        )
    return replace(other, options=options, fields=fields)
