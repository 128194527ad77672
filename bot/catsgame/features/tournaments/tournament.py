"""A tournament from its first entry to its podium. Every step returns a new value, or refuses."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

from catsgame.features.tournaments.pairing import Pair, Pairing, Result
from catsgame.features.tournaments.terms import (
    MAX_PLAYERS,
    MIN_PLAYERS,
    MIN_SWISS_ROUNDS,
    Format,
    Terms,
    halvings,
)
from catsgame.games.game import ANONYMOUS, Place
from catsgame.games.refusals import Refusal, Why

MAX_EMPTY_RUNS = 3


class Phase(StrEnum):
    """The values are stored."""

    OPEN = "open"
    RUNNING = "running"
    FINISHED = "finished"
    TOO_FEW = "too_few"
    CANCELLED = "cancelled"  # by a manager
    ABANDONED = "abandoned"  # since its boards could not be posted


class Status(StrEnum):
    """The values are stored."""

    PLAYING = "playing"
    WITHDRAWN = "withdrawn"  # or paused, or absent. Their points stay, and they may come back
    REMOVED = "removed"  # from the standings too, and for good


@dataclass(frozen=True, slots=True)
class Entrant:
    seed: int  # from 1. Until the start, and for latecomers, the order of joining
    user: int  # ANONYMOUS once they are erased
    status: Status = Status.PLAYING
    medal: int | None = None  # their place on the podium


@dataclass(frozen=True)
class Tournament:
    id: int
    place: Place
    terms: Terms
    starts_at: float  # as planned, which a series keeps to
    empty_runs: int = 0  # how many of its series, just before it, nobody joined
    phase: Phase = Phase.OPEN
    rounds: int = 0  # from the start of a Swiss or a knockout
    ends_at: float | None = None  # from the start of an arena
    message_id: int | None = None
    boards_in: int | None = None  # its thread or else its channel, from the first round
    entrants: tuple[Entrant, ...] = ()  # by seed
    pairings: tuple[Pairing, ...] = ()  # oldest first

    @property
    def is_over(self) -> bool:
        return self.phase not in (Phase.OPEN, Phase.RUNNING)

    @property
    def round(self) -> int:
        return self.pairings[-1].round if self.pairings else 0

    @property
    def has_begun(self) -> bool:
        return bool(self.rounds or self.ends_at)

    @property
    def most_rounds(self) -> int:
        """A small Swiss runs out of new opponents before it runs out of rounds."""
        players = len(self.field)
        return max(self.round, min(self.rounds, players - 1 + players % 2))

    @cached_property
    def seeds(self) -> dict[int, Entrant]:
        return {entrant.seed: entrant for entrant in self.entrants}

    @cached_property
    def field(self) -> list[Entrant]:
        """Those who have a place in the standings."""
        return [entrant for entrant in self.entrants if entrant.status is not Status.REMOVED]

    @cached_property
    def open_pairings(self) -> list[Pairing]:
        return [pairing for pairing in self.pairings if not pairing.outcome]

    @property
    def takes_newcomers(self) -> bool:
        if self.phase is not Phase.RUNNING:
            return self.phase is Phase.OPEN
        if self.terms.format is Format.SWISS:
            return 2 * (self.round - bool(self.open_pairings)) < self.rounds
        return self.terms.format is Format.ARENA

    @property
    def series_goes_on(self) -> bool:
        is_stopped = self.phase in (Phase.CANCELLED, Phase.ABANDONED)
        return bool(self.terms.repeat) and not is_stopped and self._empty_streak < MAX_EMPTY_RUNS

    def entrant(self, user: int) -> Entrant | None:
        return next((entrant for entrant in self.entrants if entrant.user == user), None)

    def pairing(self, pairing_id: int) -> Pairing:
        return next(pairing for pairing in self.pairings if pairing.id == pairing_id)

    def live_game_of(self, user: int) -> int | None:
        seed = entrant.seed if (entrant := self.entrant(user)) else None
        return next((p.live_game for p in self.open_pairings if seed in p.players), None)

    def is_playing(self, seed: int) -> bool:
        return self.seeds[seed].status is Status.PLAYING

    def is_knocked_out(self, seed: int) -> bool:
        return self.terms.format is Format.KNOCKOUT and seed in self._beaten

    # Coming and going

    def join(self, user: int) -> Tournament:
        """Enter, or come back."""
        self._require_not_over()
        if known := self.entrant(user):
            if known.status is Status.REMOVED:
                raise Refusal(Why.REMOVED_FROM_TOURNAMENT)
            if self.is_knocked_out(known.seed):
                raise Refusal(Why.KNOCKED_OUT)
            return self._with_entrant(replace(known, status=Status.PLAYING))
        if not self.takes_newcomers:
            raise Refusal(Why.ENTRIES_CLOSED)
        if sum(entrant.user != ANONYMOUS for entrant in self.field) >= MAX_PLAYERS:
            raise Refusal(Why.TOURNAMENT_FULL, count=MAX_PLAYERS)
        newcomer = Entrant(max(self.seeds, default=0) + 1, user)
        return replace(self, entrants=(*self.entrants, newcomer))

    def withdraw(self, user: int) -> Tournament:
        """A game in hand is played out, so this is no way out of a loss."""
        self._require_not_over()
        if not (entrant := self.entrant(user)) or entrant.status is Status.REMOVED:
            raise Refusal(Why.NOT_ENTERED)
        if self.is_knocked_out(entrant.seed):
            raise Refusal(Why.KNOCKED_OUT)
        if self.phase is Phase.OPEN:
            return self._without(entrant)
        return self._with_entrant(replace(entrant, status=Status.WITHDRAWN))

    def remove(self, user: int, now: float) -> Tournament:
        self._require_not_over()
        if not (entrant := self.entrant(user)):
            raise Refusal(Why.NOT_AN_ENTRANT)
        return self._gone(replace(entrant, status=Status.REMOVED), now)

    def bar(self, user: int, now: float) -> Tournament:
        """Before the start they only lose their entry, since the bar may end in time."""
        if self.is_over or not (entrant := self.entrant(user)) or entrant.status is Status.REMOVED:
            return self
        return self._without(entrant) if self.phase is Phase.OPEN else self.remove(user, now)

    def forget(self, user: int, now: float) -> Tournament:
        """Their results stay, since their opponents' points rest on them."""
        if not (entrant := self.entrant(user)):
            return self
        if self.phase is Phase.OPEN:
            return self._without(entrant)
        status = Status.WITHDRAWN if self.is_playing(entrant.seed) else entrant.status
        return self._gone(replace(entrant, user=ANONYMOUS, status=status), now)

    # Play

    def begin(self, ratings: Mapping[int, float], now: float) -> Tournament:
        """``ratings`` are by user. Of two who are rated alike, the first to join comes first."""
        self._require_not_over()
        if self.phase is Phase.RUNNING:
            raise Refusal(Why.TOURNAMENT_BEGUN)
        if len(self.field) < MIN_PLAYERS:
            raise Refusal(Why.TOO_FEW_ENTRANTS)
        order = sorted(self.entrants, key=lambda e: (e.status is Status.REMOVED, -ratings[e.user]))
        entrants = tuple(replace(entrant, seed=seed) for seed, entrant in enumerate(order, 1))
        begun = replace(self, phase=Phase.RUNNING, entrants=entrants)
        if self.terms.format is Format.ARENA:
            return replace(begun, ends_at=now + self.terms.arena_seconds)
        rounds = halvings(len(self.field))
        if self.terms.format is Format.SWISS:
            rounds = self.terms.rounds or max(rounds, MIN_SWISS_ROUNDS)
        return replace(begun, rounds=rounds)

    def paired(self, pairs: Iterable[Pair], new_id: Callable[[], int], now: float) -> Tournament:
        """With one more round. Byes and walkovers are closed at once."""
        pairings = [Pairing(new_id(), self.round + 1, *pair) for pair in pairs]
        settled = (
            self._forfeited_if_absent(p, now) if p.second else p.closed(Result.FIRST, now)
            for p in pairings
        )
        return replace(self, pairings=(*self.pairings, *settled))

    def dealt(self, new_id: Callable[[], int]) -> Tournament:
        """With a game for each pairing that needs one."""
        pairings = (p.with_game(new_id()) if p.needs_game else p for p in self.pairings)
        return replace(self, pairings=tuple(pairings))

    def record(self, pairing_id: int, result: Result, now: float) -> Tournament:
        """A pairing's live game has ended. If the pairing is closed already, it scores nothing."""
        pairing = self.pairing(pairing_id)
        if pairing.outcome:
            return self._with_pairing(pairing.with_result(Result.NOTHING))
        pairing = pairing.with_result(result)
        if verdict := pairing.verdict(self.terms.format):
            return self._with_pairing(pairing.closed(verdict, now))
        return self._with_pairing(self._forfeited_if_absent(pairing, now))

    def no_show(self, pairing_id: int, seed: int, now: float) -> Tournament:
        pairing = self.pairing(pairing_id).with_result(Result.NOTHING)
        if pairing.outcome:
            return self._with_pairing(pairing)
        absent = replace(self.seeds[seed], status=Status.WITHDRAWN)
        return self._with_pairing(pairing.forfeited_by(seed, now))._with_entrant(absent)

    def void(self, pairing_id: int, game_id: int) -> Tournament:
        """A podium that has been announced stands."""
        pairing = self.pairing(pairing_id)
        if self.is_over:
            return self
        return self._with_pairing(pairing.voided(game_id, self.terms.format))

    def resumed(self, since: float, now: float) -> Tournament:
        """An arena gets back the time in which nobody could play."""
        if self.is_over or not self.ends_at or self.ends_at <= since:
            return self
        return replace(self, ends_at=self.ends_at + now - since)

    # Endings

    def end(self, phase: Phase, now: float) -> Tournament:
        """Every ending comes through here."""
        self._require_not_over()
        pairings = (p if p.outcome else p.closed(Result.NOTHING, now) for p in self.pairings)
        return replace(self, phase=phase, pairings=tuple(pairings))

    def abandon(self, now: float) -> Tournament:
        return self if self.is_over else self.end(Phase.ABANDONED, now)

    def finish(self, medals: Mapping[int, int], now: float) -> Tournament:
        """``medals`` are by seed."""
        entrants = tuple(replace(e, medal=medals.get(e.seed)) for e in self.entrants)
        return replace(self.end(Phase.FINISHED, now), entrants=entrants)

    def successor(self, new_id: int, now: float) -> Tournament:
        """The next of its series. Dates that have passed meanwhile are skipped."""
        assert self.terms.repeat
        period = self.terms.repeat.seconds
        starts_at = self.starts_at + period * (max(0, now - self.starts_at) // period + 1)
        return Tournament(new_id, self.place, self.terms, starts_at, self._empty_streak)

    @cached_property
    def _beaten(self) -> set[int | None]:
        return {pairing.opponent(pairing.winner) for pairing in self.pairings if pairing.winner}

    @property
    def _empty_streak(self) -> int:
        return 0 if self.entrants else self.empty_runs + 1

    def _forfeited_if_absent(self, pairing: Pairing, now: float) -> Pairing:
        """If both are absent one must still go on, which a removed player does last of all."""
        absent = [seed for seed in pairing.players if not self.is_playing(seed)]
        absent.sort(key=lambda seed: self.seeds[seed].status is not Status.REMOVED)
        return pairing.forfeited_by(absent[0], now) if absent else pairing

    def _gone(self, entrant: Entrant, now: float) -> Tournament:
        left = self._with_entrant(entrant)
        for pairing in self.open_pairings:
            if entrant.seed in pairing.players:
                left = left._with_pairing(pairing.forfeited_by(entrant.seed, now))
        return left

    def _with_entrant(self, new: Entrant) -> Tournament:
        return replace(
            self, entrants=tuple(new if e.seed == new.seed else e for e in self.entrants)
        )

    def _without(self, entrant: Entrant) -> Tournament:
        return replace(self, entrants=tuple(e for e in self.entrants if e != entrant))

    def _with_pairing(self, new: Pairing) -> Tournament:
        return replace(self, pairings=tuple(new if p.id == new.id else p for p in self.pairings))

    def _require_not_over(self) -> None:
        if self.is_over:
            raise Refusal(Why.TOURNAMENT_OVER)
