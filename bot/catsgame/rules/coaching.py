"""What the AI can say about a position or a move, before it is put into words."""

from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from typing import Self

from catsgame.rules.position import Mark


class Value(IntEnum):
    """A proved result under perfect play, for the side that it is said of."""

    LOSS = -1
    DRAW = 0
    WIN = 1

    @classmethod
    def of(cls, score: int) -> Self:
        """The result that the sign of an exact score stands for."""
        return cls((score > 0) - (score < 0))


@dataclass(frozen=True, slots=True)
class Evaluation:
    """A search's view for the side to move. ``score`` runs from -1 (lost) to 1 (won)."""

    move: int
    score: float
    proved: Value | None = None
    equally_good: tuple[int, ...] = ()  # other moves, where they are known


# A sentence that is true of a suggested move, in the English of the catalogues.
Reason = str


@dataclass(frozen=True, slots=True)
class Hint:
    move: int
    reason: Reason
    proved: Value | None = None  # for the mover


@dataclass(frozen=True, slots=True)
class Outlook:
    """How a position stands for the side to move, and how best play goes on from it."""

    score: float
    proved: Value | None
    line: tuple[int, ...] = ()  # empty once the game is over
    reason: Reason = ""  # for the line's first move


class Verdict(Enum):
    # Proved on both sides of the move
    KEEPS_VALUE = auto()
    MISTAKE = auto()
    # Proved on one side of it
    WIN_UNSETTLED = auto()  # a win was proved before, and nothing is after
    ALLOWS_WIN = auto()  # the opponent's win is proved after, and another move seems to hold
    # The engine's estimate
    ENGINE_CHOICE = auto()
    REASONABLE = auto()
    DOUBTFUL = auto()
    SLIPPING = auto()  # the turning point, though no move is clearly better
    ALREADY_LOSING = auto()

    @property
    def is_fault(self) -> bool:
        return self in (Verdict.MISTAKE, Verdict.ALLOWS_WIN, Verdict.DOUBTFUL)


@dataclass(frozen=True, slots=True)
class Judgement:
    """One move. ``before`` and ``after`` are the mover's values, or None where not proved."""

    mover: Mark
    verdict: Verdict
    before: Value | None
    after: Value | None
    line: tuple[int, ...] = ()  # for a fault: a better move, and best play after it

    @property
    def better(self) -> int | None:
        return self.line[0] if self.line else None


@dataclass(frozen=True, slots=True)
class Review:
    """A game, judged. ``scores[n]`` is X's score after ``n`` moves, from -1 to 1.

    Moves are numbered from 1, as players count them.
    """

    variant: str
    moves: tuple[int, ...]
    scores: tuple[float, ...]
    turning_point: int | None  # the move that threw the game away, if one did
    judgements: tuple[Judgement, ...]  # one for each of ``moves``
    outlook: Outlook  # of the last position

    def faults(self, *sides: Mark) -> list[int]:
        """The numbers of the moves by these sides that are faulted."""
        return [
            number
            for number, judgement in enumerate(self.judgements, 1)
            if judgement.verdict.is_fault and judgement.mover in sides
        ]
