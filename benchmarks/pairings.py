"""The games of a match on a large board."""

import argparse
import random
from dataclasses import dataclass

from catsgame.rules.position import Mark
from catsgame.variants import replay

OPENING_PLIES = {"ultimate": 4, "4x4x4": 2}


@dataclass(frozen=True)
class Pairing:
    side: Mark  # ours
    opening: tuple[int, ...]
    seed: int


def pairings(variant, games, seed, side=None):
    """Each random opening is played from both sides; a one-sided match has no opening."""
    rng = random.Random(seed)
    if side:
        return [Pairing(side, (), rng.getrandbits(31)) for _ in range(games)]
    schedule = []
    while len(schedule) < games:
        opening = ()
        for _ in range(OPENING_PLIES[variant]):
            opening += (rng.choice(replay(variant, opening).legal_moves()),)
        schedule += [Pairing(mark, opening, rng.getrandbits(31)) for mark in Mark]
    return schedule[:games]


def positive(text):
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)
