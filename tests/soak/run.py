"""A whole soak: one life after another, then the aftermath and the audit."""

import asyncio
import itertools
import math
import signal
from contextlib import aclosing, asynccontextmanager, suppress

from catsgame.variants import VARIANTS
from tests.fake_discord import FakeDiscord
from tests.soak.aftermath import COMPILING_SECONDS, Aftermath
from tests.soak.audit import audit
from tests.soak.calm import calm
from tests.soak.findings import PATIENCE, eventually
from tests.soak.journal import new_journal
from tests.soak.mishaps import Mishaps
from tests.soak.players import tables, wishes
from tests.soak.puzzles import PuzzleServer
from tests.soak.tournaments import Venue, audit_tournaments
from tests.soak.world import World

TABLES, VENUES = 21, 3
LATENCY = (0.1, 0.3)
# Of every so many lives, one is calm after its faults, and one from its start, after a kill.
CALM_EVERY, CALM_AFTER_FAULTS, CALM_AFTER_KILL = 8, 3, 7
LONG_LIFE_EVERY, LONG_LIFE_SECONDS = 100, 15


async def soak(
    folder, findings, *, kills, seed, engines,
    database="sqlite", latency=LATENCY, flags=(), on_kill=lambda: None,
):  # fmt: skip
    """Run a soak, up to the first life with a violation. Without ``engines`` no large AI plays."""
    async with (
        new_journal(folder, database) as journal,
        FakeDiscord(lean=True, ack_seconds=PATIENCE, latency=latency, seed=seed) as fake,
        aclosing(World(fake, folder, journal, seed, findings)) as world,
    ):

        def prepare(number):
            is_long = engines and (number == kills or (number + 1) % LONG_LIFE_EVERY == 0)
            return world.prepare(number, *flags, *["--engines"] * is_long)

        await prepare(0)
        lives, deck = Lives(world, kills), wishes(world.rng("wishes"), engines)
        places = [*tables(world, TABLES, deck), *(Venue(world, n) for n in range(VENUES))]
        puzzles = PuzzleServer(world)
        async with _in_background(place.play() for place in [*places, puzzles]):
            for number in range(kills):
                async with world.living() as life:
                    await prepare(number + 1)
                    await lives.live(number, life)
                was_killed = life.process.returncode == -signal.SIGKILL
                findings.check("the bot dies only when killed", was_killed, life.logged()[-2000:])
                on_kill()
                if findings.violations:
                    return world
        async with world.living() as life:
            await Aftermath(world).inspect()
            await puzzles.choose_new_channel()  # so that every soak ends with a puzzle's post
            await calm(world)
        status = life.process.returncode
        findings.check("the bot stops cleanly", status == 0, f"exit status {status}")
        audit(journal, world.presses.delivered, world.boards, findings)
        audit_tournaments(journal, world.boards.first_shown, findings)
    return world


class Lives:
    def __init__(self, world, kills):
        self._world = world
        self._rng = world.rng("lives")
        self._mishaps = mishaps = Mishaps(world)
        self._kills = itertools.cycle(mishaps.kills)
        self._unmet = self._rng.sample(list(mishaps.all), len(mishaps.all))
        self._per_life = max(2, math.ceil(len(mishaps.all) / kills))

    async def live(self, number, life):
        """Strike one life with mishaps, and kill it."""
        world, findings = self._world, self._world.findings
        # The first lives see every mishap through. Most later ones end in the thick of it.
        ends_calm = life.engines or number % CALM_EVERY == CALM_AFTER_FAULTS
        patient = bool(self._unmet) or ends_calm or self._rng.random() < 0.1
        names = [self._unmet.pop() for _ in self._unmet[: self._per_life]]
        names = names or self._rng.sample(list(self._mishaps.all), self._per_life)
        if number % CALM_EVERY == CALM_AFTER_KILL:
            await calm(world)
        if life.engines:
            await self._live_long(life)
        await asyncio.sleep(self._rng.uniform(0.2, 1))
        async with _in_background(map(self._mishaps.strike, names)) as strikes:
            if patient:
                await self._see_through(dict(zip(names, strikes, strict=True)))
            else:
                await asyncio.sleep(self._rng.uniform(0, 1.5))
            if ends_calm and not findings.violations:
                await calm(world)
            await self._kill(life)

    async def _live_long(self, life):
        """Time for the large engines to play, and for the faults that take a while."""

        def compiled():
            return life.logged().count("engine is ready") == sum(v.large for v in VARIANTS.values())

        ready = await eventually(compiled, COMPILING_SECONDS)
        self._world.findings.check("the engines compile", ready, life.log)
        await self._mishaps.hang_responses()
        await asyncio.sleep(LONG_LIFE_SECONDS / 2)
        await self._mishaps.lock_database_for_long()
        await self._mishaps.silence_gateway()
        await self._mishaps.take_rest_down()
        await asyncio.sleep(LONG_LIFE_SECONDS / 2)

    async def _see_through(self, strikes):
        findings = self._world.findings
        await eventually(lambda: findings.violations or all(s.done() for s in strikes.values()))
        if not findings.violations:
            for name, strike in strikes.items():
                findings.check("the fault takes effect", strike.done(), name)
            await self._world.presses.catch_up()

    async def _kill(self, life):
        how = next(self._kills)
        with suppress(TimeoutError):
            async with asyncio.timeout(PATIENCE):
                await self._mishaps.kills[how]()
                await life.process.wait()
                self._world.findings.count("Kills", how)


@asynccontextmanager
async def _in_background(jobs):
    """Run coroutines until the block ends. One that raises ends the block."""
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(job) for job in jobs]
        yield tasks
        for task in tasks:
            task.cancel()
