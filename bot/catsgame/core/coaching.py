"""What the AI can say about a position or a move, before it is put into words."""

from dataclasses import dataclass
from enum import Enum, IntEnum, auto


class Value(IntEnum):
    """A proved result under perfect play, for the side that it is said of."""

    LOSS = -1
    DRAW = 0
    WIN = 1


@dataclass(frozen=True, slots=True)
class Evaluation:
    """A search's view for the side to move. ``score`` runs from -1 (lost) to 1 (won)."""

    move: int
    score: float
    proved: Value | None = None


class Reason(Enum):
    WINS = auto()
    BLOCKS = auto()
    MAKES_FORK = auto()
    STOPS_FORK = auto()
    FORCES_REPLY = auto()
    TAKES_CENTRE = auto()


@dataclass(frozen=True, slots=True)
class Hint:
    move: int
    reason: Reason


@dataclass(frozen=True, slots=True)
class Review:
    """A finished game, judged. ``scores[n]`` is X's score after ``n`` moves, from -1 to 1."""

    variant: str
    moves: tuple[int, ...]
    scores: tuple[float, ...]
    turning_point: int  # how many moves are on the board when the review opens
