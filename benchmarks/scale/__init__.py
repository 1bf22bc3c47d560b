"""How the rate grows with worker processes, and a turn's cost with open conversations. It needs Linux."""

import asyncio
import logging
import sys

from adapters.logs import configure_logs
from benchmarks.scale import conversations, workers


def measure() -> dict[str, float]:
    if sys.platform != "linux":
        print("\nScale is not measured, since the workers' CPU time is read from Linux's /proc")
        return {}
    configure_logs(logging.WARNING)
    return asyncio.run(workers.measure()) | asyncio.run(conversations.measure())
