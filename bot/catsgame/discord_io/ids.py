"""Button ids: ``ttt:<action>:<game>:<turn>:<argument>``.

Old messages keep their ids for ever, so an action is never renamed, removed or given a new meaning.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import StrEnum

from catsgame.games.game import Game
from catsgame.games.refusals import Refusal, Why

PREFIX = "ttt:"
MAX_ID = 2**63 - 1
_FORMAT = re.compile(r"ttt:([a-z]+):(\d{1,19}):(\d{1,9}):([\w.-]{0,80})", re.ASCII)


class Action(StrEnum):
    # On a board
    ACCEPT = "accept"
    DECLINE = "decline"  # by its sender, cancels the challenge
    MOVE = "move"  # argument: the move
    FOCUS = "focus"  # argument: a layer, board or row; empty for Back
    UNDO = "undo"
    HINT = "hint"
    DRAW = "draw"  # offers a draw, or accepts the one on offer
    RESIGN = "resign"  # at once; boards now offer GIVE_UP
    GIVE_UP = "giveup"  # asks first
    RULES = "rules"  # argument: the variant; empty for the menu on the page itself
    REMATCH = "rematch"
    NO_REMATCH = "norematch"  # declines the rematch on offer, or takes the offer back
    LEVEL = "level"  # a select: the same game again, at another level
    VARIANT = "variant"  # a select: the same opponent, in another variant
    FRIEND = "friend"  # a user select: challenge them to this variant
    REVIEW = "review"
    NEXT = "next"  # after a tournament's game: where the player goes from here
    # About a tournament, whose id is in the place of a game's
    JOIN = "join"
    WITHDRAW = "withdraw"
    BEGIN = "begin"
    STANDINGS = "standings"  # turn: the page
    MANAGE = "manage"
    EXPEL = "expel"  # a user select, and then a button whose argument is that user
    CALL_OFF = "calloff"  # asks first, unless its argument is yes
    # In private messages, about a game
    # A pasted game has no id, so a review's buttons carry it in the argument, after a dot.
    STEP = "step"  # turn: how many moves to show
    JUMP = "jump"  # a select of move numbers
    LINE = "line"  # turn: the faulted move; argument: how many moves of its better line to show
    TRY = "try"  # turn: how many moves the new game starts with
    EXPORT = "export"
    SHARE = "share"
    SHOW = "show"
    LEAVE = "leave"
    STOP = "stop"
    VOID = "void"  # turn: the page of games; argument: ask or yes, a dot, and the panel's user
    CONCEDE = "concede"  # argument: yes or no
    GAMES = "games"  # the list again; with the argument resign, the question for that game
    # About a puzzle, whose id is in the place of a game's. For the turn, see puzzles/sitting.py
    SOLVE = "solve"  # argument: the move
    TAB = "tab"  # argument: as for FOCUS
    RETRY = "retry"
    SOLUTION = "solution"  # gives up a first try
    PUZZLE = "puzzle"  # another one; argument: its variant, or empty for any and on the select
    DAILY = "daily"  # on a channel's post
    # In private messages, about no game
    RANKING = "ranking"  # turn: the page; argument: variant, control's name and the season
    PUBLISH = "publish"  # posts that page of the leaderboard
    STATS = "stats"  # a select of variants; in place of a game, the user
    PREFER = "prefer"  # a select; argument: the preference
    FORGET = "forget"  # argument: yes or no
    SETTING = "setting"  # turn: the page of emoji; argument: the setting
    SEASON = "season"  # turn: its number; argument: what to change or do
    PLAYER = "player"  # in place of a game, the user; turn: the page of games; argument: the deed


# A refused press of one of these may mean that its board is out of date.
ON_BOARDS = frozenset({
    Action.ACCEPT, Action.DECLINE, Action.MOVE, Action.FOCUS, Action.UNDO, Action.HINT,
    Action.DRAW, Action.RESIGN, Action.REMATCH, Action.NO_REMATCH, Action.LEVEL,
    Action.GIVE_UP, Action.VARIANT,
})  # fmt: skip

ON_PUZZLES = frozenset({
    Action.SOLVE, Action.TAB, Action.RETRY, Action.SOLUTION, Action.PUZZLE, Action.DAILY,
})  # fmt: skip


@dataclass(frozen=True, slots=True)
class ButtonId:
    action: Action
    game: int = 0
    turn: int = 0
    argument: str = ""

    def __str__(self) -> str:
        return f"{PREFIX}{self.action}:{self.game}:{self.turn}:{self.argument}"

    @property
    def number(self) -> int:
        if not self.argument.isdigit():
            raise Refusal(Why.UNKNOWN_BUTTON)
        return int(self.argument)


def on_board(action: Action, game: Game, argument: object = "") -> str:
    return f"{PREFIX}{action}:{game.id}:{game.turn_count}:{argument}"


def parse(custom_id: str) -> ButtonId | None:
    match = _FORMAT.fullmatch(custom_id)
    if not match or int(match[2]) > MAX_ID:
        return None
    try:
        return ButtonId(Action(match[1]), int(match[2]), int(match[3]), match[4])
    except ValueError:
        return None
