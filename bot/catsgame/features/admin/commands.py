"""``/ttt-admin``. Manage Server is checked on every press, since a panel can outlive it."""

import asyncio
from dataclasses import replace
from functools import partial
from typing import Any

import discord
from cachetools import TTLCache
from discord import Interaction, app_commands

from catsgame.app import App
from catsgame.delivery.screen import Screen
from catsgame.features.admin.buttons import AdminAction
from catsgame.features.admin.first_steps import CHECK, first_steps_screen
from catsgame.features.admin.recorded import RESET_ALL, STOPPED
from catsgame.features.admin.refusals import AdminWhy
from catsgame.features.admin.screens import (
    MAX_PICKED,
    OPEN,
    STANDARD_EMOJI,
    WIDTH,
    choices,
    page_of,
    reset_screen,
    settings_screen,
    stoppable_games_screen,
)
from catsgame.features.admin.time_zone import OFFSET, ZONE, picked_zone, zone_page
from catsgame.games.game import Ending, Game
from catsgame.games.refusals import Refusal, Why
from catsgame.games.servers import ServerSettings
from catsgame.interactions.access import require_manager, without_deleted
from catsgame.interactions.admission import Cost
from catsgame.interactions.game_list import MAX_LISTED
from catsgame.interactions.ids import Action, ButtonId, parse
from catsgame.interactions.localising import localised
from catsgame.interactions.manager_actions import (
    MAX_REASON,
    acted,
    acted_on_game,
    reason_button,
    setting_changed,
)
from catsgame.interactions.menu import Menu
from catsgame.interactions.parts import row, text
from catsgame.interactions.reply import Reply
from catsgame.interactions.slots import ServerSetting
from catsgame.interactions.words import UNSET, matchup
from catsgame.runtime.database.base import Transaction
from catsgame.runtime.time_zones import countries


class Admin:
    def __init__(self, app: App) -> None:
        self._config = app.config
        self._database = app.database
        self._events = app.events
        self._games = app.games
        self._servers = app.servers
        self._popularity = app.popularity
        self._boards = app.boards
        self._added = app.slots.server_settings
        # What was typed for a list of games to stop, by its message. An id has no room for it.
        self._reasons: TTLCache[int | None, str] = TTLCache(1000, 600, app.clock.steady)

    def add_to(self, menu: Menu) -> None:
        @menu.admin.command(
            description=localised(lambda tr: tr("Channels, roles, language and defaults"))
        )
        async def settings(interaction: Interaction) -> None:
            await menu.run(interaction, self.settings)

        @menu.admin.command(description=localised(lambda tr: tr("Stop a game, unrated")))
        @app_commands.describe(
            player=localised(
                lambda tr: tr("One of its players. Leave out for this channel's game")
            ),
            # Translators: the record lists what managers have done.
            reason=localised(lambda tr: tr("Why, for the record. The players can read it")),
        )
        async def end(
            interaction: Interaction,
            player: discord.User | None = None,
            reason: app_commands.Range[str, 1, MAX_REASON] = "",
        ) -> None:
            user = player.id if player else None
            await menu.run(interaction, partial(self.end, player=user, reason=reason))

        menu.button(Action.SETTING, self.change_setting, Cost.FULL)
        menu.button(AdminAction.STOP, self.stop, Cost.LIGHT)

    async def settings(self, reply: Reply) -> None:
        require_manager(reply)
        await reply.show_privately(await self._panel(reply, "access", [], 0))

    async def first_steps(self, reply: Reply, *, again: bool = False) -> None:
        require_manager(reply)
        screen = first_steps_screen(reply, await self._servers.settings(reply.guild_id))
        await (reply.update if again else reply.show_privately)(screen)

    async def change_setting(self, reply: Reply, button: ButtonId) -> None:
        require_manager(reply)
        if button.argument == CHECK:
            await self.first_steps(reply, again=True)
            return
        if button.argument == "askreset":
            await reply.update(reset_screen(reply.language))
            return
        added = next((one for one in self._added if one.name == button.argument), None)
        page = added.page if added else page_of(button.argument)
        if page == "time":
            await asyncio.to_thread(countries)
        emoji = await _emoji(reply) if page == "look" else []
        setting, has_changed = "variant" if button.argument == WIDTH else button.argument, False

        def change(old: ServerSettings) -> ServerSettings:
            new = replace(old, **{setting: self._value(reply, setting, emoji)})
            if new.x_emoji and new.x_emoji == new.o_emoji:
                raise Refusal(AdminWhy.SAME_EMOJI)
            return new

        try:
            if added:
                await self._database.transact(partial(self._choose, added, reply))
            elif button.argument == "reset":
                await self._servers.reset(reply.guild_id, acted(reply, RESET_ALL))
            elif button.argument in ("page", OFFSET, OPEN + page):
                return
            else:
                await self._servers.change(reply.guild_id, change, setting_changed(reply, setting))
            has_changed = True
        finally:  # after a refusal too, or the select would go on showing the refused value
            panel = await self._panel(reply, page, emoji, button.turn)
            panel.parts += [row(reason_button(reply.language))] * has_changed
            await reply.update(panel)

    async def end(self, reply: Reply, player: int | None, reason: str) -> None:
        """Stop the only game in this channel, or of this player. If there are more, ask which."""
        require_manager(reply)
        if player:
            games = [
                g for g in await self._games.live_for(player) if g.place.guild_id == reply.guild_id
            ]
        else:
            games = await self._games.live_in(reply.place, MAX_LISTED + 1)
        if not games:
            raise Refusal(AdminWhy.NO_LIVE_GAMES)
        if len(games) == 1:
            news = text(await self._stop(reply, games[0], reason))
            why = [] if reason else [row(reason_button(reply.language))]
            await reply.show_privately(Screen(news, *why))
        else:
            await reply.show_privately(await self._stoppable(reply, games))
            self._reasons[reply.shown_id] = reason

    async def stop(self, reply: Reply, button: ButtonId) -> None:
        require_manager(reply)
        game, news = await self._games.find(button.subject), reply.language("This game is over.")
        if game and game.place.guild_id != reply.guild_id:
            raise Refusal(Why.NO_SUCH_GAME)
        if game and not game.ending:
            news = await self._stop(reply, game, self._reasons.get(reply.shown_id, ""))
        listed = sorted(
            on.subject for on in map(parse, reply.custom_ids(f":{AdminAction.STOP}:")) if on
        )
        left = [g for n in listed if (g := await self._games.find(n)) and not g.ending]
        send = reply.update if reply.is_on_private_message else reply.show_privately
        screen = await self._stoppable(reply, left, news)
        screen.parts += [row(reason_button(reply.language))] if game and not game.ending else []
        await send(screen)

    async def _choose(self, setting: ServerSetting, reply: Reply, transaction: Transaction) -> None:
        await self._events.emit(transaction, setting_changed(reply, setting.name))
        await setting.choose(transaction, reply)

    async def _stop(self, reply: Reply, game: Game, reason: str) -> str:
        async def record(transaction: Transaction, stopped: Game) -> None:
            await self._events.emit(transaction, acted_on_game(reply, STOPPED, stopped, reason))

        tr = reply.language
        await self._games.change(game, lambda g, now: g.end(Ending.STOPPED, now), record)
        return f"{tr('Stopped, with no result:')}\n{matchup(tr, game)}"

    async def _panel(self, reply: Reply, page: str, emoji: list[str], turn: int) -> Screen:
        chosen = await self._servers.settings(reply.guild_id)
        chosen = without_deleted(chosen, reply.interaction.guild)
        added = [
            part
            for control in self._added
            if control.page == page
            for part in await control.draw(reply, ButtonId(Action.SETTING, argument=control.name))
        ]
        if page == "time":
            zone = await self._servers.time_zone(reply.guild_id)
            asked = reply.language, zone, reply.arrived, reply.values
            added = await asyncio.to_thread(zone_page, *asked, added)
        variants = await self._popularity.variants(reply.guild_id)
        return settings_screen(
            reply.language, self._config, chosen, page, emoji, turn, added, variants
        )

    async def _stoppable(self, reply: Reply, games: list[Game], news: str = "") -> Screen:
        return stoppable_games_screen(reply.language, games, await self._boards.links(games), news)

    def _value(self, reply: Reply, setting: str, emoji: list[str]) -> Any:
        if setting in ("channels", "roles") and len(reply.values) <= MAX_PICKED:
            return tuple(reply.picked_ids)
        if setting == ZONE:
            return picked_zone(reply.values)
        offered = {**choices(reply.language, self._config), "x_emoji": emoji, "o_emoji": emoji}
        for value in (
            [getattr(ServerSettings(), setting), *offered[setting]] if setting in offered else ()
        ):
            if reply.values == [str(value or UNSET)]:
                return value
        raise Refusal(Why.UNKNOWN_BUTTON)


async def _emoji(reply: Reply) -> list[str]:
    """All that X and O can be. Keeping a server's emoji in memory would need another intent."""
    guild = reply.interaction.guild
    try:
        own = await reply.look_up(guild.fetch_emojis()) if guild else []
    except discord.HTTPException:
        own = []
    return [*(str(emoji) for emoji in own if emoji.available), *STANDARD_EMOJI]
