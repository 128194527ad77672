"""Runs SQL and transactions on PostgreSQL's sessions."""

from __future__ import annotations

import asyncio
import itertools
import re
from collections.abc import AsyncIterator, Sequence
from contextlib import (
    AbstractAsyncContextManager,
    AsyncExitStack,
    asynccontextmanager,
    nullcontext,
    suppress,
)
from functools import lru_cache
from typing import TYPE_CHECKING

import asyncpg

from catsgame.runtime.database.base import Connection, Row, Statement, Transaction, in_background
from catsgame.runtime.database.postgres.errors import translated

if TYPE_CHECKING:
    from asyncpg.pool import PoolConnectionProxy

TIMEOUT_SECONDS = 10

# Two writes to one row conflict at this level, which is all that we rely on. SERIALIZABLE would
# also let other shards' presses abort the extension of deadlines, again and again.
_BEGIN = "BEGIN ISOLATION LEVEL REPEATABLE READ"
# Hosted databases come with the views and tables of their extensions, which are left out.
_COLUMNS = """
    SELECT relname, attname FROM pg_class c
    JOIN pg_namespace n ON n.oid = relnamespace JOIN pg_attribute ON attrelid = c.oid
    WHERE nspname = current_schema() AND relkind IN ('r', 'p') AND attnum > 0 AND NOT attisdropped
    AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = c.oid AND deptype = 'e')
    ORDER BY relname, attnum
"""


class PostgresConnection(Connection):
    """Runs SQL on a pool or on one session. Unless ``timed``, a query may take any time."""

    def __init__(
        self, name: str, raw: asyncpg.Pool | asyncpg.Connection, *, timed: bool = True
    ) -> None:
        self._name = name
        self._raw = raw
        self._timeout = TIMEOUT_SECONDS if timed else None

    async def fetch(self, sql: str, *values: object) -> Sequence[Row]:
        with translated(self._name):
            async with self._session() as raw:
                rows = await raw.fetch(_numbered(sql), *values, timeout=self._timeout)
        return [tuple(row) for row in rows]

    async def execute(self, sql: str, *values: object) -> int:
        with translated(self._name):
            async with self._session() as raw:
                status = await raw.execute(_numbered(sql), *values, timeout=self._timeout)
        count = status.rpartition(" ")[2]
        return int(count) if count.isdigit() else 0

    async def execute_many(self, sql: str, rows: Sequence[Row]) -> None:
        with translated(self._name):
            async with self._session() as raw:
                await raw.executemany(_numbered(sql), rows, timeout=self._timeout)

    async def stream(self, sql: str, size: int) -> AsyncIterator[Sequence[Row]]:
        await self.execute(f"DECLARE streamed NO SCROLL CURSOR FOR {sql}")
        with translated(self._name):
            async with self._session() as raw:
                # Prepared afresh, since a cached statement would keep the last cursor's columns.
                batch = await raw.prepare(f"FETCH {size:d} FROM streamed")
                while rows := await batch.fetch():
                    yield [tuple(row) for row in rows]
        await self.execute("CLOSE streamed")

    async def tables(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for table, column in await self.fetch(_COLUMNS):
            found.setdefault(table, []).append(column)
        return found

    def _session(self) -> AbstractAsyncContextManager[asyncpg.Connection | PoolConnectionProxy]:
        assert not isinstance(self._raw, asyncpg.Pool)
        return nullcontext(self._raw)


class PostgresReader(PostgresConnection):
    """Reads through a pool, half of which is kept from the background so that no press queues."""

    _raw: asyncpg.Pool

    def __init__(self, name: str, pool: asyncpg.Pool) -> None:
        super().__init__(name, pool)
        self._background_room = asyncio.Semaphore(pool.get_max_size() // 2)

    @asynccontextmanager
    async def _session(self) -> AsyncIterator[PoolConnectionProxy]:
        async with AsyncExitStack() as stack:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                if in_background.get():
                    await stack.enter_async_context(self._background_room)
                raw = await stack.enter_async_context(self._raw.acquire(timeout=TIMEOUT_SECONDS))
            yield raw


class PostgresTransaction(PostgresConnection, Transaction):
    _raw: asyncpg.Connection

    def __init__(self, name: str, raw: asyncpg.Connection) -> None:
        super().__init__(name, raw)
        self.pending = [_BEGIN]

    async def run_script(self, script: str) -> None:
        with translated(self._name):
            async with self._session() as raw:
                await raw.execute(script)  # with no time limit: a migration may take long

    async def commit(self, last: Sequence[Statement]) -> Sequence[int | Exception]:
        if self.pending == [_BEGIN] and len({statement.sql for statement in last}) == 1:
            with suppress(RuntimeError):  # then the slow way finds which one was rejected
                return await self._commit_alike(last)
        outcomes = await self._run_apart(last) if last else []
        self.pending.append("COMMIT")
        with translated(self._name):
            if await self._send_pending() != "COMMIT":
                raise RuntimeError("PostgreSQL rolled back, after an error that was ignored.")
        return outcomes

    async def _commit_alike(self, statements: Sequence[Statement]) -> Sequence[int]:
        """Commit in one trip instead of three. The driver makes a batch atomic by itself."""
        self.pending.clear()
        try:
            if len(statements) == 1:
                return [await self.execute(statements[0].sql, *statements[0].values)]
            return await self._execute_each(statements[0].sql, [values for _, values in statements])
        except RuntimeError:
            # A driver that rejects the values leaves a transaction open, and the next BEGIN fails.
            await self.execute("ROLLBACK")
            self.pending.append(_BEGIN)
            raise

    async def _run_apart(self, statements: Sequence[Statement]) -> Sequence[int | Exception]:
        """Run statements so that a rejected one fails alone.

        A savepoint each would double the trips, so they share one unless one is rejected.
        """

        async def run(_: Connection) -> list[int]:
            counts = []
            for sql, alike in itertools.groupby(statements, lambda statement: statement.sql):
                counts += await self._execute_each(sql, [values for _, values in alike])
            return counts

        outcome = await self.apart(run)
        if not isinstance(outcome, Exception):
            return outcome
        if len(statements) == 1:
            return [outcome]
        return [(await self._run_apart([statement]))[0] for statement in statements]

    async def _execute_each(self, sql: str, rows: Sequence[Row]) -> list[int]:
        """``execute_many`` with the rows that each changed, still in one trip."""
        counting = _numbered(f"WITH changed AS ({sql} RETURNING 1) SELECT COUNT(*) FROM changed")
        with translated(self._name):
            async with self._session() as raw:
                counts = await raw.fetchmany(counting, rows, timeout=self._timeout)
        return [count for (count,) in counts]

    @asynccontextmanager
    async def _session(self) -> AsyncIterator[asyncpg.Connection]:
        await self._send_pending()
        yield self._raw

    async def _send_pending(self) -> str | None:
        if not self.pending:
            return None
        status = await self._raw.execute("; ".join(self.pending), timeout=self._timeout)
        self.pending.clear()  # not before, or a failure here would be blamed on the next job
        return status


@lru_cache(maxsize=512)
def _numbered(sql: str) -> str:
    numbers = itertools.count(1)
    return re.sub(r"\?", lambda _: f"${next(numbers)}", sql)
