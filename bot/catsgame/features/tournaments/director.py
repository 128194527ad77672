"""The job that moves a tournament on: it starts it, pairs its rounds and finishes it.

It does whatever the stored tournament needs next, so running twice or late does no harm.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from catsgame.features.tournaments import formats
from catsgame.features.tournaments.formats import arena
from catsgame.features.tournaments.herald import Herald
from catsgame.features.tournaments.service import ADVANCE, Step, Tournaments, job
from catsgame.features.tournaments.tournament import Phase, Tournament
from catsgame.games.events import TournamentFinished
from catsgame.games.game import ANONYMOUS, Ending, Game
from catsgame.games.refusals import Refusal, Why
from catsgame.games.service import Games
from catsgame.runtime.jobs import Jobs

NEXT_SWEEP = 0.001  # a job with any delay at all waits for the sweep


class Director:
    """``hears`` says whether a server's presses reach us. ``finished`` is told after the commit."""

    def __init__(
        self,
        tournaments: Tournaments,
        games: Games,
        jobs: Jobs,
        herald: Herald,
        hears: Callable[[int], bool],
        finished: Callable[[TournamentFinished], None],
    ) -> None:
        self._tournaments = tournaments
        self._games = games
        self._herald = herald
        self._hears = hears
        self._finished = finished
        jobs.handle(ADVANCE, self._advance)

    async def _advance(self, tournament_id: int) -> None:
        tournament = await self._tournaments.load(tournament_id)
        await self._stop_idle_games(tournament)
        if tournament.is_over:
            return
        if not self._hears(tournament.place.guild_id):  # so nobody could play what it pairs
            await self._tournaments.owe(job(ADVANCE, tournament), NEXT_SWEEP)
            return
        with suppress(Refusal):  # it has changed meanwhile, and so this job is owed again
            await (self._start if tournament.phase is Phase.OPEN else self._play)(tournament)

    async def _start(self, tournament: Tournament) -> None:
        if self._tournaments.now() < tournament.starts_at:  # the system clock has been set back
            await self._tournaments.advance_at(tournament, tournament.starts_at)
        else:
            await self._tournaments.begin(tournament.id, or_call_off=True)

    async def _play(self, tournament: Tournament) -> None:
        if not tournament.boards_in:
            found = await self._herald.open_thread(tournament) or tournament.place.channel_id
            await self._tournaments.change(tournament.id, lambda t, _: replace(t, boards_in=found))
            return
        now, new_id = self._tournaments.now(), self._games.new_id
        pairs = await asyncio.to_thread(formats.next_pairs, tournament, now)
        if pairs is None:
            ended = await self._change(tournament, lambda t, now: t.finish(formats.medals(t), now))
            self._finished(_event(ended))
        elif pairs:
            await self._change(tournament, lambda t, now: t.paired(pairs, new_id, now))
        elif tournament.ends_at:
            await self._tournaments.advance_at(tournament, arena.next_look(tournament, now))

    async def _change(self, seen: Tournament, step: Step) -> Tournament:
        """Only if what the step was worked out from still holds. A newer result may not stop it."""

        def checked(current: Tournament, now: float) -> Tournament:
            if len({(t.phase, t.round, t.entrants, t.ends_at) for t in (seen, current)}) > 1:
                raise Refusal(Why.BOARD_CHANGED)
            return step(current, now)

        return await self._tournaments.change(seen.id, checked)

    async def _stop_idle_games(self, tournament: Tournament) -> None:
        """Those whose pairings have closed without them. After an arena, a board is played out."""

        def stop(game: Game, now: float) -> Game:
            is_played_out = tournament.phase is Phase.FINISHED and game.message_id
            return game if game.ending or is_played_out else game.end(ending, now)

        by_manager = tournament.phase in (Phase.RUNNING, Phase.CANCELLED)
        ending = Ending.STOPPED if by_manager else Ending.ABORTED
        for pairing in tournament.pairings:
            if pairing.outcome and pairing.live_game:
                with suppress(Refusal):  # erased
                    game = await self._games.load(pairing.live_game)
                    await self._games.change(game, stop, self._games.owe_board)


def _event(tournament: Tournament) -> TournamentFinished:
    in_order = (tournament.seeds[standing.seed] for standing in formats.standings(tournament))
    players = [entrant for entrant in in_order if entrant.user != ANONYMOUS]
    terms, place = tournament.terms, tournament.place
    return TournamentFinished(
        tournament_id=tournament.id,
        name=terms.name or None,
        format=terms.format.value,
        variant=terms.variant,
        guild_id=place.guild_id,
        channel_id=place.channel_id,
        player_ids=tuple(player.user for player in players),
        podium=tuple((player.medal, player.user) for player in players if player.medal),
    )
