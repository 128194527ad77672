"""Master's move where it has found no win: one that is hard to beat."""

import random
from typing import NamedTuple

import numpy as np

from catsgame.rules.position import cells_of
from catsgame.search.deepening import new_stop_flag, stop_after_share
from catsgame.variants.cube.engine.bitboards import GRID, Bits, winning_cells
from catsgame.variants.cube.engine.forcing import ANY_LENGTH, forcing_move, new_memory
from catsgame.variants.cube.engine.playouts import ranked
from catsgame.variants.cube.engine.proof import PROOF_FUEL
from catsgame.variants.cube.engine.proof_search import Prover
from catsgame.variants.cube.engine.sequences import SEQUENCE, defences

_PLAYOUT_SHARE = 0.7  # of the time; the rest goes to refuting their favourites


class Defence(NamedTuple):
    cell: int
    is_lost: bool  # it is proved that every move loses


def defend(mine: int, theirs: int, prover: Prover, deadline: float, rng: random.Random) -> Defence:
    """The move that does best in playouts, of those that are not proved to lose.

    The mover must not have a winning cell.
    """
    moves = int(defences(Bits(mine), Bits(theirs), np.zeros(1, SEQUENCE)[0]))
    if not moves:
        return Defence(rng.choice(_slowest_losses(mine, theirs)), is_lost=True)
    with stop_after_share(deadline, _PLAYOUT_SHARE) as stop:
        cells = ranked(mine, theirs, moves, rng.getrandbits(64), stop)
    with stop_after_share(deadline, 1) as stop:
        for cell in cells:
            if prover.winning_cell(theirs, mine | 1 << cell, stop) is None:
                return Defence(cell, is_lost=False)
    return Defence(cells[0], is_lost=True)


def _slowest_losses(mine: int, theirs: int) -> list[int]:
    """The cells that leave the opponent's shortest forced sequence longest."""
    if blocks := int(winning_cells(Bits(theirs), Bits(mine))):
        return list(cells_of(blocks))
    cells = list(cells_of(GRID.full ^ mine ^ theirs))
    memory, stop = new_memory(PROOF_FUEL), new_stop_flag()
    for length in range(1, ANY_LENGTH):
        lasting = [
            cell
            for cell in cells
            if not forcing_move(Bits(theirs), Bits(mine | 1 << cell), length, memory, stop)
        ]
        if not lasting:
            break
        cells = lasting
    return cells
