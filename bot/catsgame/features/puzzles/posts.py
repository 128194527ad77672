"""The daily puzzle in a server's channel: posted once a day, and edited as its solvers grow.

Only today's post names anyone. It loses its names at midnight, so that none is left on a message
that is no longer kept right.
"""

from datetime import time
from functools import partial

from babel.dates import format_time

from catsgame.app import App
from catsgame.delivery import messages
from catsgame.delivery.content import Content, MessageKind
from catsgame.delivery.errors import FORBIDDEN
from catsgame.delivery.escaping import escaped
from catsgame.delivery.messages import MessageKey, MessageRow
from catsgame.delivery.screen import Part
from catsgame.features.puzzles import days, scoring, server_table
from catsgame.features.puzzles.bank import Bank
from catsgame.features.puzzles.buttons import PuzzleAction
from catsgame.features.puzzles.puzzle_ref import PuzzleRef
from catsgame.features.puzzles.screens.public import Solvers, Turnout, post_screen
from catsgame.games import servers
from catsgame.games.events import PlaceLost, SettingsReset, TimeZoneChanged
from catsgame.games.refusals import Refusal, Why
from catsgame.interactions.access import can_post_in, picked_channel
from catsgame.interactions.ids import ButtonId
from catsgame.interactions.parts import options_of, posting_channel_select, select, small, text
from catsgame.interactions.reply import Reply
from catsgame.interactions.words import UNSET
from catsgame.runtime.database.base import Connection, Transaction, upsert
from catsgame.runtime.jobs import Job
from catsgame.runtime.languages import msgid
from catsgame.runtime.time_zones import DEFAULT_ZONE

NEW_DAY = "puzzle_day"  # a job, whose subject is the server
PUZZLE_POST = "puzzle_post"  # a kind of message, likewise; detail: the day and the channel
CHECK_NAMES = "puzzle_names"  # a job, likewise, that asks whether those on show have left
CHECK_SECONDS, FIRST_CHECK_SECONDS = 3600, 60
HOUR_TITLE = msgid("Daily puzzle's hour")
RECOUNT_SECONDS = 15  # the least time between two edits of a post


class Posts:
    def __init__(self, app: App, bank: Bank) -> None:
        self._app = app
        self._bank = bank
        # The servers whose post left someone out, as Discord had not said that they are there.
        self.short_of_names: set[int] = set()
        app.jobs.handle(NEW_DAY, lambda n: app.database.transact(partial(self._plan, n)), 200)
        app.reconciler.register(MessageKind(PUZZLE_POST, self._render, interval=RECOUNT_SECONDS))

    async def control(self, reply: Reply, custom_id: ButtonId) -> list[Part]:
        tr, chosen = reply.language, await server_table.channel(self._app.reader, reply.guild_id)
        channel_id, guild = next(iter(chosen), None), reply.interaction.guild
        note = tr("The channel where I post it.")
        if channel_id and guild and guild.channels and not guild.get_channel(channel_id):
            channel_id = None
        if chosen and not channel_id:
            note = tr("The channel that I posted it in was deleted. Choose another.")
        elif channel_id and not can_post_in(reply, channel_id):
            note = tr("I can no longer post in {channel}.", channel=f"<#{channel_id}>")
        title = text(f"**{tr('Daily puzzle')}**", small(note))
        return [title, posting_channel_select(custom_id, channel_id, tr("None"))]

    async def choose(self, transaction: Transaction, reply: Reply) -> None:
        await self._store(reply.guild_id, picked_channel(reply), transaction)

    async def hour_control(self, reply: Reply, custom_id: ButtonId) -> list[Part]:
        app, tr = self._app, reply.language
        if not any(await server_table.channel(app.reader, reply.guild_id)):
            return []
        hour = await server_table.local_hour(app.reader, reply.guild_id)
        hours = {n: format_time(time(n), "short", locale=tr.locale) for n in range(24)}
        options = options_of(
            # Translators: among the hours at which to post the daily puzzle.
            {UNSET: tr("As soon as it is out")} | hours,
            UNSET if hour is None else hour,
        )
        note = tr(
            "In the server's time zone, {zone}. Each puzzle comes out at midnight UTC.",
            zone=escaped(await app.servers.time_zone(reply.guild_id)),
        )
        return [text(f"**{tr(HOUR_TITLE)}**", small(note)), select(custom_id, options)]

    async def choose_hour(self, transaction: Transaction, reply: Reply) -> None:
        hours = {UNSET: None} | {str(hour): hour for hour in range(24)}
        sql = "UPDATE puzzle_channels SET local_hour = ? WHERE guild_id = ?"
        picked = "".join(reply.values)
        if picked not in hours or not await transaction.execute(sql, hours[picked], reply.guild_id):
            raise Refusal(Why.UNKNOWN_BUTTON)
        await self._plan(reply.guild_id, transaction)

    async def time_zone_changed(self, transaction: Transaction, event: TimeZoneChanged) -> None:
        await self._plan(event.guild_id, transaction)

    async def settings_reset(self, transaction: Transaction, event: SettingsReset) -> None:
        await self._store(event.guild_id, None, transaction)

    async def place_lost(self, transaction: Transaction, lost: PlaceLost) -> None:
        sql = "UPDATE puzzle_channels SET channel_id = NULL WHERE guild_id = ? AND channel_id = ?"
        await transaction.execute(sql, *lost)

    async def solved(self, transaction: Transaction, user: int, solved_in: int, day: int) -> None:
        """Count a solver where they solved it, and wherever a post is to name them."""
        posting = await server_table.posting_name_of(transaction, user)
        for guild_id in sorted({solved_in, *posting} - {0}):
            await self.count(transaction, guild_id, day)

    async def count(self, transaction: Transaction, guild_id: int, day: int) -> None:
        """Count a solver on that day's post and, if they made it up, on the next day's."""
        await server_table.add_solved_day(transaction, guild_id, day)
        await self._changed(transaction, guild_id, day)

    async def names_changed(self, transaction: Transaction, guild_id: int) -> None:
        await self._changed(transaction, guild_id, 0)

    async def named_on(self, connection: Connection, guild_id: int, day: int) -> list[int]:
        """Those whom a day's post may name."""
        now = self._app.clock.now()
        return [
            user
            for one in (day, day - 1)
            for user in await server_table.named_solvers(connection, guild_id, one, now)
        ]

    async def _changed(self, transaction: Transaction, guild_id: int, since: int) -> None:
        rows = await messages.about(transaction, PUZZLE_POST, [guild_id])
        for row in rows:
            if _day(row) >= since:
                await self._app.outbox.changed(transaction, row.key)
        if rows and await self.named_on(transaction, guild_id, days.day_of(self._app.clock.now())):
            await check_names_later(self._app, transaction, guild_id, FIRST_CHECK_SECONDS)

    async def _store(self, guild_id: int, channel_id: int | None, transaction: Transaction) -> None:
        if channel_id:
            sql = upsert("puzzle_channels", "guild_id", "channel_id")
            await transaction.execute(sql, guild_id, channel_id)
        else:
            await transaction.execute("DELETE FROM puzzle_channels WHERE guild_id = ?", guild_id)
        await self._plan(guild_id, transaction)

    async def _plan(self, guild_id: int, transaction: Transaction) -> None:
        """Owe today's post, if it is time, and the next job. Yesterday's still counts solvers."""
        app, now = self._app, self._app.clock.now()
        today = days.day_of(now)
        for row in await messages.about(transaction, PUZZLE_POST, [guild_id]):
            is_gone = row.refused and not (row.message_id and row.refused in FORBIDDEN)
            is_outdated = _day(row) < today and await self._lasts_a_day(transaction, row)
            is_owed = row.message_id and row.shown < row.wanted
            if is_outdated and not is_gone:
                await app.outbox.changed(transaction, row.key)
            elif (row.refused and not row.message_id) or (
                _day(row) < today - 1 and (is_gone or not is_owed)
            ):
                await app.outbox.remove(transaction, row.key)
        if await self.named_on(transaction, guild_id, today):
            await check_names_later(app, transaction, guild_id, FIRST_CHECK_SECONDS)
        for channel_id in filter(None, await server_table.channel(transaction, guild_id)):
            key = MessageKey(PUZZLE_POST, guild_id, f"{today}:{channel_id}")
            if (next_look := await _posting_time(transaction, guild_id, today)) <= now:
                await app.outbox.add(transaction, key, guild_id, channel_id)
                if not await app.outbox.message_id(key, transaction):  # it may be about to go
                    await app.outbox.changed(transaction, key)
                next_look = days.end_of(today)
            job = Job(NEW_DAY, guild_id, guild_id)
            await app.jobs.schedule(transaction, [job], next_look - now)

    async def _lasts_a_day(self, connection: Connection, row: MessageRow) -> bool:
        """Whether a post has what must go at its midnight: names, or the call for a make-up."""
        solved = await server_table.solved_days(connection, row.guild_id, day := _day(row))
        named = await self.named_on(connection, row.guild_id, day)
        return bool(named) or scoring.is_at_stake(solved, day)

    async def _render(self, row: MessageRow) -> Content:
        app, day = self._app, _day(row)
        if not self._bank.variants:
            return Content(may_post=False, final=True)
        puzzle = await self._bank.puzzle(await self._bank.daily(day))
        assert puzzle
        ref, today = PuzzleRef(puzzle, day), days.day_of(app.clock.now())
        is_chosen = row.channel_id in await server_table.channel(app.reader, row.guild_id)
        return Content(
            draw=partial(post_screen, ref, await self._turnout(row.guild_id, day)),
            look=await app.looks.in_channel(row.guild_id, row.channel_id),
            # Of any puzzle, since the day's changes if the host switches its variant off.
            marker=f":{PuzzleAction.DAILY}:*:{ref.button(PuzzleAction.DAILY).turn}:",
            may_post=is_chosen and day == today,
            final=day < today - 1,
        )

    async def _turnout(self, guild_id: int, day: int) -> Turnout:
        reader, now = self._app.reader, self._app.clock.now()
        is_today, shown = day == days.day_of(now), (day, day - 1)
        named: list[list[int]] = [[], []]
        if is_today:
            named = [await server_table.named_solvers(reader, guild_id, d, now) for d in shown]
            named = await self._still_here(guild_id, named)
        today, yesterday = [
            Solvers(await server_table.solvers(reader, guild_id, one), users)
            for one, users in zip(shown, named, strict=True)
        ]
        solved = await server_table.solved_days(reader, guild_id, day)
        streak = scoring.streak(solved, days.end_of(day) - 1).current
        return Turnout(today, yesterday, streak, is_today and scoring.is_at_stake(solved, day))

    async def _still_here(self, guild_id: int, lists: list[list[int]]) -> list[list[int]]:
        """The lists with only those who are known to be in the server. The post does not wait."""
        users = {user for one in lists for user in one}
        present = await self._app.members.presence(guild_id, users)
        self.short_of_names.discard(guild_id)
        if len(present) < len(users) and self._app.bot.get_guild(guild_id):
            self.short_of_names.add(guild_id)
        return [list(filter(present.get, one)) for one in lists]


async def check_names_later(
    app: App, transaction: Transaction, guild_id: int, delay: float = CHECK_SECONDS
) -> None:
    await app.jobs.schedule(transaction, [Job(CHECK_NAMES, guild_id, guild_id)], delay)


async def _posting_time(connection: Connection, guild_id: int, day: int) -> float:
    if (hour := await server_table.local_hour(connection, guild_id)) is None:
        return days.end_of(day - 1)
    zone = (await servers.load(connection, guild_id)).time_zone
    return days.local_hour_in(day, hour, zone or DEFAULT_ZONE)


def _day(row: MessageRow) -> int:
    return int(row.key.detail.partition(":")[0])
