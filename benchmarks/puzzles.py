"""CPU per press in daily and practice puzzles, against games between people on the same board.

One process serves both, in alternating rounds, with twenty presses in flight. Games and puzzles
are played to the end, so commits and ratings are included, and a third of the puzzles are missed.
"""

import argparse
import asyncio
import random
import statistics

from benchmarks.crowd import crowd_at, in_parallel
from catsgame.variants import new_position
from tests.end_to_end.solving import step_on, wrong_moves
from tests.end_to_end.table import control, controls

TARGET = 1.0
CELLS_PER_BOARD = 9  # in Ultimate


class Round:
    """Counts the presses, those that pick a board among them."""

    def __init__(self, crowd, variant, rng):
        self.crowd, self.variant, self.rng, self.presses = crowd, variant, rng, 0

    async def ms_per_press(self, begin, play, size):
        begun = await in_parallel(begin(self) for _ in range(size))
        before, self.presses = self.crowd.cpu_seconds(), 0
        await in_parallel(play(self, *one) for one in begun)
        return 1000 * (self.crowd.cpu_seconds() - before) / self.presses

    async def begin_game(self):
        x, o, place = self.crowd.seats()
        board = await self.crowd.start(x, place, opponent=o, side="X", variant=self.variant)
        await self._press(o, board, "accept")
        return board, {"X": x, "O": o}

    async def play_game(self, board, players):
        position = new_position(self.variant)
        while legal := position.legal_moves():
            cell = self.rng.choice(legal)
            await self._cell(players[position.turn], board, "focus", "move", cell)
            position = position.play(cell)

    async def begin_puzzle(self):
        user, _, place = self.crowd.seats()
        is_daily = self.rng.random() < 0.5
        options = {} if is_daily else {"variant": self.variant}
        command = await self.crowd.fake.slash(user, "ttt puzzle", place, **options)
        return command.message, user

    async def play_puzzle(self, message, user):
        misses = self.rng.random() < 1 / 3
        while "First try:" not in message.text():
            step = step_on(message)
            cells = (misses and wrong_moves(step)) or step.right_moves
            await self._cell(user, message, "tab", "solve", self.rng.choice(cells))

    async def _cell(self, user, message, tab, action, cell):
        if not any(c["custom_id"].endswith(f":{cell}") for c in controls(message, action)):
            await self._press(user, message, tab, cell // CELLS_PER_BOARD)
        await self._press(user, message, action, cell)

    async def _press(self, user, message, action, argument=None):
        self.presses += 1
        await self.crowd.press(user, message, control(message, action, argument)["custom_id"])


async def measure(variant, rounds, games, puzzles):
    only = {"CATSGAME_GAMES__VARIANTS": variant, "CATSGAME_GAMES__VARIANT": variant}
    async with crowd_at("-m", "catsgame", env=only, ack_seconds=60) as crowd:
        one, costs = Round(crowd, variant, random.Random(1)), []
        for _ in range(rounds + 1):
            game = await one.ms_per_press(Round.begin_game, Round.play_game, games)
            puzzle = await one.ms_per_press(Round.begin_puzzle, Round.play_puzzle, puzzles)
            costs.append((game, puzzle))
    del costs[0]  # the first round warms up
    game, puzzle = map(statistics.mean, zip(*costs, strict=True))
    ratios = [puzzle / game for game, puzzle in costs]
    print(
        f"{variant}: game {game:.2f} ms, puzzle {puzzle:.2f} ms: {puzzle / game:.2f}x"
        f" (target: at most {TARGET}x; single rounds {min(ratios):.2f}x to {max(ratios):.2f}x)"
    )


def main():
    sizes = {"classic": (40, 160), "ultimate": (20, 200)}  # games and puzzles in a round
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--variant", choices=sizes)
    options = parser.parse_args()
    for variant in [options.variant] if options.variant else sizes:
        asyncio.run(measure(variant, options.rounds, *sizes[variant]))


if __name__ == "__main__":
    main()
