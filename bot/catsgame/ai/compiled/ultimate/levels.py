"""The levels below master. None uses the network, so retraining it leaves them as they are."""

import numpy as np
from numpy.typing import NDArray

from catsgame.ai.compiled.ultimate.board import (
    COUNT,
    FINISHERS,
    FULL,
    Board,
    board_of,
    can_win_now,
    has_lost,
    kernel,
    list_moves,
    play,
    take_back,
)
from catsgame.core.position import Mark
from catsgame.core.ultimate import UltimatePosition

_HARD_PLIES = 4
_WIN = 1000


def easy_moves(position: UltimatePosition) -> list[int]:
    """Moves that leave the opponent no win of the game, and of those, blocks in a small board."""
    moves = _safe(position)
    return _finishing(moves, (position.x | position.o) ^ _own(position)) or moves


def medium_moves(position: UltimatePosition) -> list[int]:
    """As easy, but its own wins come first: of the game, then of a small board."""
    wins = [move for move in position.legal_moves() if has_lost(board_of(position.play(move)))]
    return wins or _finishing(_safe(position), _own(position)) or easy_moves(position)


def hard_moves(position: UltimatePosition) -> list[int]:
    """The moves that look best a few plies ahead, by a count of boards and threats."""
    scratch = np.empty((_HARD_PLIES, 81), np.int64)
    scores = {
        move: -_look_ahead(
            board_of(position.play(move)), scratch, _HARD_PLIES - 1, -_WIN * 2, _WIN * 2
        )
        for move in position.legal_moves()
    }
    best = max(scores.values())
    return [move for move, score in scores.items() if score == best]


def _own(position: UltimatePosition) -> int:
    return position.x if position.turn is Mark.X else position.o


def _safe(position: UltimatePosition) -> list[int]:
    """The moves after which the opponent cannot win the game at once, or else all of them."""
    moves = position.legal_moves()
    children = {move: board_of(position.play(move)) for move in moves}
    return [m for m in moves if has_lost(children[m]) or not can_win_now(children[m])] or moves


def _finishing(moves: list[int], marks: int) -> list[int]:
    """The moves whose cell would complete a line of ``marks`` in its small board."""
    return [move for move in moves if FINISHERS[marks >> move // 9 * 9 & FULL] >> move % 9 & 1]


@kernel
def _material(board: Board, side: int) -> int:
    won = board.won[side]
    deciding = FINISHERS[won] & board.winnable[side]
    return int(10 * COUNT[won] + 6 * COUNT[deciding] + 3 * COUNT[board.threatened[side]])


@kernel
def _look_ahead(board: Board, scratch: NDArray[np.int64], depth: int, alpha: int, beta: int) -> int:
    if has_lost(board):
        return -_WIN - depth
    if board.empty_cells == 0:
        return 0
    if depth == 0:
        return _material(board, board.side) - _material(board, board.side ^ 1)
    forced = board.forced
    for index in range(list_moves(board, scratch[depth])):
        move = scratch[depth, index]
        play(board, move)
        alpha = max(alpha, -_look_ahead(board, scratch, depth - 1, -beta, -alpha))
        take_back(board, move, forced)
        if alpha >= beta:
            break
    return alpha
