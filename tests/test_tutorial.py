"""Does what docs/tutorial.md says, and sees what it shows."""

import re
import subprocess
import sys
from pathlib import Path

PAGE = (Path(__file__).parents[1] / "docs/tutorial.md").read_text(encoding="utf-8")


def test_the_tutorial_runs_as_it_is_written():
    Path("tutorial").mkdir()
    statuses = []
    for prose, kind, block in re.findall(r"(.*?)```(\w+)\n(.*?)```", PAGE, re.DOTALL):
        if kind == "console":
            command, *shown = block.splitlines()
            arguments = command.removeprefix("$ owed ").split()
            done = subprocess.run(
                [sys.executable, "-m", "adapters.cli", *arguments], capture_output=True, text=True
            )
            assert [line for line in done.stdout.splitlines() if line in shown] == shown, (
                done.stdout + done.stderr
            )
            statuses.append(done.returncode)
            continue
        file = Path(re.findall(r"`(tutorial/\S+)`", prose)[-1])
        if kind == "diff":
            old, new = (line[1:] for line in block.splitlines(keepends=True))
            file.write_text(file.read_text().replace(old, new))
        else:
            file.write_text(file.read_text() + block if "Add this" in prose else block)
    assert statuses == [0, 1, 0]
