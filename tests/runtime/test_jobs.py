import asyncio

import pytest

from catsgame.runtime.clock import Clock
from catsgame.runtime.database.base import Unreachable
from catsgame.runtime.due_rows import TryAgain
from catsgame.runtime.jobs import Job, Jobs
from catsgame.runtime.monitoring.metrics import Metrics
from catsgame.runtime.shards import Shards
from catsgame.runtime.tasks import Tasks

ON_SHARD_0, ON_SHARD_1 = 2 << 22, 3 << 22


class Process:
    """Runs the job "note", which is recorded and then does what ``work`` says."""

    def __init__(self, database, shards=None):
        self.now, self.ran, self.work = 1000.0, [], None
        self.database, self.tasks = database, Tasks(Metrics())
        self.jobs = Jobs(database, shards or Shards(), self.tasks, Clock(lambda: self.now))
        self.jobs.handle("note", self._note)

    async def _note(self, subject):
        self.ran.append(subject)
        if self.work:
            await self.work(subject)

    async def schedule(self, subject, delay=0, guild_id=0):
        job = Job("note", subject, guild_id)
        await self.database.transact(lambda c: self.jobs.schedule(c, [job], delay))

    async def sweep(self, after=0):
        self.now += after
        await self.jobs.rows.serve()
        await self.idle()

    async def idle(self):
        while in_hand := self.jobs.rows.in_hand():
            await asyncio.wait(in_hand)

    async def rows(self):
        return await self.database.reader.fetch("SELECT subject, attempts, due_at FROM jobs")


@pytest.fixture
def process(database):
    return Process(database)


async def test_a_job_runs_once_when_it_is_due(process):
    await process.schedule(1, 60)
    await process.schedule(2, 30)
    await process.schedule(3)
    await process.idle()
    assert process.ran == [3]
    await process.sweep(after=29)
    assert process.ran == [3]
    await process.sweep(after=31)
    await process.sweep(after=1000)
    assert process.ran == [3, 2, 1]
    assert await process.rows() == []


async def test_a_job_goes_with_a_transaction_that_is_rolled_back(process):
    async def refuse(connection):
        await process.jobs.schedule(connection, [Job("note", 1, 0)])
        raise LookupError

    with pytest.raises(LookupError):
        await process.database.transact(refuse)
    await process.sweep()
    assert process.ran == []


async def test_a_job_that_a_crash_cut_short_runs_again(process):
    started = asyncio.Event()

    async def hang(_):
        started.set()
        await asyncio.Event().wait()

    process.work = hang
    await process.schedule(1)
    await started.wait()
    await process.jobs.rows.serve()
    assert process.ran == [1], "it must not overlap itself"
    await process.tasks.close()
    successor = Process(process.database)
    await successor.sweep()
    assert successor.ran == [1]


async def test_a_job_that_is_owed_again_while_it_runs_runs_once_more(process):
    async def owe_again(subject):
        process.work = None
        for _ in range(10):
            await process.schedule(subject)

    process.work = owe_again
    await process.schedule(1)
    await process.idle()
    assert process.ran == [1, 1]


async def test_jobs_that_put_themselves_off_do_not_hurry_a_backlog(process):
    process.jobs.handle("slow", process._note, at_once=2)

    def schedule(subjects, delay):
        jobs = [Job("slow", subject, 0) for subject in subjects]
        return process.database.transact(lambda t: process.jobs.schedule(t, jobs, delay))

    process.work = lambda subject: schedule([subject], 60)
    await schedule(range(10), 1)
    await process.sweep(after=1)
    assert len(process.ran) == 2


async def test_each_shard_runs_only_its_own_jobs(database):
    first, second = (Process(database, Shards(2, (n,))) for n in (0, 1))
    await first.schedule(10, guild_id=ON_SHARD_0)
    await first.schedule(11, guild_id=ON_SHARD_1)
    await first.sweep()
    await second.sweep()
    assert (first.ran, second.ran) == ([10], [11])


@pytest.mark.parametrize("error", [TryAgain, KeyError])
async def test_a_failing_job_backs_off_holds_up_no_other_and_is_kept(process, error, caplog):
    async def fail(subject):
        if subject == 1:
            raise error

    process.work = fail
    await process.schedule(1, 1)
    await process.schedule(2, 2)
    await process.sweep(after=2)
    pauses = []
    for _ in range(30):
        ((_, _, due_at),) = await process.rows()
        pauses.append(due_at - process.now)
        await process.sweep(after=pauses[-1])
    assert pauses == [2, 4, 8, 16, 32, 64, 128, 256, *[300] * 22]
    assert (sorted(process.ran[:2]), process.ran[2:]) == ([1, 2], [1] * 30)
    assert ("Traceback" in caplog.text) == (error is KeyError)
    process.work = None
    await process.sweep(after=300)
    assert await process.rows() == []


async def test_a_restart_ends_a_pause_but_hurries_no_other_job(process):
    async def fail(_):
        raise TryAgain

    process.work = fail
    await process.schedule(1)
    await process.schedule(2, 60)
    await process.idle()
    successor = Process(process.database)
    await successor.sweep()
    assert successor.ran == []
    await successor.jobs.rows.end_pauses()
    await successor.sweep()
    assert successor.ran == [1]


async def test_a_servers_jobs_wait_from_a_pause_until_they_are_resumed(process):
    await process.schedule(1, 60, guild_id=1)
    await process.schedule(2, 60, guild_id=2)
    await process.database.transact(lambda t: process.jobs.pause(t, 1))
    await process.jobs.rows.end_pauses()
    await process.sweep(after=1e6)
    assert process.ran == [2]
    await process.database.transact(lambda t: process.jobs.resume(t, 1))
    await process.idle()
    assert (process.ran, await process.rows()) == ([2, 1], [])


async def test_a_second_feature_cannot_take_over_a_kind(process):
    with pytest.raises(ValueError, match="two features handle the kind 'note' of jobs"):
        process.jobs.handle("note", process._note)


async def test_a_pause_leaves_a_job_that_needs_no_server(process):
    process.jobs.handle("scrub", process._note, needs_server=False)
    await process.database.transact(lambda t: process.jobs.schedule(t, [Job("scrub", 1, 1)], 60))
    for step in process.jobs.pause, process.jobs.resume:
        await process.database.transact(lambda t, step=step: step(t, 1))
        assert await process.rows() == [(1, 0, process.now + 60)]


@pytest.mark.parametrize("error", [None, TryAgain])
async def test_a_job_that_is_paused_while_it_runs_stays_paused(process, error):
    async def leave(subject):
        await process.database.transact(lambda t: process.jobs.pause(t, subject))
        if error:
            raise error

    process.work = leave
    await process.schedule(1, guild_id=1)
    await process.idle()
    await process.sweep(after=1e6)
    assert (process.ran, await process.rows()) == ([1], [(1, 0, None)])


async def test_a_failing_database_costs_a_job_no_attempt(process):
    async def fail(_):
        raise Unreachable("down")

    process.work = fail
    await process.schedule(1, 1)
    await process.sweep(after=1)
    assert await process.rows() == [(1, 0, process.now)]
