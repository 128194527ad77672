"""Drawing a board as its server likes it, and again without whatever Discord refuses."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

import discord
from cachetools import TTLCache

from catsgame.discord_io.board import Look, board_screen, moved_screen, tidied_screen
from catsgame.discord_io.link import cause_of
from catsgame.discord_io.parts import Screen
from catsgame.discord_io.reply import Reply
from catsgame.games.game import Game
from catsgame.games.servers import Servers, ServerSettings
from catsgame.rules.position import Mark
from catsgame.runtime.clock import Clock
from catsgame.runtime.languages import Language, language_for

log = logging.getLogger(__name__)
T = TypeVar("T")

# The next edit of the message waits for this one, so a hung request is given up.
SEND_SECONDS = 5
INVALID_BODY = 50035
# No permission, uploads limited in this server, a file judged explicit, a file too large.
UPLOAD_REFUSED = (50013, 400001, 20009, 40005)
LOG_AGAIN_SECONDS = 600
TIDY_SECONDS = 600

Draw = Callable[[Look], Awaitable[Screen]]
Footnotes = Callable[[Language, Game], Awaitable[list[str]]]


class Painter:
    """``footnotes`` are the features that have lines to add under a finished board."""

    def __init__(
        self,
        variants: Sequence[str],
        servers: Servers,
        footnotes: Sequence[Footnotes],
        clock: Clock,
    ) -> None:
        self._variants = variants
        self._servers = servers
        self._footnotes = footnotes
        self._clock = clock
        self._logged: TTLCache[tuple[int, int], None] = TTLCache(1000, LOG_AGAIN_SECONDS)

    async def language(self, game: Game) -> Language:
        return _language(game, await self._servers.settings(game.place.guild_id))

    async def is_tidied(self, game: Game) -> bool:
        """Whether its board is down to one line. An offer of a rematch keeps it whole."""
        if game.ended_at is None or game.rematch_offer:
            return False
        is_due = self._clock.now() >= game.ended_at + TIDY_SECONDS
        return is_due and (await self._servers.settings(game.place.guild_id)).tidy

    async def send(self, game: Game, can_attach: bool, send: Callable[[Screen], Awaitable[T]]) -> T:
        server = await self._servers.settings(game.place.guild_id)
        if await self.is_tidied(game):
            async with asyncio.timeout(SEND_SECONDS):
                return await send(tidied_screen(_language(game, server), game))
        look = self._look(server, _language(game, server), can_attach)
        notes = []
        for footnotes in self._footnotes if game.ending else ():
            notes += await footnotes(look.language, game)

        def draw(look: Look) -> Awaitable[Screen]:
            # The deadline is shown as it will be once this board is on screen.
            return board_screen(game.seen(self._clock.now()), look, notes)

        return await self._paint(game.place.guild_id, look, draw, send)

    async def answer(self, reply: Reply, draw: Draw, send: Callable[[Screen], Awaitable[T]]) -> T:
        """For a pad that is no game's, in its reader's language."""
        server = await self._servers.settings(reply.guild_id)
        look = self._look(server, reply.language, reply.can_attach)
        return await self._paint(reply.guild_id, look, draw, send)

    def _look(self, server: ServerSettings, tr: Language, can_attach: bool) -> Look:
        emoji = {Mark.X: server.x_emoji, Mark.O: server.o_emoji}
        return Look(tr, can_attach, emoji, self._variants)

    async def _paint(
        self, guild_id: int, look: Look, draw: Draw, send: Callable[[Screen], Awaitable[T]]
    ) -> T:
        while True:
            screen = await draw(look)
            try:
                async with asyncio.timeout(SEND_SECONDS):
                    return await send(screen)
            except discord.HTTPException as error:
                if screen.picture and self._refuses_uploads(error, guild_id):
                    look = replace(look, pictures=False)
                elif _is_about_emoji(error) and any(look.emoji.values()):
                    log.info("Server %s is back to X and O: its emoji is gone", guild_id)
                    look = replace(look, emoji={})
                    clear = partial(replace, x_emoji=None, o_emoji=None)
                    await self._servers.change(guild_id, clear)
                else:
                    raise

    async def send_pointer(self, game: Game, send: Callable[[Screen], Awaitable[T]]) -> T:
        """For a message that was the game's board before it was posted again."""
        screen = moved_screen(await self.language(game), game)
        async with asyncio.timeout(SEND_SECONDS):
            return await send(screen)

    async def with_picture_if_allowed(
        self,
        reply: Reply,
        screen: Callable[..., Awaitable[Screen]],
        send: Callable[[Screen], Awaitable[None]],
    ) -> None:
        """For any other answer with a picture. ``screen`` is given ``can_attach``."""
        try:
            await send(await screen(can_attach=reply.can_attach))
        except discord.HTTPException as error:
            if not (reply.can_attach and self._refuses_uploads(error, reply.guild_id)):
                raise
            await send(await screen(can_attach=False))

    def _refuses_uploads(self, error: discord.HTTPException, guild_id: int) -> bool:
        """Whether the message may pass without its picture. The log says so now and then."""
        if error.code in UPLOAD_REFUSED and (guild_id, error.code) not in self._logged:
            self._logged[guild_id, error.code] = None
            log.warning("Server %s gets text instead of pictures: %s", guild_id, cause_of(error))
        return error.code in UPLOAD_REFUSED


def _language(game: Game, server: ServerSettings) -> Language:
    return language_for(server.language or game.place.locale)


def _is_about_emoji(error: discord.HTTPException) -> bool:
    return error.code == INVALID_BODY and "emoji" in error.text
