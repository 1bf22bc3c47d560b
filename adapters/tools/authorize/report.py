"""What the gate would have stopped in a batch, by tool and by rule."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from adapters.tools.authorize.trial import Tried, TriedCall

EXAMPLES = 2
"""For each tool and rule."""
MAX_UNREADABLE = 10
MAX_WIDTH = 200


@dataclass(slots=True)
class Report:
    """It keeps counts and a few examples, however long the batch is."""

    conversations: int = 0
    interrupted: int = 0
    """The conversations in which a call is stopped."""
    decisions: Counter[str] = field(default_factory=Counter)
    calls: Counter[str] = field(default_factory=Counter)
    stopped: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    examples: dict[tuple[str, str], list[str]] = field(default_factory=lambda: defaultdict(list))
    without_account: int = 0
    unreadable: list[str] = field(default_factory=list)

    def add(self, tried: Tried) -> None:
        if tried.error:
            self.unreadable.append(f"{tried.place}: {tried.error}")
            return
        stopped = [call for call in tried.calls if call.authorization.decision != "allow"]
        self.conversations += tried.is_conversation
        self.interrupted += tried.is_conversation and bool(stopped)
        self.without_account += len(stopped) * (tried.account is None)
        self.calls.update(call.tool for call in tried.calls)
        self.decisions.update(call.authorization.decision for call in tried.calls)
        for call in stopped:
            why = f"{call.authorization.decision}, {', '.join(call.authorization.rules) or 'no rule'}"
            self.stopped[call.tool][why] += 1
            if len(examples := self.examples[call.tool, why]) < EXAMPLES:
                examples.append(_example(tried, call))

    def lines(self) -> Iterator[str]:
        yield from self._totals()
        if self.calls:
            yield "\n  Calls  Stopped  Tool"
        tools = sorted(self.calls, key=lambda tool: (-self.stopped[tool].total(), tool))
        for tool in tools:
            yield f"{self.calls[tool]:7,}  {self.stopped[tool].total():7,}  {_short(tool)}"
        for tool in tools:
            for why, count in self.stopped[tool].most_common():
                yield f"\n{_short(tool)} ({why}): {count:,}"
                yield from self.examples[tool, why]
        if self.unreadable:
            yield f"\nCould not be read: {len(self.unreadable):,}"
            yield from (f"  {each}" for each in self.unreadable[:MAX_UNREADABLE])

    def _totals(self) -> Iterator[str]:
        kinds = {kind: count for kind, count in self.decisions.most_common() if kind != "allow"}
        by_kind = ", ".join(f"{kind} {count:,}" for kind, count in kinds.items())
        yield f"Calls: {self.calls.total():,}"
        yield f"Would have been stopped: {sum(kinds.values()):,}" + f" ({by_kind})" * bool(kinds)
        if self.conversations:
            yield f"Conversations: {self.conversations:,} ({self.interrupted:,} with a stopped call)"
        if self.without_account:
            yield (
                f"Stopped with no account: {self.without_account:,}. "
                'Give "account" on each line, or --account, or --account-from.'
            )


def _example(tried: Tried, call: TriedCall) -> str:
    given = call.arguments
    arguments = given if isinstance(given, str) else json.dumps(given, default=float, ensure_ascii=False)
    place = tried.place if tried.id is None else f"{tried.place} ({_short(tried.id)})"
    return f"  {place}: {_short(arguments)}\n    {' '.join(call.authorization.reason.split())}"


def _short(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= MAX_WIDTH else f"{line[:MAX_WIDTH]}..."
