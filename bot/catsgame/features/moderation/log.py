"""The record of what managers have done."""

from dataclasses import astuple, dataclass
from enum import StrEnum

from catsgame.games import bars
from catsgame.games.game import ANONYMOUS
from catsgame.runtime.database.base import Connection, placeholders

_COLUMNS = "id, guild_id, user_id, manager_id, deed, done_at, game_id, ends_at"


class Deed(StrEnum):
    """The values are stored."""

    BAR = "bar"
    LIFT = "lift"
    RESET = "reset"
    VOID = "void"


@dataclass(frozen=True, slots=True)
class Entry:
    id: int
    guild_id: int
    user: int
    manager: int
    deed: Deed
    done_at: float
    game_id: int | None = None  # of a void
    ends_at: float | None = None  # of a bar


async def add(connection: Connection, entry: Entry) -> None:
    sql = f"INSERT INTO moderation_log ({_COLUMNS}) VALUES ({placeholders(8)})"
    await connection.execute(sql, *astuple(entry))


async def latest(
    connection: Connection, guild_id: int, user: int | None, limit: int
) -> list[Entry]:
    """About one user, or about anyone. Newest first."""
    whose, values = ("user_id = ? AND guild_id = ?", [user]) if user else ("guild_id = ?", [])
    sql = f"SELECT {_COLUMNS} FROM moderation_log WHERE {whose} ORDER BY id DESC LIMIT ?"
    rows = await connection.fetch(sql, *values, guild_id, limit)
    return [Entry(row[0], row[1], row[2], row[3], Deed(row[4]), *row[5:]) for row in rows]


async def erase(connection: Connection, user: int) -> None:
    await connection.execute("DELETE FROM moderation_log WHERE user_id = ?", user)
    sql = f"UPDATE moderation_log SET manager_id = {ANONYMOUS} WHERE manager_id = ?"
    await connection.execute(sql, user)
    await bars.erase_manager(connection, user)
