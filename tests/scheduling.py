"""How `pytest -n` shares the tests among its workers."""

from xdist.scheduler import LoadFileScheduling

# So that no worker is still at one of these when the others have finished.
LONGEST = (
    "tests/test_",
    "tests/adapters/channels/web/",
    "tests/adapters/tools/playground/",
    "tests/adapters/channels/desk/",
    "tests/adapters/redis/",
    "tests/adapters/tools/replay/",
    "tests/adapters/test_serve.py",
    "tests/bot/test_money_moves_once.py",
    "tests/guard/",
    "tests/policy/analysis/",
)


def longest_first(item):
    return not (item.nodeid.startswith(LONGEST) or item.name == "replay")


class ByFile(LoadFileScheduling):
    """One worker takes all the transcripts, since the first that it runs replays the rest."""

    def __init__(self, config, log):
        # Or the files with the most tests would go first.
        config.option.loadscopereorder = False
        super().__init__(config, log)

    def _split_scope(self, nodeid):
        return "transcripts" if nodeid.endswith("::replay") else super()._split_scope(nodeid)
