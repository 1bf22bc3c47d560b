"""How a played turn differs from what its transcript expects."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from difflib import ndiff
from pathlib import Path
from typing import Any, NamedTuple

from adapters.tools.replay.script import scripted
from adapters.tools.replay.stage import Played, play
from adapters.tools.replay.transcript import Transcript, names
from policy.load.document import Node
from policy.mistakes import quoted


class Difference(NamedTuple):
    line: int
    key: str
    message: str


@dataclass(slots=True)
class Result:
    path: Path
    transcript: Transcript | None = None
    turns: list[tuple[Played, list[Difference]]] = field(default_factory=list)
    error: str = ""
    """Why it could not be run."""

    @property
    def is_idle(self) -> bool:
        """It expects nothing that a replay checks, so it could not fail."""
        expectations = (played.cue.expect.entries for played, _ in self.turns)
        checks = (
            node
            for each in expectations
            for key, node in each.items()
            if key != "reading" and (key in _EXACT or list(node))
        )
        return not self.error and not any(checks)

    @property
    def failures(self) -> list[str]:
        lines = [
            f"{self.path}:{each.line}: {played.cue.deed} {quoted(played.cue.text)}: {each.message}"
            for played, differences in self.turns
            for each in differences
        ]
        if self.is_idle:
            lines.append(f'{self.path}:1: it expects nothing; add "expect" to a turn, or run with --update')
        return [self.error] if self.error else lines


_EXACT = ("state", "question", "verdict", "rules", "sources", "violations", "commitments", "text", "refusal")


async def replayed(transcript: Transcript) -> Result:
    turns = await play(transcript, scripted)
    return Result(transcript.path, transcript, [(each, list(differences(each))) for each in turns])


def observed(played: Played) -> dict[str, Any]:
    """As a transcript would expect it."""
    entry = played.entry
    return {
        "state": played.state,
        "question": entry.get("question") or "none",
        "verdict": entry.get("verdict") or "none",
        "rules": list(entry.get("rules", ())),
        "sources": sources_in(entry),
        "violations": [each["kind"] for each in entry.get("violations", ())],
        "commitments": [
            " ".join(
                str(part) for part in (each.terms.grant, each.offer.amount, each.status) if part is not None
            )
            for each in played.commitments
        ],
        "refusal": played.refusal,
        "text": played.text,
    }


def sources_in(entry: Mapping[str, Any]) -> list[str]:
    return [f"{each['file']}#{each['heading']}" for each in entry.get("sources", ())]


def has(text: str, words: str) -> bool:
    """Whatever the case and the kind of space."""
    return _spaced(words).casefold() in _spaced(text).casefold()


def differences(played: Played) -> Iterator[Difference]:
    expect, seen = played.cue.expect, observed(played)
    for fault in played.faults:
        yield Difference(played.cue.node.line, "", fault)
    if played.refusal and not expect["refusal"]:
        yield Difference(played.cue.node.line, "refusal", f"it was refused: {played.refusal}")
    for key, node in expect.entries.items():
        for message in _compared(key, node, seen, played) if node else ():
            yield Difference(node.line, key, message)


def _compared(key: str, node: Node, seen: Mapping[str, Any], played: Played) -> Iterator[str]:
    match key:
        case "state" | "question" | "verdict" if node.text != seen[key]:
            yield f"{key} is {seen[key]}, not {node.text}"
        case "rules" | "commitments" if sorted(names(node)) != sorted(seen[key]):
            yield f"{key} are [{', '.join(seen[key])}], not [{', '.join(names(node))}]"
        case "sources" if (named := [each.text for each in node]) != seen[key]:
            yield f"sources are [{', '.join(seen[key])}], not [{', '.join(named)}]"
        case "violations":
            wanted = [each.text for each in node]
            found = [f"{each['kind']} ({each['reason']})" for each in played.entry.get("violations", ())]
            if len(wanted) != len(found) or not all(map(has, found, wanted)):
                yield f"violations are [{', '.join(found)}], not [{', '.join(wanted)}]"
        case "refusal" if not (played.refusal and has(played.refusal, node.text)):
            yield f"the refusal is {played.refusal or 'missing'}"
        case "says":
            for each in node:
                if not has(played.text, each.text):
                    yield f"the reply lacks {quoted(each.text)}:\n{_indented(played.text or '(nothing)')}"
        case "never":
            for each in node:
                if has(played.text, each.text):
                    yield f"the reply has {quoted(each.text)}:\n{_indented(played.text)}"
        case "text" if _spaced(node.text) != _spaced(played.text):
            old, new = ([_spaced(each) for each in text.splitlines()] for text in (node.text, played.text))
            yield "the text differs:\n" + _indented("\n".join(each.rstrip() for each in ndiff(old, new)))
        case "owed" if missing := set(names(node)) - played.grants:
            yield f"it does not grant {', '.join(sorted(missing))}"
        case "unowed" if extra := set(names(node)) & played.grants:
            yield f"it grants {', '.join(sorted(extra))}"


def _spaced(text: str) -> str:
    return " ".join(text.replace("’", "'").split())


def _indented(text: str) -> str:
    return "\n".join(f"    {line}".rstrip() for line in text.splitlines())
