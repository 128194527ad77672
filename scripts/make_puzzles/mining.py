"""Finds a batch's puzzles at the ends of seeded random games."""

import itertools
import random
from collections import Counter
from collections.abc import Hashable, Iterator

from catsgame.features.puzzles.entries import Entry, pack
from catsgame.rules.position import Position
from catsgame.variants import new_position
from scripts.make_puzzles import answering, grading
from scripts.make_puzzles.batches import DRAW, IDS_PER_BATCH, Batch
from scripts.make_puzzles.solvers import FOREVER, Solver

MOST_STEPS = 30
MOST_BARREN_GAMES = 20_000  # in a row: by then, the board has no more of what is wanted


def mine(batch: Batch, known: set[Hashable]) -> Iterator[Entry]:
    """``known`` holds the identities of this variant's puzzles so far, and gains the new ones."""
    kind, rng = batch.kind, random.Random(batch.number)
    start = new_position(kind.variant)
    solver, wanted = kind.solver(start), Counter(batch.wanted)
    ids, barren = itertools.count(batch.number * IDS_PER_BATCH), 0
    while (wanted := +wanted) and (barren := barren + 1) < MOST_BARREN_GAMES:
        opening, position = _random_game(start, batch.plies, rng)
        for goal in _goals(solver, position, set(wanted)):
            if (identity := kind.identity(position)) in known:
                continue
            is_obvious = len(answering.plausible_moves(position)) == 1
            if is_obvious and not (goal and batch.obvious_wins):
                continue
            if goal is DRAW:
                steps = list(answering.to_hold(solver, position))
            else:
                steps = list(itertools.islice(answering.to_win(solver, position, goal), MOST_STEPS))
            if len(steps) < MOST_STEPS:
                entry = Entry(next(ids), kind.variant, 0, pack(opening, goal, steps))
                yield entry._replace(rating=grading.rating(entry.unpack()))
                known.add(identity)
                wanted[goal] -= 1
                barren = 0


def _random_game(start: Position, plies: range, rng: random.Random) -> tuple[list[int], Position]:
    """Only ``random()`` is promised to give the same numbers in every Python."""
    moves, position = [], start
    for _ in range(plies[int(rng.random() * len(plies))]):
        if legal := position.legal_moves():
            moves.append(legal[int(rng.random() * len(legal))])
            position = position.play(moves[-1])
    return moves, position


def _goals(solver: Solver, position: Position, wanted: set[int | None]) -> Iterator[int | None]:
    """The position's goal, if it is wanted and exactly one move reaches it."""
    if position.outcome():
        return
    horizon = FOREVER if solver.solved else max(wanted)
    goal = solver.moves_to_win(position, horizon)
    if goal not in wanted:
        return
    if goal is DRAW:
        if answering.has_one_defence(solver, position):
            yield goal
    elif len(list(solver.winning_moves(position, FOREVER if solver.solved else goal))) == 1:
        yield goal
