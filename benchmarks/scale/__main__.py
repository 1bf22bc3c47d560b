"""python -m benchmarks.scale. It needs redis-server, and its last line is JSON."""

import json

from benchmarks.scale import measure

print(json.dumps(measure()))
