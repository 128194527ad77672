"""Running the rows of a table as they fall due. Jobs and messages are both such rows."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

from catsgame.runtime.clock import Clock
from catsgame.runtime.database.base import Database, in_background
from catsgame.runtime.shards import Shards
from catsgame.runtime.tasks import Tasks

# The pause doubles after each failure, up to the longest.
FIRST_PAUSE, LONGEST_PAUSE = 2, 300

RowKey = tuple[Any, ...]  # the kind comes first


class TryAgain(Exception):
    """The work met trouble that may pass, which has been logged."""


def pause_after(failures: int) -> float:
    return float(min(LONGEST_PAUSE, FIRST_PAUSE << min(failures - 1, 20)))


class DueRows:
    """Calls ``run`` for each due row of this process's shards, never twice at a time.

    ``run`` reads the row itself, and must leave it deleted, postponed or changed. It returns
    whether to look for due rows again at once.
    """

    def __init__(
        self,
        table: str,
        key_columns: str,
        run: Callable[[RowKey], Coroutine[Any, Any, bool]],
        database: Database,
        shards: Shards,
        tasks: Tasks,
        clock: Clock,
        before_serving: Callable[[], Awaitable[None]] | None = None,
    ) -> None:
        self._table = table
        self._key_columns = key_columns
        self._run = run
        self._database = database
        self._shards = shards
        self._tasks = tasks
        self._clock = clock
        self._before_serving = before_serving
        self._at_once: dict[str, int] = {}
        self._running: dict[RowKey, asyncio.Task[None]] = {}
        self._waking: asyncio.Task[None] | None = None
        self._may_be_due = False

    def add_kind(self, kind: str, at_once: int) -> None:
        if kind in self._at_once:
            raise ValueError(f"two features handle the kind {kind!r} of {self._table}")
        self._at_once[kind] = at_once

    async def end_pauses(self) -> None:
        """Make whatever has been failing due now, as a restart does."""
        sql = f"UPDATE {self._table} SET due_at = ? WHERE due_at > ? AND attempts > 0"
        now = self._clock.now()
        await self._database.write(f"{sql} AND {self._shards.sql}", now, now)

    async def serve(self) -> None:
        """Start the rows that are due. A backlog of one kind holds up no other."""
        if self._before_serving:
            await self._before_serving()
        sql = " UNION ALL ".join(
            f"SELECT * FROM (SELECT {self._key_columns} FROM {self._table} WHERE kind = ?"
            f" AND due_at <= ? AND {self._shards.sql} ORDER BY due_at LIMIT {most:d}) as_{number}"
            for number, most in enumerate(self._at_once.values())
        )
        values = [value for kind in self._at_once for value in (kind, self._clock.now())]
        due = await self._database.reader.fetch(sql, *values) if sql else ()
        room = dict(self._at_once)
        for kind, *_ in self._running:
            room[kind] -= 1
        for key in map(tuple, due):
            if key not in self._running and room[key[0]] > 0:
                room[key[0]] -= 1
                self.start(key)

    def start(self, key: RowKey) -> asyncio.Task[None]:
        """Run a row now, unless it is running already."""

        async def run() -> None:
            in_background.set(True)
            try:
                looks_again = await self._run(key)
            finally:
                del self._running[key]
            if looks_again:
                self.wake()

        if key not in self._running:
            self._running[key] = self._tasks.spawn(f"Row {key} of {self._table}", run())
        return self._running[key]

    def is_running(self, key: RowKey) -> bool:
        return key in self._running

    def wake(self) -> None:
        """Look for due rows now, instead of at the next sweep."""

        async def serve_until_quiet() -> None:
            in_background.set(True)
            while self._may_be_due:
                self._may_be_due = False
                await self.serve()

        self._may_be_due = True
        if not self._waking or self._waking.done():
            self._waking = self._tasks.spawn(f"Serving {self._table}", serve_until_quiet())

    def in_hand(self) -> list[asyncio.Task[None]]:
        return [
            task for task in (self._waking, *self._running.values()) if task and not task.done()
        ]
