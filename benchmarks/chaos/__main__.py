"""The last line is the count. The exit status is 1 for any fault, or if a kind of work never happened."""

import argparse
import asyncio
import json
import shutil
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from benchmarks.chaos.count import FAULTS, complaints
from benchmarks.chaos.fleet import BLOWS
from benchmarks.chaos.run import Run
from benchmarks.chaos.sabotage import SAFEGUARDS

SHOWN = 20


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.chaos", description=__doc__)
    option = parser.add_argument
    option("--conversations", type=int, default=900, help="each has 11 messages or more")
    option("--seconds", type=float, default=330, help="over which they begin")
    option("--gap", type=float, default=8, help="seconds between blows")
    option(
        "--blows", nargs="+", choices=sorted(set(BLOWS)), default=BLOWS, metavar="BLOW", help="%(choices)s"
    )
    option("--faults", type=float, default=0.02, help="the share of requests that a server spoils")
    option("--settle", type=float, default=240, help="seconds to wait at most for what is late")
    option("--linger", type=float, default=20, help="seconds to watch after that")
    option("--one-redis", action="store_true", help="with no replica or Sentinel")
    option("--together", action="store_true", help="one `owed serve` for all roles, which starts sooner")
    option("--seed", type=int, default=1)
    option("--without", choices=SAFEGUARDS, metavar="SAFEGUARD", help="%(choices)s")
    return parser.parse_args()


def main() -> None:
    options, started = read_options(), time.monotonic()
    folder = Path(tempfile.mkdtemp(prefix="owed-chaos-"))
    print(f"the processes' logs are in {folder}, which is kept if the run fails", file=sys.stderr)
    findings, happened = asyncio.run(Run(options, folder).outcome())
    wrong = complaints(findings, happened)
    if wrong or findings:
        (folder / "findings.txt").write_text("\n".join(f"{key}: {about}" for key, about in findings))
        print(*wrong[:SHOWN], sep="\n", file=sys.stderr)
    else:
        shutil.rmtree(folder)
    found = Counter(key for key, _ in findings)
    faults = {key: found[key] for key in (*FAULTS, "unavoidable")}
    print(json.dumps(happened | faults | {"seconds": round(time.monotonic() - started)}))
    sys.exit(bool(wrong))


if __name__ == "__main__":
    main()
