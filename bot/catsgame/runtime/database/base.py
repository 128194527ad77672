"""What both databases offer, and the one writer that commits for everybody."""

from __future__ import annotations

import asyncio
import random
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from contextvars import Context, ContextVar
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from catsgame.runtime.shards import Shards

T = TypeVar("T")
Row = Sequence[Any]

MAX_GROUP = 64
MAX_CONFLICTS = 20

# Set by a task that no press is waiting for. Its reads and writes then give way to the others.
in_background = ContextVar("in_background", default=False)


class StorageError(Exception):
    """The database cannot be used, for now or at all. The message is written for the host."""


class Unreachable(StorageError):
    """The database server did not answer. Unlike a bad setting, this may pass by itself."""


class ShardsTaken(StorageError):
    """Another process holds shards that this one asked for, or has taken them over."""


class Conflict(StorageError):
    """Another process's transaction got in the way. Running ours again is safe."""


class Damaged(StorageError):
    """The file is not a sound database."""


class FileLost(StorageError):
    """The file was taken from under the bot. This lasts until a restart, and has been logged."""


class Statement(NamedTuple):
    sql: str
    values: Row


class Connection(ABC):
    """Runs SQL whose parameters are written as ``?``."""

    @abstractmethod
    async def fetch(self, sql: str, *values: object) -> Sequence[Row]: ...

    @abstractmethod
    async def execute(self, sql: str, *values: object) -> int:
        """Return the number of rows changed."""

    @abstractmethod
    async def execute_many(self, sql: str, rows: Sequence[Row]) -> None: ...

    @abstractmethod
    def stream(self, sql: str, size: int) -> AsyncIterator[Sequence[Row]]:
        """A long result in batches. Only inside a transaction or a snapshot."""

    @abstractmethod
    async def tables(self) -> dict[str, list[str]]:
        """The names of the tables and of their columns."""

    async def value(self, sql: str, *values: object) -> Any:
        rows = await self.fetch(sql, *values)
        return rows[0][0] if rows else None


class Transaction(Connection):
    """A trip to the database costs more than what it carries, so none is made just to begin."""

    pending: list[str]  # such as BEGIN and SAVEPOINT: these go ahead of the next statement
    callbacks: list[Callable[[], object]]

    def after_commit(self, callback: Callable[[], object]) -> None:
        """Call this once the work is durable, and not at all if it is rolled back."""
        self.callbacks.append(callback)

    @abstractmethod
    async def run_script(self, script: str) -> None:
        """Run any number of statements, as the database itself reads them."""

    @abstractmethod
    async def commit(self, last: Sequence[Statement]) -> Sequence[int | Exception]:
        """Run ``last`` and commit. Each gives the rows that it changed, or why it was rejected."""

    async def apart(self, work: Work[T]) -> T | Exception:
        """Run ``work`` so that, if it raises, only its own changes are undone. Do not nest it.

        The commit releases the savepoints, which spares each a trip.
        """
        self.pending.append("SAVEPOINT job")
        outcome: T | Exception
        earlier_callbacks = len(self.callbacks)
        try:
            outcome = await work(self)
        except (Conflict, Unreachable):
            raise  # the whole transaction is lost
        except Exception as error:
            await self.execute("ROLLBACK TO job")
            del self.callbacks[earlier_callbacks:]
            outcome = error
        return outcome


Work = Callable[[Transaction], Awaitable[T]]


@dataclass(slots=True, eq=False)
class _Job:
    work: Work[Any] | Statement
    result: asyncio.Future[Any]

    def settle(self, outcome: object) -> None:
        if self.result.done():
            return
        if isinstance(outcome, Exception):
            self.result.set_exception(outcome)
        else:
            self.result.set_result(outcome)


class Database(ABC):
    """``reader`` sees only what is committed. Changes go through ``transact`` or ``write``."""

    name: str  # safe to log
    reader: Connection

    def __init__(self) -> None:
        self._urgent: list[_Job] = []
        self._background: list[_Job] = []
        self._writer: asyncio.Task[None] | None = None

    async def transact(self, work: Work[T]) -> T:
        """Run ``work`` atomically and return once it is durable.

        Work that arrives during a commit shares the next one, which spreads the cost of the sync
        to disk. After a conflict with another process ``work`` is rolled back and run again, so it
        must have no effects outside the database.
        """
        result: T = await self._submit(work)
        return result

    async def write(self, sql: str, *values: object) -> int:
        """``transact`` for one statement, at a fraction of the cost. Returns the rows changed."""
        changed: int = await self._submit(Statement(sql, values))
        return changed

    async def close(self) -> None:
        try:
            if self._writer:
                await self._writer
        finally:
            await self._disconnect()

    @abstractmethod
    def snapshot(self) -> AbstractAsyncContextManager[Connection]:
        """A view that later writes do not change, on its own connection: no other read waits."""

    @abstractmethod
    async def claim(self, shards: Shards) -> None:
        """Keep other processes off these shards until ``close``, or raise StorageError."""

    @abstractmethod
    async def renew_claim(self) -> None:
        """Make sure that the database is still ours, or raise StorageError."""

    @abstractmethod
    async def scrub(self) -> None:
        """Clear erased rows out of the files, as far as docs/privacy.md promises.

        Raises StorageError if that has to be tried again later.
        """

    @abstractmethod
    def migrating(self) -> AbstractAsyncContextManager[object]:
        """Keep other processes from migrating meanwhile."""

    def taking_turn(self, queue: int) -> AbstractAsyncContextManager[object]:
        """Wait behind the other processes in this queue, if the database can be shared."""
        return nullcontext()

    @abstractmethod
    async def check_integrity(self, *, thorough: bool) -> None:
        """Raise StorageError on damage. Unless ``thorough``, the time taken is bounded."""

    @abstractmethod
    def _transaction(self) -> AbstractAsyncContextManager[Transaction]:
        """Rolled back if the block raises."""

    @abstractmethod
    async def _disconnect(self) -> None: ...

    def _submit(self, work: Work[Any] | Statement) -> asyncio.Future[Any]:
        job = _Job(work, asyncio.get_running_loop().create_future())
        (self._background if in_background.get() else self._urgent).append(job)
        if self._writer is None or self._writer.done():
            # Its callbacks must not inherit ``in_background`` from whoever happened to come first.
            self._writer = asyncio.create_task(self._serve(), context=Context())
        return job.result

    async def _serve(self) -> None:
        """Commit from the two queues in turn, so that neither can starve the other."""
        while self._urgent or self._background:
            for queue in self._urgent, self._background:
                group = queue[:MAX_GROUP]
                await self._commit(group, gives_way=queue is self._background)
                queue[: len(group)] = _unsettled(group)

    async def _commit(self, group: list[_Job], *, gives_way: bool) -> None:
        conflicts = 0
        while group := _unsettled(group):
            try:
                outcomes = await self._attempt(group, gives_way=gives_way)
            except Exception as error:
                if isinstance(error, Conflict) and conflicts < MAX_CONFLICTS:
                    conflicts += 1
                    await asyncio.sleep(random.uniform(0, 0.005 * conflicts))
                    continue
                outcomes = dict.fromkeys(group, error)
            for job, outcome in outcomes.items():
                job.settle(outcome)
            return

    async def _attempt(self, group: list[_Job], *, gives_way: bool) -> dict[_Job, object]:
        """Commit a group. If it ``gives_way``, it stops short once something urgent is waiting."""
        outcomes: dict[_Job, object] = {}
        last = {job: job.work for job in group if isinstance(job.work, Statement)}
        async with self._transaction() as transaction:
            callbacks = transaction.callbacks = []
            for job in group:
                if not isinstance(work := job.work, Statement):
                    run = transaction.apart(work) if len(group) > 1 else work(transaction)
                    outcomes[job] = await run
                    if gives_way and self._urgent:
                        break
            outcomes.update(zip(last, await transaction.commit(list(last.values())), strict=True))
        # Through the loop, so that one that raises cannot make a commit look as if it had failed.
        for callback in callbacks:
            asyncio.get_running_loop().call_soon(callback)
        return outcomes


def _unsettled(jobs: list[_Job]) -> list[_Job]:
    return [job for job in jobs if not job.result.done()]


def placeholders(count: int) -> str:
    return ", ".join("?" * count)


def upsert(table: str, key: str, columns: str) -> str:
    """SQL that inserts or replaces a row. Its parameters are the key's, then the columns'."""
    names = [name.strip() for name in columns.split(",")]
    changes = ", ".join(f"{name} = excluded.{name}" for name in names)
    values = placeholders(key.count(",") + 1 + len(names))
    return (
        f"INSERT INTO {table} ({key}, {columns}) VALUES ({values})"
        f" ON CONFLICT ({key}) DO UPDATE SET {changes}"
    )
