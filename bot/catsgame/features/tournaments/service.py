"""The one way to change a tournament: a step is stored together with all that it causes."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import replace

from catsgame.features.tournaments import table
from catsgame.features.tournaments.pairing import Pairing
from catsgame.features.tournaments.terms import MIN_PLAYERS, Format, Terms
from catsgame.features.tournaments.tournament import Phase, Tournament
from catsgame.games.game import PAIRING, Game, Parent, Place
from catsgame.games.refusals import Refusal, Why
from catsgame.games.service import Games
from catsgame.games.spec import GameSpec
from catsgame.rules.position import Mark
from catsgame.runtime.database.base import Connection, Database
from catsgame.runtime.jobs import Job, Jobs

# Kinds of job
ADVANCE, SHOW_CARD, SHOW_PODIUM = "advance_tournament", "show_tournament", "show_podium"

MAX_LIVE = 5  # in one server, so that boards which share a channel are posted within minutes
# The command that makes a tournament posts its card. If that is lost, we do.
POST_AFTER_SECONDS = 20

Step = Callable[[Tournament, float], Tournament]  # a pure method of Tournament, given the time
# Given a server, a variant and users: a rating for each.
Ratings = Callable[[Connection, int, str, Sequence[int]], Awaitable[Mapping[int, float]]]


class Tournaments:
    def __init__(self, database: Database, games: Games, jobs: Jobs, ratings: Ratings) -> None:
        self.now = games.now
        self._database = database
        self._games = games
        self._jobs = jobs
        self._ratings = ratings

    async def create(self, place: Place, terms: Terms, starts_in: float) -> Tournament:
        """The caller posts its card."""
        tournament = Tournament(self._games.new_id(), place, terms, self.now() + starts_in)

        async def add(connection: Connection) -> None:
            if len(await table.live_in(connection, place.guild_id)) >= MAX_LIVE:
                raise Refusal(Why.TOO_MANY_TOURNAMENTS, count=MAX_LIVE)
            await self._add(connection, tournament, POST_AFTER_SECONDS)

        await self._database.transact(add)
        return tournament

    async def load(self, tournament_id: int) -> Tournament:
        return await self._database.transact(lambda c: _load(c, tournament_id))

    async def of_game(self, game: Game) -> Tournament:
        return await self.load(await table.id_by_pairing(self._database.reader, pairing_id(game)))

    async def queued(self, tournament: Tournament) -> set[int]:
        return await table.queued(self._database.reader, tournament)

    async def begin(self, tournament_id: int, *, or_call_off: bool = False) -> Tournament:
        """With too few entrants it refuses, or else calls the tournament off."""

        async def begin(connection: Connection) -> Tournament:
            old = await _load(connection, tournament_id)
            if or_call_off and old.phase is Phase.OPEN and len(old.field) < MIN_PLAYERS:
                return await self._store(connection, old, old.end(Phase.TOO_FEW, self.now()))
            users = [entrant.user for entrant in old.entrants]
            ratings = await self._ratings(connection, old.place.guild_id, old.terms.variant, users)
            return await self._store(connection, old, old.begin(ratings, self.now()))

        return await self._database.transact(begin)

    async def change(self, tournament_id: int, step: Step) -> Tournament:
        return await self._database.transact(lambda c: self.change_in(c, tournament_id, step))

    async def change_in(self, connection: Connection, tournament_id: int, step: Step) -> Tournament:
        """As a part of the caller's transaction."""
        old = await _load(connection, tournament_id)
        return await self._store(connection, old, step(old, self.now()))

    async def shown_in(self, tournament_id: int, message_id: int) -> None:
        await self._database.transact(lambda c: table.shown_in(c, tournament_id, message_id))

    async def owe(self, owed: Job, delay: float) -> None:
        await self._database.transact(lambda c: self._jobs.schedule(c, [owed], delay))

    async def advance_at(self, seen: Tournament, moment: float) -> None:
        """Or at once if it has changed, since this replaces the job that the change has owed."""

        async def owe(connection: Connection) -> None:
            is_same = await _load(connection, seen.id) == seen
            await self._owe(connection, ADVANCE, seen, moment - self.now() if is_same else 0)

        await self._database.transact(owe)

    async def _add(self, connection: Connection, tournament: Tournament, post_after: float) -> None:
        await table.insert(connection, tournament)
        await self._owe(connection, SHOW_CARD, tournament, post_after)
        await self._owe(connection, ADVANCE, tournament, tournament.starts_at - self.now())

    async def _store(self, connection: Connection, old: Tournament, new: Tournament) -> Tournament:
        if new == old:
            return old
        waiting = [pairing.id for pairing in new.pairings if pairing.needs_game]
        new = new.dealt(self._games.new_id)
        await table.save(connection, old, new)
        for pairing in map(new.pairing, waiting):
            await self._games.create(connection, _spec(new, pairing), pairing.games[-1])
        await self._owe(connection, SHOW_CARD, new)
        if new.phase is not Phase.OPEN:
            await self._owe(connection, ADVANCE, new)
        if new.is_over and not old.is_over:
            if new.phase is Phase.FINISHED:
                await self._owe(connection, SHOW_PODIUM, new)
            if new.series_goes_on:
                await self._add(connection, new.successor(self._games.new_id(), self.now()), 0)
        return new

    async def _owe(
        self, connection: Connection, kind: str, tournament: Tournament, delay: float = 0
    ) -> None:
        await self._jobs.schedule(connection, [job(kind, tournament)], delay)


def job(kind: str, tournament: Tournament) -> Job:
    return Job(kind, tournament.id, tournament.place.guild_id)


def pairing_id(game: Game) -> int:
    assert game.parent
    return game.parent.id


async def _load(connection: Connection, tournament_id: int) -> Tournament:
    if tournament := await table.load(connection, tournament_id):
        return tournament
    raise Refusal(Why.NO_SUCH_TOURNAMENT)


def _spec(tournament: Tournament, pairing: Pairing) -> GameSpec:
    assert tournament.boards_in
    terms, number = tournament.terms, len(pairing.results)
    x, o = (tournament.seeds[pairing.seed_of(mark, number)].user for mark in Mark)
    return GameSpec(
        variant=terms.variant, place=replace(tournament.place, channel_id=tournament.boards_in),
        x=x, o=o, clock=terms.clock, parent=Parent(PAIRING, pairing.id),
        match_score=None if terms.format is Format.ARENA else pairing.score(),
    )  # fmt: skip
