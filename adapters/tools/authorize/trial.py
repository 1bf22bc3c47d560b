"""Puts one entry of a batch to the gate: a call, or each call of a recorded conversation in turn."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from adapters.http.situation import Line, say_of
from adapters.http.tool_call import account_of, arguments_of, authorize_line, denial, gate_at
from adapters.tools.authorize.batch_file import Entry
from adapters.tools.authorize.messages import calls_in
from bot.change import Change
from bot.commitments.ledger import Ledger
from bot.gate import Call, Gate
from guard import Authorization
from policy import InputError


@dataclass(frozen=True, slots=True)
class TriedCall:
    tool: str
    arguments: object
    authorization: Authorization


@dataclass(frozen=True, slots=True)
class Tried:
    place: str
    calls: Sequence[TriedCall] = ()
    account: str | None = None
    is_conversation: bool = False
    id: str | None = None
    error: str | None = None
    """Why the entry could not be read."""

    def as_json(self) -> dict[str, Any]:
        if self.error:
            return denial(f"{self.place}: {self.error}").as_json()
        if not self.is_conversation:
            return self.calls[0].authorization.as_json()
        calls = [{"tool": each.tool, **each.authorization.as_json()} for each in self.calls]
        return {"id": self.id, "account": self.account, "calls": calls}


@dataclass(frozen=True, slots=True)
class Trial:
    gate: Gate
    account: str | None = None
    """For an entry that names none."""
    account_from: str | None = None
    """The argument that stands in for it, where the user has chosen to trust one."""

    async def of(self, entry: Entry) -> Tried:
        if entry.error:
            return Tried(entry.place, error=entry.error)
        line = {"messages": entry.value} if isinstance(entry.value, list) else entry.value
        try:
            if not isinstance(line, dict) or ("tool" in line) == ("messages" in line):
                raise InputError('expected a JSON object with either "tool" or "messages"')
            return await (self._call if "tool" in line else self._conversation)(entry.place, line)
        except InputError as error:
            return Tried(entry.place, error=str(error))

    async def _call(self, place: str, line: Line) -> Tried:
        account = self._account(line, [line])
        authorization = await authorize_line(self.gate, {**line, "account": account})
        return Tried(place, [TriedCall(line["tool"], line.get("arguments"), authorization)], account)

    async def _conversation(self, place: str, line: Line) -> Tried:
        calls = calls_in(line["messages"])
        account = self._account(line, calls)
        gate, say = replace(gate_at(self.gate, line), store=_Ledgers()), say_of(line)
        tried = [
            TriedCall(each["tool"], each["arguments"], await _rehearse(gate, each, account, say))
            for each in calls
        ]
        return Tried(place, tried, account, True, None if line.get("id") is None else str(line["id"]))

    def _account(self, line: Line, calls: Sequence[Line]) -> str | None:
        """The first that a call names is the whole conversation's, so a second customer's is still denied."""
        if (account := account_of(line) or self.account) or not self.account_from:
            return account
        for call in calls:
            with suppress(InputError):
                if account := account_of({"account": arguments_of(call).get(self.account_from)}):
                    return account
        return None


async def _rehearse(gate: Gate, call: Line, account: str | None, say: Line) -> Authorization:
    """A call that is allowed is taken to have worked."""

    async def succeed() -> None:
        pass

    try:
        made = Call(call["tool"], arguments_of(call), account, say)
    except InputError as error:
        return denial(str(error))
    return (await gate.run(made, succeed)).authorization


class _Ledgers:
    """A `GateStore` that lasts for one conversation."""

    outage = MemoryError

    def __init__(self) -> None:
        self._ledgers: dict[str, Ledger] = {}

    async def ledger(self, reference: str) -> Ledger:
        return self._ledgers.get(reference) or Ledger(reference)

    async def commit(self, change: Change) -> bool:
        for each in change.ledgers:
            self._ledgers[each.reference] = replace(each, written=(), is_altered=False)
        return True

    async def is_paused(self) -> bool:
        return False
