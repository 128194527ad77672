"""Is this checkout's master stronger than another's? Plays pairs of games until that is clear.

A sequential probability ratio test of "no better" against "better by --elo", wrong one time in
twenty either way. Exits with status 1 unless it accepts. Time is processor time.
"""

import argparse
import math
import statistics
import sys
from collections import Counter
from contextlib import closing
from pathlib import Path

from rich.console import Console

from benchmarks.contestant import HERE, Contestant
from benchmarks.pairings import OPENING_PLIES, pairings, positive
from catsgame.variants import replay

BOUND = math.log(0.95 / 0.05)
FEWEST_PAIRS = 20  # with fewer, the variance is a poor guess
MOST_GAMES = 20_000


def score_of(elo):
    return 1 / (1 + 10 ** (-elo / 400))


def elo_of(score):
    if not 0 < score < 1:
        return math.copysign(math.inf, score - 0.5)
    return 400 * math.log10(score / (1 - score))


def pair_scores(points):
    """An opening may favour a side, so the two games of a pair make one observation."""
    return [statistics.fmean(pair) for pair in zip(points[::2], points[1::2], strict=False)]


def log_likelihood_ratio(scores, elo):
    """How much likelier the scores are if we are better by ``elo`` than if we are equal."""
    if len(scores) < FEWEST_PAIRS:
        return 0
    better = score_of(elo)
    variance = max(statistics.pvariance(scores), 1e-3)  # pairs that all end alike have none
    return len(scores) * (better - 0.5) * (statistics.fmean(scores) - (better + 0.5) / 2) / variance


def play_game(variant, pairing, ours, theirs):
    """Our points."""
    moves = list(pairing.opening)
    position = replay(variant, moves)
    while not (outcome := position.outcome()):
        mover = ours if position.turn is pairing.side else theirs
        moves.append(mover.choose(moves, pairing.seed + len(moves)))
        position = position.play(moves[-1])
    return 0.5 if outcome.winner is None else float(outcome.winner is pairing.side)


def summary(points):
    tally, scores = Counter(points), pair_scores(points)
    score = statistics.fmean(scores)
    margin = 1.96 * statistics.pstdev(scores) / math.sqrt(len(scores))
    return (
        f"{tally[1]} won, {tally[0.5]} drawn, {tally[0]} lost: {score:.1%}, {elo_of(score):+.0f}"
        f" Elo (95% interval {elo_of(score - margin):+.0f} to {elo_of(score + margin):+.0f})"
    )


def play_match(options, ours, theirs):
    """Our points in each game, and the test's ratio after the last."""
    points, ratio = [], 0
    schedule = pairings(
        options.variant, 2 * options.pairs if options.pairs else MOST_GAMES, options.seed
    )
    with Console(stderr=True).status("Playing") as status:
        for pair in zip(schedule[::2], schedule[1::2], strict=True):
            points += [play_game(options.variant, pairing, ours, theirs) for pairing in pair]
            ratio = log_likelihood_ratio(pair_scores(points), options.elo)
            status.update(summary(points))
            if abs(ratio) >= BOUND and not options.pairs:
                break
    return points, ratio


def checkout(text):
    if not Path(text, "bot", "catsgame").is_dir():
        raise argparse.ArgumentTypeError(f"{text} has no bot/catsgame in it")
    return Path(text)


def parse(arguments):
    parser = argparse.ArgumentParser(prog="python -m benchmarks.sequential", description=__doc__)
    add = parser.add_argument
    add("--old", type=checkout, required=True, metavar="CHECKOUT", help="the opponent's source")
    add("--variant", choices=OPENING_PLIES, default="ultimate", help="default: %(default)s")
    add("--ms", type=positive, default=20, help="each side's time a move; default: %(default)s")
    add("--elo", type=positive, default=20, help="the gain to test for; default: %(default)s")
    add("--pairs", type=positive, help="play exactly so many: stopping early biases the estimate")
    add("--seed", type=int, default=1, help="picks the openings; default: %(default)s")
    return parser.parse_args(arguments)


def main(arguments=None):
    options = parse(arguments)
    rules = options.variant, options.ms / 1000
    with closing(Contestant(HERE, *rules)) as ours, closing(Contestant(options.old, *rules)) as old:
        points, ratio = play_match(options, ours, old)
    print(summary(points))
    for name, contestant in (("Ours", ours), ("Theirs", old)):
        print(f"{name}: median {1000 * statistics.median(contestant.thinking):.1f} ms a move")
    verdict = "Accepted" if ratio >= BOUND else "Rejected" if ratio <= -BOUND else "Undecided"
    print(f"{verdict}: the log-likelihood ratio is {ratio:.2f}, and ±{BOUND:.2f} decides")
    sys.exit(0 if ratio >= BOUND else 1)


if __name__ == "__main__":
    main()
