"""CPU per press in classic games between people, against a bot that does nothing.

Twenty presses are in flight. Games are played to the end, so durable commits and ratings are
included. Both processes run throughout and take turns, so that they meet the same conditions.
"""

import argparse
import asyncio
import random
import statistics
from pathlib import Path

from benchmarks.crowd import SMALL_ONLY, crowd_at, in_parallel, random_game

FLOOR = Path(__file__).with_name("floor_bot.py")
TARGET = 2.0


async def floor_round(crowd, games):
    async def play(board, user, moves):
        for cell in moves:
            await crowd.press(user, board, str(cell))

    seats = [crowd.seats() for _ in games]
    boards = await in_parallel(crowd.start(x, place) for x, _, place in seats)
    return await cost(
        crowd, games, (play(b, b.owner, m) for b, m in zip(boards, games, strict=True))
    )


async def our_round(crowd, games):
    duels = await in_parallel(crowd.duel() for _ in games)
    return await cost(
        crowd, games, (crowd.play_out(*d, m) for d, m in zip(duels, games, strict=True))
    )


async def cost(crowd, games, jobs):
    before = crowd.cpu_seconds()
    await in_parallel(jobs)
    return 1000 * (crowd.cpu_seconds() - before) / sum(map(len, games))


async def measure(rounds, size):
    rng, costs = random.Random(1), []
    async with crowd_at(FLOOR) as floor, crowd_at("-m", "catsgame", env=SMALL_ONLY) as ours:
        for number in range(rounds + 1):
            games = [random_game(rng) for _ in range(size)]
            base, spent = await floor_round(floor, games), await our_round(ours, games)
            if number:  # the first round warms both up
                costs.append((base, spent))
    base, spent = map(statistics.mean, zip(*costs, strict=True))
    ratios = [ours / floor for floor, ours in costs]
    print(f"Per press: floor {base:.2f} ms, catsgame {spent:.2f} ms")
    print(f"{spent / base:.2f}x the floor (target: at most {TARGET}x)")
    print(f"Single rounds: {min(ratios):.2f}x to {max(ratios):.2f}x")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--games", type=int, default=200, help="per round")
    options = parser.parse_args()
    asyncio.run(measure(options.rounds, options.games))


if __name__ == "__main__":
    main()
