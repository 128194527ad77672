"""The messages table: one row for each message that the bot must keep right."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from catsgame.delivery.errors import CHANNEL_GONE, FORBIDDEN, MESSAGE_GONE
from catsgame.runtime.database.base import Connection, placeholders
from catsgame.runtime.shards import shard_key

ANSWERS_ONLY = -1  # in the place of a refusal's code, where only a press lets us edit
_FOR_GOOD = f"refused IN ({ANSWERS_ONLY}, {CHANNEL_GONE}, {MESSAGE_GONE})"
_KEY = "kind = ? AND subject = ? AND detail = ?"
_SELECT = (
    "SELECT kind, subject, detail, guild_id, channel_id, message_id, posts, wanted, shown,"
    " tried_at, due_at, attempts, refused FROM messages"
)
# A row that is waiting already keeps its time, so that a stream of changes cannot hurry it.
_SOON = (
    f"WHEN {_FOR_GOOD} THEN NULL WHEN wanted > shown AND due_at IS NOT NULL"
    " THEN due_at ELSE CAST(? AS DOUBLE PRECISION)"
)


class MessageKey(NamedTuple):
    kind: str  # stored, so never renamed
    subject: int  # the id of what it is about, and never a user's
    detail: str = ""  # tells apart a subject's messages of one kind


class MessageRow(NamedTuple):
    key: MessageKey
    guild_id: int
    channel_id: int
    message_id: int | None = None
    posts: int = 0  # how often it has been replaced by a new message
    wanted: int = 0
    shown: int = -1
    tried_at: float | None = None  # of a post or an edit whose outcome is unknown
    due_at: float | None = None
    attempts: int = 0  # that have failed since the last success
    refused: int = 0  # Discord's error code


# Reading


async def find(connection: Connection, key: MessageKey) -> MessageRow | None:
    return next(iter(await _rows(connection, _KEY, *key)), None)


async def about(connection: Connection, kind: str, subjects: Sequence[int]) -> list[MessageRow]:
    where = f"subject IN ({placeholders(len(subjects))}) AND kind = ?"
    return await _rows(connection, where, *subjects, kind) if subjects else []


async def forbidden(connection: Connection, where: str) -> list[MessageRow]:
    """The messages that wait for a permission, or for their thread to be reopened."""
    refused = f"refused IN {FORBIDDEN}"  # word for word as in its index
    return await _rows(connection, f"{refused} AND due_at IS NULL AND {where}")


async def _rows(connection: Connection, where: str, *values: object) -> list[MessageRow]:
    rows = await connection.fetch(f"{_SELECT} WHERE {where}", *values)
    return [MessageRow(MessageKey(*row[:3]), *row[3:]) for row in rows]


# What is wanted


async def add(connection: Connection, row: MessageRow) -> None:
    """Add a row, unless there is one with its key."""
    values = *row.key, *row[1:], shard_key(row.guild_id)
    columns = ", ".join([*MessageKey._fields, *MessageRow._fields[1:], "shard_key"])
    sql = f"INSERT INTO messages ({columns}) VALUES ({placeholders(len(values))})"
    await connection.execute(f"{sql} ON CONFLICT DO NOTHING", *values)


async def remove(connection: Connection, key: MessageKey) -> None:
    await connection.execute(f"DELETE FROM messages WHERE {_KEY}", *key)


async def remove_settled(connection: Connection, subjects: str, *values: object) -> None:
    """Forget the messages that are owed nothing, of the ``subjects`` that this SQL selects."""
    sql = f"DELETE FROM messages WHERE subject IN ({subjects}) AND due_at IS NULL"
    await connection.execute(sql, *values)


async def want_next(connection: Connection, key: MessageKey, now: float) -> None:
    """Raise the version of a message whose subject has none of its own."""
    sql = f"UPDATE messages SET wanted = wanted + 1, due_at = CASE {_SOON} END WHERE {_KEY}"
    await connection.execute(sql, now, *key)


async def want_versions(connection: Connection, versions: Mapping[int, int], now: float) -> None:
    """Raise every message of these subjects to its subject's version."""
    sql = (
        f"UPDATE messages SET wanted = ?, due_at = CASE WHEN shown >= ? THEN due_at {_SOON} END"
        " WHERE subject = ? AND wanted < ?"
    )
    if rows := [(n, n, now, subject, n) for subject, n in versions.items()]:
        await connection.execute_many(sql, rows)


async def want_redraw(connection: Connection, keys: Iterable[MessageKey], now: float) -> None:
    """A message that is due already is put in doubt, or an edit in hand would cancel this."""
    sql = (
        "UPDATE messages SET shown = -1, due_at = ?, tried_at = COALESCE(tried_at, CASE"
        " WHEN due_at IS NOT NULL AND message_id IS NOT NULL THEN CAST(? AS DOUBLE PRECISION) END)"
        f" WHERE {_KEY} AND NOT {_FOR_GOOD}"
    )
    if rows := [(now, now, *key) for key in keys]:
        await connection.execute_many(sql, rows)


async def want_new_post(
    connection: Connection, key: MessageKey, channel_id: int, now: float
) -> None:
    await connection.execute(
        "UPDATE messages SET channel_id = ?, message_id = NULL, posts = posts + 1, shown = -1,"
        f" tried_at = NULL, due_at = ?, attempts = 0, refused = 0 WHERE {_KEY}",
        channel_id, now, *key,
    )  # fmt: skip


# What has happened


async def note_attempt(connection: Connection, row: MessageRow, notifies: bool = False) -> bool:
    """Note that a post is about to be made, or return False if it has been overtaken.

    One that ``notifies`` cannot be put right afterwards, so any newer version overtakes it.
    """
    sql = (
        f"UPDATE messages SET channel_id = ?, tried_at = ? WHERE {_KEY}"
        " AND posts = ? AND message_id IS NULL"
    )
    values = [row.channel_id, row.tried_at, *row.key, row.posts]
    if notifies:
        sql, values = f"{sql} AND wanted <= ?", [*values, row.wanted]
    return bool(await connection.execute(sql, *values))


async def note_doubts(connection: Connection, keys: Iterable[MessageKey], now: float) -> None:
    """Note that nobody knows what these messages show. A pause after a failure is kept."""
    sql = (
        "UPDATE messages SET tried_at = ?, due_at = CASE WHEN attempts > 0 AND due_at IS NOT NULL"
        f" THEN due_at ELSE CAST(? AS DOUBLE PRECISION) END WHERE {_KEY} AND NOT {_FOR_GOOD}"
    )
    if rows := [(now, now, *key) for key in keys]:
        await connection.execute_many(sql, rows)


async def note_shown(connection: Connection, shown: Mapping[MessageKey, tuple[int, int]]) -> None:
    """Note the message id and the version that each has on screen."""
    is_right = "wanted <= ? AND tried_at IS NULL"
    sql = (
        f"UPDATE messages SET shown = ?, due_at = CASE WHEN {is_right} THEN NULL"
        f" WHEN {_FOR_GOOD} THEN due_at ELSE COALESCE(due_at, tried_at) END,"
        f" attempts = 0, refused = CASE WHEN {_FOR_GOOD} THEN refused ELSE 0 END"
        f" WHERE {_KEY} AND message_id = ? AND shown < ?"
    )
    if rows := [(n, n, *key, message_id, n) for key, (message_id, n) in shown.items()]:
        await connection.execute_many(sql, rows)


async def note_outcome(connection: Connection, row: MessageRow, now: float) -> None:
    """Store how an attempt went. The row is due ``now`` if it is wanted newer than it was tried.

    Nothing is stored if a new message has been asked for, or posted, meanwhile.
    """
    await connection.execute(
        "UPDATE messages SET shown = ?, tried_at = ?, attempts = ?, refused = ?, message_id = ?,"
        " due_at = CASE WHEN wanted > ? THEN CAST(? AS DOUBLE PRECISION)"
        " ELSE CAST(? AS DOUBLE PRECISION) END"
        f" WHERE {_KEY} AND posts = ? AND COALESCE(message_id, 0) <= ?",
        row.shown, row.tried_at, row.attempts, row.refused, row.message_id,
        row.wanted, row.due_at if row.attempts else now, row.due_at,
        *row.key, row.posts, row.message_id or 0,
    )  # fmt: skip
