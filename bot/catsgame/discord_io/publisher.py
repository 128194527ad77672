"""Keeping each game's message right, in answer to a press or with none to answer.

Edits of one message go out one at a time, each with the latest state, so an older board never
replaces a newer one. Only edits wait for each other: a move is committed before it comes here.
Whatever fails is owed as a job, which tries the channel until it works or never can.
"""

import asyncio
import math
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

import discord

from catsgame.discord_io.board import control_ids
from catsgame.discord_io.channels import Channels, Forbidden
from catsgame.discord_io.link import DISCORD_ERRORS, may_pass
from catsgame.discord_io.painter import Painter
from catsgame.discord_io.parts import Screen
from catsgame.discord_io.reply import Reply
from catsgame.discord_io.words import headline
from catsgame.games.ai_turns import AiTurns, Turn, moved_in
from catsgame.games.game import Ending, Game
from catsgame.games.refusals import Refusal, Why
from catsgame.games.service import Games
from catsgame.runtime.jobs import TryAgain
from catsgame.runtime.tasks import Tasks

# An AI reply this quick goes out in the same update as the player's move.
QUICK_SECONDS = 0.25
# A press this soon after an edit may have been made before the edit landed.
CROSSING_SECONDS = 3
REMEMBERED = 1000

Send = Callable[[Screen], Awaitable[object]]
Rescuer = Callable[[Game, int], Awaitable[None]]  # given Discord's error code; may raise TryAgain


@dataclass(eq=False)
class _Message:
    latest: Game  # the newest version that anyone has wanted on it
    shown_version: int = -1
    shown_at: float = -math.inf
    editing: asyncio.Lock = field(default_factory=asyncio.Lock)


class Publisher:
    def __init__(
        self, games: Games, ai_turns: AiTurns, painter: Painter, channels: Channels, tasks: Tasks
    ) -> None:
        self.rescuers: list[Rescuer] = []  # who hear of a board that Discord forbids
        self._games = games
        self._ai_turns = ai_turns
        self._painter = painter
        self._channels = channels
        self._tasks = tasks
        self._messages: WeakValueDictionary[int, _Message] = WeakValueDictionary()
        self._lately_edited: deque[_Message] = deque(maxlen=REMEMBERED)  # keeps them alive
        self._posting: set[int] = set()  # games whose first board is on its way as an answer

    # Answers

    async def update(self, reply: Reply, game: Game) -> Game:
        """Answer a press with the board. Returns the game, with the AI's move if that was quick."""
        game = await self._with_quick_ai_move(reply, game)
        await self._update(reply, game)
        return game

    async def open(self, reply: Reply, game: Game, ping: int | None = None) -> None:
        """Answer with a new game's first board. If Discord refuses that, the game is aborted."""
        self._posting.add(game.id)
        try:
            await self.post(reply, game, ping)
        except DISCORD_ERRORS as error:
            self._posting.discard(game.id)
            # A refused picture may have used the interaction up, and left the channel as the way.
            is_spent = reply.first_answers > 1 and isinstance(error, discord.NotFound)
            if may_pass(error) or (is_spent and game.place.reachable):
                await self._games.show_soon(game)
            else:
                await self._games.change(game, _abort)
            raise
        finally:
            self._posting.discard(game.id)

    async def post(self, reply: Reply, game: Game, ping: int | None = None) -> None:
        """Answer with a new message, which becomes the game's board."""
        if game.in_tournament and not game.message_id:
            raise Refusal(Why.BOARD_QUEUED)  # or the opponent's clock would run with no call
        old_id = game.message_id
        game = await self._with_quick_ai_move(reply, game)
        send = partial(reply.post, ping=ping)
        game = await self._adopt(game, await self._painter.send(game, reply.can_attach, send))
        if ping and reply.posted_by_edit:
            await reply.notify(ping, headline(await self._painter.language(game), game))
        self._edit_once(game, old_id)

    async def mend(self, reply: Reply, game_id: int, judged: Game | None) -> None:
        """After a refused press, redraw its board if nothing else has or is about to."""
        if not (offered := reply.custom_ids(f":{game_id}:")) or not reply.shown_id:
            return

        def is_right(game: Game) -> bool:
            return reply.shown_id == game.message_id and offered == control_ids(game)

        game = judged if judged and is_right(judged) else await self._games.find(game_id)
        if not game or game.place.channel_id != reply.channel_id:
            return
        if game is judged or is_right(game):
            self._games.shown(game)
            return
        message = self._messages.get(reply.shown_id) or _Message(game)
        is_out = message.shown_version >= game.version
        if is_out and reply.arrived - message.shown_at < CROSSING_SECONDS:
            return
        is_pressed = any(self._games.clocks.is_pressed_by(game, user) for user in (game.x, game.o))
        # A job's edit may be forbidden, and no later move will redraw a game that is over.
        is_in_hand = message.editing.locked() and not game.ending
        # Should that edit fail, a job follows it. Where none can, this is the last chance.
        is_coming = (is_pressed or is_in_hand) and game.place.reachable
        if not (is_coming or self._ai_turns.is_thinking(game)):
            await self.update(reply, game)

    # With no press to answer

    async def show(self, game_id: int) -> None:
        """The job that is owed for a board. Raises TryAgain."""
        if not (game := await self._games.find(game_id)) or not game.place.reachable:
            return
        try:
            if game.in_tournament and not (game.message_id or game.ending):
                game = await self._call(game)
            if game.message_id:
                await self._channels.edit(game, game.message_id, self._edit)
            elif not (game.ending or game.in_tournament or game.id in self._posting):
                await self._channels.post(game, self._post_first)
        except Forbidden as refusal:
            for rescue in self.rescuers:
                await rescue(game, refusal.code)

    def show_erased(self, game: Game) -> None:
        """Show the end of a game whose row may be gone, so that no job could."""
        self._edit_once(game, game.message_id)

    def _edit_once(self, game: Game, message_id: int | None) -> None:
        async def edit(message_id: int) -> None:
            with suppress(TryAgain, Forbidden):  # its next press puts it right
                await self._channels.edit(game, message_id, self._edit)

        if message_id and game.place.reachable:
            self._tasks.spawn("Editing a board", edit(message_id))

    async def _call(self, game: Game) -> Game:
        """The line becomes a board only once it is recorded, so no crash can leave two boards."""

        async def is_due() -> bool:
            latest = await self._games.find(game.id)
            return bool(
                latest and latest.place == game.place and not (latest.message_id or latest.ending)
            )

        if not (message_id := await self._channels.call(game, is_due)):
            return game
        return await self._games.change(game, lambda g, _: g.shown_in(message_id))

    async def _post_first(self, game: Game, send: Callable[[Screen], Awaitable[int]]) -> None:
        game = await self._games.find(game.id) or game
        if not game.message_id:
            await self._adopt(game, await self._painter.send(game, game.place.can_attach, send))

    async def _edit(self, game: Game, message_id: int, send: Send) -> None:
        latest = await self._games.find(game.id) or game
        await self._bring_up_to(latest, message_id, game.place.can_attach, send)

    # What the two share

    async def _bring_up_to(self, game: Game, message_id: int, can_attach: bool, send: Send) -> bool:
        """Returns False if there was no need: an edit that we waited for has done it."""
        if not (message := self._messages.get(message_id)):
            message = self._messages[message_id] = _Message(game)
        elif game.version >= message.latest.version:
            message.latest = game
        self._lately_edited.append(message)
        must_wait = message.editing.locked()
        async with message.editing:
            game = message.latest
            if must_wait and message.shown_version >= game.version:
                return False
            if message_id < (game.message_id or 0):
                await self._painter.send_pointer(game, send)
            else:
                await self._painter.send(game, can_attach, send)
                self._games.shown(game)
            message.shown_version, message.shown_at = game.version, self._games.now()
        return True

    async def _adopt(self, posted: Game, message_id: int) -> Game:
        """Record a new board, on which the game may have moved on already."""
        self._games.shown(posted)
        game = await self._games.change(posted, lambda g, _: g.shown_in(message_id))
        if game.version > posted.version + 1 and control_ids(game) != control_ids(posted):
            await self._games.show_soon(game)
        return game

    async def _update(self, reply: Reply, game: Game) -> None:
        assert reply.shown_id
        try:
            if not await self._bring_up_to(game, reply.shown_id, reply.can_attach, reply.update):
                await reply.defer()
        except DISCORD_ERRORS:
            reply.shown_id = None  # from here on, its token may lead to an apology instead
            await self._games.show_soon(game)
            raise

    async def _with_quick_ai_move(self, reply: Reply, game: Game) -> Game:
        if not game.ai_to_move:
            return game
        turn = self._ai_turns.begin(game)
        if moved := await moved_in(turn, QUICK_SECONDS):
            return moved
        answering = asyncio.current_task()
        assert answering
        self._tasks.spawn("Showing the AI's move", self._show_ai_move(reply, turn, answering))
        return game

    async def _show_ai_move(self, reply: Reply, turn: Turn, answering: asyncio.Task[Any]) -> None:
        if not (moved := await moved_in(turn)):
            return
        await asyncio.wait([answering])
        if not (game := await self._games.find(moved.id)):
            return
        if reply.shown_id and reply.shown_id == game.message_id:
            with suppress(*DISCORD_ERRORS):  # _update has left it to a job
                await self._update(reply, game)
        else:
            await self._games.show_soon(game)


def _abort(game: Game, now: float) -> Game:
    return game if game.ending else game.end(Ending.ABORTED, now)
