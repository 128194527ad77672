"""The five levels, and the judgement of a position."""

import math
import random
import time

from catsgame.ai.compiled.cube.bitboards import CELLS, Bits, winning_cells
from catsgame.ai.compiled.cube.book import shipped_book
from catsgame.ai.compiled.cube.proof import proved_move
from catsgame.ai.compiled.cube.search import WON, deepen
from catsgame.ai.compiled.cube.symmetry import SYMMETRIES, image, original
from catsgame.ai.compiled.deepening import new_stop_flag, stop_after
from catsgame.core.coaching import Evaluation, Value
from catsgame.core.levels import Level
from catsgame.core.lines import LinePosition
from catsgame.core.position import Mark, cells_of


def warm_up() -> None:
    """Compile the kernels and load the book."""
    proved_move(1, 2, shipped_book())
    _cell(1, 0)
    next(deepen(Bits(image(Bits(1), 0)), Bits(2), new_stop_flag()))


def choose(position: LinePosition, level: Level, seconds: float, rng: random.Random) -> int:
    mine, theirs = _sides(position)
    symmetry = rng.randrange(SYMMETRIES)
    if level is Level.MASTER:
        return _judge(mine, theirs, seconds, symmetry).move
    wins, blocks = winning_cells(Bits(mine), Bits(theirs)), winning_cells(Bits(theirs), Bits(mine))
    if level is Level.HARD and not wins:
        seen = Bits(image(Bits(mine), symmetry)), Bits(image(Bits(theirs), symmetry))
        return _cell(next(deepen(*seen, new_stop_flag(), 1)).move, symmetry)
    urgent = {Level.RANDOM: 0, Level.EASY: blocks}.get(level, wins or blocks)
    return rng.choice(cells_of(int(urgent) or position.playable()))


def evaluate(position: LinePosition, seconds: float) -> Evaluation:
    return _judge(*_sides(position), seconds, 0)


def _sides(position: LinePosition) -> tuple[int, int]:
    return (position.x, position.o) if position.turn is Mark.X else (position.o, position.x)


def _cell(move: int, symmetry: int) -> int:
    return int(original(Bits(move), symmetry)).bit_length() - 1


def _judge(mine: int, theirs: int, seconds: float, symmetry: int) -> Evaluation:
    deadline = time.monotonic() + seconds
    if (cell := proved_move(mine, theirs, shipped_book(), symmetry)) is not None:
        return Evaluation(cell, 1.0, Value.WIN)
    seen = Bits(image(Bits(mine), symmetry)), Bits(image(Bits(theirs), symmetry))
    last = next(deepen(*seen, new_stop_flag(), 1))
    move = last.move
    with stop_after(deadline - time.monotonic()) as stop:
        for last in deepen(*seen, stop):
            if last.score > -WON:
                move = last.move
    cell = _cell(move, symmetry)
    if abs(last.score) >= WON:
        value = Value.WIN if last.score > 0 else Value.LOSS
        return Evaluation(cell, float(value), value)
    if last.depth == CELLS - (mine | theirs).bit_count():
        return Evaluation(cell, 0.0, Value.DRAW)
    return Evaluation(cell, math.tanh(last.score / 100))
