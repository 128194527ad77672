"""What a game is made from, and the ids that games get."""

from dataclasses import dataclass

from catsgame.games.game import Game, Parent, Place
from catsgame.games.match import MatchScore
from catsgame.rules.levels import Level
from catsgame.rules.position import Mark
from catsgame.variants import replay

_EPOCH_MS = 1_420_070_400_000  # Discord's, so that our ids follow those of format 1
_COUNT_BITS, _SHARD_BITS = 6, 16


@dataclass(frozen=True, slots=True, kw_only=True)
class GameSpec:
    variant: str
    place: Place
    x: int
    o: int
    clock: int  # seconds per move; against the AI, the seconds before an idle game closes
    level: Level | None = None  # if a seat is the AI's
    rated: bool = True  # False for a friendly or practice. Only a server's people are rated
    opening: tuple[int, ...] = ()  # moves that are on the board from the start
    parent: Parent | None = None
    match_score: MatchScore | None = None
    toss: bool = False  # for sides, when a challenge is accepted
    challenger: Mark = Mark.X  # who asked for it
    answer_within: float | None = None  # makes it a challenge, which waits this many seconds

    def game(self, game_id: int, now: float) -> Game:
        """Raises ValueError unless the opening is legal and leaves something to play."""
        position = replay(self.variant, self.opening)
        if position.outcome():
            raise ValueError(f"the opening {self.opening} ends the game")
        game = Game(
            game_id, self.place, position, self.x, self.o, self.challenger, self.clock,
            deadline=now + (self.answer_within or 0), level=self.level, rated=self.rated,
            moves=self.opening, opening=len(self.opening), parent=self.parent,
            match_score=self.match_score, toss=self.toss,
        )  # fmt: skip
        game = game.but(assisted=game.is_practice)
        return game if self.answer_within else game.begin(now)


class GameIds:
    """Milliseconds, a count, and then a shard that no other process has: 63 bits in all.

    ``last`` is the highest id so far, so that ids rise even after the clock has been set back.
    """

    def __init__(self, shard_id: int, last: int) -> None:
        self._shard_id = shard_id
        self._tick = last >> _SHARD_BITS

    def take(self, now: float) -> int:
        self._tick = max(self._tick + 1, int(now * 1000 - _EPOCH_MS) << _COUNT_BITS)
        return self._tick << _SHARD_BITS | self._shard_id
