"""Tic-tac-toe for Discord. The names in ``__all__`` are the whole Python API."""

from catsgame.ai.levels import choose_move
from catsgame.core.events import GameFinished
from catsgame.core.position import Mark, Outcome, Position
from catsgame.core.variants import new_position

__all__ = ["GameFinished", "Mark", "Outcome", "Position", "choose_move", "new_position"]
