"""Handing out puzzles, and keeping the score of each player's first try.

A first try is a row that knows its step, so a button from any other step cannot touch it. Later
tries store nothing: their buttons say where they are.
"""

import random
from collections.abc import Awaitable, Callable
from functools import partial
from typing import NamedTuple

from catsgame.features.puzzles import days, scoring, table
from catsgame.features.puzzles.bank import Bank
from catsgame.features.puzzles.puzzle import Answer, Puzzle, Verdict
from catsgame.features.puzzles.scoring import Streak
from catsgame.features.puzzles.table import PRACTICE, FirstTry, Key, Result
from catsgame.runtime.clock import Clock
from catsgame.runtime.database.base import Connection, Database

# Given a server and a day, in the transaction in which someone there solves that day's puzzle.
DailySolved = Callable[[Connection, int, int], Awaitable[None]]


class Score(NamedTuple):
    """What is shown once a first try is over."""

    result: Result
    rating: int
    rating_change: int | None
    streak: Streak | None  # under a daily puzzle


class Tries:
    def __init__(self, database: Database, bank: Bank, clock: Clock, solved: DailySolved) -> None:
        self._database = database
        self._bank = bank
        self._clock = clock
        self._daily_solved = solved

    def today(self) -> int:
        return days.day_of(self._clock.now())

    async def daily(self, user: int, day: int, posted: int | None = None) -> Key:
        """Whoever has begun a day's puzzle keeps it, should the host change the variants."""
        if number := await table.daily_of(self._database.reader, user, day):
            return Key(user, day, number)
        return await self._begin(Key(user, day, posted or await self._bank.daily(day)))

    async def practice(self, user: int, variant: str | None) -> Key:
        reader, todays = self._database.reader, await self._bank.daily(self.today())
        entries = [entry for entry in await self._bank.entries(variant) if entry.id != todays]
        rating, seen = (await table.totals(reader, user)).rating, await table.seen(reader, user)
        entry = random.choice(scoring.suitable(entries, rating, seen))
        return await self._begin(Key(user, PRACTICE, entry.id))

    async def first_try(self, key: Key) -> FirstTry | None:
        """None once its player has been erased."""
        return await table.load(self._database.reader, key)

    async def move(
        self, key: Key, puzzle: Puzzle, step: int, answer: Answer, guild_id: int
    ) -> FirstTry | None:
        """Count a move if the first try is at its step. Returns that try, as it is then."""
        if answer.next_step is None:
            solved = answer.verdict is Verdict.RIGHT
            ending = partial(self._end, key, puzzle, step=step, solved=solved, guild_id=guild_id)
            return await self._database.transact(ending)
        if await table.advance(self._database, key, step, answer.next_step):
            return FirstTry(answer.next_step)
        return await self.first_try(key)

    async def give_up(self, key: Key, puzzle: Puzzle) -> FirstTry | None:
        first = await self.first_try(key)
        if not first or first.result:
            return first
        return await self._database.transact(partial(self._end, key, puzzle))

    async def score(self, key: Key, first: FirstTry | None) -> Score | None:
        if not (first and first.result):
            return None
        rating = (await table.totals(self._database.reader, key.user)).rating
        streak = await self.streak(key.user) if key.day else None
        return Score(first.result, rating, first.rating_change, streak)

    async def streak(self, user: int) -> Streak:
        return scoring.streak(await table.solved_by_day(self._database.reader, user), self.today())

    async def _begin(self, key: Key) -> Key:
        await self._database.transact(partial(table.begin, key=key))
        return key

    async def _end(
        self,
        key: Key,
        puzzle: Puzzle,
        connection: Connection,
        *,
        step: int | None = None,
        solved: bool = False,
        guild_id: int = 0,
    ) -> FirstTry | None:
        """With no ``step``, it ends wherever it is."""
        first = await table.load(connection, key)
        if not first or first.result or step not in (None, first.step):
            return first
        change = None
        if not await table.was_rated(connection, key):
            rating, rated, _ = await table.totals(connection, key.user)
            change = scoring.rating_change(rating, rated, puzzle.rating, solved=solved)
        ended = FirstTry(first.step, self._result(key.day, solved=solved), change)
        counts_here = key.day and guild_id and ended.result is Result.SOLVED
        if not await table.finish(connection, key, ended, guild_id if counts_here else None):
            return await table.load(connection, key)  # another process was quicker
        if counts_here:
            await self._daily_solved(connection, guild_id, key.day)
        return ended

    def _result(self, day: int, *, solved: bool) -> Result:
        if not solved:
            return Result.FAILED
        return Result.SOLVED_LATE if day and days.is_over(day, self._clock.now()) else Result.SOLVED
