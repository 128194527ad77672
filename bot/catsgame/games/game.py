"""A game from challenge to result. Every step returns a new value or raises a Refusal."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from catsgame.drawing.scene import Highlight
from catsgame.games.match import MatchScore
from catsgame.games.refusals import Refusal, Why
from catsgame.rules.levels import Level
from catsgame.rules.position import Mark, Position
from catsgame.variants import replay, variant_of

# A seat holds a Discord user id, which is positive, or one of these.
ANONYMOUS, AI, OPEN_SEAT = 0, -1, -2

# A turn that never reaches the screen waits this much longer than its clock, and is then aborted.
UNSEEN_SECONDS = 10 * 60


class Ending(StrEnum):
    """How a game ended. The values are stored."""

    LINE = "line"
    FULL_BOARD = "full_board"
    RESIGNATION = "resignation"
    AGREEMENT = "agreement"
    TIMEOUT = "timeout"
    ABORTED = "aborted"
    IDLE = "idle"
    STOPPED = "stopped"
    VOIDED = "voided"  # it had a result, which has been taken back
    WITHDRAWN = "withdrawn"
    FAULT = "fault"
    SWITCHED_OFF = "switched_off"
    DECLINED = "declined"
    CANCELLED = "cancelled"
    EXPIRED = "expired"


# These give a win, a draw or a loss. After any other ending the game counts for nothing.
RESULTS = frozenset(
    {Ending.LINE, Ending.FULL_BOARD, Ending.RESIGNATION, Ending.AGREEMENT, Ending.TIMEOUT}
)


class NoticeState(StrEnum):
    """What has come of calling this game's players back. The values are stored."""

    SENT = "sent"
    REFUSED = "refused"  # in its channel, so that is not tried again


@dataclass(frozen=True, slots=True)
class Place:
    """Where a board is, and what is needed to redraw it when nobody has pressed anything."""

    guild_id: int  # 0 outside servers
    channel_id: int
    locale: str = "en-US"
    reachable: bool = True  # false where the app is present only through a user's account
    can_attach: bool = True


@dataclass(frozen=True, slots=True)
class Parent:
    """What a game is part of, such as a match."""

    kind: str
    id: int


PAIRING = "pairing"  # the kind of a tournament game's parent


@dataclass(frozen=True)
class Game:
    id: int
    place: Place
    position: Position
    x: int
    o: int
    challenger: Mark
    clock: int  # seconds per move; against the AI, the seconds before an idle game closes
    deadline: float | None  # when the sweep must look at this game; None once it is over
    level: Level | None = None
    rated: bool = True  # as it was set up; see ``could_be_rated``
    parent: Parent | None = None
    match_score: MatchScore | None = None  # before this game
    toss: bool = False  # sides are tossed for when the challenge is accepted
    named_cells: bool = False  # a player wants a label on every free cell
    started: bool = False
    moves: tuple[int, ...] = ()
    opening: int = 0  # how many of ``moves`` were given, and so are nobody's
    turn_count: int = 0  # rises with each move, undo and lost board, so it never repeats
    on_screen: bool = True  # False while a person's turn has yet to be shown
    focus: int | None = None  # the layer, board or row that the mover picked on screen
    draw_offer: Mark | None = None
    assisted: bool = False  # Undo or Hint was used, or it is practice
    ending: Ending | None = None
    winner: Mark | None = None
    ended_at: float | None = None
    rematch_offer: Mark | None = None
    rematch_id: int | None = None
    shared: bool = False  # its GIF has been posted
    notices: NoticeState | None = None
    message_id: int | None = None
    version: int = 0

    @property
    def variant(self) -> str:
        return self.position.variant

    @property
    def last_move(self) -> int | None:
        return self.moves[-1] if self.moves else None

    @property
    def against_ai(self) -> bool:
        return self.level is not None

    @property
    def in_tournament(self) -> bool:
        return self.parent is not None and self.parent.kind == PAIRING

    @property
    def calls_players(self) -> bool:
        """Whether posting its board notifies them: a pairing's first does, and a lost one's."""
        follows_on = self.match_score and self.match_score.played and not self.turn_count
        return self.in_tournament and not follows_on

    @property
    def ai_to_move(self) -> bool:
        return self.ending is None and self.player(self.position.turn) == AI

    @property
    def is_practice(self) -> bool:
        """Whether it is against the AI from a position that its player chose. It counts nowhere."""
        return self.against_ai and not self.rated

    @property
    def can_undo(self) -> bool:
        return self.against_ai and len(self.moves) - self.opening >= (1 if self.ai_to_move else 2)

    @property
    def both_moved(self) -> bool:
        return len(self.moves) - self.opening >= 2

    @property
    def could_be_rated(self) -> bool:
        return self.rated and bool(self.place.guild_id) and not self.against_ai and self.both_moved

    @property
    def awaited(self) -> int:
        """Who must move, or answer the challenge."""
        return self.player(self.position.turn if self.started else self.challenger.other)

    @property
    def is_untouched(self) -> bool:
        """Whether it is against the AI, and its player has yet to move."""
        return self.against_ai and not self.ending and self.turn_count <= (self.x == AI)

    @property
    def score(self) -> MatchScore | None:
        """The match's score, with this game's result if it has one."""
        if self.match_score and self.ending in RESULTS:
            return self.match_score.after(self.winner)
        return self.match_score

    @property
    def match_goes_on(self) -> bool:
        if self.in_tournament:  # which decides that for itself
            return False
        return self.ending in RESULTS and self.score is not None and not self.score.is_decided

    def but(self, **changes: Any) -> Game:
        """``dataclasses.replace``, several times faster. A press makes five of these copies."""
        copy = object.__new__(Game)
        copy.__dict__.update(self.__dict__, **changes)
        return copy

    def player(self, mark: Mark) -> int:
        return self.x if mark is Mark.X else self.o

    def mark_of(self, user: int) -> Mark:
        if user not in (self.x, self.o):
            raise Refusal(Why.NOT_A_PLAYER)
        return Mark.X if user == self.x else Mark.O

    # The challenge

    def accept(self, user: int, now: float, coin: Mark = Mark.X) -> Game:
        """If sides are tossed for, the challenger gets ``coin``."""
        self._require_pending()
        if user == self.player(self.challenger):
            raise Refusal(Why.OWN_CHALLENGE)
        if self.player(self.challenger.other) not in (user, OPEN_SEAT):
            raise Refusal(Why.NOT_YOUR_CHALLENGE)
        sender, side = self.player(self.challenger), coin if self.toss else self.challenger
        x, o = (sender, user) if side is Mark.X else (user, sender)
        return self.but(x=x, o=o, challenger=side).begin(now)

    def decline(self, user: int, now: float) -> Game:
        """Decline a challenge or, for its sender, cancel it."""
        self._require_pending()
        if user not in (self.x, self.o):
            raise Refusal(Why.NOT_YOUR_CHALLENGE)
        is_sender = user == self.player(self.challenger)
        return self.end(Ending.CANCELLED if is_sender else Ending.DECLINED, now)

    def begin(self, now: float) -> Game:
        return self._new_turn(self.position, now, started=True)

    # Play. ``seen`` is the turn count on the board that was pressed.

    def move(self, user: int, cell: int, seen: int, now: float) -> Game:
        self._require_turn(user, seen)
        try:
            position = self.position.play(cell)
        except ValueError:
            raise Refusal(why_illegal(self.position, cell)) from None
        moved = self._reposition(position, (*self.moves, cell), now)
        if outcome := position.outcome():
            return moved.end(
                Ending.LINE if outcome.winner else Ending.FULL_BOARD, now, outcome.winner
            )
        return moved

    def look_at(self, user: int, focus: int | None, seen: int) -> Game:
        self._require_turn(user, seen)
        return self.but(focus=focus)

    def undo(self, user: int, seen: int, now: float) -> Game:
        """Take back the player's last move, and the AI's answer if it has come."""
        self._require_playing(user)
        self._require_ai()
        if seen != self.turn_count:
            raise Refusal(Why.BOARD_CHANGED)
        if not self.can_undo:
            raise Refusal(Why.NOTHING_TO_UNDO)
        moves = self.moves[: -1 if self.ai_to_move else -2]
        return self._reposition(replay(self.variant, moves), moves, now).but(assisted=True)

    def take_hint(self, user: int, seen: int) -> Game:
        self._require_ai()
        self._require_turn(user, seen)
        return self.but(assisted=True)

    def resign(self, user: int, now: float) -> Game:
        return self.end(Ending.RESIGNATION, now, self._require_playing(user).other)

    def offer_draw(self, user: int, seen: int, now: float) -> Game:
        """Offer a draw, or accept the one on offer."""
        mark = self._require_playing(user)
        if self.against_ai:
            raise Refusal(Why.ONLY_BETWEEN_PEOPLE)
        if self.draw_offer is mark.other:
            return self.end(Ending.AGREEMENT, now)
        if self.draw_offer is mark:
            raise Refusal(Why.ALREADY_OFFERED)
        if seen != self.turn_count:
            raise Refusal(Why.BOARD_CHANGED)
        return self.but(draw_offer=mark)

    # The clock

    def seen(self, now: float) -> Game:
        """This turn has reached the screen, so its clock starts."""
        if self.on_screen or self.deadline is None:
            return self
        return self.but(on_screen=True, deadline=max(self.deadline, now + self.clock))

    def without_board(self, place: Place, now: float) -> Game:
        """Its board is lost, so this turn begins again on a new one."""
        changes = {"place": place, "message_id": None, "turn_count": self.turn_count + 1}
        return self._new_turn(self.position, now, **changes)

    def is_overdue(self, now: float) -> bool:
        if self.deadline is None or self.ai_to_move:
            return False
        return self.deadline + (0 if self.on_screen else UNSEEN_SECONDS) <= now

    def run_out(self, now: float) -> Game:
        """End the game if its deadline has passed."""
        if not self.is_overdue(now):
            return self
        if not self.started:
            return self.end(Ending.EXPIRED, now)
        if self.against_ai:
            return self.end(Ending.IDLE, now)
        if not (self.both_moved and self.on_screen):
            return self.end(Ending.ABORTED, now)
        return self.end(Ending.TIMEOUT, now, self.position.turn.other)

    # Endings

    def end(self, ending: Ending, now: float, winner: Mark | None = None) -> Game:
        """Every ending comes through here."""
        if self.ending:
            raise Refusal(Why.GAME_OVER)
        return self.but(ending=ending, winner=winner, ended_at=now, deadline=None, draw_offer=None)

    def leave(self, user: int, now: float) -> Game:
        """Resign or, before the start, call the challenge off."""
        return self.resign(user, now) if self.started else self.decline(user, now)

    def withdraw(self, user: int, now: float) -> Game:
        """The user is being erased, which must be no way out of a rated loss."""
        return self.resign(user, now) if self.could_be_rated else self.end(Ending.WITHDRAWN, now)

    def void(self) -> Game:
        if self.ending is Ending.VOIDED:
            raise Refusal(Why.ALREADY_VOIDED)
        if self.ending not in RESULTS or self.against_ai:
            raise Refusal(Why.NOTHING_TO_VOID)
        return self.but(ending=Ending.VOIDED, winner=None)

    def ask_rematch(self, user: int, new_id: int) -> Game:
        """Offer a rematch. Once both sides want one, ``rematch_id`` is set to ``new_id``."""
        mark = self.mark_of(user)
        if not (self.started and self.ending) or self.match_goes_on:
            raise Refusal(Why.NOT_OVER)
        if ANONYMOUS in (self.x, self.o):
            raise Refusal(Why.PLAYER_GONE)
        if self.rematch_id:
            raise Refusal(Why.REMATCH_STARTED)
        if self.against_ai or self.rematch_offer is mark.other:
            return self.but(rematch_id=new_id, rematch_offer=None)
        if self.rematch_offer is mark:
            raise Refusal(Why.ALREADY_OFFERED)
        return self.but(rematch_offer=mark)

    def drop_rematch(self, user: int) -> Game:
        """Decline the rematch on offer, or take the offer back."""
        self.mark_of(user)
        if self.rematch_id:
            raise Refusal(Why.REMATCH_STARTED)
        return self.but(rematch_offer=None)

    def share(self) -> Game:
        if self.shared:
            raise Refusal(Why.ALREADY_SHARED)
        return self.but(shared=True)

    def without(self, user: int) -> Game:
        x, o = (ANONYMOUS if seat == user else seat for seat in (self.x, self.o))
        return self.but(x=x, o=o)

    def shown_in(self, message_id: int) -> Game:
        """The newest message is the board. Discord's ids grow with time."""
        return self if message_id <= (self.message_id or 0) else self.but(message_id=message_id)

    def _reposition(self, position: Position, moves: tuple[int, ...], now: float) -> Game:
        return self._new_turn(
            position,
            now,
            moves=moves,
            turn_count=self.turn_count + 1,
            focus=None,
            # Moving instead of accepting declines a draw.
            draw_offer=self.draw_offer if self.draw_offer is self.position.turn else None,
        )

    def _new_turn(self, position: Position, now: float, **changes: Any) -> Game:
        # The AI needs no screen. Its turn is due at once, so that the sweep finds it after a crash.
        is_ai = self.player(position.turn) == AI
        deadline = now if is_ai else now + self.clock
        return self.but(position=position, deadline=deadline, on_screen=is_ai, **changes)

    def _require_pending(self) -> None:
        if self.ending:
            raise Refusal(Why.GAME_OVER)
        if self.started:
            raise Refusal(Why.ALREADY_ACCEPTED)

    def _require_playing(self, user: int) -> Mark:
        if self.ending:
            raise Refusal(Why.GAME_OVER)
        if not self.started:
            raise Refusal(Why.NOT_STARTED)
        return self.mark_of(user)

    def _require_turn(self, user: int, seen: int) -> None:
        mark = self._require_playing(user)
        if seen != self.turn_count:
            raise Refusal(Why.BOARD_CHANGED)
        if mark is not self.position.turn:
            raise Refusal(Why.NOT_YOUR_TURN)

    def _require_ai(self) -> None:
        if not self.against_ai:
            raise Refusal(Why.ONLY_AGAINST_AI)


def why_illegal(position: Position, cell: int) -> Why:
    if variant_of(position.variant).display.highlights(position).get(cell) is Highlight.LEAVING:
        return Why.MARK_NOT_GONE
    return Why.CELL_TAKEN if cell >= 0 and position.mark_at(cell) else Why.ILLEGAL_MOVE
