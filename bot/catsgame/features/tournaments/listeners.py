"""What news from elsewhere does to a tournament. Each runs in the transaction that brings it."""

from functools import partial

from catsgame.app import App
from catsgame.delivery import messages
from catsgame.features.tournaments import check_in, seating, table
from catsgame.features.tournaments.pairing import Play
from catsgame.features.tournaments.service import Tournaments, card_key, pairing_id
from catsgame.features.tournaments.tournament import Tournament
from catsgame.games.events import (
    BoardRefused,
    GameEnded,
    GameVoided,
    PlaceLost,
    TimeLost,
    TurnsShown,
    UserBanned,
    UserErased,
)
from catsgame.games.game import Ending, Game
from catsgame.games.table import live_through_bot
from catsgame.interactions.board_messages import board_key
from catsgame.runtime.database.base import Connection, Transaction


class TournamentListeners:
    def __init__(self, app: App, tournaments: Tournaments) -> None:
        self._change = tournaments.change_in
        self._watch_check_in = tournaments.watch_check_in
        self._outbox = app.outbox
        self._boards = app.boards

    async def game_ended(self, transaction: Transaction, event: GameEnded) -> None:
        # A withdrawn game does not say who has left. ``user_erased`` follows, and does.
        if not (game := event.game).is_paired or game.ending is Ending.WITHDRAWN:
            return
        has_board = game.on_screen or await _is_posted(transaction, game)
        found = await table.id_by_pairing(transaction, pairing_id(game))
        await self._change(transaction, found, partial(_after, game, has_board))

    async def turns_shown(self, transaction: Transaction, event: TurnsShown) -> None:
        """Redraw the cards that count a new board as queued."""
        for game in event.games:
            if game.is_paired and not game.moves:
                found = await table.id_by_pairing(transaction, pairing_id(game))
                await self._outbox.changed(transaction, card_key(found))

    async def game_voided(self, transaction: Transaction, event: GameVoided) -> None:
        if not (event.game.is_paired and (ref := event.game.series)):
            return
        found = await table.id_by_pairing(transaction, ref.id)
        judged = await self._change(
            transaction, found, lambda t, now: t.after_void(ref.id, now), ref.id
        )
        await self._outbox.changed(transaction, card_key(found))
        if judged.ends_at and not judged.is_over:  # its players' later boards show their totals
            voided = judged.pairing(ref.id)
            later = (p for p in judged.pairings if p.outcome and p.round > voided.round)
            games = (p.series.games for p in later if {*p.players} & {*voided.players})
            await self._outbox.redraw(transaction, [board_key(n) for ids in games for n in ids])

    async def user_banned(self, transaction: Transaction, event: UserBanned) -> None:
        if event.guild_id is None:
            live = await table.live_with(transaction, event.user)
        else:
            live = await table.live_in(transaction, event.guild_id)
        for found in live:
            await self._change(transaction, found, lambda t, now: t.ban(event.user, now))

    async def user_erased(self, transaction: Transaction, event: UserErased) -> None:
        for found in await table.live_with(transaction, event.user):
            await self._change(transaction, found, lambda t, now: t.forget(event.user, now))
        # A new version, since an earlier edit that is yet to be noted would cancel a mere redraw.
        for found in await table.make_anonymous(transaction, event.user):
            await self._outbox.changed(transaction, card_key(found))

    async def time_lost(self, transaction: Transaction, lost: TimeLost) -> None:
        for found in await table.live_arenas(transaction, lost.where):
            await self._change(transaction, found, lambda t, now: t.resumed(lost.since, now))

        def after(tournament: Tournament, now: float) -> Tournament:
            self._watch_check_in(tournament)  # again, if this is a restart
            # After a blip, someone whose press was lost simply presses again.
            return (
                check_in.after_outage(tournament, lost.since, now) if lost.is_long else tournament
            )

        for found in await table.checking_in(transaction, lost.where):
            await self._change(transaction, found, after)

    async def board_refused(self, transaction: Transaction, event: BoardRefused) -> None:
        found = await table.id_by_pairing(transaction, pairing_id(event.game))
        tournament = await table.load(transaction, found)
        if tournament and event.game.place.channel_id != tournament.place.channel_id:
            await self._change(transaction, found, partial(_out_of, event.game.place.channel_id))
            await self._boards.move(transaction, event.game.id, tournament.place.channel_id)

    async def place_lost(self, transaction: Transaction, lost: PlaceLost) -> None:
        """Call a tournament off if its channel is gone. If only its thread is, move its boards."""
        for found in await table.live_in(transaction, lost.guild_id):
            tournament = await table.load(transaction, found)
            assert tournament
            if lost.channel_id in (None, home := tournament.place.channel_id):
                await self._change(transaction, found, Tournament.abandon)
            elif lost.channel_id and lost.channel_id in tournament.threads:
                await self._change(transaction, found, partial(_out_of, lost.channel_id))
            in_it = await live_through_bot(transaction, *lost) if lost.channel_id else ()
            for pairing in tournament.open_pairings if lost.channel_id != home else ():
                if pairing.live_game in in_it and pairing.live_game:
                    await self._boards.move(transaction, pairing.live_game, home)


async def _is_posted(connection: Connection, game: Game) -> bool:
    row = await messages.find(connection, board_key(game.id))
    return bool(row and row.message_id)


def _after(game: Game, has_board: bool, tournament: Tournament, now: float) -> Tournament:
    assert game.series
    pairing = tournament.pairing(game.series.id)
    if game.ending is Ending.ABORTED and not pairing.outcome:
        if game.on_screen:
            absent = pairing.seed_of(game.position.turn, game.series.number)
            return tournament.no_show(pairing.id, absent, now)
        if not has_board:  # in all the minutes for which Discord refused it
            return tournament.abandon(now)
    return tournament.after_game(pairing.id, now, Play.of(game))


def _out_of(thread_id: int, tournament: Tournament, _now: float) -> Tournament:
    return seating.without_thread(tournament, thread_id)
