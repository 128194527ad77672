"""The Hint button."""

from functools import partial

from catsgame.discord_io.ids import ButtonId
from catsgame.discord_io.keypad import needs_picture
from catsgame.discord_io.link import DISCORD_ERRORS, may_pass
from catsgame.discord_io.painter import Painter
from catsgame.discord_io.reply import Reply
from catsgame.features.coach.analyses import Analyses
from catsgame.features.coach.screens.answers import hint_screen
from catsgame.games.game import Game
from catsgame.games.service import Games
from catsgame.variants.coach.words import hint_text


class Hints:
    def __init__(self, games: Games, analyses: Analyses, painter: Painter) -> None:
        self._games = games
        self._analyses = analyses
        self._painter = painter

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
