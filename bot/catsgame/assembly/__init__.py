"""Putting the game together on a bot, and taking it off again. Both kinds of bot use this."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import Any

import discord
from discord.app_commands import CommandLimitReached, ContextMenu

from catsgame.assembly.features import Features
from catsgame.assembly.parts import AnyBot, Parts
from catsgame.discord_io import gateway
from catsgame.games import table
from catsgame.games.spec import GameIds
from catsgame.runtime.clock import Clock
from catsgame.runtime.database.base import Database, StorageError
from catsgame.runtime.database.opening import open_for_play
from catsgame.runtime.languages import languages
from catsgame.runtime.monitoring.server import serve
from catsgame.settings import Config, ConfigError

log = logging.getLogger(__name__)


class Assembly(Parts):
    """The parts with every feature added, ready to be attached to the bot."""

    def __init__(
        self,
        bot: AnyBot,
        config: Config,
        database: Database,
        game_ids: GameIds,
        clock: Clock,
        guest: bool,
    ) -> None:
        super().__init__(bot, config, database, game_ids, clock, guest)
        self.features = Features(self)

    async def attach(self, stack: AsyncExitStack) -> None:
        """Everything started here is stopped by ``stack``, in reverse order."""
        bot = self.bot
        stack.callback(self.executor.close)
        stack.push_async_callback(self._save_clocks)
        stack.push_async_callback(self.tasks.close)
        if self.config.http.port:
            await self._serve_http(stack)
        for command in self.menu.commands:
            try:
                bot.tree.add_command(command)
            except CommandLimitReached:
                if not isinstance(command, ContextMenu):
                    raise
                log.warning("This bot's user menu is full, so it has no %r", command.name)
                continue
            kind = getattr(command, "type", discord.AppCommandType.chat_input)
            stack.callback(bot.tree.remove_command, command.name, type=kind)
        is_sharded = isinstance(bot, discord.AutoShardedClient)
        listeners: dict[str, Any] = {
            "on_interaction": self.boundary.on_interaction,
            "on_shard_disconnect" if is_sharded else "on_disconnect": self._disconnected,
        }
        for event, listener in listeners.items():
            bot.add_listener(listener, event)
            stack.callback(bot.remove_listener, listener, event)
        stack.push_async_callback(self.boundary.drain)
        self.sweeping = self.tasks.spawn("The sweep", self.sweep.run())
        self.tasks.spawn("Compiling the engines", self._warm_up())

    async def _disconnected(self, shard_id: int | None = None) -> None:
        self.uptime.lost(shard_id or self.bot.shard_id or 0)

    async def _save_clocks(self) -> None:
        with suppress(StorageError):  # then those turns get a fresh clock at the next start
            await self.games.clocks.save()

    async def _warm_up(self) -> None:
        # Not wait_until_ready: a host may load us before login, when that raises.
        while not gateway.connected(self.bot).ids:
            await asyncio.sleep(0.25)
        self.tasks.spawn("Greeting the gateway", self.link.greet())
        await self.ai_turns.warm_up(self.config.games.variants)

    async def _serve_http(self, stack: AsyncExitStack) -> None:
        def health() -> dict[str, bool]:
            return {**self.link.health(), "database": self.sweep.healthy}

        async def refresh() -> None:
            for lane in self.executor.lanes:
                self.metrics.ai_queue.labels(lane.name).set(len(lane))
            with suppress(StorageError):  # the other metrics matter most just then
                live = await table.count_live(self.database.reader, gateway.served_by(self.bot))
                self.metrics.live_games.set(live)

        http = self.config.http
        try:
            await stack.enter_async_context(
                serve(http.host, http.port, self.metrics, health, refresh)
            )
        except OSError as error:
            raise ConfigError(
                f"Cannot serve HTTP on {http.host}:{http.port}: {error.strerror}."
                " Change http.host or http.port."
            ) from None


@asynccontextmanager
async def assembled(
    bot: AnyBot, config: Config, *, guest: bool, clock: Clock | None = None
) -> AsyncIterator[Assembly]:
    """Raises ConfigError or StorageError, and then leaves the bot as it was."""
    async with AsyncExitStack() as stack:
        shards = gateway.served_by(bot)
        database = await stack.enter_async_context(open_for_play(config.database, shards))
        await asyncio.to_thread(languages)
        game_ids = GameIds(min(shards.ids), await table.highest_id(database.reader))
        assembly = Assembly(bot, config, database, game_ids, clock or Clock(), guest)
        await assembly.attach(stack)
        yield assembly
