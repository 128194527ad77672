"""``/ttt puzzle`` and its buttons."""

from collections.abc import Awaitable, Callable
from functools import partial

from cachetools import TTLCache
from discord import Interaction, app_commands

from catsgame.discord_io.admission import Cost
from catsgame.discord_io.ids import Action, ButtonId
from catsgame.discord_io.localising import localised
from catsgame.discord_io.menu import Menu
from catsgame.discord_io.painter import Painter
from catsgame.discord_io.parts import Screen
from catsgame.discord_io.reply import Reply
from catsgame.features.puzzles import table
from catsgame.features.puzzles.bank import Bank
from catsgame.features.puzzles.screens import (
    TODAY,
    View,
    solution_screen,
    step_screen,
    verdict_screen,
)
from catsgame.features.puzzles.sitting import OVER, Sitting, day_and_place
from catsgame.features.puzzles.table import Key
from catsgame.features.puzzles.tries import Progress, Tries
from catsgame.features.puzzles.words import record_lines
from catsgame.games import preferences
from catsgame.games.game import why_illegal
from catsgame.games.refusals import Refusal, Why
from catsgame.runtime.database.base import Connection
from catsgame.runtime.languages import Language

Send = Callable[[Screen], Awaitable[None]]


class Puzzles:
    def __init__(self, reader: Connection, bank: Bank, tries: Tries, painter: Painter) -> None:
        self._reader = reader
        self._bank = bank
        self._tries = tries
        self._painter = painter
        # Read as each puzzle opens, which saves its presses a trip to the database.
        self._names_cells: TTLCache[int, bool] = TTLCache(10_000, 600)

    def add_to(self, menu: Menu) -> None:
        choices = [choice for choice in menu.variant_choices if choice.value in self._bank.variants]

        @menu.ttt.command(
            description=localised(lambda tr: tr("Today's puzzle, or one to practise"))
        )
        @app_commands.describe(
            variant=localised(lambda tr: tr("Which game to practise. Leave out for today's puzzle"))
        )
        @app_commands.choices(variant=choices)
        async def puzzle(interaction: Interaction, variant: str | None = None) -> None:
            await menu.run(interaction, partial(self.command, variant=variant))

        menu.button(Action.SOLVE, self.solve, Cost.LIGHT)
        menu.button(Action.TAB, self.look, Cost.LIGHT)
        menu.button(Action.RETRY, self.look, Cost.LIGHT)
        menu.button(Action.SOLUTION, self.solution, Cost.LIGHT)
        menu.button(Action.PUZZLE, self.another, Cost.FULL)
        menu.button(Action.DAILY, self.from_post, Cost.FULL)

    async def command(self, reply: Reply, variant: str | None) -> None:
        self._require_puzzles(variant)
        if not variant:
            key = await self._tries.daily(reply.user, self._tries.today())
            if not (await self._tries.progress(key)).score:
                return await self._open(reply, key, reply.show_privately)
        key = await self._tries.practice(reply.user, variant)
        return await self._open(reply, key, reply.show_privately)

    async def from_post(self, reply: Reply, button: ButtonId) -> None:
        """An earlier day's post opens the puzzle that it shows."""
        sitting, _ = await self._pressed(button)
        key = await self._tries.daily(reply.user, sitting.day, sitting.puzzle.id)
        await self._open(reply, key, reply.show_privately)

    async def another(self, reply: Reply, button: ButtonId) -> None:
        """A daily puzzle's message stays, since it holds the line to share."""
        wanted = button.argument or "".join(reply.values) or None
        self._require_puzzles(None if wanted == TODAY else wanted)
        if wanted == TODAY:
            key = await self._tries.daily(reply.user, self._tries.today())
        else:
            key = await self._tries.practice(reply.user, wanted)
        day, _ = day_and_place(button)
        await self._open(reply, key, reply.show_privately if day else reply.update)

    async def solve(self, reply: Reply, button: ButtonId) -> None:
        sitting, number = await self._pressed_step(button)
        step, move = sitting.puzzle.steps[number], button.number
        if not (answer := step.answers.get(move)):
            raise Refusal(why_illegal(step.board.position, move))
        key = sitting.key(reply.user)
        progress = await self._tries.move(key, sitting.puzzle, number, answer, reply.guild_id)
        view = await self._view(reply, sitting, progress)
        if progress.step is not None:  # where the move has taken it, or an old button found it
            draw = partial(step_screen, view, progress.step, None)
        elif answer.next_step is not None:
            draw = partial(step_screen, view, answer.next_step, None)
        else:
            draw = partial(verdict_screen, view, number, move)
        await self._painter.answer(reply, draw, reply.update)

    async def look(self, reply: Reply, button: ButtonId) -> None:
        """Show a step again, or another part of its board."""
        sitting, number = await self._pressed_step(button)
        picked = button.number if button.argument else None
        progress = await self._tries.progress(sitting.key(reply.user))
        if progress.step is not None and progress.step != number:
            number, picked = progress.step, None
        view = await self._view(reply, sitting, progress)
        await self._painter.answer(reply, partial(step_screen, view, number, picked), reply.update)

    async def solution(self, reply: Reply, button: ButtonId) -> None:
        sitting, shown = await self._pressed(button)
        progress = await self._tries.give_up(sitting.key(reply.user), sitting.puzzle)
        view = await self._view(reply, sitting, progress)
        await self._painter.answer(reply, partial(solution_screen, view, shown), reply.update)

    async def stats_lines(self, tr: Language, guild_id: int, user: int) -> list[str]:
        record = await table.record(self._reader, user)
        return list(record_lines(tr, record, self._tries.today())) if record.rated else []

    async def _open(self, reply: Reply, key: Key, send: Send) -> None:
        """A first try that is under way goes on from where it was left."""
        self._names_cells.pop(reply.user, None)
        progress = await self._tries.progress(key)
        view = await self._view(reply, await self._sitting(key.puzzle, key.day), progress)
        await self._painter.answer(
            reply, partial(step_screen, view, progress.step or 0, None), send
        )

    async def _view(self, reply: Reply, sitting: Sitting, progress: Progress) -> View:
        if (named_cells := self._names_cells.get(reply.user)) is None:
            chosen = await preferences.load(self._reader, reply.user)
            named_cells = self._names_cells[reply.user] = chosen.named_cells
        return View(sitting, progress, named_cells, self._tries.today(), self._bank.variants)

    async def _pressed_step(self, button: ButtonId) -> tuple[Sitting, int]:
        sitting, number = await self._pressed(button)
        if number >= len(sitting.puzzle.steps):
            raise Refusal(Why.TRY_IS_OVER if number == OVER else Why.UNKNOWN_BUTTON)
        return sitting, number

    async def _pressed(self, button: ButtonId) -> tuple[Sitting, int]:
        day, place = day_and_place(button)
        if day > self._tries.today() + 1:  # a day's leeway for a clock that was set back
            raise Refusal(Why.UNKNOWN_BUTTON)
        return await self._sitting(button.game, day), place

    async def _sitting(self, number: int, day: int) -> Sitting:
        if not (puzzle := await self._bank.puzzle(number)):
            raise Refusal(Why.UNKNOWN_BUTTON)
        return Sitting(puzzle, day)

    def _require_puzzles(self, variant: str | None) -> None:
        if not self._bank.variants or variant not in (None, *self._bank.variants):
            raise Refusal(Why.NO_PUZZLES)
