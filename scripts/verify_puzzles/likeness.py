"""Which positions are the same puzzle. Each group of symmetries is grown from a few swaps."""

from collections.abc import Callable, Hashable, Iterable
from itertools import product

from catsgame.rules.lines import Grid
from catsgame.rules.position import Position, cells_of
from catsgame.variants.ultimate.rules import BOARD, UltimatePosition
from catsgame.variants.vanishing.rules import VanishingPosition

Symmetry = tuple[int, ...]  # for each cell, the one that moves there


def symmetries(grid: Grid) -> set[Symmetry]:
    """Whatever can be made of those simple rearrangements that keep the grid's lines."""
    points = list(product(*map(range, grid.shape)))
    last = grid.width - 1
    rearrangements = [
        lambda p: (*p[1:], p[0]),
        lambda p: (p[1], p[0], *p[2:]),
        lambda p: (*p[:-1], last - p[-1]),
        lambda p: (*p[:-1], p[-1] if p[0] else last - p[-1]),  # only the first row is mirrored
        lambda p: ({0: 1, 1: 0}.get(p[0], p[0]), *p[1:]),
        lambda p: ({1: 2, 2: 1}.get(p[0], p[0]), *p[1:]),
        lambda p: tuple({1: 2, 2: 1}.get(n, n) for n in p),
        lambda p: tuple(n ^ 1 for n in p),
    ]
    images = [list(map(rearrange, points)) for rearrange in rearrangements]
    swaps = [tuple(map(points.index, image)) for image in images if sorted(image) == points]
    lines = set(grid.lines)
    swaps = [s for s in swaps if {sum(1 << s[c] for c in cells_of(n)) for n in lines} == lines]
    group, new = set(), {tuple(range(grid.cells))}
    while new:
        group |= new
        new = {tuple(old[cell] for cell in swap) for old in new for swap in swaps} - group
    return group


_SQUARE = symmetries(BOARD)


def of_marks(grid: Grid) -> Callable[[Position], Hashable]:
    group = symmetries(grid)
    return lambda position: _least(group, [position.mark_at(n) or "." for n in range(grid.cells)])


def of_ages(position: VanishingPosition) -> Hashable:
    return min(tuple(map(symmetry.__getitem__, position.by_age)) for symmetry in _SQUARE)


def of_boards(position: UltimatePosition) -> Hashable:
    """As the mover sees it, and blind to the marks on closed boards."""
    signs, playable = {position.turn: "m", position.turn.other: "t", None: "."}, position.playable()

    def sign(cell: int) -> str:
        if outcome := position.board_outcome(cell // 9):
            return signs[outcome.winner].upper() if outcome.winner else "="
        return "?" if playable >> cell & 1 else signs[position.mark_at(cell)]

    group = (tuple(9 * board + cell for board, cell in product(s, s)) for s in _SQUARE)
    return _least(group, list(map(sign, range(81))))


def _least(group: Iterable[Symmetry], signs: list[str]) -> str:
    return min("".join(signs[cell] for cell in symmetry) for symmetry in group)
