"""How large the random tests and the busy scenarios are. `FULL_SIZE=1 make test` runs them at length."""

import os

_IS_FULL = bool(os.environ.get("FULL_SIZE"))


def size(quick, full):
    return full if _IS_FULL else quick
