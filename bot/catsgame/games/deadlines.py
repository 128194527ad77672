"""The games whose time has come: those that are overdue end, and the AI's lost turns resume."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from catsgame.games import table
from catsgame.games.ai_turns import AiTurns, Turn, moved_in
from catsgame.games.game import Game
from catsgame.games.refusals import Refusal
from catsgame.games.service import Games
from catsgame.runtime.database.base import Database, StorageError
from catsgame.runtime.jobs import TryAgain
from catsgame.runtime.shards import Shards
from catsgame.runtime.tasks import Tasks

BATCH = 1000
# Endings are stored a few at a time, so that presses get their commits in between.
STRIDE = 16


class Deadlines:
    def __init__(self, database: Database, games: Games, ai_turns: AiTurns, tasks: Tasks) -> None:
        # Given the id of a tournament's game before its clock is judged, which they may restart.
        self.checks: list[Callable[[int], Awaitable[None]]] = []
        self._database = database
        self._games = games
        self._ai_turns = ai_turns
        self._tasks = tasks
        self._checking: dict[int, asyncio.Task[None]] = {}  # by game id

    async def soonest(self, shards: Shards, before: float) -> dict[int, float]:
        """For each shard on which a clock between people runs out ``before`` then, when."""
        sql = (
            f"SELECT shard_key % {shards.count:d}, MIN(deadline) FROM games WHERE deadline < ?"
            f" AND level IS NULL AND started = 1 AND on_screen = 1 AND {shards.sql} GROUP BY 1"
        )
        await self._games.clocks.save()
        return {row[0]: row[1] for row in await self._database.reader.fetch(sql, before)}

    async def serve(self, shards: Shards, now: float) -> None:
        due = await table.due(self._database.reader, shards, now, BATCH)
        for start in range(0, len(due), STRIDE):
            attending = (self._attend(*row, now) for row in due[start : start + STRIDE])
            for error in await asyncio.gather(*attending, return_exceptions=True):
                if isinstance(error, StorageError):
                    raise error
                if error:  # one game's fault must not hold up the others
                    self._tasks.report("Ending a game", error)

    async def idle(self) -> None:
        """Wait for the boards that are being checked."""
        if self._checking:
            await asyncio.wait(self._checking.values())

    async def _attend(self, game_id: int, game: Game | None, now: float) -> None:
        if game is None:
            await self._database.transact(lambda c: table.set_aside(c, game_id, now))
        elif game.in_tournament and game.on_screen:
            if game_id not in self._checking:
                self._checking[game_id] = self._tasks.spawn("Checking", self._check(game, now))
        elif not game.ai_to_move:
            await self._run_out(game, now)
        elif not self._ai_turns.is_thinking(game):
            self._tasks.spawn("Resuming the AI", self._show(self._ai_turns.begin(game)))

    async def _check(self, game: Game, now: float) -> None:
        """A deleted board, of which Discord tells us nothing, must cost nobody a tournament."""
        try:
            with suppress(TryAgain):  # the next sweep finds it again
                for check in self.checks:
                    await check(game.id)
                await self._run_out(game, now)
        finally:
            del self._checking[game.id]

    async def _run_out(self, game: Game, now: float) -> None:
        with suppress(Refusal):  # erased meanwhile
            await self._games.run_out(self._games.clocks.applied_to(game), now)

    async def _show(self, turn: Turn) -> None:
        if game := await moved_in(turn):
            await self._games.show_soon(game)
