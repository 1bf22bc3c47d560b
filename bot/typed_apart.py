"""The log has only a digest of typed text (G3). The text is kept with the words, and goes when they do."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from bot.commitments.ledger import Ledger
from bot.commitments.typed_text import MARK, marked, typed_in
from bot.conversation import Conversation
from policy import Book
from policy.book import ACCOUNT
from policy.language.text import digest_of, erased

_SENTENCES = ("text", "summary", "reasons", "exception", "approval", "sentence", "reason")
_HOLDERS = ("inputs", "decisions", "commitment", "commitments", "violations", "reading", "data", "move")
"""The keys of an entry under which any of the others may stand again."""
_BY_NAME = ("say", "answers", "record", "records", "account", "values", "shown")


def texts_in_play(
    book: Book,
    conversations: Iterable[Conversation],
    ledgers: Iterable[Ledger],
    says: Iterable[Mapping[str, object]] = (),
) -> set[str]:
    if not (names := [name for name, each in book.questions.items() if each.is_text]):
        return set()
    agendas = [each.agenda for each in conversations]
    given = [*says, *(task.say for each in agendas for task in (*each.tasks, *each.last))]
    texts = [each.get(name) for each in given for name in names]
    # What is suggested may have been typed for a task that is over.
    asked = (each.question for each in agendas if each.question and each.question.takes_text)
    texts += [option.value for each in asked for option in each.options]
    texts += [text for ledger in ledgers for each in ledger.commitments for text in typed_in(each)]
    return {each.strip() for each in texts if isinstance(each, str) and each.strip()}


def set_apart(
    book: Book, entry: Mapping[str, Any], texts: Collection[str]
) -> tuple[Mapping[str, Any], dict[str, str]]:
    """The entry without those texts, and the ones that it had, by their digests."""
    if not texts and not (entry.get("cancelled") and any(each.is_text for each in book.questions.values())):
        return entry, {}
    names, found = _names_of_text(book), dict[str, str]()
    values = (one["values"].items() for one in entry.get("decisions", ()))
    told = {each for one in values for name, each in one if name in names}

    def by_name(name: str, given: Any) -> Any:
        if name not in names or not isinstance(given, str) or given.strip() not in texts:
            return given
        found[digest_of(given)] = given.strip()
        return erased(given)

    def swapped(key: str, given: Any) -> Any:
        match given:
            case list():
                return [swapped(key, each) for each in given]
            case str() if key in _SENTENCES:
                return marked(given, texts, found, told)
            case str() if key == "buttons" and entry["question"] in names:
                return marked(given, texts, found, [given])
            case str() if key == "cancelled" and given:
                # It may speak of any record, and its own turn has it already.
                return marked(given, [given], found, [given])
            case dict() if key in _HOLDERS:
                return {name: swapped(name, each) for name, each in given.items()}
            case dict() if key in _BY_NAME:
                return {name: by_name(name, each) for name, each in given.items()}
            case dict() if key == "lagging":
                return {name: swapped("record", each) for name, each in given.items()}
        return given

    return {key: swapped(key, each) for key, each in entry.items()}, found


def _names_of_text(book: Book) -> set[str]:
    """Under another name, a "1" is no typed text, whatever was typed."""
    formulas = [(name, each) for rule in book.rules for name, each in rule.values.items()]
    formulas += [(each.name, each.formula) for request in book.requests.values() for each in request.shows]
    types = [
        *((name, each.expression.type) for name, each in formulas),
        *((name, each.type) for name, each in book.questions.items()),
        *((f"{ACCOUNT}.{name}", each) for name, each in book.account.items()),
        *book.account.items(),
        *book.facts.items(),
    ]
    return {name for name, each in types if each.kind == "text"}


def restored(logged: Any, texts: Mapping[str, str]) -> Any:
    """An entry, or any part of one, as it was before `set_apart`."""
    match logged:
        case _ if not texts:
            return logged
        case str():
            return MARK.sub(lambda mark: texts.get(mark[1], mark[0]), logged)
        case {"digest": str() as digest} if len(logged) == 1:
            return texts.get(digest, logged)
        case Mapping():
            return {key: restored(each, texts) for key, each in logged.items()}
        case list():
            return [restored(each, texts) for each in logged]
    return logged
