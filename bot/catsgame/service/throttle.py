"""Rate limiting by key, in bounded memory."""

from cachetools import LRUCache


class Throttle:
    """Each key may go ``burst`` times at once, and then once per ``interval`` seconds."""

    def __init__(self, burst: int, interval: float) -> None:
        self._interval = interval
        self._allowance = (burst - 1) * interval
        self._rested_at: LRUCache[int, float] = LRUCache(10_000)

    def delay(self, key: int, now: float) -> float:
        """Take a turn and return 0, or return how long it is until the next one."""
        rested_at = max(self._rested_at.get(key, now), now)
        wait = rested_at - self._allowance - now
        if wait > 1e-6:
            return wait
        self._rested_at[key] = rested_at + self._interval
        return 0
