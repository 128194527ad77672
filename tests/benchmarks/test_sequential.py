import random
import sys

import pytest

from benchmarks import sequential
from benchmarks.contestant import HERE
from benchmarks.sequential import BOUND, elo_of, log_likelihood_ratio, pair_scores, score_of


def is_accepted(true_elo, rng):
    """Half of these made-up games are drawn."""
    wins = score_of(true_elo) - 0.25
    points = []
    while abs(ratio := log_likelihood_ratio(pair_scores(points), 60)) < BOUND:
        points += rng.choices([1, 0.5, 0], [wins, 0.5, 0.5 - wins], k=10)
    return ratio > 0


def test_a_hundred_elo_is_64_percent():
    assert score_of(100) == pytest.approx(0.64, abs=1e-3)
    assert elo_of(0.36) == pytest.approx(-100, abs=0.1)


@pytest.mark.parametrize(("true_elo", "fewest", "most"), [(0, 0, 10), (60, 90, 100)])
def test_the_verdict_is_seldom_wrong(true_elo, fewest, most):
    rng = random.Random(1)
    assert fewest <= sum(is_accepted(true_elo, rng) for _ in range(100)) <= most


def test_pairs_that_all_end_alike_get_a_verdict():
    assert log_likelihood_ratio([1] * 20, 20) > BOUND
    assert log_likelihood_ratio([0.5] * 20, 20) < -BOUND


@pytest.mark.skipif(sys.platform != "linux", reason="reads another thread's processor time")
def test_two_checkouts_play_a_pair(capsys):
    with pytest.raises(SystemExit, match="1"):
        sequential.main(["--old", str(HERE), "--ms", "1", "--pairs", "1"])
    assert "Undecided" in capsys.readouterr().out


def test_a_folder_that_is_no_checkout_is_refused(tmp_path, capsys):
    with pytest.raises(SystemExit):
        sequential.parse(["--old", str(tmp_path)])
    assert "has no bot/catsgame" in capsys.readouterr().err
