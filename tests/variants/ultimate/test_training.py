"""The training script, on a tiny scale."""

import numpy as np

from catsgame.variants import replay
from catsgame.variants.ultimate.engine.board import board_of
from catsgame.variants.ultimate.engine.network import network_of
from scripts.train_ultimate.learning import Learner, symmetries
from scripts.train_ultimate.self_play import self_play


def test_a_symmetry_maps_a_game_to_a_game():
    cells, codes = symmetries()
    moves = [36, 1, 13, 37, 14, 46, 12]  # X wins board 1
    plain = board_of(replay("ultimate", moves))
    assert len({tuple(turn) for turn in cells}) == 8
    for turn, turned_code in zip(cells, codes, strict=True):
        position = replay("ultimate", [9 * turn[move // 9] + turn[move % 9] for move in moves])
        assert position.x_boards == 1 << turn[1]
        assert (board_of(position).codes[:, turn[:9]] == turned_code[plain.codes]).all()


def test_seeded_self_play_repeats_and_can_be_learned():
    learner = Learner(np.random.default_rng(1))
    network = network_of(learner.weights)
    samples = self_play(network, 3000, 2, np.random.default_rng(2))
    again = self_play(network, 500, 2, np.random.default_rng(2))
    assert again.tobytes() == samples[:500].tobytes()
    before = learner.fit(samples, 2, 0, 0)
    learner.fit(samples, 60, 3e-3, 1e-3)
    assert learner.fit(samples, 2, 0, 0) < before / 2
