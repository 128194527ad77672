"""Reviews of stored games and of pasted ones, and all that their buttons do."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial

from catsgame.discord_io.escaping import escaped
from catsgame.discord_io.ids import ButtonId
from catsgame.discord_io.painter import Painter
from catsgame.discord_io.reply import Reply
from catsgame.features.coach.analyses import Analyses
from catsgame.features.coach.finding import Finder
from catsgame.features.coach.progress import Send, with_progress
from catsgame.features.coach.screens.answers import export_text, position_screen
from catsgame.features.coach.screens.review import line_screen, replay_screen, review_screen
from catsgame.features.coach.subjects import Subject, name_of
from catsgame.games.refusals import Refusal, Why
from catsgame.games.servers import Servers
from catsgame.games.service import Games
from catsgame.rules.position import Mark
from catsgame.variants.shared.notation import BadNotation
from catsgame.variants.transcripts import read_game

# Starts a game against the AI from these moves of a variant, with the user on this side.
Practise = Callable[[Reply, str, tuple[int, ...], Mark], Awaitable[None]]


class Reviews:
    def __init__(
        self,
        games: Games,
        finder: Finder,
        analyses: Analyses,
        servers: Servers,
        painter: Painter,
        practise: Practise,
    ) -> None:
        self._games = games
        self._finder = finder
        self._analyses = analyses
        self._servers = servers
        self._painter = painter
        self._practise = practise

    # Commands

    async def review(self, reply: Reply, text: str, opponent: int | None) -> None:
        game = await self._finder.chosen(reply, text, opponent)
        await self._show(reply, Subject.stored(game), reply.show_privately)

    async def analyse(self, reply: Reply, text: str, variant: str | None) -> None:
        tr, default = reply.language, await self._servers.default_variant(reply.guild_id)
        try:
            pasted = await asyncio.to_thread(read_game, tr, text, variant, default)
        except BadNotation as problem:
            return await reply.tell(escaped(str(problem)))  # it quotes the user
        await self._require_coach(reply.user, pasted.variant)
        if pasted.moves:
            subject = Subject(pasted.variant, pasted.moves)
            return await self._show(reply, subject, reply.show_privately)
        work = partial(self._analyses.outlook, pasted.start, reply.user)
        outlook, send = await with_progress(reply, reply.show_privately, work)
        screen = partial(position_screen, tr, pasted.start, outlook)
        return await self._painter.with_picture_if_allowed(reply, screen, send)

    # Buttons

    async def open(self, reply: Reply, button: ButtonId) -> None:
        await self._show(reply, await self._subject(reply, button), reply.show_privately)

    async def step(self, reply: Reply, button: ButtonId) -> None:
        await self._show(reply, await self._subject(reply, button), reply.update, button.turn)

    async def jump(self, reply: Reply, button: ButtonId) -> None:
        number = _number("".join(reply.values))
        await self._show(reply, await self._subject(reply, button), reply.update, number)

    async def follow_line(self, reply: Reply, button: ButtonId) -> None:
        subject, ply = await self._subject(reply, button), _number(name_of(button))
        await self._show(reply, subject, reply.update, button.turn, ply)

    async def try_it(self, reply: Reply, button: ButtonId) -> None:
        subject = await self._subject(reply, button)
        if button.turn > len(subject.moves) or subject.positions[button.turn].outcome():
            raise Refusal(Why.UNKNOWN_BUTTON)
        await self._require_coach(reply.user, subject.variant)
        side = subject.side_of(reply.user) or subject.positions[button.turn].turn
        await self._practise(reply, subject.variant, subject.moves[: button.turn], side)

    async def export(self, reply: Reply, button: ButtonId) -> None:
        await reply.tell(export_text(reply.language, await self._subject(reply, button)))

    async def _subject(self, reply: Reply, button: ButtonId) -> Subject:
        if button.game:
            return Subject.stored(await self._finder.by_id(reply, button.game))
        return Subject.carried_by(button)

    async def _show(
        self, reply: Reply, subject: Subject, send: Send, number: int | None = None, ply: int = 0
    ) -> None:
        """Move ``number``, by default the turning point; or ``ply`` moves of its better line."""
        review, silence = None, await self._why_silent(reply.user, subject.variant)
        if not silence:
            work = partial(self._analyses.review, subject.variant, subject.moves, reply.user)
            review, send = await with_progress(reply, send, work)
        if number is None:
            number = (review and review.turning_point) or len(subject.moves)
        tr, number = reply.language, min(number, len(subject.moves))
        if not review:
            screen = partial(replay_screen, tr, subject, number, silence)
        elif ply and number and review.judgements[number - 1].line:
            screen = partial(line_screen, tr, subject, review, number, ply)
        else:
            screen = partial(review_screen, tr, subject, review, number, reply.user)
        await self._painter.with_picture_if_allowed(reply, screen, send)

    async def _require_coach(self, user: int, variant: str) -> None:
        if why := await self._why_silent(user, variant):
            raise Refusal(why)

    async def _why_silent(self, user: int, variant: str) -> Why | None:
        """Any finished game could be a copy of a rated one in play, so reviews must wait too."""
        if why := self._analyses.lacks_engine(variant):
            return why
        for game in await self._games.live_for(user):
            is_rated = game.rated and game.place.guild_id and not game.against_ai
            if game.started and is_rated and game.variant == variant:
                return Why.IN_A_RATED_GAME
        return None


def _number(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 4):
        raise Refusal(Why.UNKNOWN_BUTTON)
    return int(text)
