"""What a manager chooses. The values of the enums are stored."""

from dataclasses import dataclass
from enum import StrEnum

from catsgame.games.refusals import Refusal, Why
from catsgame.rules.time_controls import CLOCKS

MIN_PLAYERS, MAX_PLAYERS = 2, 128
DEFAULT_VARIANT: str = "ultimate"  # since good players draw classic
ARENA_MINUTES = 30
# Unless they are chosen, a Swiss has enough rounds to leave one perfect score, and at least these.
MIN_SWISS_ROUNDS = 3
_DAY = 24 * 60 * 60


class Format(StrEnum):
    ARENA = "arena"
    SWISS = "swiss"
    KNOCKOUT = "knockout"


class Repeat(StrEnum):
    DAILY = "daily"
    WEEKLY = "weekly"

    @property
    def seconds(self) -> int:
        return _DAY if self is Repeat.DAILY else 7 * _DAY


@dataclass(frozen=True, slots=True)
class Terms:
    format: Format
    variant: str
    clock: int  # seconds per move
    name: str = ""
    rounds: int | None = None  # of a Swiss
    minutes: int | None = None  # of an arena
    repeat: Repeat | None = None
    in_thread: bool = False  # the bot may make one for the boards

    @property
    def arena_seconds(self) -> int:
        return 60 * (self.minutes or ARENA_MINUTES)

    def check(self) -> None:
        """Refuse choices that contradict each other."""
        if self.rounds and self.format is not Format.SWISS:
            raise Refusal(Why.ROUNDS_WITHOUT_SWISS)
        if self.minutes and self.format is not Format.ARENA:
            raise Refusal(Why.MINUTES_WITHOUT_ARENA)
        if self.format is Format.ARENA and self.clock == CLOCKS["1d"]:
            raise Refusal(Why.ARENA_WITH_DAILY_CLOCK)


def halvings(players: int) -> int:
    """How often a field must be halved to leave one player."""
    return (players - 1).bit_length()
