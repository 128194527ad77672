"""Sending notices, each at most once, and taking them away again.

A try is recorded before it is made. After a crash it is repeated while Discord still knows its
nonce, and otherwise left, since a second ping is worse than none.
"""

import hashlib
from contextlib import suppress
from dataclasses import replace
from functools import partial

from catsgame.discord_io.channels import Channels, Forbidden
from catsgame.discord_io.painter import Painter
from catsgame.discord_io.reply import Reply
from catsgame.features.notices import table
from catsgame.features.notices.schedule import LEFT, RESULT, TIDY, TIME_SHORT, gets_notices, job
from catsgame.features.notices.screens import notice_text, why_no_notice
from catsgame.features.notices.table import Key, Notice
from catsgame.games import preferences
from catsgame.games.game import Game, NoticeState
from catsgame.games.preferences import NoticeRoute, Preferences
from catsgame.games.refusals import Refusal, Why
from catsgame.games.service import Games
from catsgame.games.table import load
from catsgame.runtime.database.base import Connection, Database
from catsgame.runtime.jobs import Jobs, TryAgain

NONCE_SECONDS = 120  # Discord promises "a few minutes"
AT_ONCE = 40  # of each kind, so that a backlog of notices never stands before a board


class Notices:
    def __init__(
        self, database: Database, games: Games, jobs: Jobs, channels: Channels, painter: Painter
    ) -> None:
        self._database = database
        self._games = games
        self._jobs = jobs
        self._channels = channels
        self._painter = painter
        for kind in LEFT:
            jobs.handle(kind, partial(self._remind, kind), AT_ONCE)
        jobs.handle(RESULT, self._report, AT_ONCE)
        jobs.handle(TIDY, self._tidy, AT_ONCE)

    async def explain(self, reply: Reply, game: Game) -> None:
        """After a player's press, say why no notice will come, unless they have heard it."""
        is_new = len(game.moves) - game.opening <= 2  # later, a refused notice tells us
        if game.ending or not (is_new or game.notices) or not gets_notices(game):
            return
        is_shut = game.notices is NoticeState.REFUSED or not reply.can_speak_first
        if not (is_shut or game.notices):
            return
        chosen = await preferences.load(self._database.reader, reply.user)
        route = chosen.notices
        fails = chosen.dms_closed if route is NoticeRoute.DM else is_shut
        if fails and route is not NoticeRoute.OFF and route not in chosen.told:
            await reply.tell(why_no_notice(reply.language, route, game))
            heard = partial(replace, told=chosen.told | {route})
            await self._database.transact(lambda c: preferences.change(c, reply.user, heard))

    async def _remind(self, kind: str, game_id: int) -> None:
        game = await self._games.find(game_id)
        if not game or game.deadline is None or not game.on_screen:
            return None
        if (early := game.deadline - LEFT[kind][game.clock] - self._games.now()) > 0:
            # Time has been given back since this was planned, or a new turn has begun.
            owed = [job(kind, game)]
            return await self._database.transact(lambda c: self._jobs.schedule(c, owed, early))
        key = Key(game.id, game.awaited, kind, game.turn_count)
        known = await table.of_game(self._database.reader, game.id)
        return await self._send(game, next((n for n in known if n.key == key), Notice(key)))

    async def _report(self, game_id: int) -> None:
        game = await self._games.find(game_id)
        for notice in await table.of_game(self._database.reader, game_id):
            if notice.key.kind == RESULT:
                if game:
                    await self._send(game, notice)
                await self._database.transact(partial(table.remove, key=notice.key))

    async def _tidy(self, game_id: int) -> None:
        game = await self._games.find(game_id)
        turn = game.turn_count if game and not game.ending else None
        for notice in await table.of_game(self._database.reader, game_id):
            if notice.key.kind != RESULT and notice.key.turn != turn:
                if notice.channel_id and notice.message_id:
                    with suppress(Forbidden):
                        await self._channels.delete(notice.channel_id, notice.message_id)
                await self._database.transact(partial(table.remove, key=notice.key))

    async def _send(self, game: Game, notice: Notice) -> None:
        user, now = notice.key.user, self._games.now()
        if notice.message_id or now - (notice.tried_at or now) > NONCE_SECONDS:
            return None
        chosen = await preferences.load(self._database.reader, user)
        if not _is_open(game, chosen):
            return None
        tr = await self._painter.language(game)
        words = notice_text(tr, game, user, urgent=notice.key.kind == TIME_SHORT)
        nonce = hashlib.sha256(repr(notice.key).encode()).hexdigest()[:25]
        by_dm = chosen.notices is NoticeRoute.DM
        try:
            channel_id = await self._channels.dm_with(user) if by_dm else game.place.channel_id
            claim = partial(self._claim, game, replace(notice, channel_id=channel_id))
            message_id = await self._channels.say(
                game.place.guild_id, channel_id, words, user, nonce, before=claim
            )
        except Refusal:
            return None  # they have moved meanwhile
        except Forbidden:
            return await self._give_up(game, user, by_dm=by_dm)
        except TryAgain:
            await self._database.transact(partial(table.update, notice=notice))
            raise
        sent = Notice(notice.key, now, channel_id, message_id)
        return await self._database.transact(partial(self._record, game, sent))

    async def _claim(self, game: Game, notice: Notice) -> None:
        """Raises a Refusal if the notice is no longer true."""

        def step(current: Game, _: float) -> Game:
            about = ((g.turn_count, g.ending, g.x, g.o) for g in (game, current))
            if len(set(about)) > 1:
                raise Refusal(Why.BOARD_CHANGED)
            return current.but(notices=current.notices or NoticeState.SENT)

        async def record(connection: Connection, _: Game) -> None:
            tried_at = notice.tried_at or self._games.now()
            await table.add(connection, replace(notice, tried_at=tried_at))

        await self._games.change(game, step, record, always=True)

    async def _record(self, game: Game, sent: Notice, connection: Connection) -> None:
        # A move made while it was on its way may have tidied its row away already.
        if latest := await load(connection, game.id):
            if sent.key.user in (latest.x, latest.o):
                await table.add(connection, sent)
            if sent.key.kind != RESULT and (latest.ending or latest.turn_count != sent.key.turn):
                await self._jobs.schedule(connection, [job(TIDY, game)])

    async def _give_up(self, game: Game, user: int, *, by_dm: bool) -> None:
        def close(old: Preferences) -> Preferences:
            return replace(old, dms_closed=old.notices is NoticeRoute.DM)

        def step(current: Game, _: float) -> Game:
            # Any state at all has the player's next press ask whether there is something to say.
            return current.but(
                notices=current.notices or NoticeState.SENT if by_dm else NoticeState.REFUSED
            )

        if by_dm:
            await self._database.transact(lambda c: preferences.change(c, user, close))
        with suppress(Refusal):  # erased meanwhile
            await self._games.change(game, step)


def _is_open(game: Game, chosen: Preferences) -> bool:
    if chosen.notices is NoticeRoute.DM:
        return not chosen.dms_closed
    in_channel = game.place.reachable and game.notices is not NoticeState.REFUSED
    return in_channel and chosen.notices is NoticeRoute.CHANNEL
