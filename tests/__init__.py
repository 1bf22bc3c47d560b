"""What must be set before anything heavy is imported, here and in the processes that tests start."""

import gc
import os
import sys

# As `owed` itself does.
gc.set_threshold(50_000)
# Or each of numpy's spare threads spins on a core that another test needs.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Many containers set this, and each process would then compile Owed afresh.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
