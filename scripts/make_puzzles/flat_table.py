"""Solves a flat board of up to 16 cells, into a table with a byte for every way to fill it."""

import numpy as np
from numba import njit

from catsgame.rules.lines import LinePosition
from scripts.make_puzzles.solvers import Solver, sides

# A score is WON less the plies to a win, the negative of that for a loss, and 0 for a draw.
WON, UNKNOWN = 64, 127


def flat_solver(start: LinePosition) -> Solver:
    grid = start.grid
    masks = np.arange(1 << grid.cells)
    has_line = np.any([masks & line == line for line in grid.lines], axis=0)
    in_base_3 = sum((masks >> cell & 1) * 3**cell for cell in range(grid.cells))
    scores = np.full(3**grid.cells, UNKNOWN, np.int8)

    def search(position: LinePosition, most: int) -> int | None:
        score = _score(*sides(position), has_line, in_base_3, scores)
        return (WON - score + 1) // 2 if score > 0 else None

    return Solver(search, solved=True)


@njit("int64(int64, int64, boolean[::1], int64[::1], int8[::1])")
def _score(mine, theirs, has_line, in_base_3, scores):
    if has_line[theirs]:
        return -WON
    index = in_base_3[mine] + 2 * in_base_3[theirs]
    if scores[index] == UNKNOWN:
        free = (len(has_line) - 1) ^ mine ^ theirs
        best = -WON if free else 0
        while free:
            move = free & -free
            free ^= move
            score = -_score(theirs, mine | move, has_line, in_base_3, scores)
            best = max(best, score - np.sign(score))
        scores[index] = best
    return scores[index]
