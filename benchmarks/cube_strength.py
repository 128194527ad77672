"""How many won 4x4x4 positions the engine proves, and how often simple recipes beat it as O.

Time is processor time, so a busy machine gives the same figures.
"""

import argparse
import random
import time

from benchmarks.pairings import positive
from benchmarks.processor_time import count_processor_time
from catsgame.rules.coaching import Value
from catsgame.rules.levels import Level
from catsgame.rules.position import Mark, cells_of
from catsgame.search.tactics import sides, winning_cells
from catsgame.variants import new_position
from catsgame.variants.cube import engine as cube
from catsgame.variants.cube.engine.bitboards import GRID, Bits, lead
from catsgame.variants.cube.engine.book import shipped_book
from catsgame.variants.cube.engine.player import judge
from catsgame.variants.cube.engine.proof import proved_move

CORNERS_AND_CENTRES = sum(1 << n for n, lines in enumerate(GRID.lines_through) if len(lines) == 7)


def proofs(marks, count, seconds, rng):
    """The book's positions are won, and not by a quick sequence. The engine gets no book here."""
    positions = [(x, o) for x, o in sorted(shipped_book()) if x.bit_count() <= marks]
    sample = rng.sample(positions, min(count, len(positions)))
    return [judge(x, o, time.monotonic() + seconds).proved is Value.WIN for x, o in sample]


def any_of(cells, mine, theirs):
    return cells


def first_of(cells, mine, theirs):
    return cells[:1]


def best_of(cells, mine, theirs):
    leads = {cell: lead(Bits(mine | 1 << cell), Bits(theirs)) for cell in cells}
    return [cell for cell in cells if leads[cell] == max(leads.values())]


RECIPES = {"plain": any_of, "ordered": first_of, "greedy": best_of}


def recipe_move(position, narrow, rng):
    """Win or play a forced sequence, or else block, or else take a corner or a centre."""
    mine, theirs = sides(position)
    if (cell := proved_move(mine, theirs, book={})) is not None:
        return cell
    free = position.playable()
    cells = winning_cells(GRID, theirs, mine) or free & CORNERS_AND_CENTRES or free
    return rng.choice(narrow(cells_of(cells), mine, theirs))


def recipe_wins(narrow, seconds, rng):
    position = new_position("4x4x4")
    while not (outcome := position.outcome()):
        if position.turn is Mark.X:
            position = position.play(recipe_move(position, narrow, rng))
        else:
            position = position.play(cube.choose(position, Level.MASTER, seconds, rng))
    return outcome.winner is Mark.X


def main(arguments=None):
    parser = argparse.ArgumentParser("python -m benchmarks.cube_strength", description=__doc__)
    add = parser.add_argument
    add("task", choices=["proofs", *RECIPES])
    add("--count", type=positive, default=100, help="positions or games; default: %(default)s")
    add("--ms", type=positive, default=100, help="for a position or a move; default: %(default)s")
    add("--marks", type=positive, default=32, help="the most that X has in a position to prove")
    add("--seed", type=int, default=1, help="default: %(default)s")
    options = parser.parse_args(arguments)
    count, seconds, rng = options.count, options.ms / 1000, random.Random(options.seed)
    count_processor_time()
    cube.warm_up()
    if options.task == "proofs":
        what, hits = "Proved", proofs(options.marks, count, seconds, rng)
    else:
        what = f"The {options.task} recipe won"
        hits = [recipe_wins(RECIPES[options.task], seconds, rng) for _ in range(count)]
    print(f"{what} {sum(hits):,} of {len(hits):,} at {options.ms} ms: {sum(hits) / len(hits):.1%}")


if __name__ == "__main__":
    main()
