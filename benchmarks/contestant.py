"""One checkout's ``master`` in a process of its own, so that two versions can play each other.

Run as a module, this is that process. It uses only the public API, which every release has.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import catsgame
from benchmarks.processor_time import count_processor_time

HERE = Path(__file__).parents[1]


class Contestant:
    def __init__(self, checkout, variant, seconds):
        self.thinking = []  # processor seconds, for each move
        self._process = subprocess.Popen(
            [sys.executable, "-B", "-m", __name__, variant, str(seconds)],
            cwd=HERE,
            env=os.environ | {"PYTHONPATH": str(checkout.resolve() / "bot")},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def choose(self, moves, seed):
        print(json.dumps([moves, seed]), file=self._process.stdin, flush=True)
        move, seconds = json.loads(self._process.stdout.readline())
        self.thinking.append(seconds)
        return move

    def close(self):
        self._process.communicate()


def serve(variant, seconds):
    count_processor_time()
    catsgame.choose_move(catsgame.new_position(variant).play(1), "master", seconds)  # compiles
    for line in sys.stdin:
        moves, seed = json.loads(line)
        position = catsgame.new_position(variant)
        for move in moves:
            position = position.play(move)
        start = time.thread_time()
        move = catsgame.choose_move(position, "master", seconds, seed)
        print(json.dumps([move, time.thread_time() - start]), flush=True)


if __name__ == "__main__":
    serve(sys.argv[1], float(sys.argv[2]))
