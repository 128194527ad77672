"""Reading the records."""

import math

from catsgame.core.game import RESULTS, Game
from catsgame.core.records import Leaderboard, Rivalry, Settlement, Standing
from catsgame.storage import records as stored
from catsgame.storage.database import Database

PAGE_SIZE = 10


class Records:
    def __init__(self, database: Database) -> None:
        self._reader = database.reader

    async def settlement(self, game: Game) -> Settlement | None:
        if game.against_ai or game.ending not in RESULTS:
            return None
        return await stored.settlement(self._reader, game.id)

    async def standings(self, guild_id: int, user: int) -> dict[str, Standing]:
        return await stored.standings(self._reader, guild_id, user)

    async def rivalries(self, guild_id: int, user: int, opponent: int) -> dict[str, Rivalry]:
        return await stored.rivalries(self._reader, guild_id, user, opponent)

    async def leaderboard(self, guild_id: int, variant: str, page: int, user: int) -> Leaderboard:
        """A ``page``, counted from 0, that does not exist gives the nearest one that does."""
        standing = (await self.standings(guild_id, user)).get(variant)
        if standing and standing.rated_games:
            place, players = await stored.place_of(self._reader, guild_id, standing)
            own = place, standing
        else:
            own, players = None, await stored.count_ranked(self._reader, guild_id, variant)
        pages = max(1, math.ceil(players / PAGE_SIZE))
        page = max(0, min(page, pages - 1))
        rows = await stored.ranking(self._reader, guild_id, variant, page * PAGE_SIZE, PAGE_SIZE)
        return Leaderboard(variant, page, pages, list(enumerate(rows, 1 + page * PAGE_SIZE)), own)
