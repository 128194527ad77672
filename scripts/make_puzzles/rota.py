"""The order of the daily puzzles: a week goes through the variants."""

import itertools
import random
from collections.abc import Sequence

from catsgame.features.puzzles.entries import Entry

WEEKS = 156
HARDEST = 1600  # everybody gets the daily puzzle, and only one try at it


def rota(entries: Sequence[Entry]) -> list[int]:
    """A variant that has too few puzzles repeats them."""
    rng, by_variant = random.Random(0), {}
    for entry in sorted(entries, key=lambda entry: entry.id):
        if entry.rating <= HARDEST:
            by_variant.setdefault(entry.variant, []).append(entry.id)
    turns = [
        itertools.cycle(sorted(ids, key=lambda _: rng.random())) for ids in by_variant.values()
    ]
    return [next(ids) for _ in range(WEEKS) for ids in turns]
