"""Which notices a game is owed, and when. Each runs in the transaction that causes them."""

from collections.abc import Sequence

from catsgame.features.notices import table
from catsgame.features.notices.table import Key, Notice
from catsgame.games.clocks import Clocks
from catsgame.games.game import Game
from catsgame.rules.time_controls import CLOCKS
from catsgame.runtime.database.base import Connection
from catsgame.runtime.jobs import Job, Jobs

# Kinds of job. The first three are also kinds of notice.
YOUR_TURN, TIME_SHORT, RESULT, TIDY = "your_turn", "time_short", "result", "tidy_notices"

DAILY = CLOCKS["1d"]
# By kind and then by clock: how many seconds are left when the notice goes out.
LEFT = {YOUR_TURN: {DAILY: DAILY - 30}, TIME_SHORT: {DAILY: 2 * 3600, CLOCKS["5m"]: 60}}


def gets_notices(game: Game) -> bool:
    return game.started and not game.against_ai and game.clock in LEFT[TIME_SHORT]


def job(kind: str, game: Game) -> Job:
    return Job(kind, game.id, game.place.guild_id)


def _is_news(kind: str, game: Game) -> bool:
    """A tournament has called the players of its new board already."""
    return not (kind == YOUR_TURN and game.calls_players and not game.moves)


class Schedule:
    def __init__(self, jobs: Jobs) -> None:
        self._jobs = jobs

    async def turns_began(self, connection: Connection, games: Sequence[Game]) -> None:
        games = list(filter(gets_notices, games))
        await self._jobs.schedule(connection, (job(TIDY, game) for game in games if game.notices))
        for kind, by_clock in LEFT.items():
            for clock, left in by_clock.items():
                owed = (job(kind, g) for g in games if g.clock == clock and _is_news(kind, g))
                await self._jobs.schedule(connection, owed, clock - left)

    async def game_ended(self, clocks: Clocks, connection: Connection, game: Game) -> None:
        if game.notices:
            await self._jobs.schedule(connection, [job(TIDY, game)])
        if gets_notices(game) and game.clock == DAILY:
            for user in (game.x, game.o):
                if not clocks.is_pressed_by(game, user):
                    await table.add(connection, Notice(Key(game.id, user, RESULT, 0)))
            await self._jobs.schedule(connection, [job(RESULT, game)])
