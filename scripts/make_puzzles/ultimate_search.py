"""Whether the mover wins Ultimate in so many moves, trying every move of both sides."""

import numpy as np
from numba import njit

from catsgame.variants.ultimate.rules import BOARD, UltimatePosition
from scripts.make_puzzles.solvers import FOREVER, Solver, deepening, sides

ANY_BOARD, FULL = -1, BOARD.full
_MASKS = np.arange(FULL + 1)
_LINES = np.array([[n for n in range(9) if line >> n & 1] for line in BOARD.lines])
_HAS_LINE = np.any([_MASKS & line == line for line in BOARD.lines], axis=0)
# By a side's marks on a small board, and then the other's: how many more it needs to win there.
_NEEDED = np.min(
    [
        np.where(_MASKS & line, FOREVER, np.bitwise_count(line & ~_MASKS)[:, None])
        for line in BOARD.lines
    ],
    axis=0,
).astype(np.int8)
_NEEDED[:, _HAS_LINE] = FOREVER


def ultimate_solver(start: UltimatePosition) -> Solver:
    def wins_within(position: UltimatePosition, most: int) -> bool:
        boards = [[side >> 9 * board & FULL for board in range(9)] for side in sides(position)]
        sent_to = ANY_BOARD if position.forced_board is None else position.forced_board
        return _wins(np.array(boards), 0, sent_to, most)

    return deepening(wins_within)


@njit("int64(int64[:, ::1], int64)")
def _marks_needed(marks, side):
    """To win the game, if the other side never moved again."""
    fewest = FOREVER
    for line in _LINES:
        needed = 0
        for board in line:
            needed += _NEEDED[marks[side, board], marks[1 - side, board]]
        fewest = min(fewest, needed)
    return fewest


@njit("int64(int64[:, ::1], int64)")
def _free_cells(marks, board):
    first, second = marks[0, board], marks[1, board]
    return 0 if _HAS_LINE[first] or _HAS_LINE[second] else FULL ^ first ^ second


@njit("boolean(int64[:, ::1], int64, int64, int64)")
def _wins(marks, mover, sent_to, most):
    """Whether side 0 wins with ``most`` more marks. ``marks`` is left as it was."""
    needed = _marks_needed(marks, 0)
    if needed == 0 or needed > most or (mover == 0 and _marks_needed(marks, 1) == 0):
        return needed == 0
    is_free = sent_to == ANY_BOARD or not _free_cells(marks, sent_to)
    for board in range(9):
        free = _free_cells(marks, board) if is_free or board == sent_to else 0
        for cell in range(9):
            if free >> cell & 1:
                marks[mover, board] ^= 1 << cell
                wins = _wins(marks, 1 - mover, cell, most - 1 + mover)
                marks[mover, board] ^= 1 << cell
                if wins == (mover == 0):
                    return wins
    return mover == 1
