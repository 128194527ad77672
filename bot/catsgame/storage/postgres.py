"""PostgreSQL, for several processes that each serve their own shards."""

from __future__ import annotations

import itertools
import re
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager
from functools import lru_cache
from typing import TYPE_CHECKING, Literal

import asyncpg
from asyncpg import exceptions

from catsgame.core.shards import Shards
from catsgame.storage.database import (
    Conflict,
    Connection,
    Database,
    Row,
    StorageError,
    Unreachable,
)

if TYPE_CHECKING:
    from asyncpg.pool import PoolConnectionProxy

TIMEOUT_SECONDS = 10
# Advisory locks are pairs of integers: (LOCKS, 0) to migrate, (LOCKS + count, id) for a shard.
LOCKS = 0x0CA7 << 16
# A machine that vanishes would otherwise keep its shards claimed for hours.
KEEPALIVE = {
    "tcp_keepalives_idle": "20",
    "tcp_keepalives_interval": "5",
    "tcp_keepalives_count": "3",
}


class PostgresConnection(Connection):
    def __init__(self, name: str, raw: asyncpg.Pool | PoolConnectionProxy) -> None:
        self._name = name
        self._raw = raw

    async def fetch(self, sql: str, *values: object) -> Sequence[Row]:
        with _explained(self._name):
            rows = await self._raw.fetch(_numbered(sql), *values, timeout=TIMEOUT_SECONDS)
        return [tuple(row) for row in rows]

    async def execute(self, sql: str, *values: object) -> int:
        # A migration may take long, and is the only statement without parameters.
        timeout = TIMEOUT_SECONDS if values else None
        with _explained(self._name):
            status = await self._raw.execute(_numbered(sql), *values, timeout=timeout)
        count = status.rpartition(" ")[2]
        return int(count) if count.isdigit() else 0

    async def execute_many(self, sql: str, rows: Sequence[Row]) -> None:
        with _explained(self._name):
            await self._raw.executemany(_numbered(sql), rows)

    async def stream(self, sql: str, size: int) -> AsyncIterator[Sequence[Row]]:
        assert not isinstance(self._raw, asyncpg.Pool), "a cursor needs a transaction"
        with _explained(self._name):
            cursor = await self._raw.cursor(sql)
            while rows := await cursor.fetch(size):
                yield [tuple(row) for row in rows]

    async def tables(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for table, column in await self.fetch(
            "SELECT table_name, column_name FROM information_schema.columns"
            " WHERE table_schema = current_schema() ORDER BY table_name, ordinal_position"
        ):
            found.setdefault(table, []).append(column)
        return found


class Postgres(Database):
    def __init__(self, url: str, name: str, pool: asyncpg.Pool) -> None:
        super().__init__()
        self.name = name
        self.reader = PostgresConnection(name, pool)
        self._url = url
        self._pool = pool
        self._claimed: Shards | None = None
        self._claim_holder: asyncpg.Connection | None = None

    @classmethod
    async def open(cls, url: str) -> Postgres:
        name = re.sub(r"(?<=://).*@|\?.*", "", url)  # without the password
        try:
            with _explained(name):
                pool = await asyncpg.create_pool(
                    url, min_size=1, max_size=8, timeout=TIMEOUT_SECONDS, reset=_keep_session
                )
        except (ValueError, IndexError):
            raise StorageError(
                "The PostgreSQL URL is malformed. Write postgresql://user:password@host/database,"
                " and percent-encode any punctuation in the password."
            ) from None
        return cls(url, name, pool)

    def snapshot(self) -> AbstractAsyncContextManager[Connection]:
        return self._isolated("repeatable_read")

    async def claim(self, shards: Shards) -> None:
        holder = await self._connect()
        try:
            with _explained(self.name):
                got_all = await holder.fetchval(
                    "SELECT bool_and(pg_try_advisory_lock($1, id)) FROM unnest($2::int[]) id",
                    LOCKS + shards.count,
                    shards.ids,
                )
                # Shards of different counts overlap, whatever their ids.
                other_count = await holder.fetchval(
                    "SELECT 1 FROM pg_locks l JOIN pg_database d ON d.oid = l.database"
                    " WHERE locktype = 'advisory' AND d.datname = current_database()"
                    " AND classid::bigint - $1 BETWEEN 1 AND 65535 AND classid::bigint - $1 <> $2",
                    LOCKS,
                    shards.count,
                )
            if other_count or not got_all:
                raise StorageError(
                    f"Another catsgame process is already using {self.name} for these shards."
                    " Stop it, or give every process the same shards.count and its own shards.ids."
                )
        except BaseException:
            holder.terminate()
            raise
        self._claimed, self._claim_holder = shards, holder

    async def renew_claim(self) -> None:
        if self._claimed and self._claim_holder and self._claim_holder.is_closed():
            await self.claim(self._claimed)

    @asynccontextmanager
    async def migrating(self) -> AsyncIterator[None]:
        holder = await self._connect()
        try:
            with _explained(self.name):
                await holder.execute("SELECT pg_advisory_lock($1, 0)", LOCKS)
            yield
        finally:
            holder.terminate()

    async def check_integrity(self, *, thorough: bool) -> None:
        """The server looks after its own files."""

    def _transaction(self) -> AbstractAsyncContextManager[Connection]:
        return self._isolated("serializable")

    @asynccontextmanager
    async def _isolated(
        self, isolation: Literal["serializable", "repeatable_read"]
    ) -> AsyncIterator[Connection]:
        with _explained(self.name):
            async with self._pool.acquire() as raw, raw.transaction(isolation=isolation):
                yield PostgresConnection(self.name, raw)

    async def _connect(self) -> asyncpg.Connection:
        with _explained(self.name):
            return await asyncpg.connect(
                self._url, timeout=TIMEOUT_SECONDS, server_settings=KEEPALIVE
            )

    async def _disconnect(self) -> None:
        await self._pool.close()
        if self._claim_holder:
            await self._claim_holder.close()


async def _keep_session(_: object) -> None:
    """Pooled connections hold no state, so skip the round trip that would reset it."""


@lru_cache(maxsize=512)
def _numbered(sql: str) -> str:
    numbers = itertools.count(1)
    return re.sub(r"\?", lambda _: f"${next(numbers)}", sql)


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except exceptions.TransactionRollbackError as error:
        raise Conflict(str(error)) from error
    except (exceptions.IntegrityConstraintViolationError, exceptions.DataError, ValueError):
        raise  # our own fault, or a malformed URL
    except (
        OSError,
        exceptions.InterfaceError,
        exceptions.InternalClientError,
        exceptions.OperatorInterventionError,
        exceptions.PostgresConnectionError,
    ) as error:
        raise Unreachable(f"Cannot reach {name}: {str(error) or 'timed out'}.") from error
    except exceptions.PostgresError as error:
        raise StorageError(f"Cannot use {name}: {error}.") from error
