"""Work that the bot owes later. A job is a row, written in the transaction that causes it.

The row goes only after its handler has returned, so a crash makes a job run twice, never not at
all: a handler must be safe to repeat. There is one row for each kind and subject.
"""

import itertools
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass

from catsgame.runtime.clock import Clock
from catsgame.runtime.database.base import Database, Row, StorageError, Transaction, placeholders
from catsgame.runtime.due_rows import DueRows, RowKey, TryAgain, pause_after
from catsgame.runtime.shards import Shards, shard_key
from catsgame.runtime.tasks import Tasks

_ROWS_AT_ONCE = 200
_SCHEDULE = """
    INSERT INTO jobs (kind, subject, shard_key, due_at, attempts, version) VALUES {rows}
    ON CONFLICT (kind, subject)
    DO UPDATE SET due_at = excluded.due_at, attempts = 0, version = jobs.version + 1
"""
_LOAD = "SELECT version, attempts FROM jobs WHERE kind = ? AND subject = ? AND due_at <= ?"
# A job that was scheduled anew while it ran has a later version, and so runs again.
_SAME_JOB = "kind = ? AND subject = ? AND version = ?"

JobHandler = Callable[[int], Awaitable[None]]  # given the subject


@dataclass(frozen=True, slots=True)
class Job:
    kind: str  # stored, so never renamed
    subject: int  # the id of what it is about, and never a user's
    guild_id: int  # the process that serves this server runs it


class Jobs:
    def __init__(self, database: Database, shards: Shards, tasks: Tasks, clock: Clock) -> None:
        self.rows = DueRows("jobs", "kind, subject", self._run, database, shards, tasks, clock)
        self._database = database
        self._tasks = tasks
        self._clock = clock
        self._handlers: dict[str, JobHandler] = {}
        self._needing_server: list[str] = []

    def handle(
        self, kind: str, handler: JobHandler, at_once: int = 2000, *, needs_server: bool = True
    ) -> None:
        """Name the handler of a kind of job.

        A job whose subject is a server waits while the bot is not in it, if it ``needs_server``.
        """
        self._handlers[kind] = handler
        self._needing_server += [kind] * needs_server
        self.rows.add_kind(kind, at_once)

    async def schedule(
        self, transaction: Transaction, jobs: Iterable[Job], delay: float = 0
    ) -> None:
        """Add jobs, or replace those of the same kind and subject."""
        due_at = self._clock.now() + delay
        rows = [(j.kind, j.subject, shard_key(j.guild_id), due_at) for j in dict.fromkeys(jobs)]
        for first in range(0, len(rows), _ROWS_AT_ONCE):
            some = rows[first : first + _ROWS_AT_ONCE]
            sql = _SCHEDULE.format(rows=", ".join(["(?, ?, ?, ?, 0, 0)"] * len(some)))
            await transaction.execute(sql, *itertools.chain(*some))
        if rows and delay <= 0:
            transaction.after_commit(self.rows.wake)

    async def due_at(self, transaction: Transaction, job: Job) -> float | None:
        sql = "SELECT due_at FROM jobs WHERE kind = ? AND subject = ?"
        due_at: float | None = await transaction.value(sql, job.kind, job.subject)
        return due_at

    async def pause(self, transaction: Transaction, guild_id: int) -> None:
        """Stop the jobs that need this server."""
        await self._set_due(transaction, guild_id, None)

    async def resume(self, transaction: Transaction, guild_id: int) -> None:
        """Run the jobs that need this server. Each works out whether its time has come."""
        await self._set_due(transaction, guild_id, self._clock.now())
        transaction.after_commit(self.rows.wake)

    async def cancel(self, transaction: Transaction, guild_id: int) -> None:
        """Delete every job whose subject is this server."""
        sql = (
            f"DELETE FROM jobs WHERE kind IN ({placeholders(len(self._handlers))}) AND subject = ?"
        )
        await transaction.execute(sql, *self._handlers, guild_id)

    async def _set_due(self, transaction: Transaction, guild_id: int, due_at: float | None) -> None:
        kinds = self._needing_server
        await transaction.execute(
            "UPDATE jobs SET due_at = ?, attempts = 0, version = version + 1"
            f" WHERE kind IN ({placeholders(len(kinds))}) AND subject = ?",
            due_at, *kinds, guild_id,
        )  # fmt: skip

    async def _run(self, key: RowKey) -> bool:
        """Run a job, and return whether it was made due again meanwhile.

        Only that wakes the others, so a backlog is worked off a sweep at a time, behind presses.
        """
        for version, attempts in await self._if_due(key):
            if await self._attempt(*key):
                sql, values = f"DELETE FROM jobs WHERE {_SAME_JOB}", []
            else:
                sql = f"UPDATE jobs SET attempts = ?, due_at = ? WHERE {_SAME_JOB}"
                values = [attempts + 1, self._clock.now() + pause_after(attempts + 1)]
            is_replaced = not await self._database.write(sql, *values, *key, version)
            return is_replaced and bool(await self._if_due(key))
        return False

    async def _if_due(self, key: RowKey) -> Sequence[Row]:
        return await self._database.reader.fetch(_LOAD, *key, self._clock.now())

    async def _attempt(self, kind: str, subject: int) -> bool:
        try:
            await self._handlers[kind](subject)
        except TryAgain:
            return False
        except StorageError:
            raise  # not the job's fault, so it costs no attempt
        except Exception as error:
            self._tasks.report(f"Job {kind} {subject}", error)
            return False
        return True
