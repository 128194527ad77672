"""How a puzzle is written in the bank: one line, with four fields between tabs.

They are its id, its variant, its rating and, in JSON, ``[moves so far, win in, steps]``. A step
lists its answers, each as ``[verdict, line, next step, the moves that get this answer]``.
"""

import json
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

from catsgame.features.puzzles.puzzle import Answer, Answers, Board, Puzzle, Step, Verdict
from catsgame.variants import new_position


class Entry(NamedTuple):
    """Enough to choose a puzzle by. The rest stays packed until it is played."""

    id: int
    variant: str
    rating: int
    packed: str

    @classmethod
    def from_line(cls, line: str) -> Self:
        number, variant, rating, packed = line.rstrip().split("\t")
        return cls(int(number), variant, int(rating), packed)

    def to_line(self) -> str:
        return "\t".join(map(str, self)) + "\n"

    def unpack(self) -> Puzzle:
        opening, win_in, packed_steps = json.loads(self.packed)
        steps, reached = [], {0: (Board(new_position(self.variant)).after(*opening), 0)}
        for number, groups in enumerate(packed_steps):
            step = Step(*reached[number], _ungrouped(groups))
            steps.append(step)
            for move, (_, line, next_step) in step.answers.items():
                if next_step is not None:
                    reached[next_step] = step.board.after(move, *line), step.moves_made + 1
        return Puzzle(self.id, self.rating, win_in, tuple(steps))


def pack(opening: Sequence[int], win_in: int | None, steps: Sequence[Answers]) -> str:
    return json.dumps([opening, win_in, list(map(_grouped, steps))], separators=(",", ":"))


def _grouped(answers: Answers) -> list[list[Any]]:
    moves = defaultdict(list)
    for move in sorted(answers):
        moves[answers[move]].append(move)
    return [[*answer, moves[answer]] for answer in moves]


def _ungrouped(groups: list[list[Any]]) -> Answers:
    answers: dict[int, Answer] = {}
    for verdict, line, next_step, moves in groups:
        answers |= dict.fromkeys(moves, Answer(Verdict(verdict), tuple(line), next_step))
    return answers
