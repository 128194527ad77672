"""The standings of one leaderboard, in order."""

from collections.abc import Mapping
from dataclasses import dataclass

from catsgame.features.records.standings import Standing
from catsgame.features.records.tables import STANDINGS, read_standing
from catsgame.runtime.database.base import Connection

_ACTIVE = (
    "guild_id = ? AND season = ? AND variant = ? AND sort_key IS NOT NULL"
    " AND (rated_at >= ? OR rated_at IS NULL)"
)
_LISTED = f"{_ACTIVE} AND has_left = 0"
_ORDER = "ORDER BY sort_key DESC, user_id DESC"


@dataclass(frozen=True, slots=True)
class Board:
    guild_id: int
    season: int
    variant: str
    active_since: float  # whoever's latest rated game is older has dropped off

    @property
    def key(self) -> tuple[int, int, str, float]:
        return self.guild_id, self.season, self.variant, self.active_since


async def listed(connection: Connection, board: Board, skip: int, limit: int) -> list[Standing]:
    sql = f"{STANDINGS} WHERE {_LISTED} {_ORDER} LIMIT ? OFFSET ?"
    return [read_standing(row) for row in await connection.fetch(sql, *board.key, limit, skip)]


async def rank_of(connection: Connection, board: Board, standing: Standing) -> int:
    sql = f"SELECT 1 + COUNT(*) FROM standings WHERE {_LISTED} AND sort_key > ?"
    return int(await connection.value(sql, *board.key, standing.highest_equal_key))


async def presence(
    connection: Connection, board: Board, limit: int, start: Standing | None = None
) -> dict[int, bool]:
    """Whether each of the players from the top, or from ``start``, was in the server last time."""
    sql = f"SELECT user_id, has_left FROM standings WHERE {_ACTIVE}"
    if start:
        sql += " AND (sort_key, user_id) <= (?, ?)"
    after = (start.sort_key, start.user_id) if start else ()
    rows = await connection.fetch(f"{sql} {_ORDER} LIMIT ?", *board.key, *after, limit)
    return {user: not has_left for user, has_left in rows}


async def save_presence(connection: Connection, guild_id: int, present: Mapping[int, bool]) -> None:
    rows = [(int(not is_present), user, guild_id) for user, is_present in present.items()]
    sql = "UPDATE standings SET has_left = ? WHERE user_id = ? AND guild_id = ?"
    await connection.execute_many(sql, rows)


async def variants_played(connection: Connection, guild_id: int, season: int) -> list[str]:
    """Those with a rated game, the most played first."""
    sql = (
        "SELECT variant FROM standings WHERE guild_id = ? AND season = ? AND sort_key IS NOT NULL"
        " GROUP BY variant ORDER BY SUM(rated_games) DESC, variant"
    )
    return [variant for (variant,) in await connection.fetch(sql, guild_id, season)]
