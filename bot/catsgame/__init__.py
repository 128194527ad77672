"""Tic-tac-toe for Discord. The names in ``__all__`` are the whole Python API."""

from catsgame.core.position import Mark, Outcome, Position
from catsgame.core.variants import new_position

__all__ = ["Mark", "Outcome", "Position", "new_position"]
