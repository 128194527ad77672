"""One page of a leaderboard, without those who have left the server or stopped playing.

Discord tells of nobody's leaving without a privileged intent, and cannot be asked about thousands
for each page. So each look checks the top and its own page, and the answers are kept.
"""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from functools import partial

from catsgame.features.records import tables
from catsgame.features.records.leaderboard import table
from catsgame.features.records.leaderboard.table import Board
from catsgame.features.records.standings import ALL_TIME, Standing
from catsgame.runtime.clock import Clock
from catsgame.runtime.database.base import Database

PAGE_SIZE = 10
IDLE_DAYS = 60
CHECKED_AT_TOP, CHECKED_FROM_PAGE = 190, 90  # which take two questions to Discord, and one
MOST_ROUNDS = 3

Presence = Callable[[int, Iterable[int]], Awaitable[dict[int, bool]]]
Ranked = tuple[int, Standing]


@dataclass(frozen=True, slots=True)
class Page:
    season: int
    variant: str
    number: int  # from 0
    rows: list[Ranked]
    has_more: bool = False
    is_checked: bool = True  # whether Discord has said that all of these are members


class Ranking:
    def __init__(self, database: Database, presence: Presence, clock: Clock) -> None:
        self._database = database
        self._presence = presence
        self._clock = clock

    def board(self, guild_id: int, season: int, variant: str) -> Board:
        """Nobody drops off a season's table, which starts afresh anyway."""
        idle_since = self._clock.now() - IDLE_DAYS * 86_400
        return Board(guild_id, season, variant, idle_since if season == ALL_TIME else 0)

    async def page(self, board: Board, number: int) -> Page:
        """One that no longer exists gives the first."""
        reader, skip = self._database.reader, number * PAGE_SIZE
        # One row more than a page tells whether there is another, without counting them all.
        read = partial(table.listed, reader, board, skip, PAGE_SIZE + 1)
        standings, present = await read(), dict[int, bool]()
        for _ in range(MOST_ROUNDS):
            present, has_changed = await self._check(board, standings)
            if not has_changed:
                break
            standings = await read()
        if number and not standings:
            return await self.page(board, 0)
        rows: list[Ranked] = []
        for place, standing in enumerate(standings[:PAGE_SIZE], skip + 1):
            if rows and rows[-1][1].highest_equal_key == standing.highest_equal_key:
                place = rows[-1][0]
            elif skip and not rows:
                place = await table.rank_of(reader, board, standing)
            rows.append((place, standing))
        is_checked = all(present.get(standing.user_id) for _, standing in rows)
        has_more = len(standings) > PAGE_SIZE
        return Page(board.season, board.variant, number, rows, has_more, is_checked)

    async def own_row(self, board: Board, user: int) -> tuple[int | None, Standing] | None:
        """None without a rated game. The rank is None if they have dropped off."""
        reader = self._database.reader
        standings = await tables.standings(reader, board.guild_id, user, board.season)
        if not (standing := standings.get(board.variant)) or not standing.rated_games:
            return None
        if standing.rated_at and standing.rated_at < board.active_since:
            return None, standing
        return await table.rank_of(reader, board, standing), standing

    async def _check(self, board: Board, shown: list[Standing]) -> tuple[dict[int, bool], bool]:
        """Who is a member, as far as Discord says in time, and whether any of that was news."""
        stored = await table.presence(self._database.reader, board, CHECKED_AT_TOP)
        if shown and shown[-1].user_id not in stored:
            stored |= await table.presence(
                self._database.reader, board, CHECKED_FROM_PAGE, shown[0]
            )
        present = await self._presence(board.guild_id, stored)
        if news := {user: now for user, now in present.items() if now != stored[user]}:
            await self._database.transact(lambda c: table.save_presence(c, board.guild_id, news))
        return present, bool(news)
