"""PostgreSQL, for several processes that each serve their own shards.

A process claims its shards with advisory locks, and writes only through the session that holds
them. So one that has lost its claim cannot commit, even before it has noticed. It can still speak
in Discord until then: see docs/scaling.md.
"""

from __future__ import annotations

import asyncio
import secrets
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager

import asyncpg

from catsgame.runtime.database.base import (
    Connection,
    Database,
    StorageError,
    Transaction,
    Unreachable,
)
from catsgame.runtime.database.postgres import locks, sessions
from catsgame.runtime.database.postgres.connection import (
    PostgresConnection,
    PostgresReader,
    PostgresTransaction,
)
from catsgame.runtime.database.postgres.url import Address, read_url
from catsgame.runtime.shards import Shards


class Postgres(Database):
    """A PostgreSQL database, with a pool for reads and one session that locks and writes."""

    def __init__(self, address: Address, readers: asyncpg.Pool) -> None:
        super().__init__()
        self.name = address.name
        self.reader = PostgresReader(self.name, readers)
        self._address = address
        self._readers = readers
        self._writing: asyncpg.Connection | None = None
        self._mark = secrets.randbits(31)  # tells our writing sessions from other processes'
        self._reconnecting = asyncio.Lock()
        self._claimed: Shards | None = None

    @classmethod
    async def open(cls, url: str) -> Postgres:
        address = await asyncio.to_thread(read_url, url)
        await sessions.require_usable(address)
        return cls(address, await sessions.open_readers(address))

    @asynccontextmanager
    async def snapshot(self) -> AsyncIterator[Connection]:
        async with self._separate_session() as view:
            await view.execute("BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield view

    async def claim(self, shards: Shards) -> None:
        self._claimed = shards
        self._close_write_session()
        await self._write_session()

    async def renew_claim(self) -> None:
        await self._write_session()

    async def scrub(self) -> None:
        """Do nothing: no client can reach the server's log and free space."""

    def migrating(self) -> AbstractAsyncContextManager[None]:
        return self._holding(locks.LOCKS, 0)

    def taking_turn(self, queue: int) -> AbstractAsyncContextManager[None]:
        return self._holding(locks.TURNS, queue)

    async def check_integrity(self, *, thorough: bool) -> None:
        """Do nothing: the server looks after its own files."""

    @asynccontextmanager
    async def _transaction(self) -> AsyncIterator[Transaction]:
        raw = await self._write_session()
        try:
            yield PostgresTransaction(self.name, raw)
        except Unreachable:
            raw.terminate()
            raise
        finally:
            if not raw.is_closed() and raw.is_in_transaction():
                try:
                    await PostgresConnection(self.name, raw).execute("ROLLBACK")
                except StorageError:
                    raw.terminate()

    async def _write_session(self) -> asyncpg.Connection:
        """Return the session that writes. A new one must take the shards' locks first."""
        async with self._reconnecting:
            if self._writing is None or self._writing.is_closed():
                raw = await sessions.open_session(self._address)
                try:
                    session = PostgresConnection(self.name, raw)
                    await locks.become_writer(session, self._mark, self.name)
                    if self._claimed:
                        await locks.claim_shards(session, self._claimed, self.name)
                except BaseException:
                    raw.terminate()
                    raise
                self._writing = raw
            return self._writing

    @asynccontextmanager
    async def _holding(self, *lock: int) -> AsyncIterator[None]:
        async with self._separate_session() as holder:
            await holder.fetch("SELECT pg_advisory_lock(?, ?)", *lock)
            yield

    @asynccontextmanager
    async def _separate_session(self) -> AsyncIterator[Connection]:
        raw = await sessions.open_session(self._address)
        try:
            yield PostgresConnection(self.name, raw, timed=False)
        finally:
            raw.terminate()

    def _close_write_session(self) -> None:
        if self._writing:
            self._writing.terminate()

    async def _disconnect(self) -> None:
        # Nothing is in hand by now, and closing politely would wait for a server that hangs.
        self._readers.terminate()
        self._close_write_session()
