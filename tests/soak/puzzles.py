"""A server whose daily puzzle is posted in one new channel after another, and solved there."""

import asyncio
import itertools

from catsgame.features.puzzles.bank import Bank
from catsgame.features.puzzles.buttons import PuzzleAction
from catsgame.features.puzzles.puzzle_ref import PuzzleRef, day_and_place
from catsgame.interactions.ids import Action, ButtonId
from catsgame.variants import VARIANTS
from tests.fake_discord import CHANNEL_SELECT, Place, User
from tests.soak.boards import buttons
from tests.soak.players import MANAGER, PERMISSIONS

GUILD_ID, KEPT_CHANNELS = 4 << 22, 3


def is_puzzle_post(message):
    controls = [] if message.owner else message.controls()
    return any(c["custom_id"].startswith(f"ttt:{PuzzleAction.DAILY}:") for c in controls)


class PuzzleServer:
    def __init__(self, world):
        self._fake = world.fake
        self._presses = world.presses
        self._rng = world.rng("puzzles")
        self._bank = Bank(list(VARIANTS))
        self._solvers = (User(n, f"player{n}") for n in itertools.count(10_000))
        self._places = []

    async def play(self):
        while True:
            await asyncio.sleep(self._rng.uniform(0.2, 1))
            await self._presses.bot_is_up.wait()
            here = [m for m in self._fake.messages.values() if m.place.guild_id == GUILD_ID]
            if (posts := list(filter(is_puzzle_post, here))) and self._rng.random() < 0.7:
                await self._solve(self._rng.choice(posts))
            else:
                await self.choose_new_channel()

    async def choose_new_channel(self):
        fake = self._fake
        place = fake.admin.add_channel(Place(fake.snowflake(), GUILD_ID, None, PERMISSIONS))
        self._places.append(place)
        if len(self._places) > KEPT_CHANNELS:
            fake.admin.delete_channel(self._places.pop(0))
        setting = str(ButtonId(Action.SETTING, argument="puzzle_channel"))
        choice = self._presses.forge(MANAGER, place, setting, place, kind=CHANNEL_SELECT)
        await self._presses.send(choice)

    async def _solve(self, post):
        presses, solver = self._presses, next(self._solvers)
        (button, control), *_ = buttons(post)
        ref = PuzzleRef(await self._bank.puzzle(button.subject), day_and_place(button)[0])
        screen, step = await presses.send(presses.prepare(solver, post, control)), 0
        while screen and screen.ephemeral and step is not None:
            move = ref.puzzle.steps[step].right_moves[0]
            solve = str(ref.button(PuzzleAction.SOLVE, step, move))
            screen = await presses.send(presses.forge(solver, screen, solve))
            step = ref.puzzle.steps[step].answers[move].next_step
