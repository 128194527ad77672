"""Erasing a user from every feature, and then from the database's files."""

from collections.abc import Awaitable, Callable, Sequence

from catsgame.games import bars
from catsgame.games.game import Game
from catsgame.games.service import Games
from catsgame.runtime.database.base import Connection, Database
from catsgame.runtime.jobs import Job, Jobs

SCRUB = "scrub"
SCRUB_EVERY = 15  # seconds: those who are erased within one such span share a scrub

Eraser = Callable[[Connection, int], Awaitable[None]]


class Erasure:
    """``erasers`` are the features' own. Each removes all that it holds about a user."""

    def __init__(
        self, database: Database, games: Games, jobs: Jobs, erasers: Sequence[Eraser]
    ) -> None:
        self._reader = database.reader
        self._games = games
        self._jobs = jobs
        self._erasers = erasers
        jobs.handle(SCRUB, lambda _: database.scrub())

    async def keeps_a_bar(self, user: int) -> bool:
        return await bars.anywhere(self._reader, user, self._games.now())

    async def erase(self, user: int, asked_in: int) -> list[Game]:
        """``asked_in`` is a server of this process. Returns the games that were ended."""

        async def scrub_later(connection: Connection, _: int) -> None:
            span, elapsed = divmod(self._games.now(), SCRUB_EVERY)
            scrub = Job(SCRUB, int(span), asked_in)
            await self._jobs.schedule(connection, [scrub], SCRUB_EVERY - elapsed)

        return await self._games.erase(user, [*self._erasers, scrub_later])
