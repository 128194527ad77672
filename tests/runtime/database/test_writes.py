"""Single statements that share a commit do just what they would have done in turn."""

import asyncio

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

SWAP = "UPDATE jobs SET attempts = ?, version = ? WHERE kind = 'k' AND subject = ? AND version = ?"


async def fill(database, count):
    async def write(connection):
        await connection.execute("DELETE FROM jobs")
        rows = [(n,) for n in range(count)]
        await connection.execute_many("INSERT INTO jobs VALUES ('k', ?, 0, NULL, 0, 0)", rows)

    await database.transact(write)


async def stored(database):
    sql = "SELECT attempts, version FROM jobs ORDER BY subject"
    return [tuple(row) for row in await database.reader.fetch(sql)]


sound = st.lists(st.tuples(st.integers(0, 9), st.just(0)), min_size=4, unique=True)
racing = st.lists(st.tuples(st.integers(0, 10), st.sampled_from([0, 0, 0, 1])), max_size=12)


@settings(deadline=None, max_examples=40, derandomize=True, suppress_health_check=list(HealthCheck))
@given(swaps=sound | racing)
async def test_swaps_that_share_a_commit_win_and_lose_as_in_turn(database, swaps):
    await fill(database, 10)
    expected, changed = [(0, 0)] * 10, []
    for number, (subject, version) in enumerate(swaps, 1):
        changed.append(int(subject < 10 and expected[subject][1] == version))
        if changed[-1]:
            expected[subject] = number, version + 1
    writes = (database.write(SWAP, n, v + 1, s, v) for n, (s, v) in enumerate(swaps, 1))
    assert await asyncio.gather(*writes) == changed
    assert await stored(database) == expected


async def test_one_rejected_update_spoils_no_other(database):
    await fill(database, 5)
    writes = (database.write(SWAP, n or None, 1, n, 0) for n in range(5))
    rejected, *others = await asyncio.gather(*writes, return_exceptions=True)
    assert isinstance(rejected, RuntimeError)
    assert others == [1] * 4
    assert await stored(database) == [(0, 0), *((n, 1) for n in range(1, 5))]


async def test_a_statement_that_is_alone_is_stored_or_rejected_like_any(database):
    await fill(database, 1)
    with pytest.raises(RuntimeError):
        await database.write(SWAP, None, 1, 0, 0)
    assert [await database.write(SWAP, 7, 1, 0, 0) for _ in range(2)] == [1, 0]
    assert await stored(database) == [(7, 1)]


async def test_statements_of_different_kinds_keep_their_order_and_counts(database):
    await fill(database, 3)
    clear = "DELETE FROM jobs WHERE subject >= ?"
    add = "INSERT INTO jobs VALUES ('k', ?, 0, NULL, 0, 0) ON CONFLICT DO NOTHING"
    writes = [(add, 2), (add, 3), (clear, 1), (SWAP, 5, 1, 1, 0), (add, 1), (SWAP, 6, 1, 1, 0)]
    assert await asyncio.gather(*(database.write(*w) for w in writes)) == [0, 1, 3, 0, 1, 1]
    assert await stored(database) == [(0, 0), (6, 1)]
