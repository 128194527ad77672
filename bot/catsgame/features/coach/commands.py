"""``/ttt review``, ``/ttt analyse``, and the routes of the coach's buttons."""

from functools import partial

import discord
from discord import Interaction, app_commands
from discord.app_commands import Choice

from catsgame.discord_io.admission import Cost
from catsgame.discord_io.ids import Action
from catsgame.discord_io.localising import localised
from catsgame.discord_io.menu import Menu
from catsgame.discord_io.painter import Painter
from catsgame.discord_io.reply import Reply
from catsgame.features.coach.analyses import Analyses
from catsgame.features.coach.finding import Finder
from catsgame.features.coach.hints import Hints
from catsgame.features.coach.reviews import Practise, Reviews
from catsgame.features.coach.sharing import Sharing
from catsgame.games.game import AI
from catsgame.games.servers import Servers
from catsgame.games.service import Games


class Coach:
    def __init__(
        self,
        games: Games,
        analyses: Analyses,
        servers: Servers,
        painter: Painter,
        practise: Practise,
    ) -> None:
        self._finder = finder = Finder(games)
        self._hints = Hints(games, analyses, painter)
        self._reviews = Reviews(games, finder, analyses, servers, painter, practise)
        self._sharing = Sharing(games, finder, analyses, servers, painter)

    def add_to(self, menu: Menu) -> None:
        self._add_review(menu)
        self._add_analyse(menu)
        menu.button(Action.HINT, self._hints.hint, Cost.FULL)
        menu.button(Action.REVIEW, self._reviews.open, Cost.FULL)
        menu.button(Action.STEP, self._reviews.step, Cost.LIGHT)
        menu.button(Action.JUMP, self._reviews.jump, Cost.LIGHT)
        menu.button(Action.LINE, self._reviews.follow_line, Cost.LIGHT)
        menu.button(Action.TRY, self._reviews.try_it, Cost.FULL)
        menu.button(Action.EXPORT, self._reviews.export, Cost.LIGHT)
        menu.button(Action.SHARE, self._sharing.share, Cost.FULL)

    def _add_review(self, menu: Menu) -> None:
        @menu.ttt.command(
            description=localised(lambda tr: tr("Step through a finished game with the coach"))
        )
        @app_commands.describe(
            game=localised(lambda tr: tr("Which game. Leave out for your latest")),
            opponent=localised(lambda tr: tr("Only your games against them. Name me for the AI")),
        )
        async def review(
            interaction: Interaction,
            game: app_commands.Range[str, 1, 100] | None = None,
            opponent: discord.User | None = None,
        ) -> None:
            seat = _seat(interaction, opponent)
            await menu.run(
                interaction, partial(self._reviews.review, text=game or "", opponent=seat)
            )

        @review.autocomplete("game")
        async def suggest(interaction: Interaction, typed: str) -> list[Choice[str]]:
            async def choices(reply: Reply) -> list[Choice[str]]:
                seat = _seat(interaction, interaction.namespace.opponent)
                matches = await self._finder.matching(reply, typed, seat)
                return [Choice(name=name, value=str(game.id)) for name, game in matches]

            return await menu.suggest(interaction, choices)

    def _add_analyse(self, menu: Menu) -> None:
        @menu.ttt.command(
            description=localised(
                lambda tr: tr("Have the coach go through any game that you paste")
            )
        )
        @app_commands.describe(
            game=localised(lambda tr: tr("The cells in order, such as 5 2 1, or a uttt.ai link")),
            variant=localised(lambda tr: tr("Which game it is, unless the text says so")),
        )
        @app_commands.choices(variant=menu.variant_choices)
        async def analyse(interaction: Interaction, game: str, variant: str | None = None) -> None:
            await menu.run(interaction, partial(self._reviews.analyse, text=game, variant=variant))


def _seat(interaction: Interaction, user: discord.abc.Snowflake | None) -> int | None:
    """Naming this bot means the AI."""
    bot = interaction.client.user
    return None if user is None else AI if bot and user.id == bot.id else user.id
