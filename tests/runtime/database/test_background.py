"""Work that no press is waiting for gives way to the rest, and is still all done."""

import asyncio

import pytest

from catsgame.runtime.database.base import Conflict, in_background
from catsgame.runtime.database.postgres.sessions import READERS
from tests.runtime.database.test_transactions import INSERT, add, added, together


def behind(call, *arguments):
    async def run():
        in_background.set(True)
        return await call(*arguments)

    return asyncio.create_task(run())


async def test_a_press_waits_for_one_job_of_a_backlog_and_not_for_all(database):
    presses = []

    async def press():
        presses.append(asyncio.create_task(database.transact(lambda _: added(database))))
        await asyncio.sleep(0)

    backlog = [behind(database.transact, add(n, press if n == 2 else None)) for n in range(10)]
    assert await asyncio.gather(*backlog) == await added(database) == list(range(10))
    assert await presses[0] == [0, 1, 2]


async def test_a_backlog_shares_a_commit_while_nothing_else_waits(database):
    works = add(1), add(2), lambda _: added(database)
    assert await asyncio.gather(*(behind(database.transact, work) for work in works)) == [1, 2, []]


async def test_presses_that_never_stop_do_not_starve_a_backlog(database):
    backlog = asyncio.gather(*(behind(database.transact, add(n)) for n in range(5)))
    presses = []

    async def press(_):
        if not backlog.done() and len(presses) < 50:
            presses.append(asyncio.create_task(database.transact(press)))
            await asyncio.sleep(0)

    await database.transact(press)
    await backlog
    assert len(presses) < 10
    await asyncio.gather(*presses)


async def test_a_backlog_that_gives_way_after_a_conflict_does_each_job_once(database):
    presses = []

    async def collide():
        if not presses:
            presses.append(asyncio.create_task(database.write(INSERT, 9)))
            raise Conflict

    works = add(1), add(2, collide), add(3)
    jobs = [behind(database.transact, work) for work in works] + [behind(database.write, INSERT, 4)]
    assert [*await asyncio.gather(*jobs), await presses[0]] == [1, 2, 3, 1, 1]
    assert await added(database) == [1, 2, 3, 4, 9]


async def test_what_a_commit_starts_is_not_put_in_the_background(database):
    heard = []

    async def work(transaction):
        transaction.after_commit(lambda: heard.append(in_background.get()))

    await behind(together, database, work)
    assert heard == [False]


@pytest.mark.parametrize("location", ["postgres"], indirect=True)
async def test_slow_reads_in_the_background_leave_a_session_for_a_press(database):
    wait = "SELECT pg_advisory_xact_lock_shared(7)"
    async with database.snapshot() as holder:
        await holder.fetch("SELECT pg_advisory_lock(7)")
        reads = [behind(database.reader.fetch, wait) for _ in range(2 * READERS)]
        await asyncio.sleep(0)
        assert await added(database) == []
        assert not any(read.done() for read in reads)
    await asyncio.gather(*reads)
