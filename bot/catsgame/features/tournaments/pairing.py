"""Two players' meeting, and how many games it takes. Players are known by their seeds."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import StrEnum

from catsgame.features.tournaments.terms import Format
from catsgame.games.match import DECIDER, MatchScore
from catsgame.rules.position import Mark

Pair = tuple[int, int | None]  # who is X in the first game, and their opponent; None for a bye


class Result(StrEnum):
    """Of a game, or of a whole pairing. The values are stored."""

    FIRST = "first"
    SECOND = "second"
    DRAW = "draw"
    NOTHING = "nothing"  # stopped, voided or never played: no points for either


@dataclass(frozen=True, slots=True)
class Pairing:
    id: int
    round: int  # in an arena, each batch of pairings counts as one
    first: int
    second: int | None
    games: tuple[int, ...] = ()  # their ids
    results: tuple[Result, ...] = ()  # one fewer while a game is live
    outcome: Result | None = None
    forfeited: bool = False  # by its loser
    closed_at: float | None = None

    @property
    def players(self) -> tuple[int, ...]:
        return (self.first,) if self.second is None else (self.first, self.second)

    @property
    def winner(self) -> int | None:
        if self.outcome is Result.FIRST:
            return self.first
        return self.second if self.outcome is Result.SECOND else None

    @property
    def live_game(self) -> int | None:
        return self.games[-1] if len(self.games) > len(self.results) else None

    @property
    def needs_game(self) -> bool:
        return not self.outcome and not self.live_game

    def opponent(self, seed: int) -> int | None:
        return self.second if seed == self.first else self.first

    def seed_of(self, mark: Mark, game: int) -> int:
        """Sides change with each ``game``, which is counted from 0."""
        return self.players[(game + (mark is Mark.O)) % 2]

    def won_by(self, seed: int) -> Result:
        return Result.FIRST if seed == self.first else Result.SECOND

    def halves(self, seed: int, games: int | None = None) -> int:
        """A player's half points from all the games, or from the first so many."""
        results = self.results[:games]
        return 2 * results.count(self.won_by(seed)) + results.count(Result.DRAW)

    def score(self) -> MatchScore:
        """What the next game's board shows."""
        played = len(self.results)
        x, o = (self.halves(self.seed_of(mark, played)) for mark in Mark)
        return MatchScore(min(played // 2 * 2 + 2, DECIDER), played, x, o)

    def verdict(self, format: Format) -> Result | None:
        """The outcome that the results give, or None if it takes another game."""
        played, decisive = len(self.results), (Result.FIRST, Result.SECOND)
        if format is Format.ARENA:
            return self.results[0]
        if played == DECIDER:
            last = self.results[-1]
            return last if last in decisive else self.won_by(self.seed_of(Mark.O, played - 1))
        if played % 2:
            return None
        if lead := self.results.count(Result.FIRST) - self.results.count(Result.SECOND):
            return Result.FIRST if lead > 0 else Result.SECOND
        if format is Format.KNOCKOUT:
            return None
        return Result.DRAW if self.halves(self.first) else Result.NOTHING

    def with_game(self, game_id: int) -> Pairing:
        return replace(self, games=(*self.games, game_id))

    def with_result(self, result: Result) -> Pairing:
        return replace(self, results=(*self.results, result))

    def closed(self, outcome: Result, now: float) -> Pairing:
        return replace(self, outcome=outcome, closed_at=now)

    def forfeited_by(self, seed: int, now: float) -> Pairing:
        outcome = Result.SECOND if seed == self.first else Result.FIRST
        return replace(self.closed(outcome, now), forfeited=True)

    def voided(self, game_id: int, format: Format) -> Pairing:
        """A knockout's winner stays, since the bracket rests on it."""
        games = zip(self.games, self.results, strict=False)
        results = tuple(Result.NOTHING if game == game_id else result for game, result in games)
        voided = replace(self, results=results)
        if not self.outcome or self.forfeited or format is Format.KNOCKOUT:
            return voided
        return replace(voided, outcome=voided.verdict(format))
