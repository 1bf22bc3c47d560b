"""Whether a model can read this book's messages, and how often it has not."""

from collections import Counter
from collections.abc import AsyncIterator, Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import cycle, islice

from adapters.finding import Finding, failed, fine, warned
from adapters.models import failures
from adapters.models.failures import Failure
from adapters.models.openai_chat import OpenAIChat, Question
from adapters.models.remote import is_reading
from adapters.models.schema import fenced, instructions, reading_schema
from adapters.models.window import LEAST_COUNT
from adapters.proxies import CHECK_PROXY
from adapters.settings import Settings, reveal
from bot.reading.context import MAX_EARLIER, MAX_RECORDS, MAX_ROWS, Context, KnownRecord, Row
from bot.reading.shortcuts import MAX_LENGTH
from policy import Book

_WINDOW = "Raise the server's context window (OLLAMA_CONTEXT_LENGTH for Ollama, -c for llama.cpp)"
_ADDRESS = "Check OPENAI_BASE_URL, which usually ends in /v1, and any proxy."
_THINKING = "or turn thinking down with OWED_MODEL_EXTRA_BODY"
_SERVERS_OWN = "The server, or a gateway before it, failed. Look at its log or its status page."
_NOT_TAKEN = "The server refused the request. Check OPENAI_API_KEY, and that {setting} names a chat model."
_OTHERWISE = "Check {setting}, OPENAI_API_KEY and OPENAI_BASE_URL."
_FIXES = {
    failures.CUT: f"{_WINDOW}.",
    failures.TOO_LONG: f"{_WINDOW}.",
    failures.DEADLINE: f"Raise OWED_MODEL_DEADLINE, {_THINKING}.",
    failures.TOKEN_CAP: f"Raise OWED_MODEL_MAX_TOKENS and the server's context window, {_THINKING}.",
    failures.EXTRA_BODY: "Mend OWED_MODEL_EXTRA_BODY, or OWED_JUDGE_EXTRA_BODY for the judge.",
    failures.NO_CREDIT: "Add credit to the key's account, or raise its limit.",
    failures.NO_COMPLETION: _ADDRESS,
    failures.MALFORMED: "Use a server that obeys a JSON schema, or a stronger model.",
    failures.FILTERED: "Loosen the server's content filter, if it stops ordinary messages.",
    failures.REFUSED: "Name another model in {setting}, if this one refuses ordinary messages.",
    failures.NO_ANSWER: f"Name another model in {{setting}}, {_THINKING}.",
    failures.IN_THE_ANSWER: _SERVERS_OWN,
    **{f"HTTP {status}": _SERVERS_OWN for status in (408, *range(500, 600))},
    "HTTP 400": _NOT_TAKEN,
    "HTTP 404": "Check that the server has the model in {setting}, and the path in OPENAI_BASE_URL.",
    "HTTP 407": CHECK_PROXY,
    "HTTP 422": _NOT_TAKEN,
    "HTTP 429": "Raise the key's rate limit, or lower OWED_MODEL_CALLS_AT_ONCE.",
    "certificate refused": "Set SSL_CERT_FILE to the certificates that your network uses.",
    "connection refused": _ADDRESS,
    "connection timed out": _ADDRESS,
    "unknown host": _ADDRESS,
    "connection lost": _ADDRESS,
    "proxy refused": CHECK_PROXY,
    "proxy unreachable": CHECK_PROXY,
    "the breaker is open": "Mend the failures that opened it. It then closes by itself.",
    "the day's budget is spent": "Raise OWED_DAILY_TOKENS.",
    "too many calls in flight": "Raise OWED_MODEL_CALLS_AT_ONCE.",
}
_MAY_BE_SIZE = {"HTTP 400", "HTTP 413", "HTTP 422", "HTTP 500", "connection lost", failures.IN_THE_ANSWER}
"""From a server that has just answered a short prompt."""
_LONGER_BY = 400
"""Characters, which are enough to change any true count of tokens."""


async def diagnose(book: Book, chat: OpenAIChat, settings: Settings, setting: str) -> AsyncIterator[Finding]:
    """`setting` names the model. A judge is not tried on a long prompt, since it reads no message."""
    question = _question(book, chat, _examples(book)[0], Context())
    try:
        if not is_reading(await chat.answer(question)):
            raise Failure(failures.MALFORMED)
    except Failure as failure:
        fix = _fix(failure.cause, setting)
        yield failed(f"{chat.model} gave no usable answer ({failure.cause}){_quoted(failure, settings)}", fix)
        return
    changes = ", ".join(chat.learnt.changes())
    yield fine(
        f"{chat.model} answered in {question.calls[-1].seconds:.1f} s" + f", with {changes}" * bool(changes)
    )
    if setting == "OWED_MODEL":
        yield await _longest_prompt(book, chat, settings)


async def _longest_prompt(book: Book, chat: OpenAIChat, settings: Settings) -> Finding:
    """Two prompts of different lengths that are counted alike were both cut, whatever the window."""
    context = _fullest_context(book)
    longest, longer = (
        _question(book, chat, _prose(book, MAX_LENGTH + more), context) for more in (0, _LONGER_BY)
    )
    # Three characters to a token leave room for any tokenizer, and the answer needs some too.
    needed = -(-(len(longest.system) + len(longest.user)) // (3 * 1024)) * 1024 + 1024
    called, too_small = "the longest prompt that this book makes", f"{_WINDOW} to {needed:,} tokens or more."
    try:
        await chat.answer(longest)
        counted = longest.usage.prompt_tokens or 0
        if counted < LEAST_COUNT:
            return fine(f"it took {called}, but gave no count that would show a cut")
        with suppress(Failure):
            await chat.answer(longer)
        if longer.usage.prompt_tokens == counted:
            raise Failure(failures.CUT)
    except Failure as failure:
        if failure.cause == failures.CUT:
            return failed(f"the server cut {called} to {longest.usage.prompt_tokens:,} tokens", too_small)
        found = f"{called} got no answer ({failure.cause}){_quoted(failure, settings)}"
        if failure.cause == failures.TOO_LONG:
            return failed(found, too_small)
        return warned(found, too_small if failure.cause in _MAY_BE_SIZE else _fix(failure.cause))
    return fine(f"it took all {counted:,} tokens of {called}")


def fallbacks(causes: Iterable[str | None], period: str) -> list[Finding]:
    """`causes` has one for each message that was for the model, and None where the model read it."""
    counts = Counter(causes)
    total = counts.total()
    if not counts.keys() - {None}:
        return [fine(f"it read all {total:,} messages {period}")] * bool(total)
    return [
        warned(
            f"{count:,} of {total:,} messages {period} fell to the local reader ({cause})",
            _fix(cause),
        )
        for cause, count in counts.most_common()
        if cause
    ]


def explained(failure: Failure, settings: Settings) -> str:
    return f"{settings.owed_model} gave no usable answer ({failure.cause}). {_fix(failure.cause)}"


def _fix(cause: str, setting: str = "OWED_MODEL") -> str:
    return _FIXES.get(cause, _OTHERWISE).format(setting=setting)


def _question(book: Book, chat: OpenAIChat, text: str, context: Context) -> Question:
    return Question(
        instructions(book), fenced(text, context.shown(book)), reading_schema(book), chat.model, []
    )


def _examples(book: Book) -> list[str]:
    texts = (each for request in book.requests.values() for each in request.examples.values())
    return [example for each in texts for example in each] or [*book.requests]


def _prose(book: Book, length: int) -> str:
    """One request over and over, so that the answer is short."""
    return "".join(islice(cycle(f"{_examples(book)[0]} "), length))


def _fullest_context(book: Book) -> Context:
    lists = dict.fromkeys(act.per for act in book.acts.values() if act.per)
    rows = tuple(Row(name, str(number), _prose(book, 30)) for name in lists for number in range(MAX_ROWS))
    record = KnownRecord("", True, _prose(book, 30) if book.record.label else "", rows)
    records = tuple(replace(record, reference=str(number)) for number in range(MAX_RECORDS))
    return Context(records=records, earlier=(_prose(book, MAX_LENGTH),) * MAX_EARLIER)


def _quoted(failure: Failure, settings: Settings) -> str:
    """These prompts hold no customer's words, so only the key has to be kept out."""
    key = reveal(settings.openai_api_key)
    said = " ".join((failure.said.replace(key, "[key]") if key else failure.said).split())
    return f": {said[:300]}" if said and failure.status != 401 else ""
