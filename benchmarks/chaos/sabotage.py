"""`owed`, with one safeguard taken out of its Redis scripts, to show that the count can fail."""

import shutil
import sys
import tempfile
from pathlib import Path

from adapters.cli import main
from adapters.redis import database

SAFEGUARDS = {
    "deduplication": ("accept.lua", ["'NX', "], ""),
    "stale-check": ("commit.lua", ["(change.revision and", "(change.head and"], "(false and"),
}

if __name__ == "__main__":
    name, cuts, instead = SAFEGUARDS[sys.argv.pop(1)]
    database._LUA = shutil.copytree(database._LUA, Path(tempfile.mkdtemp(dir="."), "lua"))
    source = (database._LUA / name).read_text()
    for cut in cuts:
        assert source.count(cut) == 1
        source = source.replace(cut, instead)
    (database._LUA / name).write_text(source)
    main()
