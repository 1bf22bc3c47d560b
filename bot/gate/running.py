"""Runs a tool once, and says what its result makes of the commitment."""

import asyncio
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Generic

from bot.commitments.commitment import Commitment, Outcome
from bot.gate.call import Execute, NotDone, NotSent, Status, T

GRACE = timedelta(seconds=30)
"""What a process has, beyond the tool's own time, to store the result before it is taken for dead."""


@dataclass(frozen=True, slots=True)
class Ran(Generic[T]):
    outcome: Outcome | None
    """None if nobody can tell."""
    why: str = ""
    result: T | None = None

    @property
    def status(self) -> Status:
        return "done" if self.outcome == "fulfilled" else "failed" if self.outcome else "in_doubt"


async def run_once(execute: Execute[T], within: timedelta) -> Ran[T]:
    try:
        async with asyncio.timeout(within.total_seconds()):
            return Ran("fulfilled", result=await execute())
    except NotDone as error:
        return Ran("void" if isinstance(error, NotSent) else "rejected", str(error))
    except TimeoutError:
        return Ran(None, "The tool gave no answer in time")
    except Exception as error:
        # Its message may quote the call, and this goes into the log.
        return Ran(None, f"The call ended with no clear result ({type(error).__name__})")


def ended(commitment: Commitment, ran: Ran[T]) -> Commitment:
    """Someone may have ended it meanwhile. That stands, unless the tool says that the money has moved."""
    if ran.outcome is None:
        return commitment.in_doubt(ran.why) if commitment.is_running else commitment
    quiet = replace(commitment, sending_until=None, by_hand="")
    if ran.outcome == "fulfilled":
        return replace(quiet, outcome="fulfilled")
    if commitment.outcome:
        return quiet
    return replace(quiet, outcome=ran.outcome, declined=True)
