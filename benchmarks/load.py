"""Answer times with many live games, as presses arrive ever faster.

Presses come at random moments whether or not earlier ones were answered. Meanwhile other players
keep Ultimate games going against master. The fake Discord shares the machine with the bot.
"""

import argparse
import asyncio
import random
import statistics
import time
from collections import deque

from benchmarks.crowd import crowd_at, in_parallel, random_game
from tests.end_to_end.table import control, controls
from tests.fake_discord import DEFER_UPDATE

PAUSE = 1.0  # how long an Ultimate player looks at the board


class Load:
    def __init__(self, crowd):
        self.crowd = crowd
        self.rng = random.Random(1)
        self.ready = deque()  # classic games in which nobody is waiting for an answer
        self.reset()

    def reset(self):
        self.latencies, self.ai_waits = [], []
        self.missed = self.busy = self.deferred = 0

    async def add_game(self):
        self.ready.append((*await self.crowd.duel(), random_game(self.rng), 0))

    async def press(self, user, board, custom_id):
        """Whether the press was taken."""
        fake, shown = self.crowd.fake, board.components
        press = await fake.press(user, board, custom_id)
        if not press.callback_type:
            self.missed += 1
            return False
        self.latencies.append(press.latency)
        self.deferred += press.callback_type == DEFER_UPDATE
        async with asyncio.timeout(60):
            while press.message is board and board.components is shown and not press.followups:
                await asyncio.sleep(0.1)
        refusal = press.followups[0] if press.followups else press.message
        self.busy += "very busy" in refusal.content
        return not refusal.ephemeral

    async def classic_press(self):
        board, players, moves, done = self.ready.popleft()
        done += await self.press(
            players[done % 2], board, control(board, "move", moves[done])["custom_id"]
        )
        if done < len(moves) and controls(board, "resign"):
            self.ready.append((board, players, moves, done))

    async def play_ultimate(self):
        await asyncio.sleep(self.rng.uniform(0, PAUSE))
        while True:
            user, _, place = self.crowd.seats()
            command = await self.crowd.fake.slash(user, "tictactoe", place, variant="ultimate")
            while (board := command.original) and controls(board, "resign"):
                await asyncio.sleep(PAUSE)
                cells = controls(board, "move") or controls(board, "focus")
                free = [cell for cell in cells if cell["label"] not in ("X", "O", "=")]
                pressed = time.monotonic()
                if free and await self.press(user, board, self.rng.choice(free)["custom_id"]):
                    while "thinking" in board.text():
                        await asyncio.sleep(0.05)
                    self.ai_waits += [time.monotonic() - pressed] * ("move" in free[0]["custom_id"])
            await asyncio.sleep(PAUSE)

    async def step(self, rate, seconds):
        self.reset()
        started = due = time.monotonic()
        cpu, sent = self.crowd.cpu_seconds(), 0
        async with asyncio.TaskGroup() as group:
            while (due := due + self.rng.expovariate(rate)) < started + seconds:
                if (early := due - time.monotonic()) > 0:
                    await asyncio.sleep(early)
                group.create_task(self.classic_press())
                sent += 1
            elapsed = time.monotonic() - started
            cores = (self.crowd.cpu_seconds() - cpu) / elapsed
        cuts = statistics.quantiles(self.latencies, n=100)
        ai_wait = statistics.median(self.ai_waits or [0])
        print(
            f"{sent / elapsed:7.0f} {1000 * cuts[49]:7.0f} {1000 * cuts[98]:7.0f}"
            f" {1000 * max(self.latencies):7.0f} {self.missed:7} {self.deferred:8} {self.busy:6}"
            f" {ai_wait:10.1f} {cores:6.2f} {self.crowd.resident_mb():5.0f}"
        )


async def measure(options):
    async with crowd_at("-m", "catsgame") as crowd:
        load = Load(crowd)
        await crowd.logs("ultimate engine is ready")
        crowd.add_all_channels()
        await in_parallel(load.add_game() for _ in range(options.games))
        print(f"{options.games} live games, and {options.ultimate} Ultimate games against master")
        print(" rate/s  p50 ms  p99 ms  max ms  missed deferred   busy  AI wait s  cores    MB")
        for rate in options.rates:
            await in_parallel(load.add_game() for _ in range(options.games - len(load.ready)))
            players = [asyncio.create_task(load.play_ultimate()) for _ in range(options.ultimate)]
            await asyncio.sleep(3 * PAUSE)
            await load.step(rate, options.seconds)
            for player in players:
                if player.done():
                    player.result()
                player.cancel()
            if load.missed:
                break


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=10_000)
    parser.add_argument("--ultimate", type=int, default=50)
    parser.add_argument("--seconds", type=float, default=15, help="at each rate")
    parser.add_argument("--rates", type=int, nargs="+", default=[200, 300, 400, 600, 800, 1000])
    asyncio.run(measure(parser.parse_args()))


if __name__ == "__main__":
    main()
