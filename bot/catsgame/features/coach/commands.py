"""Hints, ``/ttt review`` and its buttons, and sharing a game."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial

from discord import Interaction, app_commands

from catsgame.discord_io.access import require_may_play, require_may_post
from catsgame.discord_io.admission import Cost
from catsgame.discord_io.ids import MAX_ID, Action, ButtonId
from catsgame.discord_io.keypad import needs_picture
from catsgame.discord_io.link import DISCORD_ERRORS, may_pass
from catsgame.discord_io.localising import localised
from catsgame.discord_io.menu import Menu
from catsgame.discord_io.painter import Painter
from catsgame.discord_io.parts import Screen
from catsgame.discord_io.reply import Reply
from catsgame.features.coach.analyses import Analyses
from catsgame.features.coach.screens import (
    hint_screen,
    progress_screen,
    review_choice,
    review_screen,
    shared_screen,
)
from catsgame.games.game import Game
from catsgame.games.refusals import Refusal, Why
from catsgame.games.servers import Servers
from catsgame.games.service import Games
from catsgame.variants import pictures
from catsgame.variants.coach_words import hint_text

FIRST_PROGRESS_SECONDS, PROGRESS_SECONDS = 0.75, 1.5


class Coach:
    def __init__(
        self, games: Games, analyses: Analyses, servers: Servers, painter: Painter
    ) -> None:
        self._games = games
        self._analyses = analyses
        self._servers = servers
        self._painter = painter

    def add_to(self, menu: Menu) -> None:
        @menu.ttt.command(
            description=localised(lambda tr: tr("Step through a finished game with the coach"))
        )
        @app_commands.describe(
            game=localised(lambda tr: tr("Which game. Leave out for your latest"))
        )
        async def review(
            interaction: Interaction, game: app_commands.Range[str, 1, 100] | None = None
        ) -> None:
            await menu.run(interaction, partial(self.command, chosen=game))

        @review.autocomplete("game")
        async def suggest(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
            return await menu.suggest(interaction, partial(self.suggest, typed=typed))

        menu.button(Action.HINT, self.hint, Cost.FULL)
        menu.button(Action.REVIEW, self.open, Cost.FULL)
        menu.button(Action.STEP, self.step, Cost.LIGHT)
        menu.button(Action.SHARE, self.share, Cost.FULL)

    async def hint(self, reply: Reply, button: ButtonId) -> None:
        """A hint counts as help just before it is shown, and only if it can be."""

        def take(game: Game, _: float) -> Game:
            return game.take_hint(reply.user, button.turn)

        await self._games.pressed(reply.press_on(button.game))
        asked = await self._games.load(button.game)
        hint = await self._analyses.hint(take(asked, 0).position, reply.user)
        helped = await self._games.change(await self._games.load(asked.id), take)
        try:
            if needs_picture(asked):
                screen = partial(hint_screen, reply.language, asked, hint)
                await self._painter.with_picture_if_allowed(reply, screen, reply.show_privately)
            else:
                await reply.tell(hint_text(reply.language, asked.position, hint))
        except DISCORD_ERRORS as error:
            if not may_pass(error):
                unhelped = helped.but(assisted=asked.assisted)
                await self._games.change(helped, lambda g, _: unhelped if g == helped else g)
            raise

    async def command(self, reply: Reply, chosen: str | None) -> None:
        """``chosen`` is a suggestion's value, or what was typed instead of picking one."""
        if chosen and chosen.isascii() and chosen.isdigit() and MAX_ID >= int(chosen) > 1 << 22:
            game = await self._find(reply, int(chosen))
        elif matches := await self._matching(reply, chosen or ""):
            game = matches[0][1]
        else:
            raise Refusal(Why.NOTHING_TO_REVIEW)
        await self._show(reply, game, None, reply.show_privately)

    async def suggest(self, reply: Reply, typed: str) -> list[app_commands.Choice[str]]:
        matches = await self._matching(reply, typed)
        return [app_commands.Choice(name=name, value=str(game.id)) for name, game in matches]

    async def open(self, reply: Reply, button: ButtonId) -> None:
        await self._show(reply, await self._find(reply, button.game), None, reply.show_privately)

    async def step(self, reply: Reply, button: ButtonId) -> None:
        game = await self._find(reply, button.game)
        await self._show(reply, game, min(button.turn, len(game.moves)), reply.update)

    async def share(self, reply: Reply, button: ButtonId) -> None:
        game = await self._find(reply, button.game)
        if reply.forced_private:
            raise Refusal(Why.REPLIES_ARE_PRIVATE)
        require_may_post(reply)
        await require_may_play(reply, self._servers)
        if not reply.can_attach:
            raise Refusal(Why.CANNOT_ATTACH)
        drawing = partial(pictures.game_gif, game.variant, game.share().moves)
        gif = await self._analyses.run_drawing(game, reply.user, drawing)
        screen = shared_screen(await self._painter.language(game), game, reply.user, gif)
        game = await self._games.change(game, lambda g, _: g.share())
        try:
            await reply.post(screen)
        except DISCORD_ERRORS:
            await self._games.change(game, lambda g, _: g.but(shared=False))
            raise

    async def _find(self, reply: Reply, game_id: int) -> Game:
        """Anyone may review a game in its channel, and its players anywhere in its server."""
        game = await self._games.load(game_id)
        may_see = game.place.channel_id == reply.channel_id or reply.user in (game.x, game.o)
        if game.place.guild_id != reply.guild_id or not may_see:
            raise Refusal(Why.NO_SUCH_GAME)
        return game

    async def _matching(self, reply: Reply, typed: str) -> list[tuple[str, Game]]:
        def plain(words: str) -> str:
            return words.casefold().replace("×", "x")

        now = self._games.now()
        games = await self._games.recent(reply.user, reply.guild_id, 25)
        named = [(review_choice(reply.language, game, reply.user, now), game) for game in games]
        return [pair for pair in named if all(w in plain(pair[0]) for w in plain(typed).split())]

    async def _show(
        self,
        reply: Reply,
        game: Game,
        number: int | None,
        send: Callable[[Screen], Awaitable[None]],
    ) -> None:
        share = 0.0

        def progress(done: int, total: int) -> None:
            nonlocal share
            share = done / total

        analysis = asyncio.create_task(self._analyses.review(game, reply.user, progress))
        try:
            await asyncio.wait([analysis], timeout=FIRST_PROGRESS_SECONDS)
            while not analysis.done():
                await send(progress_screen(reply.language, share))
                send = reply.update
                await asyncio.wait([analysis], timeout=PROGRESS_SECONDS)
        finally:
            analysis.cancel()
        review = analysis.result()
        if number is None:
            number = review.turning_point if review else len(game.moves)
        screen = partial(review_screen, reply.language, game, review, number)
        await self._painter.with_picture_if_allowed(reply, screen, send)
