"""For each variant in the bank, who proves its positions and who tells them apart."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cache

from catsgame.rules.position import Position
from catsgame.variants import variant_of
from scripts.verify_puzzles import likeness, provers

FOREVER = math.inf

_LIKENESS = {"vanishing": likeness.of_ages, "ultimate": likeness.of_boards}
_PROVERS = {
    "classic": lambda start: provers.by_walking_every_position(start, lambda position: position),
    "misere": lambda start: provers.by_walking_every_position(start, lambda position: position),
    "vanishing": lambda start: provers.by_walking_every_position(start, likeness.of_ages),
    "4x4": provers.by_open_lines,
    "horizontal-5": provers.by_open_lines,
    "4x4x4": provers.by_open_lines,
    "ultimate": provers.by_trying_every_move,
}


@dataclass(frozen=True)
class Referee:
    prover: provers.Prover
    solved: bool  # whether it may be asked about FOREVER

    def wins(self, position: Position, most: float) -> bool:
        """Whether the mover has won, or can force a win in ``most`` moves."""
        if outcome := position.outcome():
            return outcome.winner is position.turn
        return most > 0 and self.prover(position, most)

    def loses(self, position: Position, most: float) -> bool:
        """Whether the other side has won, or wins in ``most`` moves whatever the mover does."""
        if outcome := position.outcome():
            return outcome.winner is position.turn.other
        return all(self.wins(position.play(move), most) for move in position.legal_moves())


@cache
def referee_of(key: str) -> Referee:
    variant = variant_of(key)
    return Referee(_PROVERS[key](variant.start), solved=not variant.large)


@cache
def likeness_of(key: str) -> Callable[[Position], Hashable]:
    return _LIKENESS.get(key) or likeness.of_marks(variant_of(key).start.grid)
