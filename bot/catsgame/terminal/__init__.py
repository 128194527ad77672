"""Play the AI in a terminal, with no token."""

from catsgame.terminal.game import play

__all__ = ["play"]
