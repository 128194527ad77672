"""Barring, lifting, resetting and voiding. Each is one transaction with its entry in the log."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from catsgame.features.moderation import log
from catsgame.features.moderation.log import Deed, Entry
from catsgame.games import bars
from catsgame.games.bars import Bar
from catsgame.games.game import ANONYMOUS, Game
from catsgame.games.service import Games
from catsgame.runtime.database.base import Connection, Database
from catsgame.runtime.jobs import Job, Jobs

DROP_BARS = "drop_bars"  # a job, whose subject is the server

ResetRatings = Callable[[Connection, int, int], Awaitable[None]]  # given the server and the user


class Case(NamedTuple):
    guild_id: int
    user: int
    manager: int


class Deeds:
    def __init__(
        self, database: Database, games: Games, jobs: Jobs, reset_ratings: ResetRatings
    ) -> None:
        self._database = database
        self._games = games
        self._jobs = jobs
        self._reset_ratings = reset_ratings
        jobs.handle(DROP_BARS, lambda n: database.transact(lambda c: self._drop_expired(c, n)))

    async def bar(self, case: Case, seconds: int | None) -> None:
        ends_at = self._games.now() + seconds if seconds else None

        async def record(connection: Connection) -> None:
            await self._record(connection, case, Deed.BAR, ends_at=ends_at)
            await self._drop_expired(connection, case.guild_id)

        await self._games.bar(case.guild_id, Bar(case.user, ends_at, case.manager), record)

    async def lift(self, case: Case) -> None:
        async def lift(connection: Connection) -> None:
            if await bars.lift(connection, case.guild_id, case.user):
                await self._record(connection, case, Deed.LIFT)

        await self._database.transact(lift)

    async def reset(self, case: Case) -> None:
        async def reset(connection: Connection) -> None:
            await self._reset_ratings(connection, case.guild_id, case.user)
            await self._record(connection, case, Deed.RESET)

        await self._database.transact(reset)

    async def void(self, case: Case, game: Game) -> None:
        async def record(connection: Connection, voided: Game) -> None:
            for user in sorted({voided.x, voided.o} - {ANONYMOUS}):
                await self._record(connection, case._replace(user=user), Deed.VOID, game_id=game.id)
            await self._games.owe_board(connection, voided)

        await self._games.change(game, lambda g, _: g.void(), record)

    async def _record(
        self,
        connection: Connection,
        case: Case,
        deed: Deed,
        game_id: int | None = None,
        ends_at: float | None = None,
    ) -> None:
        entry = Entry(self._games.new_id(), *case, deed, self._games.now(), game_id, ends_at)
        await log.add(connection, entry)

    async def _drop_expired(self, connection: Connection, guild_id: int) -> None:
        """A bar cannot be erased, so it must not be kept for longer than it lasts."""
        now = self._games.now()
        if next_end := await bars.drop_expired(connection, guild_id, now):
            job = Job(DROP_BARS, guild_id, guild_id)
            await self._jobs.schedule(connection, [job], next_end - now)
