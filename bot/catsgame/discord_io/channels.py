"""Speaking first: posts and edits that go by the bot's own token, and so are paced."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from datetime import timedelta
from functools import partial
from typing import TypeVar

import discord

from catsgame.discord_io import words
from catsgame.discord_io.board import Look
from catsgame.discord_io.link import DISCORD_ERRORS, Link, may_pass
from catsgame.discord_io.members import Members
from catsgame.discord_io.naming import named
from catsgame.discord_io.pacing import Pacer
from catsgame.discord_io.painter import SEND_SECONDS, Painter
from catsgame.discord_io.parts import Screen, ids_on, mentioning
from catsgame.games.game import Game
from catsgame.runtime.jobs import TryAgain
from catsgame.runtime.languages import language_for

log = logging.getLogger(__name__)

T = TypeVar("T")
CHANNEL_GONE, MESSAGE_GONE, TOO_MANY_DMS = 10003, 10008, 40003
THREAD_ARCHIVED, THREAD_EXISTS, THREAD_LOCKED = 50083, 160004, 160005

Send = Callable[[Screen], Awaitable[int]]
Draw = Callable[[], Awaitable[Screen]]


class Forbidden(Exception):
    """Discord has refused, and would again. The log has the cause."""

    @property
    def code(self) -> int:
        """Discord's, or 0."""
        return getattr(self.__cause__, "code", 0)


class Channels:
    """Each method waits for its turn, and only then has the board drawn, so that it is the latest.

    What Discord forbids raises Forbidden, and trouble that may pass raises TryAgain.
    """

    def __init__(
        self, client: discord.Client, pacer: Pacer, link: Link, painter: Painter, members: Members
    ) -> None:
        self._members = members
        self._client = client
        self._pacer = pacer
        self._link = link
        self._painter = painter

    async def post(self, game: Game, draw: Callable[[Game, Send], Awaitable[None]]) -> None:
        async def send(screen: Screen) -> int:
            return await self._send(game.place.guild_id, game.place.channel_id, game.id, screen)

        await self._in_turn("A board", game.place.channel_id, None, lambda: draw(game, send))

    async def call(self, game: Game, is_due: Callable[[], Awaitable[bool]]) -> int | None:
        """Post the line that will become a tournament's board, if it is still due at its turn."""
        place, pings = game.place, (game.x, game.o) if game.calls_players else ()

        async def send() -> int | None:
            if not await is_due():
                return None
            line = words.call(await self._painter.language(game), game)
            line = await named(self._members, place.guild_id, line, pings)
            nonce = f"{game.id:x}-{game.turn_count:x}"
            return await self._send_line(place.channel_id, line, nonce, *pings)

        # Nobody is notified of a pairing's next game, so it must come while they are watching.
        return await self._in_turn("A board", place.channel_id, None, send, urgent=not pings)

    async def edit(
        self, game: Game, message_id: int, draw: Callable[[Game, int, Send], Awaitable[None]]
    ) -> None:
        async def send(screen: Screen) -> int:
            await self._edit(game.place.guild_id, game.place.channel_id, message_id, screen)
            return message_id

        async def edit() -> None:
            try:
                await draw(game, message_id, send)
            except discord.HTTPException as error:
                is_news = _is_news(game, message_id) and not await self._painter.is_tidied(game)
                if error.code != THREAD_ARCHIVED or not is_news:
                    raise
                await self._reopen_thread(game)
                await draw(game, message_id, send)

        is_awaited = not (game.on_screen or game.ending)
        await self._in_turn("A board", game.place.channel_id, message_id, edit, urgent=is_awaited)

    def look_in(self, guild_id: int, channel_id: int, language: str | None) -> Look:
        """How to draw a post. ``language`` is the one that the server's managers chose, if any."""
        guild = self._client.get_guild(guild_id)
        if not (guild and guild.me and (channel := guild.get_channel(channel_id))):
            return Look(language_for(language or "en"))
        can_attach = channel.permissions_for(guild.me).attach_files
        return Look(language_for(language or str(guild.preferred_locale)), can_attach)

    async def post_screen(self, guild_id: int, channel_id: int, nonce: str, draw: Draw) -> int:
        """A message that is not a board. To post it exactly once, use the ``Announcer``."""

        async def post() -> int:
            screen = await draw()
            async with asyncio.timeout(SEND_SECONDS):
                return await self._send(guild_id, channel_id, nonce, screen)

        return await self._in_turn("A post", channel_id, None, post)

    async def edit_screen(
        self, guild_id: int, channel_id: int, message_id: int, draw: Draw
    ) -> None:
        async def edit() -> None:
            screen = await draw()
            async with asyncio.timeout(SEND_SECONDS):
                await self._edit(guild_id, channel_id, message_id, screen)

        await self._in_turn("An edit", channel_id, message_id, edit)

    async def find(self, channel_id: int, ids: set[str], seconds: float) -> int | None:
        """Our first message of the last ``seconds`` that has a control with one of these ids."""

        async def search() -> int | None:
            channel = self._client.get_partial_messageable(channel_id)
            known = self._client.get_channel(channel_id)
            # Without the permission, Discord answers that the channel is empty.
            if isinstance(known, discord.abc.GuildChannel | discord.Thread) and (
                not known.permissions_for(known.guild.me).read_message_history
            ):
                raise Forbidden
            since = discord.utils.utcnow() - timedelta(seconds=seconds)
            async for message in channel.history(after=since, limit=500):
                if message.author == self._client.user and ids & ids_on(message):
                    return message.id
            return None

        return await self._in_turn("A search", channel_id, None, search)

    async def say(
        self,
        guild_id: int,
        channel_id: int,
        line: str,
        ping: int,
        nonce: str,
        before: Callable[[], Awaitable[None]],
    ) -> int:
        """Notify one user. ``before`` runs once it is this message's turn, and may raise."""

        line = await named(self._members, guild_id, line, [ping])

        async def send() -> int:
            await before()
            return await self._send_line(channel_id, line, nonce, ping)

        return await self._in_turn("A notice", channel_id, None, send)

    async def delete(self, channel_id: int, message_id: int) -> None:
        message = self._client.get_partial_messageable(channel_id).get_partial_message(message_id)
        await self._in_turn("A deletion", channel_id, None, message.delete)

    async def start_thread(self, channel_id: int, message_id: int, name: str) -> None:
        """It gets the message's id. A message has only one, so this is safe to repeat."""

        async def start() -> None:
            try:
                async with asyncio.timeout(SEND_SECONDS):
                    await self._client.http.start_thread_with_message(
                        channel_id, message_id, name=name, auto_archive_duration=4320
                    )
            except discord.HTTPException as error:
                if error.code != THREAD_EXISTS:
                    raise

        await self._in_turn("A thread", channel_id, None, start)

    async def dm_with(self, user: int) -> int:
        """The channel's id. Opening many gets a bot limited, so all share one queue."""
        opening = partial(self._client.create_dm, discord.Object(user))
        return (await self._in_turn("A new DM", 0, None, opening)).id

    async def _send(self, guild_id: int, channel_id: int, nonce: int | str, screen: Screen) -> int:
        fields = (await named(self._members, guild_id, screen)).as_new()
        # Discord answers a repeated nonce with the first message, so a retry posts nothing.
        message = await self._client.get_partial_messageable(channel_id).send(**fields, nonce=nonce)
        return message.id

    async def _send_line(self, channel_id: int, line: str, nonce: str, *pings: int) -> int:
        channel = self._client.get_partial_messageable(channel_id)
        async with asyncio.timeout(SEND_SECONDS):
            return (await channel.send(line, allowed_mentions=mentioning(*pings), nonce=nonce)).id

    async def _edit(self, guild_id: int, channel_id: int, message_id: int, screen: Screen) -> None:
        message = self._client.get_partial_messageable(channel_id).get_partial_message(message_id)
        await message.edit(**(await named(self._members, guild_id, screen)).as_edit())

    async def _reopen_thread(self, game: Game) -> None:
        """An archived thread takes no edit, but a new message reopens it unless it is locked."""
        news = words.headline(await self._painter.language(game), game)
        news = await named(self._members, game.place.guild_id, news)
        await self._send_line(game.place.channel_id, news, f"{game.id:x}.{game.version:x}")

    async def _in_turn(
        self,
        what: str,
        channel_id: int,
        edited: int | None,
        request: Callable[[], Awaitable[T]],
        *,
        urgent: bool = False,
    ) -> T:
        try:
            async with self._pacer.turn(channel_id, edited, urgent=urgent):
                await self._link.until_rest_is_up()
                return await request()
        except discord.NotFound as error:
            log.debug("%s in channel %s found it or its message deleted", what, channel_id)
            raise Forbidden from error
        except DISCORD_ERRORS as error:
            self._link.failed(f"{what} in channel {channel_id}", error)
            may_work_later = may_pass(error) or getattr(error, "code", 0) == TOO_MANY_DMS
            raise (TryAgain if may_work_later else Forbidden) from error


def _is_news(game: Game, message_id: int) -> bool:
    """Whether it is worth reopening a thread for: a result, a new turn, or a tournament."""
    is_board = message_id == game.message_id and game.started and not game.against_ai
    is_result = bool(game.ending and not game.rematch_id)
    return is_board and (is_result or not game.on_screen or game.in_tournament)
