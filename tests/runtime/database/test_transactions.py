"""Work that arrives together is committed together, and still succeeds or fails alone."""

import asyncio
from contextlib import suppress

import pytest

from catsgame.runtime.database import base as module
from catsgame.runtime.database.base import Conflict
from catsgame.runtime.database.sqlite.connection import SqliteConnection

INSERT = "INSERT INTO tidy_servers VALUES (?)"


def add(number, then=None):
    async def work(connection):
        await connection.execute(INSERT, number)
        if then:
            await then()
        return number

    return work


async def added(database):
    return [n for (n,) in await database.reader.fetch("SELECT * FROM tidy_servers ORDER BY 1")]


async def together(database, *works):
    return await asyncio.gather(*map(database.transact, works), return_exceptions=True)


async def test_work_that_arrives_together_shares_a_commit_that_readers_wait_for(database):
    async def look(_):
        return await added(database)

    assert await together(database, add(1), add(2), look) == [1, 2, []]
    assert await added(database) == [1, 2]


async def test_more_work_than_one_commit_takes_is_all_done(database):
    numbers = list(range(2 * module.MAX_GROUP + 1))
    assert await together(database, *map(add, numbers)) == numbers
    assert await added(database) == numbers


async def test_a_failing_neighbour_takes_only_its_own_work_back(database):
    async def refuse():
        raise LookupError

    results = await together(database, add(1), add(2, refuse), add(3), add(1), add(4))
    assert list(map(type, results)) == [int, LookupError, int, RuntimeError, int]
    assert await added(database) == [1, 3, 4]


@pytest.mark.parametrize(
    "failure",
    [
        lambda c: c.execute(INSERT, 1),
        lambda c: c.fetch("SELECT * FROM missing"),
        lambda c: {}["before any statement"],
    ],
)
async def test_a_failure_neither_fails_nor_reruns_its_neighbours(database, failure):
    runs = []

    async def count():
        runs.append(None)

    first, failed, last = await together(database, add(1, count), failure, add(2, count))
    assert (first, last, len(runs)) == (1, 2, 2)
    assert isinstance(failed, Exception)
    assert await added(database) == [1, 2]


@pytest.mark.parametrize("neighbours", [[], [add(2)]])
async def test_work_that_ignores_an_error_is_never_called_saved_in_vain(database, neighbours):
    async def careless(connection):
        await connection.execute(INSERT, 1)
        with suppress(RuntimeError):
            await connection.execute(INSERT, 1)
        return 1

    results = await together(database, careless, *neighbours)
    assert [r for r in results if not isinstance(r, Exception)] == await added(database)


async def test_work_that_fails_alone_is_undone(database):
    async def refuse():
        raise LookupError

    with pytest.raises(LookupError):
        await database.transact(add(1, refuse))
    assert await database.write(INSERT, 2) == 1
    assert await added(database) == [2]


async def test_single_statements_succeed_or_fail_alone_among_other_work(database):
    results = await asyncio.gather(
        database.write(INSERT, 1),
        database.write(INSERT, 1),
        database.transact(add(2)),
        database.write("DELETE FROM tidy_servers WHERE guild_id = ?", 9),
        database.write("DELETE FROM missing"),
        database.write(INSERT, 1 << 70),
        database.write("INSERT INTO tidy_servers VALUES (?), (?)", 5, 1),
        database.write("INSERT INTO tidy_servers VALUES (?), (?)", 3, 4),
        return_exceptions=True,
    )
    assert [None if isinstance(r, Exception) else r for r in results] == [
        1, None, 2, 0, None, None, None, 2,
    ]  # fmt: skip
    assert isinstance(results[4], RuntimeError)
    assert await added(database) == [1, 2, 3, 4]


@pytest.mark.parametrize("rejected", [2, 1 << 70, None])
@pytest.mark.parametrize("place", range(3))
async def test_one_of_several_alike_statements_fails_alone(database, rejected, place):
    await database.write(INSERT, 2)
    numbers = [1, 3]
    numbers.insert(place, rejected)
    sql = "INSERT INTO tidy_servers VALUES (COALESCE(CAST(? AS BIGINT), 2))"
    writes = (database.write(sql, number) for number in numbers)
    results = await asyncio.gather(*writes, return_exceptions=True)
    assert isinstance(results.pop(place), Exception)
    assert results == [1, 1]
    assert await added(database) == [1, 2, 3]


@pytest.mark.parametrize("location", ["sqlite"], indirect=True)
@pytest.mark.parametrize(("writes", "expected"), [(1, 1), (10, 3)])
async def test_writes_share_their_trips_to_the_thread(database, monkeypatch, writes, expected):
    trips, travel = [], SqliteConnection._translated
    monkeypatch.setattr(SqliteConnection, "_translated", lambda *a: trips.append(a) or travel(*a))
    await asyncio.gather(*(database.write(INSERT, number) for number in range(writes)))
    assert len(trips) == expected
    assert await added(database) == list(range(writes))


async def test_a_cancelled_neighbour_harms_nobody(database):
    async def cancel():
        running.cancel()
        waiting.cancel()

    works = add(1), add(2, cancel), add(3)
    first, running, last = (asyncio.create_task(database.transact(work)) for work in works)
    waiting = asyncio.create_task(database.transact(add(4)))
    assert [await first, await last] == [1, 3]
    assert running.cancelled()
    assert waiting.cancelled()
    assert {1, 3} <= set(await added(database))
    assert await database.transact(add(5)) == 5


async def test_work_that_is_cancelled_before_its_turn_is_never_done(database):
    late = []

    async def arrive_and_leave():
        late.append(asyncio.create_task(database.transact(add(2))))
        await asyncio.sleep(0)
        late[0].cancel()

    await database.transact(add(1, arrive_and_leave))
    await database.transact(add(3))
    assert await added(database) == [1, 3]


async def test_a_conflict_is_retried_but_not_for_ever(database, monkeypatch):
    monkeypatch.setattr(module, "MAX_CONFLICTS", 2)
    conflicts = 2

    async def collide():
        nonlocal conflicts
        if conflicts:
            conflicts -= 1
            raise Conflict

    assert await database.transact(add(1, collide)) == 1
    conflicts = 3
    with pytest.raises(Conflict):
        await database.transact(add(2, collide))
    assert await added(database) == [1]


def announcing(heard, number, work):
    async def announce(transaction):
        transaction.after_commit(lambda: heard.append(number))
        return await work(transaction)

    return announce


async def test_callbacks_run_in_order_after_the_commit_and_before_the_caller_goes_on(database):
    heard = []

    async def listen(_):
        await asyncio.sleep(0)
        return list(heard)

    works = announcing(heard, 1, announcing(heard, 2, add(1))), announcing(heard, 3, listen)
    assert await together(database, *works) == [1, []]
    await database.transact(announcing(heard, 4, add(4)))
    assert heard == [1, 2, 3, 4]


@pytest.mark.parametrize("failure", [add(9), lambda c: {}["before any statement"]])
async def test_a_rollback_drops_the_callbacks(database, failure):
    heard = []
    await database.write(INSERT, 9)
    with pytest.raises((RuntimeError, KeyError)):
        await database.transact(announcing(heard, 1, failure))
    await database.transact(announcing(heard, 2, add(2)))
    assert heard == [2]


@pytest.mark.parametrize("failure", [add(1), lambda c: {}["before any statement"]])
async def test_a_savepoints_rollback_drops_only_its_own_callbacks(database, failure):
    heard, works = [], [add(1), failure, add(3)]
    await together(database, *(announcing(heard, n, work) for n, work in enumerate(works, 1)))
    assert heard == await added(database) == [1, 3]


async def test_work_that_is_run_again_after_a_conflict_calls_back_once(database):
    heard, conflicts = [], [Conflict]

    async def collide():
        if conflicts:
            raise conflicts.pop()

    await together(database, announcing(heard, 1, add(1)), announcing(heard, 2, add(2, collide)))
    assert (heard, conflicts) == ([1, 2], [])


async def test_a_callback_that_raises_fails_neither_the_commit_nor_the_next(database, caplog):
    async def work(transaction):
        transaction.after_commit(lambda: 1 / 0)
        return await announcing(heard, 1, add(1))(transaction)

    heard = []
    assert await database.transact(work) == 1
    assert heard == await added(database) == [1]
    assert "ZeroDivisionError" in caplog.text


async def test_a_snapshot_does_not_see_later_commits(database):
    await database.transact(add(1))
    async with database.snapshot() as view:
        assert await view.value("SELECT COUNT(*) FROM tidy_servers") == 1
        await database.transact(add(2))
        assert [r async for r in view.stream("SELECT * FROM tidy_servers", 1)] == [[(1,)]]
