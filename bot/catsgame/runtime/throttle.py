"""Slowing down a user who floods the bot, in bounded memory."""

from cachetools import LRUCache

REMEMBERED = 2000  # the quietest are forgotten first, so never someone who is flooding


class Throttle:
    """A user may spend a minute's requests at once, and then regains them evenly."""

    def __init__(self, per_minute: int) -> None:
        self._interval = 60 / per_minute
        self._rested_at: LRUCache[int, float] = LRUCache(REMEMBERED)

    def take(self, user: int, steady: float) -> float:
        """Count a request and return 0, or return the seconds until one will be allowed."""
        rested_at = max(self._rested_at.get(user, steady), steady) + self._interval
        if (wait := rested_at - steady - 60) > 0.001:  # with room for rounding
            return wait
        self._rested_at[user] = rested_at
        return 0
