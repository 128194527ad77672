"""``/ttt stats``, and the ratings under a finished board."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial

import discord
from discord import Interaction, app_commands

from catsgame.discord_io.admission import Cost
from catsgame.discord_io.ids import Action, ButtonId
from catsgame.discord_io.localising import localised
from catsgame.discord_io.menu import Menu
from catsgame.discord_io.painter import Painter
from catsgame.discord_io.reply import Reply
from catsgame.features.records import history, tables
from catsgame.features.records.screens import (
    Detail,
    settlement_lines,
    stats_screen,
)
from catsgame.features.records.standings import ALL_TIME, Standing
from catsgame.games.game import RESULTS, Game
from catsgame.games.refusals import Refusal, Why
from catsgame.runtime.database.base import Connection
from catsgame.runtime.languages import Language

Honours = Callable[[Language, int, int], Awaitable[list[str]]]  # given the server and the user


class Records:
    """``honours`` are the features that have lines to add to a player's stats, such as titles.

    ``own_lines`` do the same where only that player looks, so they may draw on other servers.
    """

    def __init__(
        self,
        reader: Connection,
        painter: Painter,
        honours: Sequence[Honours],
        own_lines: Sequence[Honours],
    ) -> None:
        self._honours = honours
        self._own_lines = own_lines
        self._painter = painter
        self._reader = reader

    def add_to(self, menu: Menu) -> None:
        @menu.ttt.command(
            description=localised(lambda tr: tr("Ratings and results in this server"))
        )
        @app_commands.describe(user=localised(lambda tr: tr("Whose stats. Leave out for your own")))
        async def stats(interaction: Interaction, user: discord.User | None = None) -> None:
            await menu.run(interaction, partial(self.stats, user=(user or interaction.user).id))

        menu.button(Action.STATS, self.other_stats, Cost.FULL)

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
        ratings = await history.ratings(self._reader, guild_id, standing)
        return Detail(standing.variant, await history.against_levels(*whose), ratings)

    async def footnotes(self, tr: Language, game: Game) -> list[str]:
        if game.against_ai or game.ending not in RESULTS:
            return []
        settled = (await tables.settlements(self._reader, game.id)).get(ALL_TIME)
        return settlement_lines(tr, game, settled) if settled else []
