"""Train Ultimate's evaluation by self-play, and write the weights file."""

import argparse
import tempfile
from pathlib import Path

import numpy as np

from catsgame.variants.ultimate import engine as ultimate
from scripts.train_ultimate.course import Course
from scripts.train_ultimate.learning import random_weights, read_weights


def parse(arguments):
    parser = argparse.ArgumentParser(prog="python -m scripts.train_ultimate", description=__doc__)
    add = parser.add_argument
    add("--start", type=Path, help="a weights file to improve; default: random weights")
    add("--checkpoints", type=Path, help="a folder for finished steps, to resume from")
    add("--seed", type=int, default=1, help="default: %(default)s")
    add("--generations", type=int, default=6, help="default: %(default)s")
    add("--scale", type=float, default=1, help="multiplies the games; default: %(default)s")
    add("--threads", type=int, default=2, help="default: %(default)s")
    shipped = Path(ultimate.__file__).with_name("weights.npz")
    add("--output", type=Path, default=shipped, help="default: the weights that the bot uses")
    options = parser.parse_args(arguments)
    if min(options.generations, options.scale, options.threads) <= 0:
        parser.error("--generations, --scale and --threads must be positive")
    if not options.output.parent.is_dir():
        parser.error(f"--output: there is no folder {options.output.parent}")
    if options.start and not options.start.is_file():
        parser.error(f"--start: there is no file {options.start}")
    return options


def main(arguments=None):
    options = parse(arguments)
    weights = read_weights(options.start) if options.start else random_weights(options.seed)
    with tempfile.TemporaryDirectory() as scratch:
        course = Course(options.checkpoints or Path(scratch), options.seed, options.scale)
        weights = course.train(weights, options.generations, options.threads)
    layers = {name: layer.astype(np.float16) for name, layer in vars(weights).items()}
    with options.output.open("wb") as file:
        np.savez_compressed(file, **layers)
    print(f"wrote {options.output}")


if __name__ == "__main__":
    main()
