"""Slow answers from the plain rules, and positions to ask them of."""

import functools
import random

from catsgame.rules.coaching import Value
from catsgame.rules.position import cells_of
from catsgame.search.tactics import sides, winning_cells
from catsgame.variants import new_position
from catsgame.variants.cube.engine.bitboards import GRID


def plain_wins(mine, theirs):
    free = cells_of(GRID.full ^ mine ^ theirs)
    return [cell for cell in free if GRID.line_made(mine | 1 << cell, cell)]


def plain_forces(mine, theirs, cell, length):
    """Whether playing ``cell`` starts a sequence that forks within ``length`` moves."""
    mine |= 1 << cell
    wins = plain_wins(mine, theirs)
    if not wins or plain_wins(theirs, mine):
        return False
    return len(wins) > 1 or plain_can_force(mine, theirs | 1 << wins[0], length - 1)


def plain_can_force(mine, theirs, length):
    twos = [line for line in GRID.lines if (line & mine).bit_count() == 2 and not line & theirs]
    cells = {cell for line in twos for cell in cells_of(line & ~mine)}
    return length > 0 and any(plain_forces(mine, theirs, cell, length) for cell in cells)


@functools.cache
def plain_value(position):
    if outcome := position.outcome():
        return Value.LOSS if outcome.winner else Value.DRAW
    return Value(max(-plain_value(position.play(move)) for move in position.legal_moves()))


@functools.cache
def quiet_positions(marks, how_many):
    """Positions from games of blocks and random moves, in which the mover cannot win at once."""
    rng, found = random.Random(marks), []
    while len(found) < how_many:
        position = new_position("4x4x4")
        while (position.x | position.o).bit_count() < marks and not position.outcome():
            mine, theirs = sides(position)
            urgent = winning_cells(GRID, mine, theirs) or winning_cells(GRID, theirs, mine)
            position = position.play(rng.choice(cells_of(urgent or position.playable())))
        if not position.outcome() and not plain_wins(*sides(position)):
            found.append(position)
    return found
