"""The training script, on a tiny scale."""

import numpy as np

from catsgame.variants import replay
from catsgame.variants.ultimate.engine.board import board_of
from catsgame.variants.ultimate.engine.network import network_of
from scripts.train_ultimate.course import Course
from scripts.train_ultimate.learning import Learner, random_weights, read_weights, symmetries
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
    learner = Learner(random_weights(1), np.random.default_rng(1))
    network = network_of(learner.weights)
    samples = self_play(network, 3000, 2, np.random.default_rng(2))
    again = self_play(network, 500, 2, np.random.default_rng(2))
    assert again.tobytes() == samples[:500].tobytes()
    before = learner.fit(samples, 2, 0, 0)
    learner.fit(samples, 50, 5e-3, 2e-3)
    assert learner.fit(samples, 2, 0, 0) < before / 2


def test_a_course_that_is_resumed_on_other_threads_ends_alike(tmp_path):
    course = Course(tmp_path, seed=1, scale=0.0002)
    whole = course.train(random_weights(1), generations=1, threads=1)
    for name in ("games-1-3.npz", "weights-1.npz"):
        next(tmp_path.glob(f"*/{name}")).unlink()
    kept = {path: path.stat().st_mtime_ns for path in tmp_path.glob("*/*")}
    resumed = course.train(random_weights(1), generations=1, threads=2)
    assert np.array_equal(resumed.hidden, whole.hidden)
    assert not np.allclose(whole.hidden, random_weights(1).hidden, atol=1e-6)
    assert kept == {path: path.stat().st_mtime_ns for path in kept}


def test_features_that_a_file_lacks_start_at_zero(tmp_path):
    weights = random_weights(1)
    np.savez(tmp_path / "older.npz", hidden=weights.hidden[:-5], output=weights.output)
    hidden = read_weights(tmp_path / "older.npz").hidden
    assert np.array_equal(hidden[:-5], weights.hidden[:-5])
    assert hidden.shape == weights.hidden.shape
    assert not hidden[-5:].any()
