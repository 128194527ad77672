"""Who may not play in a server. A bar outlasts ``/ttt forget``, or it would be no bar."""

from dataclasses import dataclass

from catsgame.games.game import ANONYMOUS
from catsgame.games.refusals import Refusal, Why
from catsgame.runtime.database.base import Connection, upsert

_IN_FORCE = "(ends_at IS NULL OR ends_at > ?)"


@dataclass(frozen=True, slots=True)
class Bar:
    user: int
    ends_at: float | None  # None until a manager lifts it
    manager: int = ANONYMOUS


async def find(connection: Connection, guild_id: int, user: int, now: float) -> Bar | None:
    sql = f"SELECT ends_at, manager_id FROM bars WHERE user_id = ? AND guild_id = ? AND {_IN_FORCE}"
    rows = await connection.fetch(sql, user, guild_id, now)
    return Bar(user, *rows[0]) if rows else None


async def require_none(connection: Connection, guild_id: int, user: int, now: float) -> None:
    """For someone's opponent, who is not told why."""
    if guild_id and user > 0 and await find(connection, guild_id, user, now):
        raise Refusal(Why.OPPONENT_BARRED)


async def in_server(connection: Connection, guild_id: int, now: float, limit: int) -> list[Bar]:
    sql = f"SELECT user_id, ends_at, manager_id FROM bars WHERE guild_id = ? AND {_IN_FORCE}"
    rows = await connection.fetch(f"{sql} ORDER BY user_id LIMIT ?", guild_id, now, limit)
    return [Bar(*row) for row in rows]


async def anywhere(connection: Connection, user: int, now: float) -> bool:
    sql = f"SELECT 1 FROM bars WHERE user_id = ? AND {_IN_FORCE} LIMIT 1"
    return bool(await connection.value(sql, user, now))


async def save(connection: Connection, guild_id: int, bar: Bar) -> None:
    sql = upsert("bars", "user_id, guild_id", "ends_at, manager_id")
    await connection.execute(sql, bar.user, guild_id, bar.ends_at, bar.manager)


async def lift(connection: Connection, guild_id: int, user: int) -> bool:
    sql = "DELETE FROM bars WHERE user_id = ? AND guild_id = ?"
    return bool(await connection.execute(sql, user, guild_id))


async def drop_expired(connection: Connection, guild_id: int, now: float) -> float | None:
    """Returns when the server's next bar ends."""
    await connection.execute("DELETE FROM bars WHERE guild_id = ? AND ends_at <= ?", guild_id, now)
    sql = "SELECT MIN(ends_at) FROM bars WHERE guild_id = ?"
    soonest: float | None = await connection.value(sql, guild_id)
    return soonest


async def erase_manager(connection: Connection, user: int) -> None:
    await connection.execute(f"UPDATE bars SET manager_id = {ANONYMOUS} WHERE manager_id = ?", user)
