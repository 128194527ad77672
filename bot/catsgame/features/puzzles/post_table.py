"""The daily puzzle's posts as rows."""

from typing import NamedTuple

from catsgame.runtime.database.base import Connection, upsert

_KEY = "guild_id, day, channel_id"


class Post(NamedTuple):
    guild_id: int
    day: int
    channel_id: int
    message_id: int | None  # None if Discord refused it, or it is gone
    solvers: int  # as it shows them


async def of_server(connection: Connection, guild_id: int) -> list[Post]:
    sql = f"SELECT {_KEY}, message_id, solvers FROM puzzle_posts WHERE guild_id = ?"
    return [Post(*row) for row in await connection.fetch(sql, guild_id)]


async def save(connection: Connection, post: Post) -> None:
    await connection.execute(upsert("puzzle_posts", _KEY, "message_id, solvers"), *post)


async def owe_recount(connection: Connection, guild_id: int, day: int) -> bool:
    """Whether that is news: there is a post, and no recount was owed to it."""
    sql = "UPDATE puzzle_posts SET recount_owed = 1 WHERE guild_id = ? AND day = ?"
    return bool(await connection.execute(f"{sql} AND recount_owed = 0", guild_id, day))


async def begin_recount(connection: Connection, guild_id: int) -> list[Post]:
    sql = "UPDATE puzzle_posts SET recount_owed = 0 WHERE guild_id = ?"
    await connection.execute(sql, guild_id)
    return await of_server(connection, guild_id)


async def drop_before(connection: Connection, guild_id: int, day: int) -> None:
    """Refused posts go too, so that they can be tried again."""
    sql = "DELETE FROM puzzle_posts WHERE guild_id = ? AND (day < ? OR message_id IS NULL)"
    await connection.execute(sql, guild_id, day)
