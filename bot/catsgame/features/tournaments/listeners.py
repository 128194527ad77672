"""What news from elsewhere does to a tournament. Each runs in the transaction that brings it."""

from collections.abc import Sequence

from catsgame.features.tournaments import table
from catsgame.features.tournaments.pairing import Result
from catsgame.features.tournaments.service import SHOW_CARD, Tournaments, pairing_id
from catsgame.features.tournaments.tournament import Tournament
from catsgame.games.game import RESULTS, Ending, Game
from catsgame.runtime.database.base import Connection
from catsgame.runtime.jobs import Job, Jobs
from catsgame.runtime.shards import Shards


class TournamentListeners:
    def __init__(self, tournaments: Tournaments, jobs: Jobs) -> None:
        self._change = tournaments.change_in
        self._jobs = jobs

    async def game_ended(self, connection: Connection, game: Game) -> None:
        # A withdrawn game does not say who has left. ``erase`` follows, and does.
        if game.in_tournament and game.ending is not Ending.WITHDRAWN:
            found = await table.id_by_pairing(connection, pairing_id(game))
            await self._change(connection, found, lambda t, now: _after(t, game, now))

    async def turns_began(self, connection: Connection, games: Sequence[Game]) -> None:
        """A card counts the boards that are queued, which a new one has just left."""
        for game in games:
            if game.in_tournament and not game.moves:
                found = await table.id_by_pairing(connection, pairing_id(game))
                await self._jobs.schedule(connection, [Job(SHOW_CARD, found, game.place.guild_id)])

    async def game_voided(self, connection: Connection, game: Game) -> None:
        if game.in_tournament:
            found = await table.id_by_pairing(connection, pairing_id(game))
            await self._change(connection, found, lambda t, _: t.void(pairing_id(game), game.id))

    async def member_barred(self, connection: Connection, guild_id: int, user: int) -> None:
        for found in await table.live_in(connection, guild_id):
            await self._change(connection, found, lambda t, now: t.bar(user, now))

    async def erase(self, connection: Connection, user: int) -> None:
        for found in await table.entered_by(connection, user):
            await self._change(connection, found, lambda t, now: t.forget(user, now))

    async def time_lost(self, connection: Connection, shards: Shards, since: float) -> None:
        for found in await table.live_arenas(connection, shards):
            await self._change(connection, found, lambda t, now: t.resumed(since, now))


def _after(tournament: Tournament, game: Game, now: float) -> Tournament:
    pairing = tournament.pairing(pairing_id(game))
    number = pairing.games.index(game.id)
    if game.winner:
        winner = pairing.seed_of(game.winner, number)
        return tournament.record(pairing.id, pairing.won_by(winner), now)
    if game.ending in RESULTS:
        return tournament.record(pairing.id, Result.DRAW, now)
    if game.ending is Ending.ABORTED and not pairing.outcome:
        if game.on_screen:
            return tournament.no_show(pairing.id, pairing.seed_of(game.position.turn, number), now)
        if not game.message_id:  # in all the minutes for which that was tried
            tournament = tournament.abandon(now)
    return tournament.record(pairing.id, Result.NOTHING, now)
