"""``easy`` and ``medium``, which play line by line and overlook lines that cross the layers."""

import random
from collections import Counter
from typing import NamedTuple

from catsgame.rules.levels import Level
from catsgame.rules.position import cells_of
from catsgame.variants.cube.engine.bitboards import GRID


class _Attention(NamedTuple):
    """The chance, at each move, of noticing a line that runs through all four layers."""

    threats: float  # one that the opponent is about to complete
    others: float


_ATTENTION = {
    Level.EASY: _Attention(threats=0.7, others=0.2),
    Level.MEDIUM: _Attention(threats=1, others=0.25),
}
# What a line makes each of its free cells worth, by the marks of one side in it.
_WORTH = (1, 2, 4)
_LAYERS = [0xFFFF << 16 * layer for layer in range(4)]
_FLAT_LINES = {line for line in GRID.lines for layer in _LAYERS if line & layer == line}


def candidates(mine: int, theirs: int, level: Level, rng: random.Random) -> list[int]:
    """The cells that look best to a level that has no win: a block, or else the busiest cells."""
    attention = _ATTENTION[level]
    worth = Counter(dict.fromkeys(cells_of(GRID.full ^ mine ^ theirs), 0))
    for line in GRID.lines:
        if line & mine and line & theirs:
            continue
        marks = (line & (mine | theirs)).bit_count()
        chance = attention.threats if marks == 3 else attention.others
        if line in _FLAT_LINES or rng.random() < chance:
            free = cells_of(line & ~(mine | theirs))
            if marks == 3:
                return list(free)
            worth.update(dict.fromkeys(free, _WORTH[marks]))
    best = max(worth.values())
    return [cell for cell in worth if worth[cell] == best]
