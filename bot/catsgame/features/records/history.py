"""What a player's own games say, beyond the running totals. It reads nobody else's."""

from catsgame.features.records.standings import Tally
from catsgame.games.game import RESULTS
from catsgame.rules.levels import Level
from catsgame.runtime.database.base import Connection

GRAPHED_GAMES = 50
_RESULTS = ", ".join(f"'{ending}'" for ending in sorted(RESULTS))


async def against_levels(
    connection: Connection, guild_id: int, user: int, variant: str
) -> dict[Level, Tally]:
    """Weakest first."""
    seats = " UNION ALL ".join(
        f"SELECT level, winner, '{seat.upper()}' AS side FROM games WHERE {seat} = ?"
        f" AND guild_id = ? AND variant = ? AND level IS NOT NULL AND ending IN ({_RESULTS})"
        " AND rated = 1"  # which leaves out practice
        for seat in "xo"
    )
    sql = f"SELECT level, winner, side, COUNT(*) FROM ({seats}) as_xo GROUP BY level, winner, side"
    found = dict.fromkeys(Level, Tally())
    for level, winner, side, n in await connection.fetch(sql, *(user, guild_id, variant) * 2):
        found[Level(level)] += (
            Tally(draws=n) if not winner else Tally(n) if winner == side else Tally(losses=n)
        )
    return {level: tally for level, tally in found.items() if tally.games}


async def ratings(connection: Connection, guild_id: int, user: int, variant: str) -> list[int]:
    """Before each of the latest rated games, oldest first. The rating today comes after them."""
    seats = " UNION ALL ".join(
        f"SELECT {seat}_before, ended_at, id FROM games JOIN settlements ON game_id = id"
        f" WHERE {seat} = ? AND guild_id = ? AND variant = ? AND x_before IS NOT NULL"
        for seat in "xo"
    )
    sql = f"{seats} ORDER BY ended_at DESC, id DESC LIMIT ?"
    rows = await connection.fetch(sql, *(user, guild_id, variant) * 2, GRAPHED_GAMES)
    return [row[0] for row in reversed(rows)]
