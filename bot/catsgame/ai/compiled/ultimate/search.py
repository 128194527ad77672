"""Master's search: principal variation search with iterative deepening.

Two guarantees hold, whatever is reduced or pruned:

- A score of ``WIN`` or beyond, either way, is proved. Only finished games give one, and a position
  is never called lost until every move has been tried.
- Once the depth reaches the number of empty cells, nothing is reduced, pruned or estimated, so the
  score is exact. That is how a draw is proved.
"""

from typing import Any

import numpy as np

from catsgame.ai.compiled.deepening import StopFlag
from catsgame.ai.compiled.ultimate.board import (
    Board,
    can_ever_win,
    can_win_now,
    has_lost,
    kernel,
    list_moves,
    new_record,
    play,
    take_back,
)
from catsgame.ai.compiled.ultimate.features import PARTS
from catsgame.ai.compiled.ultimate.network import Network, estimate

Search = Any  # a record made by ``new_search``

WIN = 10_000  # plus the cells left empty, so that a quicker win scores higher
_INFINITY = 20_000
_NO_MOVE = -1
_TABLE_BITS = 18

# A move is searched a ply less for each step that its estimate trails the best one.
_REDUCTION_STEP = 150
_FUTILITY_DEPTH = 3
_FUTILITY_MARGIN = 120  # a ply
_ORDER_DEPTH = 2
_LATE = 2
_LMR_DEPTH = 3
_USE_PVS = 1
_EXTEND_WON = 0
_EXTEND_ONLY = 0
_MAX_RED = 3
_LATE2 = 99
_HIST = 0
_IIR = 99
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)

_ENTRY = np.dtype(
    [("key", "u8"), ("lower", "i2"), ("upper", "i2"), ("depth", "i2"), ("move", "i2")]
)
_SEARCH_RECORD = np.dtype(
    [
        ("table", _ENTRY, 1 << _TABLE_BITS),
        ("moves", "i8", (82, 81)),  # [ply, index]
        ("promise", "i8", (82, 81)),  # of each of those moves: the highest is tried first
        ("history", "i8", (2, 81)),
        ("rows", "u4", PARTS),
        ("nodes", "i8"),
        # Set by the caller.
        ("node_limit", "i8"),
        ("bonus", "i8", 81),  # added to the score of each first move, to vary the choice
        # The result.
        ("move", "i8"),
        ("score", "i8"),
        ("proved", "?"),
        ("depth", "i8"),
    ]
)


def new_search() -> Search:
    """One thread's working memory, about 4 MB."""
    search = new_record(_SEARCH_RECORD)
    search.node_limit = np.iinfo(np.int64).max
    return search


@kernel
def deepen(board: Board, network: Network, search: Search, stop: StopFlag) -> None:
    """Search ever deeper until stopped or proved, and leave the result in ``search``.

    The first ply is always finished, so there is always a move.
    """
    search.nodes = 0
    search.proved = False
    forced = board.forced
    ply = np.int64(1)
    moves = search.moves[0]
    count = list_moves(board, moves)
    for depth in range(1, board.empty_cells + 1):
        alpha = -_INFINITY
        for index in range(count):
            move = moves[index]
            bonus = search.bonus[move]
            play(board, move)
            score = floor = alpha - bonus
            if index == 0 or -_search(board, network, search, stop, ply, depth - 1, -floor - 1, -floor) > floor:
                score = -_search(board, network, search, stop, ply, depth - 1, -np.int64(_INFINITY), -floor)
            take_back(board, move, forced)
            if depth > 1 and _is_stopped(search, stop):
                return
            if score + bonus > alpha:
                alpha = score + bonus
                search.move, search.score = move, score
                for later in range(index, 0, -1):
                    moves[later] = moves[later - 1]
                moves[0] = move
        search.depth = depth
        if abs(search.score) >= WIN:
            break
    search.proved = True


@kernel
def _search(board: Board, network: Network, search: Search, stop: StopFlag, ply: int, depth: int, alpha: int, beta: int) -> int:
    if depth <= 0 or is_decided(board):
        return _glance(board, network, search)
    if _is_stopped(search, stop):
        return 0
    search.nodes += 1
    key = _key(board)
    entry = search.table[key >> np.uint64(64 - _TABLE_BITS)]
    first = _NO_MOVE
    is_scout = beta - alpha == 1
    if entry.key == key:
        first = entry.move
        if entry.depth >= depth or entry.lower >= WIN or entry.upper <= -WIN:
            if entry.lower >= beta:
                return entry.lower
            if entry.upper <= alpha:
                return entry.upper
    may_guess = depth < board.empty_cells
    if may_guess and is_scout and depth <= _FUTILITY_DEPTH and beta > -WIN and depth > 1:
        guess = _glance(board, network, search)
        if guess - _FUTILITY_MARGIN * depth >= beta:
            return guess - _FUTILITY_MARGIN * depth
    if may_guess and first == _NO_MOVE and depth >= _IIR:
        depth -= 1
    forced = board.forced
    moves, promise = search.moves[ply], search.promise[ply]
    count = list_moves(board, moves)
    history = search.history[board.side]
    for index in range(count):
        promise[index] = 1 << 40 if moves[index] == first else history[moves[index]]
    best, best_move = -_INFINITY, first
    floor = alpha
    top = 0
    won = board.won[board.side]
    for index in range(count):
        if depth >= _ORDER_DEPTH and index == (first != _NO_MOVE):
            for later in range(index, count):
                play(board, moves[later])
                promise[later] = -_glance(board, network, search)
                take_back(board, moves[later], forced)
        pick = index
        for later in range(index + 1, count):
            if promise[later] > promise[pick]:
                pick = later
        moves[index], moves[pick] = moves[pick], moves[index]
        promise[index], promise[pick] = promise[pick], promise[index]
        move = moves[index]
        if depth == 2 and _HIST and index > 0 and may_guess and _ORDER_DEPTH <= 2 and promise[index] + _HIST <= floor and best > -WIN:
            best = max(best, promise[index] + _HIST)
            break
        play(board, move)
        below = depth - 1
        if _EXTEND_ONLY and count == 1:
            below += 1
        elif _EXTEND_WON and below == 0 and board.won[board.side ^ 1] != won:
            below += 1
        reduction = 0
        if may_guess and index > 0 and depth >= _LMR_DEPTH:
            reduction = (index >= _LATE) + (index >= _LATE2)
            if depth >= _ORDER_DEPTH:
                reduction += max(0, floor - promise[index]) // _REDUCTION_STEP
            reduction = min(reduction, _MAX_RED)
        score = floor + 1
        if reduction:
            score = -_search(board, network, search, stop, ply + 1, below - reduction, -floor - 1, -floor)
        if score > floor and index > 0 and not is_scout and below > 0 and _USE_PVS:
            score = -_search(board, network, search, stop, ply + 1, below, -floor - 1, -floor)
        if score > floor:
            score = -_search(board, network, search, stop, ply + 1, below, -beta, -floor)
        take_back(board, move, forced)
        if score > best:
            best = score
            if score > floor:
                floor, best_move = score, move
                if score >= beta:
                    history[move] += depth * depth
                    break
    if not _is_stopped(search, stop):
        entry.key, entry.depth, entry.move = key, depth, best_move
        entry.lower = best if best > alpha else -_INFINITY
        entry.upper = best if best < beta else _INFINITY
    return best


@kernel
def is_decided(board: Board) -> Any:
    return has_lost(board) or can_win_now(board) or not (can_ever_win(board, 0) or can_ever_win(board, 1))


@kernel
def _glance(board: Board, network: Network, search: Search) -> int:
    search.nodes += 1
    if has_lost(board):
        return -WIN - board.empty_cells
    if can_win_now(board):
        return WIN + board.empty_cells
    score = estimate(network, board, search.rows)
    if not can_ever_win(board, board.side):
        score = min(score, 0)
    if not can_ever_win(board, board.side ^ 1):
        score = max(score, 0)
    return score


@kernel
def _is_stopped(search: Search, stop: StopFlag) -> Any:
    return stop[0] or search.nodes >= search.node_limit


@kernel
def _key(board: Board) -> np.uint64:
    key = np.uint64(board.forced + 1)
    for small in range(9):
        key = (key * _MULTIPLIER) + np.uint64(board.codes[board.side, small])
    return key * _MULTIPLIER
