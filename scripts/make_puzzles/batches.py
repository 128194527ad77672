"""What the bank holds. To enlarge it, add a batch: a released one never changes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from catsgame.rules.position import Position
from catsgame.search.tablebase import Tablebase
from scripts.make_puzzles import symmetry
from scripts.make_puzzles.cube_search import cube_solver
from scripts.make_puzzles.flat_table import flat_solver
from scripts.make_puzzles.solvers import Solver, from_tablebase
from scripts.make_puzzles.ultimate_search import ultimate_solver

IDS_PER_BATCH = 1000
DRAW = None  # among the goals, beside the lengths of wins


@dataclass(frozen=True)
class Kind:
    variant: str
    solver: Callable[[Position], Solver]  # given the empty board
    identity: symmetry.Identity


@dataclass(frozen=True)
class Batch:
    number: int  # its seed, and the thousands of its ids
    kind: Kind
    plies: range  # how long the random games are, at whose ends puzzles are looked for
    wanted: Mapping[int | None, int]  # by goal
    obvious_wins: bool = False  # whether to take wins whose first move is the only plausible one


def _misere_solver(start: Position) -> Solver:
    return from_tablebase(Tablebase(start))


def _vanishing_solver(start: Position) -> Solver:
    return from_tablebase(Tablebase(start, symmetry.by_age, lambda position: position.moves_left))


CLASSIC = Kind("classic", flat_solver, symmetry.by_marks(symmetry.SQUARE))
MISERE = Kind("misere", _misere_solver, symmetry.by_marks(symmetry.SQUARE))
VANISHING = Kind("vanishing", _vanishing_solver, symmetry.by_age)
FOUR = Kind("4x4", flat_solver, symmetry.by_marks(symmetry.of_a_box(4, 2)))
HORIZONTAL = Kind("horizontal-5", flat_solver, symmetry.by_marks(symmetry.of_rows(5)))
CUBE = Kind("4x4x4", cube_solver, symmetry.by_marks(symmetry.of_a_box(4, 3)))
ULTIMATE = Kind("ultimate", ultimate_solver, symmetry.by_open_boards)

BATCHES = [
    Batch(1, CLASSIC, range(1, 8), {2: 42, 3: 9, DRAW: 6}, obvious_wins=True),
    Batch(2, MISERE, range(1, 8), {1: 57, 2: 52, 3: 3, DRAW: 72}),
    Batch(3, VANISHING, range(3, 15), {2: 90, 3: 120, 4: 110, 5: 40, 6: 40, DRAW: 100}),
    Batch(4, FOUR, range(6, 12), {2: 180, 3: 220, 4: 5, DRAW: 43}),
    Batch(5, HORIZONTAL, range(3, 11), {2: 200, DRAW: 66}),
    Batch(6, CUBE, range(9, 23), {2: 170, 3: 280, 4: 250}),
    Batch(7, ULTIMATE, range(36, 58), {2: 220, 3: 320, 4: 280, 5: 130}),
    Batch(8, CUBE, range(11, 17), {5: 40}),
]
