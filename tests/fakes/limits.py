"""A platform's rate limits, on any clock."""

from collections import defaultdict, deque


class Limits:
    def __init__(self, clock):
        self.clock = clock
        self.broken = []
        self._calls = defaultdict(deque)

    def allow(self, bucket, most, seconds):
        now, calls = self.clock(), self._calls[bucket]
        while calls and calls[0] <= now - seconds:
            calls.popleft()
        if len(calls) >= most:
            self.broken.append(bucket)
            return False
        calls.append(now)
        return True
