"""The score of a match, which each of its games carries."""

from __future__ import annotations

from dataclasses import dataclass

from catsgame.rules.position import Mark

# The one odd length: a knockout's level pairing ends with this game, in which a draw counts for O.
DECIDER = 5


@dataclass(frozen=True, slots=True)
class MatchScore:
    """Points are counted in halves, for whoever is X or O in this game."""

    length: int
    played: int = 0
    x_halves: int = 0
    o_halves: int = 0

    def after(self, winner: Mark | None) -> MatchScore:
        won = {Mark.X: 2, None: 1, Mark.O: 0}[winner]
        return MatchScore(
            self.length, self.played + 1, self.x_halves + won, self.o_halves + 2 - won
        )

    @property
    def swapped(self) -> MatchScore:
        return MatchScore(self.length, self.played, self.o_halves, self.x_halves)

    @property
    def leader(self) -> Mark | None:
        if self.x_halves == self.o_halves:
            return None
        return Mark.X if self.x_halves > self.o_halves else Mark.O

    @property
    def is_decided(self) -> bool:
        return self.played == self.length or max(self.x_halves, self.o_halves) > self.length
