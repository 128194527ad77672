"""Why something was not done. The words live in ``discord_io.refusal_words``."""

from __future__ import annotations

from enum import Enum, auto
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from catsgame.games.game import Game


class Why(Enum):
    # Playing
    NO_SUCH_GAME = auto()
    NOT_A_PLAYER = auto()
    NOT_YOUR_TURN = auto()
    CELL_TAKEN = auto()
    MARK_NOT_GONE = auto()
    ILLEGAL_MOVE = auto()
    BOARD_CHANGED = auto()
    NOT_STARTED = auto()
    GAME_OVER = auto()
    NOT_OVER = auto()
    NOTHING_TO_UNDO = auto()
    ONLY_AGAINST_AI = auto()
    ONLY_BETWEEN_PEOPLE = auto()
    ALREADY_OFFERED = auto()
    REMATCH_STARTED = auto()
    PLAYER_GONE = auto()
    # Puzzles
    NO_PUZZLES = auto()
    TRY_IS_OVER = auto()
    # Challenges
    OWN_CHALLENGE = auto()
    NOT_YOUR_CHALLENGE = auto()
    ALREADY_ACCEPTED = auto()
    ALREADY_CHALLENGED = auto()
    CHALLENGES_OFF = auto()
    SELF_CHALLENGE = auto()
    OTHER_BOT = auto()
    OPPONENT_AND_OPEN = auto()
    LEVEL_WITH_PERSON = auto()
    CLOCK_WITH_AI = auto()
    RATED_WITH_AI = auto()
    NOBODY_ELSE_HERE = auto()
    REPLIES_ARE_PRIVATE = auto()
    VARIANT_OFF = auto()
    NO_ENGINE = auto()
    # Tournaments
    NO_SUCH_TOURNAMENT = auto()
    ROUNDS_WITHOUT_SWISS = auto()
    MINUTES_WITHOUT_ARENA = auto()
    ARENA_WITH_DAILY_CLOCK = auto()
    CANNOT_HOLD_TOURNAMENT = auto()
    TOO_MANY_TOURNAMENTS = auto()
    TOURNAMENT_FULL = auto()
    TOO_FEW_ENTRANTS = auto()
    TOURNAMENT_BEGUN = auto()
    ENTRIES_CLOSED = auto()
    TOURNAMENT_OVER = auto()
    NOT_ENTERED = auto()
    NOT_AN_ENTRANT = auto()
    KNOCKED_OUT = auto()
    BOARD_QUEUED = auto()
    REMOVED_FROM_TOURNAMENT = auto()
    # Limits and permissions
    TOO_MANY_GAMES = auto()
    OPPONENT_HAS_TOO_MANY_GAMES = auto()
    CHANNEL_FULL = auto()
    CHANNEL_NOT_ALLOWED = auto()
    ROLE_NOT_ALLOWED = auto()
    BARRED = auto()
    BARRED_UNTIL = auto()
    OPPONENT_BARRED = auto()
    NOT_A_MANAGER = auto()
    SERVERS_ONLY = auto()
    CANNOT_ATTACH = auto()
    CANNOT_SEND = auto()
    TOO_FAST = auto()
    OVER_LIMIT = auto()
    STILL_WORKING = auto()
    BUSY = auto()
    RESTARTING = auto()
    # Managing a server
    SAME_EMOJI = auto()
    CANNOT_POST_THERE = auto()
    ROLE_NOT_GRANTABLE = auto()
    ROLE_HAS_POWERS = auto()
    ROLE_NOT_YOURS = auto()
    ROLE_TOO_HIGH = auto()
    CANNOT_MANAGE_ROLES = auto()
    SEASON_OVER = auto()
    ALREADY_VOIDED = auto()
    NOTHING_TO_VOID = auto()
    # Everything else
    NOTHING_TO_REVIEW = auto()
    NO_GAME_WITH_THEM = auto()
    IN_A_RATED_GAME = auto()
    ALREADY_SHARED = auto()
    JUST_PUBLISHED = auto()
    NO_SUCH_SEASON = auto()
    NO_LIVE_GAMES = auto()
    # From another release
    UNKNOWN_BUTTON = auto()
    UNKNOWN_OPTION = auto()
    UNKNOWN_VARIANT = auto()


class Refusal(Exception):
    """A user's request was turned down. ``game`` is the game in the way, if there is one."""

    def __init__(
        self, why: Why, game: Game | None = None, ids: tuple[int, ...] = (), **details: object
    ) -> None:
        super().__init__(why.name)
        self.why = why
        self.game = game
        self.ids = ids  # the channels or roles that would have been allowed
        self.judged: Game | None = None  # the game that refused, as far as we knew it
        self.details = details  # for the placeholders in its words
