"""Train Ultimate's evaluation from random weights, by self-play, and write the weights file."""

import argparse
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np

from catsgame.variants.ultimate import engine as ultimate
from catsgame.variants.ultimate.engine.network import network_of
from scripts.train_ultimate.learning import BATCH, Learner
from scripts.train_ultimate.self_play import self_play

# A better player is worth more games and deeper searches, so both grow over RAMP generations.
RAMP = 24
POSITIONS = (50_000, 550_000)
DEPTHS = (3, 7)
WINDOW = 10  # the most generations whose games are learned from
DRAWS_PER_POSITION = 16  # samples learned from, for each new position
SHARDS = 2  # each has its own random numbers, so the result does not depend on --threads


def train(seed, generations, scale, threads):
    rng = np.random.default_rng(seed)
    learner = Learner(rng)
    games = []
    start = time.monotonic()
    schedule = np.linspace(*zip(POSITIONS, DEPTHS, strict=True), RAMP)
    with ThreadPoolExecutor(threads) as pool:
        for generation in range(1, generations + 1):
            positions, depth = schedule[min(generation, RAMP) - 1]
            count = int(positions * scale / SHARDS) + 1
            shard = partial(self_play, network_of(learner.weights), count, int(depth))
            fresh = np.concatenate(list(pool.map(shard, rng.spawn(SHARDS))))
            games = [*games, fresh][-min(WINDOW, generation // 2 + 1) :]
            samples = np.concatenate(games)
            error = learner.fit(samples, len(fresh) * DRAWS_PER_POSITION // BATCH + 1, 2e-3, 1e-4)
            print(
                f"generation {generation}: {len(fresh):,} positions, squared error {error:.4f},"
                f" {time.monotonic() - start:.0f} s",
                flush=True,
            )
    return learner.weights


def main(arguments=None):
    parser = argparse.ArgumentParser(prog="python -m scripts.train_ultimate", description=__doc__)
    add = parser.add_argument
    add("--seed", type=int, default=1, help="default: %(default)s")
    add("--generations", type=int, default=21, help="default: %(default)s")
    add("--scale", type=float, default=1, help="multiplies the games; default: %(default)s")
    add("--threads", type=int, choices=range(1, SHARDS + 1), default=SHARDS)
    shipped = Path(ultimate.__file__).with_name("weights.npz")
    add("--output", type=Path, default=shipped, help="default: the weights that the bot uses")
    options = parser.parse_args(arguments)
    if options.generations < 1 or options.scale <= 0:
        parser.error("--generations and --scale must be positive")
    if not options.output.parent.is_dir():
        parser.error(f"--output: there is no folder {options.output.parent}")

    weights = train(options.seed, options.generations, options.scale, options.threads)
    layers = {name: layer.astype(np.float16) for name, layer in vars(weights).items()}
    with options.output.open("wb") as file:
        np.savez_compressed(file, **layers)
    print(f"wrote {options.output}")


if __name__ == "__main__":
    main()
