"""The fake model of one turn, which knows what it was not asked and what it could not answer."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from adapters.models.author import RemoteAuthor
from adapters.models.judge import RemoteJudge
from adapters.models.local import LocalReader
from adapters.models.remote import RemoteReader
from adapters.models.scripted import ScriptedChat
from adapters.redis.database import Database
from adapters.tools.replay.stage import Models
from adapters.tools.replay.transcript import EVENT, PROMISE, Cue, names
from bot.ports import Reader
from bot.reading.commands import Answer, Which
from bot.reading.context import Context
from bot.reading.reading import ModelCall, Reading
from bot.replies.model_wording import ModelWording, Shelved
from policy import Book, InputError
from policy.load.document import Node
from policy.mistakes import unknown

_JUDGEMENTS = {"passes": True, "vetoes": False}


class _Unshelved:
    """Each turn has its own wordings, so that none depends on the turns before it."""

    async def get(self, key: str) -> Shelved | None:
        return None

    async def claim(self, key: str) -> bool:
        return True

    async def settle(self, key: str, shelved: Shelved | None) -> None:
        return None


class _NoOpinion:
    async def read(self, text: str, context: Context, calls: list[ModelCall]) -> None:
        return None


def scripted(book: Book, cue: Cue, database: Database) -> Models:
    node = cue.node
    judgements = [_judgement(node["judge"])] * (len(list(node["words"])) or 1) if node["judge"] else []
    scripts = {
        "reads": [answer_of(each) if each.text != "down" else None for each in node["reads"]],
        "words": [_wording(each) if each.text != "down" else None for each in node["words"]],
        "judge": judgements,
    }
    chats = {key: ScriptedChat(answers) for key, answers in scripts.items()}

    def faults() -> list[str]:
        found = [
            f'the model was not asked, so "{key}" is unused' for key, chat in chats.items() if chat.answers
        ]
        short = [key for key, chat in chats.items() if len(chat.asked) > len(scripts[key])]
        return found + [f'the model was asked, and "{key}" has no answer for it' for key in short]

    judge = RemoteJudge(chats["judge"]) if node["judge"] else None
    model_wording = (
        ModelWording(RemoteAuthor(book, chats["words"]), _Unshelved(), judge) if node["words"] else None
    )
    reader = _WithGiven(RemoteReader(book, chats["reads"]), [*_given(book, node["reads"])])
    # What was found is given as it stood after any second opinion.
    is_settled = node["finds"] and scripts["reads"] and all(scripts["reads"])
    return Models(_NoOpinion() if is_settled else _local(book), reader, model_wording, faults)


@dataclass(frozen=True, slots=True)
class _WithGiven:
    """A model gives rows by handles and text by quotation. A transcript may give what those came to."""

    reader: Reader
    answers: list[Answer]

    async def read(self, text: str, context: Context, calls: list[ModelCall]) -> Reading | None:
        reading = await self.reader.read(text, context, calls)
        return reading and replace(reading, commands=(*reading.commands, *self.answers))


def _given(book: Book, reads: Node) -> Iterator[Answer]:
    for task in (each for node in reads for each in node["given"]):
        which = Which(task["request"].text or None, task["record"].text.upper() or None)
        for name, node in task["say"].entries.items():
            if name.partition(".")[0] not in book.questions:
                raise InputError(unknown("claim or choice", name, book.questions))
            if node.entries:
                yield from (Answer(name, each.text, which, row) for row, each in node.entries.items())
            elif name in book.questions and book.questions[name].is_text:
                yield Answer(name, node.text, which, form="text")
            else:
                yield from (Answer(name, each.text, which) for each in node)


@lru_cache(maxsize=16)
def _local(book: Book) -> LocalReader:
    """With no embedding model, which would have to be fetched."""
    return LocalReader(book, None)


def answer_of(node: Node) -> Any:
    """As a model would answer it."""
    if node["raw"]:
        return node["raw"].text
    gist = reading_of(node)
    commands = [*commands_in(gist), *map(_command, node["commands"])]
    return {"commands": commands, "promises": gist["promises"], "language": gist["language"]}


def commands_in(gist: Mapping[str, Any]) -> list[dict[str, Any]]:
    """The short way to script a reading, whose plan and answers belong to all of its requests alike."""
    plan = {"events": gist.get("events") or [], "wait": gist.get("wait")}
    requests = gist.get("requests") or [None] * any(plan.values())
    say = gist.get("say") if isinstance(gist.get("say"), dict) else {}
    return [
        *({"do": "start", "request": each, **plan} for each in requests),
        *(
            {"do": "answer", "name": name, "value": each}
            for name, each in (say or {}).items()
            if each is not None
        ),
        *({"do": "signal", "name": each} for each in gist.get("signals") or ()),
        *([{"do": "small_talk", "remark": gist["remark"]}] if gist.get("remark") else []),
    ]


def _command(node: Node) -> dict[str, Any]:
    if node.text:
        return {"do": node.text}
    fields = {key: each.text or None for key, each in node.entries.items()}
    return fields | {"records": names(node["records"]), "events": _events(node)}


def _events(node: Node) -> list[dict[str, str]]:
    events = filter(None, map(EVENT.fullmatch, names(node["events"])))
    return [{"event": each[2], "asks": each[1].lower()} for each in events]


def reading_of(node: Node) -> dict[str, Any]:
    """Its gist, as the log has it."""
    return {
        "requests": names(node["requests"]),
        "events": _events(node),
        "say": node["say"].plain(),
        "signals": names(node["signals"]),
        "promises": [_promise(each) for each in names(node["promises"])],
        **{key: node[key].text or None for key in ("wait", "remark", "language")},
    }


def _promise(text: str) -> dict[str, object] | None:
    found = PROMISE.fullmatch(text)
    return {"act": found[1], "moment": int(found[2] or 0)} if found else None


def _wording(node: Node) -> object:
    if node["raw"]:
        return node["raw"].text
    sentences = [
        {"text": each["text"].text, "source": each["source"].text, "promise": _promise(each["promise"].text)}
        for each in node["sentences"]
    ]
    return {"courtesy": node["courtesy"].text or None, "sentences": sentences}


def _judgement(node: Node) -> object:
    claims = [{"claim": "The wording.", "supported": _JUDGEMENTS.get(node.text)}]
    return {"claims": claims} if node.text in _JUDGEMENTS else None
