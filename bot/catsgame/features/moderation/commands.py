"""``/ttt-admin player``. Manage Server is checked on every press, since a panel can outlive it."""

from functools import partial

import discord
from discord import Interaction, app_commands

from catsgame.discord_io.access import require_manager
from catsgame.discord_io.admission import Cost
from catsgame.discord_io.ids import Action, ButtonId
from catsgame.discord_io.localising import localised
from catsgame.discord_io.menu import Menu
from catsgame.discord_io.parts import Screen
from catsgame.discord_io.reply import Reply
from catsgame.features.moderation import log
from catsgame.features.moderation.deeds import Case, Deeds
from catsgame.features.moderation.log import Deed
from catsgame.features.moderation.screens import (
    BAR_LENGTHS,
    BARS_SHOWN,
    ENTRIES_SHOWN,
    GAMES_PER_PAGE,
    overview_screen,
    player_screen,
    question_screen,
    void_screen,
)
from catsgame.games import bars
from catsgame.games.refusals import Refusal, Why
from catsgame.games.service import Games
from catsgame.runtime.database.base import Connection

MOST_PAGES = 20


class Moderation:
    def __init__(self, reader: Connection, games: Games, deeds: Deeds) -> None:
        self._reader = reader
        self._games = games
        self._deeds = deeds

    def add_to(self, menu: Menu) -> None:
        @menu.admin.command(
            description=localised(lambda tr: tr("A member's games: bar, reset ratings or void"))
        )
        @app_commands.describe(
            player=localised(lambda tr: tr("Which member. Leave out to see who is barred"))
        )
        async def player(interaction: Interaction, player: discord.User | None = None) -> None:
            await menu.run(interaction, partial(self.open, user=player.id if player else None))

        menu.button(Action.PLAYER, self.press, Cost.LIGHT)
        menu.button(Action.VOID, self.void, Cost.LIGHT)

    async def open(self, reply: Reply, user: int | None) -> None:
        require_manager(reply)
        if user:
            return await reply.show_privately(await self._panel(reply, user, 0))
        barred = await bars.in_server(self._reader, reply.guild_id, reply.arrived, BARS_SHOWN + 1)
        entries = await log.latest(self._reader, reply.guild_id, None, ENTRIES_SHOWN)
        return await reply.show_privately(overview_screen(reply.language, barred, entries))

    async def press(self, reply: Reply, button: ButtonId) -> None:
        require_manager(reply)
        tr, user, page, news = reply.language, button.game, button.turn, ""
        case = Case(reply.guild_id, user, reply.user)
        match [*filter(None, button.argument.split(".")), *reply.values]:
            case ["pick", _] if reply.picked_user:
                user = reply.picked_user[0]
            case _ if not user:
                raise Refusal(Why.UNKNOWN_BUTTON)
            case ["show", *_]:
                pass
            case ["ask", Deed.BAR, length] if length in BAR_LENGTHS:
                return await reply.update(question_screen(tr, user, page, Deed.BAR, length))
            case ["ask", Deed.LIFT | Deed.RESET as deed]:
                return await reply.update(question_screen(tr, user, page, Deed(deed)))
            case [Deed.BAR, length] if length in BAR_LENGTHS:
                await self._deeds.bar(case, BAR_LENGTHS[length])
            case [Deed.LIFT]:
                await self._deeds.lift(case)
                news = tr("They can play again.")
            case [Deed.RESET]:
                await self._deeds.reset(case)
                news = tr("Their ratings have been reset.")
            case _:
                raise Refusal(Why.UNKNOWN_BUTTON)
        return await reply.update(await self._panel(reply, user, page, news))

    async def void(self, reply: Reply, button: ButtonId) -> None:
        require_manager(reply)
        tr, game = reply.language, await self._games.load(button.game)
        if game.place.guild_id != reply.guild_id:
            raise Refusal(Why.NO_SUCH_GAME)
        answer, _, about = button.argument.partition(".")
        if not (user := next((seat for seat in (game.x, game.o) if str(seat) == about), None)):
            raise Refusal(Why.NO_SUCH_GAME)  # they have been erased since
        news = ""
        try:
            if answer != "yes":
                game.void()  # which refuses if there is nothing to ask about
                return await reply.update(void_screen(tr, game, user, button.turn))
            await self._deeds.void(Case(reply.guild_id, user, reply.user), game)
            news = tr("The game has been voided.")
        except Refusal:
            await reply.update(await self._panel(reply, user, button.turn))
            raise
        return await reply.update(await self._panel(reply, user, button.turn, news))

    async def _panel(self, reply: Reply, user: int, page: int, news: str = "") -> Screen:
        skip = min(page, MOST_PAGES - 1) * GAMES_PER_PAGE
        limit = min(skip + GAMES_PER_PAGE + 1, MOST_PAGES * GAMES_PER_PAGE)
        games = (await self._games.recent(user, reply.guild_id, limit))[skip:]
        bar = await bars.find(self._reader, reply.guild_id, user, reply.arrived)
        entries = await log.latest(self._reader, reply.guild_id, user, ENTRIES_SHOWN)
        return player_screen(reply.language, user, bar, games, page, entries, news)
