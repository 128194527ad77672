"""Posting a finished game as a GIF."""

from functools import partial

from catsgame.discord_io.access import require_may_play, require_may_post
from catsgame.discord_io.ids import ButtonId
from catsgame.discord_io.link import DISCORD_ERRORS
from catsgame.discord_io.painter import Painter
from catsgame.discord_io.reply import Reply
from catsgame.features.coach.analyses import Analyses
from catsgame.features.coach.finding import Finder
from catsgame.features.coach.screens.answers import shared_screen
from catsgame.features.coach.subjects import require_reviewable
from catsgame.games.refusals import Refusal, Why
from catsgame.games.servers import Servers
from catsgame.games.service import Games
from catsgame.variants import pictures


class Sharing:
    def __init__(
        self, games: Games, finder: Finder, analyses: Analyses, servers: Servers, painter: Painter
    ) -> None:
        self._games = games
        self._finder = finder
        self._analyses = analyses
        self._servers = servers
        self._painter = painter

    async def share(self, reply: Reply, button: ButtonId) -> None:
        game = await self._finder.by_id(reply, button.game)
        if reply.forced_private:
            raise Refusal(Why.REPLIES_ARE_PRIVATE)
        require_may_post(reply)
        await require_may_play(reply, self._servers)
        if not reply.can_attach:
            raise Refusal(Why.CANNOT_ATTACH)
        require_reviewable(game)
        drawing = partial(pictures.game_gif, game.variant, game.share().moves)
        gif = await self._analyses.run_drawing(game.variant, reply.user, drawing)
        screen = shared_screen(await self._painter.language(game), game, reply.user, gif)
        game = await self._games.change(game, lambda g, _: g.share())
        try:
            await reply.post(screen)
        except DISCORD_ERRORS:
            await self._games.change(game, lambda g, _: g.but(shared=False))
            raise
