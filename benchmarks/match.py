"""Play a large-board engine against OpenSpiel's MCTSBot, or against one of our own levels."""

import argparse
import math
import random
import statistics
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial

from rich.console import Console
from rich.progress import track

from benchmarks.openspiel import MonteCarlo
from benchmarks.pairings import OPENING_PLIES, pairings, positive
from catsgame.rules.levels import Level
from catsgame.rules.position import Mark
from catsgame.variants import replay, variant_of


@dataclass(frozen=True)
class Result:
    points: float  # ours: 1, 0.5 or 0
    thinking: list[float]  # seconds, for each of our moves
    simulations: list[int]  # for each of MCTSBot's moves


def play_game(options, pairing):
    engine = variant_of(options.variant).engine()
    engine.warm_up()
    rng = random.Random(pairing.seed)
    opponent_seconds = (options.opponent_ms or options.ms) / 1000
    monte_carlo = MonteCarlo(options.variant, opponent_seconds, pairing.seed)
    moves, thinking = list(pairing.opening), []
    position = replay(options.variant, moves)
    while not (outcome := position.outcome()):
        if position.turn is pairing.side:
            start = time.perf_counter()
            move = engine.choose(position, options.level, options.ms / 1000, rng)
            thinking.append(time.perf_counter() - start)
        elif options.opponent == "mcts":
            move = monte_carlo.choose(moves)
        else:
            move = engine.choose(position, Level(options.opponent), opponent_seconds, rng)
        moves.append(move)
        position = position.play(move)
    points = 0.5 if outcome.winner is None else float(outcome.winner is pairing.side)
    return Result(points, thinking, monte_carlo.simulations)


def wilson_interval(points, games):
    """The 95% interval of a score. Draws lower the variance, so with them it errs wide."""
    z = statistics.NormalDist().inv_cdf(0.975)
    centre = points + z * z / 2
    spread = z * math.sqrt(points * (games - points) / games + z * z / 4)
    return (centre - spread) / (games + z * z), (centre + spread) / (games + z * z)


def summary(results):
    tally = Counter(result.points for result in results)
    points = sum(result.points for result in results)
    low, high = wilson_interval(points, len(results))
    thinking = sorted(1000 * seconds for result in results for seconds in result.thinking)
    lines = [
        f"{tally[1]} won, {tally[0.5]} drawn, {tally[0]} lost: {points / len(results):.1%}"
        f" (95% interval {low:.1%} to {high:.1%})",
        f"Our time a move: median {statistics.median(thinking):.0f} ms,"
        f" p99 {thinking[len(thinking) * 99 // 100]:.0f} ms, longest {thinking[-1]:.0f} ms",
    ]
    if simulations := [count for result in results for count in result.simulations]:
        lines.append(f"MCTSBot's simulations a move: median {statistics.median(simulations):,.0f}")
    return "\n".join(lines)


def parse(arguments):
    parser = argparse.ArgumentParser(prog="python -m benchmarks.match", description=__doc__)
    add = parser.add_argument
    add("variant", choices=OPENING_PLIES)
    add("--games", type=positive, default=200, help="default: %(default)s")
    add("--level", type=Level, choices=Level, default=Level.MASTER, help="ours; default: master")
    add("--ms", type=positive, default=100, help="our time a move; default: %(default)s")
    add("--opponent", choices=["mcts", *map(str, Level)], default="mcts", help="default: mcts")
    add("--opponent-ms", type=positive, help="its time a move; default: the same as ours")
    add("--side", type=Mark, choices=Mark, help="always play this side, from the empty board")
    add("--seed", type=int, default=1, help="picks the openings; default: %(default)s")
    add("--jobs", type=positive, default=1, help="games at a time; default: %(default)s")
    return parser.parse_args(arguments)


def main(arguments=None):
    options = parse(arguments)
    schedule = pairings(options.variant, options.games, options.seed, options.side)
    with ProcessPoolExecutor(options.jobs) as pool:
        games = pool.map(partial(play_game, options), schedule)
        console = Console(stderr=True)
        results = list(track(games, "Playing", total=len(schedule), console=console))
    print(summary(results))


if __name__ == "__main__":
    main()
