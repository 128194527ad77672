"""The five levels, and the judgement of a position."""

import itertools
import math
import random
import statistics
import time

from catsgame.rules.coaching import Evaluation, Value
from catsgame.rules.levels import Level
from catsgame.rules.lines import LinePosition
from catsgame.rules.position import Mark, cells_of
from catsgame.search.deepening import new_stop_flag, stop_after
from catsgame.variants.cube.engine.bitboards import CELLS, Bits, winning_cells
from catsgame.variants.cube.engine.book import shipped_book
from catsgame.variants.cube.engine.levels import candidates
from catsgame.variants.cube.engine.proof import follows_book_move, proved_move
from catsgame.variants.cube.engine.search import WON, Iteration, deepen
from catsgame.variants.cube.engine.symmetry import SYMMETRIES, image, original_cell

_GLANCE_DEPTH = 2
_GLANCE_REACH = 3  # two threats and a fork, and no longer sequence
_CLEAR_LEAD = 80  # the search's score that is reported as tanh(1)


def warm_up() -> None:
    """Compile the kernels and load the book. Safe to call again, and from any thread."""
    mine, theirs = 0b0001, 0b0110  # outside the book, so that every kernel runs
    proved_move(mine, theirs, shipped_book())
    _search(mine, theirs, 0, 0)


def choose(position: LinePosition, level: Level, seconds: float, rng: random.Random) -> int:
    """A move for an unfinished position. Only ``master`` uses the time."""
    deadline = time.monotonic() + seconds
    mine, theirs = _sides(position)
    if level is Level.RANDOM:
        return rng.choice(position.legal_moves())
    if wins := int(winning_cells(Bits(mine), Bits(theirs))):
        return rng.choice(cells_of(wins))
    if level in (Level.EASY, Level.MEDIUM):
        return rng.choice(candidates(mine, theirs, level, rng))
    # The searches are deterministic. Showing them a turned cube varies the games.
    symmetry = rng.randrange(SYMMETRIES)
    if level is Level.HARD:
        return original_cell(_glance(*_turned(mine, theirs, symmetry))[-1].move, symmetry)
    if (cell := proved_move(mine, theirs, shipped_book(), symmetry)) is not None:
        return cell
    if blocks := int(winning_cells(Bits(theirs), Bits(mine))):
        return rng.choice(cells_of(blocks))
    return _search(mine, theirs, deadline, symmetry).move


def evaluate(position: LinePosition, seconds: float) -> Evaluation:
    """Master's view of an unfinished position."""
    deadline = time.monotonic() + seconds
    mine, theirs = _sides(position)
    if (cell := proved_move(mine, theirs, shipped_book())) is not None:
        return _proved(cell, Value.WIN)
    evaluation = _search(mine, theirs, deadline, 0)
    if follows_book_move(position.x, position.o, shipped_book()):
        return _proved(evaluation.move, Value.LOSS)
    return evaluation


def _search(mine: int, theirs: int, deadline: float, symmetry: int) -> Evaluation:
    mine, theirs = _turned(mine, theirs, symmetry)
    iterations = _glance(mine, theirs)  # an answer, however short the time
    if abs(iterations[-1].score) < WON:
        with stop_after(deadline - time.monotonic()) as stop:
            iterations += deepen(mine, theirs, stop)
    # In a lost position, play the move whose refutation took the deepest search to see.
    hopeful = [iteration for iteration in iterations if iteration.score > -WON]
    cell = original_cell((hopeful or iterations)[-1].move, symmetry)

    last = iterations[-1]
    if abs(last.score) >= WON:
        return _proved(cell, Value.WIN if last.score > 0 else Value.LOSS)
    if last.depth == CELLS - (mine | theirs).bit_count():
        return _proved(cell, Value.DRAW)
    # Whoever moves last in a search looks better, so take an odd depth and an even one.
    score = statistics.fmean(iteration.score for iteration in iterations[-2:])
    return Evaluation(cell, math.tanh(score / _CLEAR_LEAD))


def _glance(mine: int, theirs: int) -> list[Iteration]:
    """A search so small that it needs no clock."""
    iterations = deepen(mine, theirs, new_stop_flag(), _GLANCE_REACH)
    return list(itertools.islice(iterations, _GLANCE_DEPTH))


def _proved(cell: int, value: Value) -> Evaluation:
    return Evaluation(cell, float(value), value)


def _sides(position: LinePosition) -> tuple[int, int]:
    """The mover's board, then the opponent's."""
    if not position.playable():
        raise ValueError("cannot search a game that is over")
    return (position.x, position.o) if position.turn is Mark.X else (position.o, position.x)


def _turned(mine: int, theirs: int, symmetry: int) -> tuple[int, int]:
    return int(image(Bits(mine), symmetry)), int(image(Bits(theirs), symmetry))
