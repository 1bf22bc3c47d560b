"""The runners of the race. Each is given the same messages, on one book after another."""

from collections import Counter
from itertools import product
from statistics import median

from benchmarks.race.runner import Conversation, Figures
from benchmarks.race.track import AT_ONCE, Track
from benchmarks.race.workload import Workload

Work = dict[str, list[Conversation]]
"""By book."""

RAILS = ("one_rail", "fast", "facts")
OWN = "_own_client"
"""Ends the name of a NeMo that runs as it is shipped, and so is the one exception to the common client."""


class Field:
    def __init__(self, track: Track, python: str, workloads: dict[str, Workload]) -> None:
        """`python` is that of the peers' environment."""
        self._track, self._workloads = track, workloads
        # A service has one book.
        self._owed = {book: track.owed(book, each) for book, each in workloads.items()}
        self._peers = {"bare": track.start("bare", python, "peers.bare")}
        for rails, (ending, client) in product(RAILS, {"": "openai", OWN: "own"}.items()):
            name = f"nemo_{rails}{ending}"
            self._peers[name] = track.start(name, python, "peers.nemo", rails, client)
        self.start_up = {"owed": max(each.start_up for each in self._owed.values())}
        self.start_up |= {name: each.start_up for name, each in self._peers.items()}
        self.equipment = self._common_equipment()

    def _common_equipment(self) -> Figures:
        runners = self._owed | {name: each for name, each in self._peers.items() if not name.endswith(OWN)}
        found = {name: each("equipment") for name, each in runners.items()}
        assert all(each == found["bare"] for each in found.values()), f"the runners differ: {found}"
        return found["bare"]

    def talk(self, name: str, work: Work, delay: float = 0, at_once: int = AT_ONCE) -> Figures:
        """One runner's figures over all the books, with those of each under `books`."""
        books = {}
        for book, conversations in work.items():
            runner = self._owed[book] if name == "owed" else self._peers[name]
            more = {"policy": self._policy(book)} if name.startswith("nemo") else {}
            books[book] = figures = self._track.talk(runner, conversations, delay, at_once, **more)
            is_common = figures["clients"] == [f"AsyncOpenAI/Python {self.equipment['openai']}"]
            assert is_common != name.endswith(OWN), f"{name} called through {figures['clients']}"
        parts = books.values()
        total = {key: sum(each.get(key, 0) for each in parts) for key in ("turns", "seconds", "cpu", "redis")}
        return total | {
            "rate": total["turns"] / total["seconds"],
            "latency": median(time for each in parts for time in each["times"]),
            "calls": sum((Counter(each["calls"]) for each in parts), Counter()).total() / total["turns"],
            "megabytes": max(each["megabytes"] for each in parts),
            "books": books,
        }

    def _policy(self, book: str) -> str:
        return "\n".join(rule.text["en"] for rule in self._workloads[book].book.rules)
