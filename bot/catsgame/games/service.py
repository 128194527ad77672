"""The one way to create a game, and the one way to change or finish it."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from cachetools import FIFOCache

from catsgame.games import bars, preferences, table
from catsgame.games.bars import Bar
from catsgame.games.clocks import Clocks, TurnsBegan
from catsgame.games.game import Ending, Game, Place
from catsgame.games.refusals import Refusal, Why
from catsgame.games.spec import GameIds, GameSpec
from catsgame.runtime.clock import Clock
from catsgame.runtime.database.base import Connection, Database, Transaction, Work
from catsgame.runtime.jobs import Job, Jobs
from catsgame.variants import VARIANTS

SHOW_BOARD = "show"  # the job that posts a game's board, or brings it up to date
REMEMBERED = 20_000  # live games, at about a kilobyte each

Step = Callable[[Game, float], Game]  # a pure method of Game, given the time
SameTransaction = Callable[[Connection, Game], Awaitable[None]]  # can undo it all by raising
Barred = Callable[[Connection, int, int], Awaitable[None]]  # given the server and the user
_Changes = list[tuple[Game, Game]]  # each game before and after


class Press(NamedTuple):
    game_id: int
    guild_id: int
    channel_id: int
    board_id: int | None  # the message that was pressed
    arrived: float


@dataclass(slots=True)
class Listeners:
    """Who hears what. All but the last run in the transaction that stores it."""

    turns_began: list[TurnsBegan] = field(default_factory=list)
    ended: list[SameTransaction] = field(default_factory=list)
    voided: list[SameTransaction] = field(default_factory=list)  # given the game as it had ended
    barred: list[Barred] = field(default_factory=list)  # before their games there are stopped
    finished: Callable[[Game], None] = lambda game: None  # after the commit, if it had begun


class Games:
    def __init__(
        self, database: Database, ids: GameIds, jobs: Jobs, clock: Clock, listeners: Listeners
    ) -> None:
        self.now = clock.now
        self.clocks = Clocks(database, clock, listeners.turns_began)
        self._database = database
        self._ids = ids
        self._jobs = jobs
        self._listeners = listeners
        self._just_saved: FIFOCache[int, Game] = FIFOCache(REMEMBERED)

    def new_id(self) -> int:
        return self._ids.take(self.now())

    async def create(
        self, connection: Connection, spec: GameSpec, game_id: int = 0, *, answering: bool = False
    ) -> Game:
        """Store a new game. The bot posts its board, unless the caller is ``answering`` with it."""
        game = spec.game(game_id or self.new_id(), self.now())
        game = game.but(
            named_cells=await preferences.either_names_cells(connection, game.x, game.o)
        )
        await table.insert(connection, game)
        if not answering:
            await self.owe_board(connection, game)
        return game

    async def pressed(self, press: Press) -> Game:
        """The pressed game, as its clock stood when the press arrived. Only for ``change``.

        It may come from memory, which spares most presses a read, but the row has the last word.
        """
        game = self._just_saved.get(press.game_id) or await self.load(press.game_id)
        if (game.place.guild_id, game.place.channel_id) != (press.guild_id, press.channel_id):
            raise Refusal(Why.NO_SUCH_GAME)
        if (board_id := press.board_id) and board_id != game.message_id:
            # A newer board was posted just before a crash. An older one has been posted again.
            game = await self.change(game, lambda g, _: g.shown_in(board_id))
            if board_id != game.message_id:
                raise Refusal(Why.BOARD_CHANGED, game)
        if game.is_overdue(press.arrived):
            return await self.run_out(game, press.arrived)
        return game

    async def change(
        self, game: Game, step: Step, also: SameTransaction | None = None, *, always: bool = False
    ) -> Game:
        """Apply ``step`` durably. If someone else got there first, judge it again.

        A step that changes nothing is not stored, and ``also`` does not run, unless ``always``.
        """
        while True:
            try:
                wanted = step(game, self.now())
            except Refusal as refusal:
                refusal.judged = game
                # No later version seats a bystander, so a crowd of them costs no reads.
                if refusal.why is Why.NOT_A_PLAYER:
                    raise
                if (game := await self.load(game.id)).version == refusal.judged.version:
                    raise
                continue
            if wanted == game and not always:
                return game
            if saved := await self._commit(game, wanted, also):
                self._committed(game, saved)
                return saved
            game = await self.load(game.id)

    async def run_out(self, game: Game, now: float) -> Game:
        return await self.change(game, lambda g, _: self.clocks.run_out(g, now), self.owe_board)

    async def owe_board(self, connection: Connection, game: Game, delay: float = 0) -> None:
        """For a change that answers no press: the board follows the commit, even after a crash."""
        if game.place.reachable:
            await self._jobs.schedule(
                connection, [Job(SHOW_BOARD, game.id, game.place.guild_id)], delay
            )

    async def show_soon(self, game: Game) -> None:
        await self._database.transact(lambda connection: self.owe_board(connection, game))

    def shown(self, game: Game) -> None:
        """This version of the game has reached the screen."""
        self.clocks.start(game)
        if remembered := self._just_saved.get(game.id):
            self._just_saved[game.id] = self.clocks.applied_to(remembered)

    async def erase(
        self, user: int, erasers: Sequence[Callable[[Connection, int], Awaitable[None]]]
    ) -> list[Game]:
        """End a user's games, run ``erasers``, and take them out of every game, all or nothing.

        Returns the games that this ended, of which some are now gone.
        """

        async def erase(connection: Connection) -> _Changes:
            ended = await self._end_all(connection, user, lambda g, now: g.withdraw(user, now))
            for eraser in (*erasers, table.erase):
                await eraser(connection, user)
            return [(old, new.without(user).but(version=new.version + 1)) for old, new in ended]

        return await self._transact_endings(erase)

    async def bar(self, guild_id: int, bar: Bar, also: Work[None]) -> None:
        """Bar a user from one server, and stop their games there, all or nothing."""

        async def stop(connection: Transaction) -> _Changes:
            await bars.save(connection, guild_id, bar)
            await also(connection)
            for listener in self._listeners.barred:
                await listener(connection, guild_id, bar.user)
            ended = await self._end_all(
                connection, bar.user, lambda g, now: g.end(Ending.STOPPED, now), guild_id
            )
            for _, game in ended:
                await self.owe_board(connection, game)
            return ended

        await self._transact_endings(stop)

    async def find(self, game_id: int) -> Game | None:
        game = await table.load(self._database.reader, game_id)
        return game and self.clocks.applied_to(game)

    async def load(self, game_id: int) -> Game:
        if game := await self.find(game_id):
            return game
        key = await table.variant_of(self._database.reader, game_id)
        raise Refusal(Why.NO_SUCH_GAME if not key or key in VARIANTS else Why.UNKNOWN_VARIANT)

    async def live_for(self, user: int) -> list[Game]:
        return await table.live_for_user(self._database.reader, user)

    async def live_in(self, place: Place, limit: int) -> list[Game]:
        return await table.live_in_channel(self._database.reader, place, limit)

    async def recent(
        self, user: int, guild_id: int, limit: int, opponent: int | None = None
    ) -> list[Game]:
        return await table.recent(self._database.reader, user, guild_id, limit, opponent)

    async def _end_all(
        self, connection: Connection, user: int, step: Step, only_in: int | None = None
    ) -> _Changes:
        ended: _Changes = []
        while True:  # since a result can start another game
            live = await table.live_for_user(connection, user)
            if not (game := next((g for g in live if only_in in (None, g.place.guild_id)), None)):
                return ended
            if saved := await self._store(connection, game, step(game, self.now())):
                ended.append((game, saved))

    async def _transact_endings(self, work: Work[_Changes]) -> list[Game]:
        ended = await self._database.transact(work)
        for old, new in ended:
            self._committed(old, new)
        return [new for _, new in ended]

    async def _commit(self, old: Game, new: Game, also: SameTransaction | None) -> Game | None:
        if not also and new.ending == old.ending:
            return await table.swap(self._database.write, old, new)

        async def store(connection: Connection) -> Game | None:
            if (saved := await self._store(connection, old, new)) and also:
                await also(connection, saved)
            return saved

        return await self._database.transact(store)

    async def _store(self, connection: Connection, old: Game, new: Game) -> Game | None:
        """Every ending is stored through here, together with all that it causes."""
        saved = await table.swap(connection.execute, old, new)
        if saved and saved.ending and not old.ending:
            for listener in self._listeners.ended:
                await listener(connection, saved)
        elif saved and saved.ending is Ending.VOIDED and old.ending is not Ending.VOIDED:
            for listener in self._listeners.voided:
                await listener(connection, old)
        return saved

    def _committed(self, old: Game, new: Game) -> None:
        self._just_saved.pop(new.id, None)
        if not new.ending:
            self._just_saved[new.id] = self.clocks.applied_to(new)
        elif new.started and not old.ending:
            self._listeners.finished(new)
