"""The measure of difficulty, which docs/puzzles.md states."""

import math

from catsgame.features.puzzles.puzzle import Puzzle
from scripts.make_puzzles.answering import plausible_moves

BASE, PER_MOVE, PER_BIT = 500, 150, 50


def rating(puzzle: Puzzle) -> int:
    return round(BASE + PER_MOVE * depth(puzzle) - PER_BIT * math.log2(chance_by_guessing(puzzle)))


def depth(puzzle: Puzzle) -> int:
    """The moves to the win; for a draw, those to the slowest loss that a first move allows."""
    answers = puzzle.steps[0].answers.values()
    return puzzle.win_in or max((len(answer.line) + 1) // 2 for answer in answers)


def chance_by_guessing(puzzle: Puzzle, number: int | None = 0) -> float:
    """That someone who picks among the plausible moves at random solves it from this step on."""
    if number is None:
        return 1
    step = puzzle.steps[number]
    guesses = plausible_moves(step.board.position)
    right = [step.answers[move] for move in step.right_moves if move in guesses]
    return sum(chance_by_guessing(puzzle, answer.next_step) for answer in right) / len(guesses)
