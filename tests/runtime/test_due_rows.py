import asyncio
import random
from collections import Counter

import pytest

from catsgame.runtime.clock import Clock
from catsgame.runtime.due_rows import LONGEST_PAUSE, DueRows, pause_after
from catsgame.runtime.monitoring.metrics import Metrics
from catsgame.runtime.shards import Shards
from catsgame.runtime.tasks import Tasks

NOW = 1000.0


class Process:
    """Runs shard 0's rows of the jobs table. Each is recorded, does ``work`` and is deleted."""

    def __init__(self, database, before_serving=None, **at_once):
        self.database, self.ran, self.work = database, [], None
        self.rows = DueRows(
            "jobs", "kind, subject", self._run, database, Shards(2, (0,)),
            Tasks(Metrics()), Clock(lambda: NOW), before_serving,
        )  # fmt: skip
        for kind, most in at_once.items():
            self.rows.add_kind(kind, most)

    async def _run(self, key):
        if await self.database.reader.fetch(
            "SELECT 1 FROM jobs WHERE kind = ? AND subject = ?", *key
        ):
            self.ran.append(key)
            if self.work:
                await self.work(key)
            await self.database.write("DELETE FROM jobs WHERE kind = ? AND subject = ?", *key)
            return True
        return False

    async def add(self, kind, subject, due_at=NOW, shard=0, attempts=0):
        sql = "INSERT INTO jobs VALUES (?, ?, ?, ?, ?, 0)"
        await self.database.write(sql, kind, subject, shard, due_at, attempts)

    async def drain(self):
        self.rows.wake()
        while in_hand := self.rows.in_hand():
            await asyncio.wait(in_hand)


def test_pauses_double_up_to_a_limit():
    assert [pause_after(failures) for failures in (1, 2, 3)] == [2, 4, 8]
    assert pause_after(9) == pause_after(10**9) == LONGEST_PAUSE


async def test_only_due_rows_of_known_kinds_and_our_shards_run_and_the_oldest_first(database):
    process = Process(database, a=1)
    for subject, due_at in enumerate([NOW, NOW - 9, NOW + 1, None, NOW - 5]):
        await process.add("a", subject, due_at)
    await process.add("a", 5, shard=1)
    await process.add("unknown", 6)
    await process.drain()
    assert process.ran == [("a", 1), ("a", 4), ("a", 0)]


async def test_a_backlog_of_one_kind_holds_up_no_other(database):
    process, other_ran = Process(database, slow=2, quick=2), asyncio.Event()

    async def work(key):
        if key[0] == "quick":
            other_ran.set()
        await other_ran.wait()

    process.work = work
    for subject in range(5):
        await process.add("slow", subject, NOW - 1)
    await process.add("quick", 0)
    await asyncio.wait_for(process.drain(), 30)
    assert len(process.ran) == 6


@pytest.mark.parametrize("seed", range(2))
async def test_each_row_runs_once_and_no_kind_exceeds_its_limit(database, seed):
    rng, limits, running, most = random.Random(seed), {"a": 1, "b": 3}, Counter(), Counter()
    process = Process(database, **limits)

    async def work(key):
        running[key[0]] += 1
        most[key[0]] = max(most[key[0]], running[key[0]])
        for _ in range(rng.randint(1, 3)):
            await process.rows.serve()
        running[key[0]] -= 1

    process.work = work
    keys = [(rng.choice("ab"), subject) for subject in range(30)]
    await asyncio.gather(*(process.add(*key, NOW - rng.random()) for key in keys))
    for _ in keys:  # sweeps, since a row that was listed just before it went can take the last room
        await process.drain()
    assert sorted(process.ran) == sorted(keys)
    assert all(0 < most[kind] <= limit for kind, limit in limits.items())


async def test_starting_a_row_that_is_running_joins_that_run(database):
    process, key = Process(database, a=1), ("a", 1)
    await process.add(*key, NOW + 60)
    run = process.rows.start(key)
    assert process.rows.is_running(key)
    assert process.rows.start(key) is run
    await process.drain()
    assert not process.rows.is_running(key)
    assert process.ran == [key]


async def test_a_row_whose_run_raises_waits_for_the_next_look(database, caplog):
    async def fail(_):
        raise LookupError

    process = Process(database, a=1)
    process.work = fail
    await process.add("a", 1)
    for looks in 1, 2:
        await process.drain()
        assert len(process.ran) == looks
    assert "LookupError" in caplog.text


async def test_wakes_share_a_look_and_one_that_comes_during_it_gets_another(database):
    looks = []

    async def before_serving():
        looks.append(None)
        if len(looks) == 1:
            process.rows.wake()

    process = Process(database, before_serving, a=1)
    for _ in range(10):
        process.rows.wake()
    await process.drain()
    assert len(looks) == 2


async def test_ending_the_pauses_touches_only_our_own_rows_that_have_failed(database):
    process = Process(database, a=9)
    await process.add("a", 1, NOW + 60, attempts=3)
    await process.add("a", 2, NOW + 60)
    await process.add("a", 3, None, attempts=3)
    await process.add("a", 4, NOW + 60, shard=1, attempts=3)
    await process.rows.end_pauses()
    rows = await database.reader.fetch("SELECT due_at FROM jobs ORDER BY subject")
    assert [due_at for (due_at,) in rows] == [NOW, NOW + 60, None, NOW + 60]
