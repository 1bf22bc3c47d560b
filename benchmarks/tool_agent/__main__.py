"""Model calls and tokens for a finished retail task: Owed beside a tool-calling agent.

    python -m benchmarks.tool_agent [FOLDER]

FOLDER has tasks.jsonl and the retail book's data. Without it, ../shared/data/retail is used if it is
there, and otherwise tasks on the book's samples. The last line is JSON.
"""

import argparse
import json
from pathlib import Path

from benchmarks.tool_agent import measure

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
parser.add_argument("folder", type=Path, nargs="?")
parser.add_argument("--show", action="store_true", help="print each of Owed's conversations")
options = parser.parse_args()
print(json.dumps(measure(options.folder, show=options.show)))
