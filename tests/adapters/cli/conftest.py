import json
import os
import subprocess

import pytest

from tests.forking import FORKED, FRESH


class Result(subprocess.CompletedProcess):
    @property
    def lines(self):
        return [json.loads(line) for line in self.stdout.splitlines()]


@pytest.fixture
def owed():
    def run(*arguments, stdin=b"", status=0, fresh=False, **env):
        command = FRESH if fresh else FORKED
        done = subprocess.run(
            [*command, *map(str, arguments)],
            input=stdin if isinstance(stdin, bytes) else stdin.encode(),
            capture_output=True,
            env={**os.environ, "OWED_LOCAL_MODEL": "none", **env},
            timeout=120,
        )
        result = Result(done.args, done.returncode, done.stdout.decode(), done.stderr.decode())
        assert "Traceback" not in result.stderr
        assert result.returncode == status, result.stderr
        return result

    return run
