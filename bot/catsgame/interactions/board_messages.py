"""A game's board as a kind of message: what it should show, and when it is owed."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial

from cachetools import LRUCache

from catsgame.delivery import messages
from catsgame.delivery.content import Content, MessageKind
from catsgame.delivery.errors import MESSAGE_GONE, THREAD_ARCHIVED, THREAD_LOCKED
from catsgame.delivery.looks import Draw, Look, Looks, fixed
from catsgame.delivery.messages import MessageKey, MessageRow
from catsgame.delivery.places import Places
from catsgame.delivery.reconciler import Reconciler
from catsgame.delivery.screen import Screen
from catsgame.games import preferences, table
from catsgame.games.events import (
    BoardRefused,
    GameChanged,
    GameCreated,
    GameSaved,
    HistoryErased,
    PlaceLost,
    TimeLost,
)
from catsgame.games.game import Game
from catsgame.games.service import Games
from catsgame.interactions import words
from catsgame.interactions.board_view import (
    NO_EXTRAS,
    Extras,
    board_screen,
    control_ids,
    moved_screen,
)
from catsgame.interactions.parts import text
from catsgame.interactions.slots import Slots
from catsgame.runtime.database.base import Connection, Transaction, placeholders
from catsgame.runtime.due_rows import TryAgain
from catsgame.runtime.events import Events
from catsgame.runtime.languages import ENGLISH, Language
from catsgame.runtime.shards import Shards

BOARD = "board"
# The press that made a game has this long to post its board, which needs no permission.
POST_AFTER_SECONDS = 4
# After a long outage, this many boards per shard are redrawn with their new deadlines.
MAX_REDRAWS = 500
# A board that took this long to arrive shows too early a deadline, and is redrawn.
SLOW_SECONDS = 5
# Discord does not say when a message is deleted. Looking this often limits what a bank gets back.
LOOK_EVERY = 30


def board_key(game_id: int) -> MessageKey:
    """The key of a game's newest board. An older copy has its message id for a detail."""
    return MessageKey(BOARD, game_id)


class BoardMessages:
    def __init__(
        self,
        reader: Connection,
        games: Games,
        reconciler: Reconciler,
        places: Places,
        looks: Looks,
        slots: Slots,
        events: Events,
        hears: Callable[[int], bool],
    ) -> None:
        self._reader = reader
        self._games = games
        self._reconciler = reconciler
        self._outbox = reconciler.outbox
        self._places = places
        self._looks = looks
        self._slots = slots
        self._events = events
        self._hears = hears  # a server, by its id
        # By game, with the seats for which it was read. It spares each press a read.
        self._named_cells: LRUCache[int, tuple[int, int, bool]] = LRUCache(20_000)
        reconciler.register(MessageKind(BOARD, self._render, 2000, on_refused=self._refused))
        events.on(GameCreated, self._game_created)
        events.on(GameChanged, self._game_changed)
        events.on(PlaceLost, self._place_lost)
        events.on(TimeLost, self._time_lost)
        events.on(HistoryErased, self._history_erased)
        events.after(GameSaved, self._game_saved)

    async def draw(self, game: Game, look: Look) -> Screen:
        if cover := await self._cover(game):
            return await cover(look)
        tr, known = look.language, self._named_cells.get(game.id)
        if not known or known[:2] != (game.x, game.o):
            named = await preferences.either_names_cells(self._reader, game.x, game.o)
            known = self._named_cells[game.id] = game.x, game.o, named
        lines = [line for slot in self._slots.board_lines for line in await slot(tr, game)]
        controls = await self._controls(tr, game)
        if game.ending and game.started:
            look = await self._looks.for_menus(game.place.guild_id, look)
        # The deadline is shown as it will be once this board is on screen.
        now = self._games.now()
        extras = Extras(lines, controls.buttons, known[2], controls.is_followed, now)
        return await board_screen(game.seen(now), look, extras)

    def on_shown(self, game: Game) -> Callable[[], None]:
        """What to do when the board that is about to be drawn has reached the screen."""
        drawn_at = self._games.now()

        def start_clock() -> None:
            self._games.shown(game)
            if game.ending:  # so memory is kept for the live games
                self._named_cells.pop(game.id, None)
                self._outbox.uncache(board_key(game.id))
            elif not game.on_screen and self._games.now() > drawn_at + SLOW_SECONDS:
                self._outbox.doubt(board_key(game.id))

        return start_clock

    async def control_ids(self, game: Game) -> set[str]:
        return control_ids(game, await self._controls(ENGLISH, game))

    async def move(self, transaction: Transaction, game_id: int, channel_id: int) -> None:
        """Replace a live game's lost board with a new one, on which its turn begins again.

        A bank gets back only the time since the old board was last known to be there.
        """

        def step(game: Game, now: float) -> Game:
            place = replace(game.place, channel_id=channel_id)
            last_seen = self._games.timers.last_seen(game)
            return game if game.ending else game.without_board(place, now, last_seen)

        if (game := await self._games.change_in(transaction, game_id, step)) and not game.ending:
            await self._outbox.post_again(transaction, board_key(game_id), channel_id)

    def check(self, game: Game) -> Awaitable[None] | None:
        """The work, if any, of making sure that a player whose time is up had a board.

        Discord tells us nothing of a deleted message, or of a channel that we do not know.
        """
        if game.against_ai or not (game.started and game.place.reachable):
            return None
        is_sure = game.on_screen and not game.is_paired and self._places.is_known(game.place)
        return None if is_sure else self._check(game)

    async def look_for_lost(self, transaction: Transaction, shards: Shards) -> None:
        """Redraw the paired boards on which a bank has run for a while, in case they are gone."""
        began_before = self._games.now() - LOOK_EVERY
        thinking = await table.paired_with_bank(transaction, shards.sql, began_before)
        await self._outbox.redraw(transaction, [board_key(game.id) for game in thinking])

    async def _place_lost(self, transaction: Transaction, lost: PlaceLost) -> None:
        """Note that a channel's boards were there until now, if we saw it go."""
        if lost.channel_id and self._hears(lost.guild_id):
            where = f"guild_id = {lost.guild_id:d} AND channel_id = {lost.channel_id:d}"
            for game in await table.paired_with_bank(transaction, where, self._games.now()):
                self._games.timers.start(game)

    async def _check(self, game: Game) -> None:
        if self._places.is_loading(game.place.guild_id):
            raise TryAgain
        if game.on_screen:
            return await self._reconciler.verify(board_key(game.id))
        row = await self._outbox.find(board_key(game.id))
        if row and row.due_at is not None and not row.refused:
            raise TryAgain  # it will arrive once Discord is back
        return None

    async def _controls(self, tr: Language, game: Game) -> Extras:
        if not game.ending:
            return NO_EXTRAS
        buttons = [button for slot in self._slots.board_buttons for button in slot(tr, game)]
        return Extras(buttons=buttons, is_followed=await self._games.is_followed(game))

    async def _cover(self, game: Game) -> Draw | None:
        for slot in self._slots.board_covers if game.ending else ():
            if cover := await slot(game):
                return cover
        return None

    async def _render(self, row: MessageRow) -> Content:
        if not (game := await self._games.find(row.key.subject)):
            if await table.variant_of(self._reader, row.key.subject):  # it is there, unreadable
                return Content(may_post=False)
            look = await self._looks.in_channel(row.guild_id, row.channel_id)
            gone = Screen(text(look.language("A player left, so this game doesn't count.")))
            return Content(draw=fixed(gone), may_post=False, final=True)
        look = await self._looks.in_place(game.place)
        board_id = await self._outbox.message_id(board_key(game.id))
        tr, link = look.language, words.link(game.place, board_id)
        if row.key.detail:
            rows = await messages.about(self._reader, BOARD, [game.id])
            if not (board_id or row.message_id):  # what a search found would be the board itself
                if any(not one.key.detail and one.due_at is not None for one in rows):
                    raise TryAgain
                return Content(may_post=False)
            pointer = None if row.message_id == board_id else fixed(moved_screen(tr, game, link))
            return Content(
                draw=pointer, marker=f":{game.id}:", known={one.message_id for one in rows},
                version=game.version, may_post=False, final=True,
            )  # fmt: skip
        self._named_cells.pop(game.id, None)  # another process may have changed it
        is_called = game.calls_players
        calls = [slot(tr, game) for slot in self._slots.board_calls if is_called]
        # Whoever asked for a rematch has seen the result.
        is_result = game.ending and game.rematch_id is None and not await self._cover(game)
        is_news = is_result or (not game.ending and (game.is_paired or not game.on_screen))
        is_between_people = game.started and not game.against_ai
        return Content(
            draw=partial(self.draw, game),
            look=look,
            marker=f":{game.id}:",
            line="".join(calls),
            notify=(game.x, game.o) if is_called else (),
            version=game.version,
            may_post=not game.ending,
            # Those who are called can wait their turn. Anyone else is watching.
            urgent=not (game.on_screen or game.ending or (is_called and not row.message_id)),
            news=f"{words.status(tr, game)} {link}" if is_news and is_between_people else "",
            on_shown=self.on_shown(game),
        )

    async def _refused(self, transaction: Transaction, row: MessageRow) -> bool:
        """Replace a paired game's board, since its players cannot simply start another."""
        game = await table.load(transaction, row.key.subject)
        if not game or (row.key.detail and row.refused == MESSAGE_GONE):
            await self._outbox.remove(transaction, row.key)
        if not game or game.ending or row.key.detail:
            return False
        # After a move on an older copy, deleting the newest would keep the clock from starting.
        rows = await messages.about(transaction, BOARD, [game.id])
        has_copy = sum(bool(one.message_id) for one in rows) > 1
        if row.refused == MESSAGE_GONE and (game.is_paired or (has_copy and not game.on_screen)):
            await self.move(transaction, game.id, game.place.channel_id)
        if not game.is_paired or row.refused == MESSAGE_GONE:
            return False
        # Its news would have reopened an archived thread, so that one is locked too.
        if row.refused in (THREAD_LOCKED, THREAD_ARCHIVED) or not row.message_id:
            await self._events.emit(transaction, BoardRefused(game))
        return not game.on_screen  # the permission may come back before the game is given up

    async def _game_created(self, transaction: Transaction, event: GameCreated) -> None:
        place = event.game.place
        await self._outbox.add(
            transaction, board_key(event.game.id), place.guild_id, place.channel_id,
            answer_within=POST_AFTER_SECONDS * event.answering, reachable=place.reachable,
        )  # fmt: skip

    async def _game_changed(self, transaction: Transaction, event: GameChanged) -> None:
        await self._outbox.reached(transaction, {event.game.id: event.game.version})
        if not event.game.ending:
            transaction.after_commit(lambda: self._named_cells.pop(event.game.id, None))

    def _game_saved(self, event: GameSaved) -> None:
        old, new = event
        is_hint = old.assisted != new.assisted and old.turn_count == new.turn_count
        if not is_hint:  # which no board shows
            self._outbox.reached_lazily(new.id, new.version)

    async def _time_lost(self, transaction: Transaction, lost: TimeLost) -> None:
        """Catch up with the moves that a crash cut off, and with the deadlines that have moved."""
        if not lost.is_over:
            return
        live = f"FROM games WHERE deadline IS NOT NULL AND {lost.where}"
        wanted = "SELECT MIN(wanted) FROM messages WHERE subject = id"
        behind = await transaction.fetch(f"SELECT id, version {live} AND version > ({wanted})")
        # A board that is yet to be posted is due already, or is on its way as an answer.
        posted = "SELECT message_id FROM messages WHERE subject = id AND kind = ? AND detail = ''"
        live += f" AND reachable = 1 AND ({posted}) IS NOT NULL"
        outdated = [*await transaction.fetch(f"SELECT id {live} AND running = 0", BOARD)]
        if lost.is_long:
            soonest = f"SELECT id {live} AND level IS NULL ORDER BY deadline LIMIT {MAX_REDRAWS}"
            outdated += await transaction.fetch(soonest, BOARD)
        await self._outbox.redraw(transaction, {board_key(game_id) for (game_id,) in outdated})
        # Last, since a redraw of a board that is due already costs a second edit.
        await self._outbox.reached(transaction, {row[0]: row[1] for row in behind})

    async def _history_erased(self, transaction: Transaction, batch: HistoryErased) -> None:
        """Forget the boards of the games that go, but for those that must show that they ended."""
        if not batch.deleted:
            return
        ids = placeholders(len(batch.deleted))
        await self._outbox.remove_settled(transaction, ids, *batch.deleted)
        is_owed = "EXISTS (SELECT 1 FROM messages WHERE subject = id)"
        sql = f"SELECT id, version + 1 FROM games WHERE id IN ({ids}) AND {is_owed}"
        rows = await transaction.fetch(sql, *batch.deleted)
        await self._outbox.reached(transaction, {row[0]: row[1] for row in rows})
