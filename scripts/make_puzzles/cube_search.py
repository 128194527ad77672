"""Whether the mover wins 4x4x4 in so many moves. Quiet moves are tried as well as threats."""

import numpy as np
from numba import njit

from catsgame.rules.lines import LinePosition
from scripts.make_puzzles.solvers import Solver, deepening, sides

NONE, ONE = np.uint64(0), np.uint64(1)


def cube_solver(start: LinePosition) -> Solver:
    lines = np.array(start.grid.lines, np.uint64)
    return deepening(lambda position, most: _wins(*map(np.uint64, sides(position)), most, lines))


@njit("uint64(uint64)")
def _lowest(cells):
    return cells & ~(cells - ONE)


@njit("UniTuple(uint64, 3)(uint64, uint64, uint64[::1])")
def _chances(mine, theirs, lines):
    """The cells that win, those that make a threat, and those that make two."""
    wins = threats = forks = NONE
    for line in lines:
        missing = line & ~mine
        but_one = missing & (missing - ONE)
        if not line & theirs and not but_one & (but_one - ONE):
            if but_one:
                forks |= threats & missing
                threats |= missing
            else:
                wins |= missing
    return wins, threats, forks


@njit("boolean(uint64, uint64, int64, uint64[::1])")
def _wins(mine, theirs, most, lines):
    wins, threats, forks = _chances(mine, theirs, lines)
    if wins or most == 1:
        return wins != NONE
    if most == 2 and not forks:
        return False
    blocks = _chances(theirs, mine, lines)[0]
    if blocks & (blocks - ONE):
        return False
    moves = blocks if blocks else ~(mine | theirs)
    if moves & forks or most == 2:
        return moves & forks != NONE
    refutation = NONE  # what answered one move often answers the next
    while moves:
        move = _lowest(moves & threats if moves & threats else moves)
        moves ^= move
        after = mine | move
        replies = _chances(after, theirs, lines)[0] if move & threats else ~(after | theirs)
        is_refuted = not replies
        while replies and not is_refuted:
            reply = replies & refutation
            if not reply:
                reply = _lowest(replies & threats if replies & threats else replies)
            replies ^= reply
            is_refuted = not _wins(after, theirs | reply, most - 1, lines)
            if is_refuted and not move & threats:
                refutation = reply
        if not is_refuted:
            return True
    return False
