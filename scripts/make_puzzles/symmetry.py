"""What positions that are alike have in common."""

import itertools
from collections.abc import Callable, Hashable, Iterable

import numpy as np

from catsgame.rules.position import Mark, Position, cells_of
from catsgame.variants.ultimate.rules import BOARD, UltimatePosition
from catsgame.variants.vanishing.rules import VanishingPosition

Identity = Callable[[Position], Hashable]
Symmetry = list[int]  # where each cell goes


def of_a_box(size: int, dimensions: int) -> list[Symmetry]:
    """Turns and mirrors; with a side of four, also swapping the middle or turning inside out."""
    cells = np.arange(size**dimensions).reshape([size] * dimensions)
    orders = [(0, 1, 2, 3), (0, 2, 1, 3), (1, 0, 3, 2), (1, 3, 0, 2)] if size == 4 else [(0, 1, 2)]
    return [
        np.flip(cells[np.ix_(*[order] * dimensions)].transpose(axes), mirrored).ravel().tolist()
        for order in orders
        for axes in itertools.permutations(range(dimensions))
        for count in range(dimensions + 1)
        for mirrored in itertools.combinations(range(dimensions), count)
    ]


def of_rows(width: int) -> list[Symmetry]:
    """Where only rows count, they can be shuffled, and each mirrored by itself."""
    rows = [range(first, first + width) for first in range(0, 3 * width, width)]
    return [
        [cell for row, way in zip(order, ways, strict=True) for cell in row[::way]]
        for order in itertools.permutations(rows)
        for ways in itertools.product((1, -1), repeat=3)
    ]


SQUARE = of_a_box(3, 2)
_NESTED = [[9 * board + cell for board in turn for cell in turn] for turn in SQUARE]


def by_marks(symmetries: list[Symmetry]) -> Identity:
    return lambda position: _least(symmetries, (position.x, position.o))


def by_age(position: VanishingPosition) -> Hashable:
    return min(tuple(turn[cell] for cell in position.by_age) for turn in SQUARE)


def by_open_boards(position: UltimatePosition) -> Hashable:
    """Of a closed board, only its result matters."""

    def filled(boards: int) -> int:
        return sum(BOARD.full << 9 * board for board in cells_of(boards))

    closed = filled(position.closed_boards)
    x = position.x & ~closed | filled(position.x_boards)
    o = position.o & ~closed | filled(position.o_boards)
    mine, theirs = (x, o) if position.turn is Mark.X else (o, x)
    return _least(_NESTED, (mine, theirs, closed, position.playable()))


def _least(symmetries: list[Symmetry], masks: Iterable[int]) -> tuple[int, ...]:
    groups = list(map(cells_of, masks))
    return min(
        tuple(sum(1 << goes_to[cell] for cell in cells) for cells in groups)
        for goes_to in symmetries
    )
