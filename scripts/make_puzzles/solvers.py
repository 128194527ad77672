"""How soon the mover can force a win. Every answer is exact, and none depends on a clock."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from catsgame.rules.coaching import Value
from catsgame.rules.position import Mark, Position
from catsgame.search.tablebase import Tablebase

FOREVER = 99  # more moves than any game has


@dataclass(frozen=True)
class Solver:
    # Given an unfinished position and a limit: the fewest of the mover's moves, or None.
    search: Callable[[Position, int], int | None]
    solved: bool  # whether the limit may be FOREVER

    def moves_to_win(self, position: Position, most: int) -> int | None:
        """0 if the mover has won already, and None if it takes more than ``most``."""
        if outcome := position.outcome():
            return 0 if outcome.winner is position.turn else None
        moves = self.search(position, most) if most else None
        return moves if moves is not None and moves <= most else None

    def is_lost(self, position: Position, most: int) -> bool:
        """Whether, whatever the mover does, the other side wins in ``most`` moves."""
        if outcome := position.outcome():
            return outcome.winner is position.turn.other
        replies = map(position.play, position.legal_moves())
        return all(self.moves_to_win(reply, most) is not None for reply in replies)

    def winning_moves(self, position: Position, most: int) -> Iterator[int]:
        return (m for m in position.legal_moves() if self.is_lost(position.play(m), most - 1))


def from_tablebase(table: Tablebase) -> Solver:
    def search(position: Position, most: int) -> int | None:
        value, plies = table.forecast(position)
        return (plies + 1) // 2 if value is Value.WIN else None

    return Solver(search, solved=True)


def deepening(wins_within: Callable[[Position, int], bool]) -> Solver:
    def search(position: Position, most: int) -> int | None:
        return next((n for n in range(1, most + 1) if wins_within(position, n)), None)

    return Solver(search, solved=False)


def sides(position: Position) -> tuple[int, int]:
    """The mover's marks, and the other side's."""
    return (position.x, position.o) if position.turn is Mark.X else (position.o, position.x)
