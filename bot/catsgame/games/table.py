"""The games table. A game is stored as its moves, and changed by compare-and-swap on a version."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import astuple
from functools import lru_cache
from operator import attrgetter
from typing import Any

from catsgame.games.game import (
    AI,
    ANONYMOUS,
    PAIRING,
    UNSEEN_SECONDS,
    Ending,
    Game,
    NoticeState,
    Parent,
    Place,
)
from catsgame.games.match import MatchScore
from catsgame.rules.levels import Level
from catsgame.rules.position import Mark
from catsgame.runtime.database.base import Connection, Row, placeholders
from catsgame.runtime.shards import Shards, shard_key
from catsgame.variants import replay

log = logging.getLogger(__name__)


def numbers(text: str) -> tuple[int, ...]:
    return tuple(map(int, text.split()))


def _parent(text: str) -> Parent:
    kind, number = text.split(":")
    return Parent(kind, int(number))


def _match_score(text: str) -> MatchScore:
    return MatchScore(*numbers(text))


# The columns, each named after the field that it holds, with what reads it. NULL is None.
_GAME: dict[str, Callable[[Any], object]] = {
    "id": int, "version": int, "message_id": int, "parent": _parent,
    "x": int, "o": int, "challenger": Mark, "level": Level, "clock": int, "rated": bool,
    "started": bool, "moves": numbers, "opening": int, "turn_count": int, "focus": int,
    "deadline": float, "on_screen": bool, "draw_offer": Mark, "assisted": bool,
    "ending": Ending, "winner": Mark, "ended_at": float,
    "rematch_offer": Mark, "rematch_id": int, "shared": bool, "notices": NoticeState,
    "match_score": _match_score, "toss": bool, "named_cells": bool,
}  # fmt: skip
_PLACE: dict[str, Callable[[Any], object]] = {
    "guild_id": int, "channel_id": int, "locale": str, "reachable": bool, "can_attach": bool,
}  # fmt: skip
NAMES = (*_GAME, *_PLACE, "variant")
_fields = attrgetter(*_GAME, *(f"place.{name}" for name in _PLACE), "position.variant")
_SELECT = f"SELECT {', '.join(NAMES)} FROM games"
_INSERT = (
    f"INSERT INTO games ({', '.join(NAMES)}, shard_key) VALUES ({placeholders(len(NAMES) + 1)})"
)


def stored(value: object) -> object:
    match value:
        case bool():
            return int(value)
        case tuple():
            return " ".join(map(str, value))
        case MatchScore():
            return stored(astuple(value))
        case Parent():
            return f"{value.kind}:{value.id}"
    return value


def to_row(game: Game) -> Row:
    return tuple(map(stored, _fields(game)))


def from_row(row: Row) -> Game | None:
    """The game, or None if the row does not describe one."""
    values = dict(zip(NAMES, row, strict=True))

    def read(columns: dict[str, Callable[[Any], object]]) -> dict[str, Any]:
        return {n: None if values[n] is None else as_(values[n]) for n, as_ in columns.items()}

    try:
        fields = read(_GAME)
        position = replay(values["variant"], fields["moves"])
        return Game(place=Place(**read(_PLACE)), position=position, **fields)
    except (ValueError, TypeError, AttributeError) as error:
        log.error("Game %s is unreadable: %s", values["id"], error)
        return None


# Writing


async def insert(connection: Connection, game: Game) -> None:
    await connection.execute(_INSERT, *to_row(game), shard_key(game.place.guild_id))


async def swap(write: Callable[..., Awaitable[int]], old: Game, new: Game) -> Game | None:
    """Store ``new`` as the next version, or return None if the row is no longer ``old``.

    ``write`` is a connection's ``execute``, or the database's own ``write``.
    """
    new = new.but(version=old.version + 1)
    # Only what changed is written, so a move updates one index instead of all of them.
    changes = {
        name: stored(after)
        for name, before, after in zip(NAMES, _fields(old), _fields(new), strict=True)
        if before != after
    }
    if "turn_count" in changes:  # the row may differ from ``old`` here; see ``clocks.Clocks.save``
        changes |= {"on_screen": int(new.on_screen), "deadline": new.deadline}
    changed = await write(_update(tuple(changes)), *changes.values(), old.id, old.version)
    return new if changed else None


@lru_cache(maxsize=256)
def _update(names: tuple[str, ...]) -> str:
    return f"UPDATE games SET {', '.join(f'{n} = ?' for n in names)} WHERE id = ? AND version = ?"


async def erase(connection: Connection, user: int) -> None:
    """Delete the games that are the user's alone, and make them anonymous in the others."""
    for seat, other in (("x", "o"), ("o", "x")):
        for sql in (
            f"DELETE FROM games WHERE {seat} = ? AND ({other} <= {ANONYMOUS} OR started = 0)",
            f"UPDATE games SET {seat} = {ANONYMOUS}, named_cells = 0, version = version + 1"
            f" WHERE {seat} = ?",
        ):
            await connection.execute(sql, user)


async def set_aside(connection: Connection, game_id: int, now: float) -> None:
    """Keep an unreadable row, but out of the sweep and the limits."""
    sql = "UPDATE games SET deadline = NULL, ended_at = ?, version = version + 1 WHERE id = ?"
    await connection.execute(sql, now, game_id)


# Finding


async def load(connection: Connection, game_id: int) -> Game | None:
    rows = await connection.fetch(f"{_SELECT} WHERE id = ?", game_id)
    return from_row(rows[0]) if rows else None


async def variant_of(connection: Connection, game_id: int) -> str | None:
    key: str | None = await connection.value("SELECT variant FROM games WHERE id = ?", game_id)
    return key


async def highest_id(connection: Connection) -> int:
    return int(await connection.value("SELECT MAX(id) FROM games") or 0)


async def live_for_user(connection: Connection, user: int) -> list[Game]:
    seats = " UNION ALL ".join(f"{_SELECT} WHERE {s} = ? AND ended_at IS NULL" for s in "xo")
    return await _readable(await connection.fetch(f"{seats} ORDER BY id", user, user))


async def live_in_channel(connection: Connection, place: Place, limit: int) -> list[Game]:
    sql = (
        f"{_SELECT} WHERE guild_id = ? AND channel_id = ? AND ended_at IS NULL ORDER BY id LIMIT ?"
    )
    return await _readable(await connection.fetch(sql, place.guild_id, place.channel_id, limit))


async def count_in_channel(connection: Connection, place: Place) -> int:
    """Without the games that are untouched, or a tournament's."""
    sql = (
        "SELECT COUNT(*) FROM games WHERE guild_id = ? AND channel_id = ? AND ended_at IS NULL"
        f" AND (level IS NULL OR turn_count > CASE x WHEN {AI} THEN 1 ELSE 0 END)"
        f" AND (parent IS NULL OR parent NOT LIKE '{PAIRING}:%')"
    )
    return int(await connection.value(sql, place.guild_id, place.channel_id))


async def count_live(connection: Connection, shards: Shards) -> int:
    sql = f"SELECT COUNT(*) FROM games WHERE deadline IS NOT NULL AND {shards.sql}"
    return int(await connection.value(sql))


async def recent(
    connection: Connection, user: int, guild_id: int, limit: int, opponent: int | None = None
) -> list[Game]:
    """A user's latest finished games in one server, without those in which nobody moved."""
    # Each seat is limited by itself, or PostgreSQL would sort all of the user's games.
    latest = "ORDER BY ended_at DESC LIMIT ?"
    played = "guild_id = ? AND ended_at IS NOT NULL AND moves <> ''"
    players = (user,) if opponent is None else (user, opponent)
    seats = [
        f"SELECT * FROM ({_SELECT} WHERE {own} = ?"
        f"{'' if opponent is None else f' AND {other} = ?'} AND {played} {latest}) as_{own}"
        for own, other in (("x", "o"), ("o", "x"))
    ]
    sql = f"{' UNION ALL '.join(seats)} {latest}"
    return await _readable(await connection.fetch(sql, *(*players, guild_id, limit) * 2, limit))


async def due(
    connection: Connection, shards: Shards, now: float, limit: int
) -> list[tuple[int, Game | None]]:
    """The games whose time has come, oldest first. An unreadable one comes as None."""
    sql = (
        f"{_SELECT} WHERE deadline <= ? AND (on_screen = 1 OR deadline <= ?) AND {shards.sql}"
        " ORDER BY deadline LIMIT ?"
    )
    rows = await connection.fetch(sql, now, now - UNSEEN_SECONDS, limit)
    return [(row[0], game) for row, game in zip(rows, await _decode(rows), strict=True)]


async def _decode(rows: Sequence[Row]) -> list[Game | None]:
    games = []
    for number, row in enumerate(rows, 1):
        games.append(from_row(row))
        if number % 16 == 0:  # replaying a thousand long games would block the loop
            await asyncio.sleep(0)
    return games


async def _readable(rows: Sequence[Row]) -> list[Game]:
    return [game for game in await _decode(rows) if game]
