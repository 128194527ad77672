"""What a server's managers have chosen, which every feature obeys."""

from collections.abc import Awaitable, Callable
from dataclasses import astuple, dataclass, fields
from typing import Any

from cachetools import LRUCache

from catsgame.games import bars
from catsgame.games.bars import Bar
from catsgame.games.table import numbers, stored
from catsgame.rules.levels import Level
from catsgame.runtime.database.base import Connection, Database, upsert
from catsgame.settings import GamesConfig


@dataclass(frozen=True, slots=True)
class ServerSettings:
    """Whatever is empty or None is unrestricted, or left to the host's configuration."""

    channels: tuple[int, ...] = ()
    roles: tuple[int, ...] = ()
    language: str | None = None
    variant: str | None = None
    level: Level | None = None
    clock: str | None = None
    games_per_channel: int | None = None
    x_emoji: str | None = None
    o_emoji: str | None = None
    tidy: bool = False  # finished boards shrink to one line
    puzzle_channel: int | None = None  # where the daily puzzle is posted


_NAMES = [field.name for field in fields(ServerSettings)]
_COLUMNS = ", ".join(_NAMES)
_READERS: dict[str, Callable[[Any], object]] = {
    "channels": numbers, "roles": numbers, "level": Level, "tidy": bool,
}  # fmt: skip

# Given the server's id, and its settings before and after.
SettingsChanged = Callable[[Connection, int, ServerSettings, ServerSettings], Awaitable[None]]


class Servers:
    def __init__(self, database: Database, defaults: GamesConfig) -> None:
        self.listeners: list[SettingsChanged] = []  # which run in the change's transaction
        self._defaults = defaults
        self._database = database
        # Every press needs these. Only one process serves a server, so only we change them.
        self._known: LRUCache[int, ServerSettings] = LRUCache(10_000)

    async def settings(self, guild_id: int) -> ServerSettings:
        if known := self._known.get(guild_id):
            return known
        loaded = await load(self._database.reader, guild_id)
        # A change made while we were reading is newer than what we read.
        return self._known.setdefault(guild_id, loaded)

    async def bar_on(self, guild_id: int, user: int, now: float) -> Bar | None:
        return await bars.find(self._database.reader, guild_id, user, now) if guild_id else None

    async def default_variant(self, guild_id: int) -> str:
        chosen = (await self.settings(guild_id)).variant
        return chosen if chosen in self._defaults.variants else self._defaults.variant

    async def change(
        self, guild_id: int, change: Callable[[ServerSettings], ServerSettings]
    ) -> ServerSettings:
        async def store(connection: Connection) -> ServerSettings:
            changed = change(old := await load(connection, guild_id))
            await save(connection, guild_id, changed)
            for listener in self.listeners:
                await listener(connection, guild_id, old, changed)
            return changed

        self._known[guild_id] = changed = await self._database.transact(store)
        return changed


async def load(connection: Connection, guild_id: int) -> ServerSettings:
    sql = f"SELECT {_COLUMNS} FROM server_settings WHERE guild_id = ?"
    for row in await connection.fetch(sql, guild_id):
        read = dict(zip(_NAMES, row, strict=True))
        read |= {name: as_(read[name]) for name, as_ in _READERS.items() if read[name] is not None}
        return ServerSettings(**read)
    return ServerSettings()


async def save(connection: Connection, guild_id: int, chosen: ServerSettings) -> None:
    if chosen == ServerSettings():
        await connection.execute("DELETE FROM server_settings WHERE guild_id = ?", guild_id)
        return
    row = map(stored, astuple(chosen))
    await connection.execute(upsert("server_settings", "guild_id", _COLUMNS), guild_id, *row)
