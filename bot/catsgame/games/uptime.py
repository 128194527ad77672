"""Giving back the time during which nobody could move.

Each shard that we can hear writes a heartbeat. After a gap in them, whatever its cause, every
deadline on that shard moves on by the gap before any clock is judged.
"""

import asyncio
import math
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from catsgame.games.clocks import Clocks
from catsgame.games.service import SHOW_BOARD
from catsgame.runtime.clock import Clock
from catsgame.runtime.database.base import Connection, Database, upsert
from catsgame.runtime.jobs import Job, Jobs
from catsgame.runtime.shards import Shards, shard_key
from catsgame.runtime.tasks import Tasks

# A longer silence is an outage even if nothing reported one: a suspended machine, say.
MAX_SILENCE = 10.0
# If the system clock and the steady one drift further apart than this, the first has been set.
MAX_DRIFT = 1.0
# After a long outage, this many boards per shard are redrawn with their new deadlines.
MAX_REDRAWS = 500

TimeLost = Callable[[Connection, Shards, float], Awaitable[None]]  # given since when


class _Beat(NamedTuple):
    now: float
    steady: float


class Uptime:
    def __init__(
        self, database: Database, clocks: Clocks, jobs: Jobs, tasks: Tasks, clock: Clock
    ) -> None:
        self.listeners: list[TimeLost] = []  # which run as the time is given back
        self._database = database
        self._clocks = clocks
        self._jobs = jobs
        self._tasks = tasks
        self._clock = clock
        self._beats: dict[int, _Beat] = {}  # by shard id, like the next two
        self._lost_since: dict[int, float] = {}
        self._returning: dict[int, asyncio.Task[None]] = {}
        self._lock = asyncio.Lock()

    def lost(self, shard_id: int, since: float = math.inf) -> None:
        """We cannot hear this shard, and may not have been able to ``since`` an earlier time."""
        self._beats.pop(shard_id, None)
        self._lost_since[shard_id] = min(since, self._lost_since.get(shard_id, since))

    def interrupted(self) -> None:
        """The database failed, so nobody on any shard could move."""
        self._beats.clear()

    def hears(self, guild_id: int, shard_count: int) -> bool:
        """Whether this server's presses reach us, and any time that it lost has been given back."""
        return not self._was_away(shard_key(guild_id) % shard_count)

    async def heard_from(self, guild_id: int, shard_count: int) -> None:
        """Call before judging a press, which may be the first sign that an outage is over."""
        shard_id = shard_key(guild_id) % shard_count
        if not self._was_away(shard_id):
            return
        # Presses that arrive together share one attempt, even if it fails.
        if shard_id not in self._returning or self._returning[shard_id].done():
            beat = self.beat(Shards(shard_count, (shard_id,)))
            self._returning[shard_id] = self._tasks.spawn("Extending the clocks", beat)
        await asyncio.shield(self._returning[shard_id])

    async def beat(self, shards: Shards) -> None:
        async with self._lock:
            await self._clocks.save()
            beat = _Beat(self._clock.now(), self._clock.steady())
            returned = list(filter(self._was_away, shards.ids))

            async def write(connection: Connection) -> None:
                for shard_id in returned:
                    await self._give_back(connection, Shards(shards.count, (shard_id,)), beat.now)
                await save_heartbeats(connection, shards, beat.now)

            await self._database.transact(write)
            self._beats |= dict.fromkeys(shards.ids, beat)
            for shard_id in returned:
                self._lost_since.pop(shard_id, None)

    def _was_away(self, shard_id: int) -> bool:
        if not (beat := self._beats.get(shard_id)):
            return True
        silence = self._clock.steady() - beat.steady
        return silence >= MAX_SILENCE or abs(self._clock.now() - beat.now - silence) > MAX_DRIFT

    async def _give_back(self, connection: Connection, shard: Shards, now: float) -> None:
        (shard_id,) = shard.ids
        since = await last_seen(connection, shard.count, shard_id)
        since = now if since is None else min(since, self._lost_since.get(shard_id, since))
        if since != now:
            await extend_deadlines(connection, shard, since, now)
            for listener in self.listeners:
                await listener(connection, shard, since)
        redraws = MAX_REDRAWS if abs(now - since) >= MAX_SILENCE else 0
        await self._jobs.schedule(connection, await outdated_boards(connection, shard, redraws))


async def last_seen(connection: Connection, count: int, shard_id: int) -> float | None:
    """When the shard's servers were last served, even under another shard count."""
    sql = "SELECT MAX(seen_at) FROM heartbeats WHERE shard_count <> ? OR shard_id = ?"
    seen_at: float | None = await connection.value(sql, count, shard_id)
    return seen_at


async def save_heartbeats(connection: Connection, shards: Shards, now: float) -> None:
    sql = upsert("heartbeats", "shard_count, shard_id", "seen_at")
    await connection.execute_many(sql, [(shards.count, shard_id, now) for shard_id in shards.ids])


async def extend_deadlines(
    connection: Connection, shards: Shards, since: float, now: float
) -> None:
    """Give back the time between ``since`` and ``now``, which a clock set back makes negative."""
    await connection.execute(
        "UPDATE games SET version = version + 1, deadline = CASE"
        # Nobody gets more than a full clock, even if they moved after ``since``.
        " WHEN started = 1 AND deadline - clock > ? THEN CAST(? AS DOUBLE PRECISION) + clock"
        f" ELSE deadline + ? END WHERE deadline IS NOT NULL AND {shards.sql}",
        min(since, now),
        now,
        max(0.0, now - since),
    )


async def outdated_boards(connection: Connection, shards: Shards, urgent: int) -> list[Job]:
    """Every turn that is yet to be shown, and the ``urgent`` first deadlines between people."""
    live = (
        "SELECT id, guild_id FROM games"
        f" WHERE deadline IS NOT NULL AND reachable = 1 AND {shards.sql}"
    )
    unseen = await connection.fetch(f"{live} AND on_screen = 0")
    soonest = f"{live} AND level IS NULL AND message_id IS NOT NULL ORDER BY deadline LIMIT ?"
    rows = [*unseen, *await connection.fetch(soonest, urgent)]
    return list(dict.fromkeys(Job(SHOW_BOARD, *row) for row in rows))
