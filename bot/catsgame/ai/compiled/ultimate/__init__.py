"""The Ultimate engine."""

import math
import random

from catsgame.ai.compiled.ultimate import levels
from catsgame.ai.compiled.ultimate.board import board_of
from catsgame.core.coaching import Evaluation, Value
from catsgame.core.levels import Level
from catsgame.core.ultimate import UltimatePosition


def warm_up() -> None:
    levels.hard_moves(UltimatePosition("ultimate", 0, 0))


def choose(position: UltimatePosition, level: Level, seconds: float, rng: random.Random) -> int:
    candidates = {
        Level.RANDOM: UltimatePosition.legal_moves,
        Level.EASY: levels.easy_moves,
        Level.MEDIUM: levels.medium_moves,
    }.get(level, levels.hard_moves)
    return rng.choice(candidates(position))


def evaluate(position: UltimatePosition, seconds: float) -> Evaluation:
    move = levels.hard_moves(position)[0]
    scratch = levels.np.empty((4, 81), "i8")
    score = -levels._look_ahead(board_of(position.play(move)), scratch, 3, -2000, 2000)
    proved = Value(1 if score > 0 else -1) if abs(score) >= 1000 else None
    return Evaluation(move, math.tanh(score / 40), proved)
