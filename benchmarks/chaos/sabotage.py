"""A copy of Owed with one safeguard taken out, to show that the count can fail."""

import compileall
import shutil
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
PACKAGES = ("policy", "guard", "bot", "adapters")


class Edit(NamedTuple):
    file: str
    old: str
    new: str

    def made_in(self, source: str) -> str:
        if (found := source.count(self.old)) != 1:
            raise LookupError(f"{self.file} has {self.old!r} {found} times, so this edit needs mending")
        return source.replace(self.old, self.new)


class Sabotage(NamedTuple):
    edits: Sequence[Edit] = ()
    settings: Mapping[str, str] = {}


_COMMIT = "adapters/redis/lua/commit.lua"

QUICK_DESK = Edit("adapters/channels/slack/board.py", "UPDATE_GAP = 1.2", "POST_GAP = UPDATE_GAP = 0.05")
"""In every run. At Slack's one post a second, the desk could work through only a few dozen cases."""

SAFEGUARDS = {
    "deduplication": Sabotage([Edit("adapters/redis/lua/accept.lua", "'NX', ", "")]),
    "stale-check": Sabotage(
        [
            Edit(_COMMIT, "(change.revision and", "(false and"),
            Edit(_COMMIT, "(change.head and", "(false and"),
        ],
    ),
    "ceiling": Sabotage([Edit("bot/commitments/approvals.py", "    _ceiling,\n", "")]),
    "ledger-check": Sabotage([Edit(_COMMIT, "~= ledger.revision then", "~= ledger.revision and false then")]),
    "gate-ledger": Sabotage([Edit("bot/gate/gate.py", "status, weighed.ledgers):", "status):")]),
    "all-or-none": Sabotage(
        [
            Edit(
                "adapters/redis/changes.py",
                "map(_ledger, change.ledgers)",
                "map(_ledger, change.ledgers[:1])",
            )
        ],
    ),
    "webhook-retry": Sabotage([Edit("adapters/webhook/sender.py", "if not trouble:", "if True:")]),
    "replica-wait": Sabotage(settings={"OWED_REDIS_REPLICAS": "0"}),
    "card-retry": Sabotage(
        [
            Edit(
                "bot/desk/card_sync.py",
                "        entries = await self._cases.entries(subject)\n",
                "        entries = await self._cases.entries(subject)\n"
                "        await self._cards.caught_up(subject, changes)\n",
            ),
            Edit(
                "adapters/channels/desk/writer.py",
                "await self._cards.look_again(await self._queue.subjects())",
                "pass",
            ),
        ],
    ),
}


def copy_of_owed(folder: Path, edits: Iterable[Edit]) -> None:
    for package in PACKAGES:
        shutil.copytree(ROOT / package, folder / package, ignore=shutil.ignore_patterns("__pycache__"))
    for edit in edits:
        path = folder / edit.file
        path.write_text(edit.made_in(path.read_text("utf-8")), "utf-8")
    # Once, and not at each start of each process.
    compileall.compile_dir(folder, quiet=2)
