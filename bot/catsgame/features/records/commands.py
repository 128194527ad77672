"""``/ttt stats`` and ``/ttt leaderboard``."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial

import discord
from discord import Interaction, app_commands

from catsgame.discord_io.admission import Cost
from catsgame.discord_io.ids import Action, ButtonId
from catsgame.discord_io.localising import localised
from catsgame.discord_io.menu import Menu
from catsgame.discord_io.painter import Painter
from catsgame.discord_io.parts import Screen
from catsgame.discord_io.reply import Reply
from catsgame.features.records import history, tables
from catsgame.features.records.leaderboard import leaderboard
from catsgame.features.records.screens import (
    Detail,
    leaderboard_screen,
    settlement_lines,
    stats_screen,
)
from catsgame.features.records.standings import Standing
from catsgame.games.game import RESULTS, Game
from catsgame.games.refusals import Refusal, Why
from catsgame.games.servers import Servers
from catsgame.runtime.database.base import Connection
from catsgame.runtime.languages import Language
from catsgame.variants import VARIANTS

Honours = Callable[[Language, int, int], Awaitable[list[str]]]  # given the server and the user


class Records:
    """``honours`` are the features that have lines to add to a player's stats, such as titles.

    ``own_lines`` do the same where only that player looks, so they may draw on other servers.
    """

    def __init__(
        self,
        reader: Connection,
        servers: Servers,
        painter: Painter,
        honours: Sequence[Honours],
        own_lines: Sequence[Honours],
    ) -> None:
        self._honours = honours
        self._own_lines = own_lines
        self._painter = painter
        self._reader = reader
        self._servers = servers

    def add_to(self, menu: Menu) -> None:
        @menu.ttt.command(
            description=localised(lambda tr: tr("Ratings and results in this server"))
        )
        @app_commands.describe(user=localised(lambda tr: tr("Whose stats. Leave out for your own")))
        async def stats(interaction: Interaction, user: discord.User | None = None) -> None:
            await menu.run(interaction, partial(self.stats, user=(user or interaction.user).id))

        @menu.ttt.command(description=localised(lambda tr: tr("The best players in this server")))
        @app_commands.describe(variant=localised(lambda tr: tr("Which variant's ranking")))
        @app_commands.choices(variant=menu.variant_choices)
        async def leaderboard(interaction: Interaction, variant: str | None = None) -> None:
            await menu.run(interaction, partial(self.leaderboard, variant=variant))

        menu.button(Action.STATS, self.other_stats, Cost.FULL)
        menu.button(Action.RANKING, self.turn_page, Cost.LIGHT)

    async def stats(self, reply: Reply, user: int, variant: str | None = None) -> None:
        """``variant`` is picked on the page itself, which starts with the most played."""
        if user != reply.user and not reply.guild_id:
            raise Refusal(Why.SERVERS_ONLY)  # what someone plays in DMs is their own business
        standings = await tables.standings(self._reader, reply.guild_id, user)
        rivalries = await tables.rivalries(self._reader, reply.guild_id, reply.user, user)
        send = reply.update if variant else reply.show_privately
        if variant not in standings:
            played = {key: s.people.games + s.ai.games for key, s in standings.items()}
            variant = max(played, key=played.__getitem__, default=None)
        detail = await self._detail(reply.guild_id, standings[variant]) if variant else None
        tr, guild_id = reply.language, reply.guild_id
        sources = [*self._honours, *(self._own_lines if user == reply.user else ())]
        honours = [line for lines in sources for line in await lines(tr, guild_id, user)]
        screen = partial(stats_screen, tr, user, honours, standings, rivalries, detail)
        await self._painter.with_picture_if_allowed(reply, screen, send)

    async def other_stats(self, reply: Reply, button: ButtonId) -> None:
        await self.stats(reply, button.game, "".join(reply.values))

    async def _detail(self, guild_id: int, standing: Standing) -> Detail:
        whose = self._reader, guild_id, standing.user_id, standing.variant
        ratings = [*await history.ratings(*whose), standing.rating]
        return Detail(standing.variant, await history.against_levels(*whose), ratings)

    async def leaderboard(self, reply: Reply, variant: str | None) -> None:
        variant = variant or await self._servers.default_variant(reply.guild_id)
        await reply.show_privately(await self._ranking(reply, variant, 0))

    async def turn_page(self, reply: Reply, button: ButtonId) -> None:
        variant = button.argument.partition(".")[0]
        await reply.update(await self._ranking(reply, variant, button.turn))

    async def footnotes(self, tr: Language, game: Game) -> list[str]:
        if game.against_ai or game.ending not in RESULTS:
            return []
        settled = await tables.settlement(self._reader, game.id)
        return settlement_lines(tr, game, settled) if settled else []

    async def _ranking(self, reply: Reply, variant: str, page: int) -> Screen:
        if not reply.guild_id:
            raise Refusal(Why.SERVERS_ONLY)
        if variant not in VARIANTS:
            raise Refusal(Why.UNKNOWN_BUTTON)
        board = await leaderboard(self._reader, reply.guild_id, variant, page, reply.user)
        return leaderboard_screen(reply.language, board)
