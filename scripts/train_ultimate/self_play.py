"""Games of the engine against itself, as positions labelled with how they turned out."""

import numba
import numpy as np

from catsgame.search.deepening import new_stop_flag
from catsgame.variants.ultimate.engine.board import (
    ANYWHERE,
    BOARD_RECORD,
    is_decided,
    list_moves,
    new_record,
    play,
    refresh,
)
from catsgame.variants.ultimate.engine.network import SCORE_UNIT
from catsgame.variants.ultimate.engine.search import deepen, new_search

# A position as if X were to move, and the result that the mover can expect.
SAMPLE = np.dtype([("codes", "u2", (2, 9)), ("forced", "i2"), ("target", "f4")])

MAX_OPENING_PLIES = 8
# A search meets bad positions as well as good ones, so some moves are random.
RANDOM_MOVE_RATE = 0.06
# How much of a label comes from the rest of the game and not from its own search: TD(lambda).
LAMBDA = 0.7


def self_play(network, count, depth, rng):
    """``count`` labelled positions, from searches that are ``depth`` plies deep."""
    samples = np.zeros(count + 81, SAMPLE)
    board, search, stop = new_record(BOARD_RECORD), new_search(), new_stop_flag()
    search.depth_limit = depth
    _fill(samples, count, board, network, search, stop, rng)
    return samples[:count]


@numba.njit(nogil=True)
def _fill(samples, count, board, network, search, stop, rng):
    filled = 0
    while filled < count:
        filled += _play_game(samples[filled:], board, network, search, stop, rng)


@numba.njit(nogil=True)
def _play_game(samples, board, network, search, stop, rng):
    """Play one game, and return the number of samples written."""
    board.codes[:] = 0
    board.side, board.forced = 0, ANYWHERE
    refresh(board)
    search.history[:] = 0
    moves = np.empty(81, np.int64)
    for _ in range(rng.integers(1, MAX_OPENING_PLIES + 1)):
        play(board, moves[rng.integers(0, list_moves(board, moves))])

    looks_ahead = np.zeros(81, np.bool_)
    length = 0
    while not is_decided(board):
        deepen(board, network, search, stop)
        sample = samples[length]
        for small in range(9):
            sample.codes[0, small] = board.codes[board.side, small]
            sample.codes[1, small] = board.codes[board.side ^ 1, small]
        sample.forced = board.forced
        sample.target = np.tanh(search.score / SCORE_UNIT)
        move = search.move
        if rng.random() < RANDOM_MOVE_RATE:
            move = moves[rng.integers(0, list_moves(board, moves))]
        looks_ahead[length] = move == search.move and not search.proved
        play(board, move)
        length += 1

    for ply in range(length - 2, -1, -1):
        if looks_ahead[ply]:
            sample = samples[ply]
            sample.target = (1 - LAMBDA) * sample.target - LAMBDA * samples[ply + 1].target
    return length
