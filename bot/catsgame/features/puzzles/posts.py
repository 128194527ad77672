"""The daily puzzle in a server's channel: posted once a day, and edited as its solvers grow."""

from collections.abc import Awaitable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from catsgame.discord_io.announcer import Announcer
from catsgame.discord_io.channels import Channels, Forbidden
from catsgame.discord_io.parts import Screen
from catsgame.features.puzzles import days, post_table, table
from catsgame.features.puzzles.bank import Bank
from catsgame.features.puzzles.post_table import Post
from catsgame.features.puzzles.screens import post_screen
from catsgame.features.puzzles.sitting import Sitting
from catsgame.games import servers
from catsgame.games.servers import ServerSettings
from catsgame.runtime.clock import Clock
from catsgame.runtime.database.base import Connection, Database
from catsgame.runtime.jobs import Job, Jobs

# The subject of each job is a server. The first plans the others and its own next run, and never
# calls Discord, so that no outage can break the chain of days.
NEW_DAY, POST, RECOUNT = "puzzle_day", "puzzle_post", "puzzle_recount"
RECOUNT_SECONDS = 15  # the least time between two edits of a post
AT_ONCE = 10  # every server's post is due at midnight, and none may stand before a board


class Posts:
    def __init__(
        self,
        database: Database,
        bank: Bank,
        jobs: Jobs,
        announcer: Announcer,
        channels: Channels,
        clock: Clock,
    ) -> None:
        self._database = database
        self._bank = bank
        self._jobs = jobs
        self._announcer = announcer
        self._channels = channels
        self._clock = clock
        jobs.handle(NEW_DAY, lambda guild_id: database.transact(partial(self._plan, guild_id)), 200)
        jobs.handle(POST, self._post, AT_ONCE)
        jobs.handle(RECOUNT, self._recount, AT_ONCE)

    async def settings_changed(
        self, connection: Connection, guild_id: int, old: ServerSettings, new: ServerSettings
    ) -> None:
        if new.puzzle_channel != old.puzzle_channel:
            await self._plan(guild_id, connection)

    async def solved(self, connection: Connection, guild_id: int, day: int) -> None:
        # Only the first solver plans the edit, or a steady stream would put it off for ever.
        if await post_table.owe_recount(connection, guild_id, day):
            await self._schedule(connection, RECOUNT, guild_id, RECOUNT_SECONDS)

    async def _plan(self, guild_id: int, connection: Connection) -> None:
        now = self._clock.now()
        today = days.day_of(now)
        await post_table.drop_before(connection, guild_id, today - 1)
        if (await servers.load(connection, guild_id)).puzzle_channel:
            await self._schedule(connection, POST, guild_id, 0)
            await self._schedule(connection, NEW_DAY, guild_id, days.end_of(today) - now)

    async def _post(self, guild_id: int) -> None:
        reader, day = self._database.reader, days.day_of(self._clock.now())
        channel_id = (await servers.load(reader, guild_id)).puzzle_channel
        made = [
            (post.day, post.channel_id) for post in await post_table.of_server(reader, guild_id)
        ]
        if not channel_id or not self._bank.variants or (day, channel_id) in made:
            return
        post = Post(guild_id, day, channel_id, None, await table.solvers(reader, guild_id, day))

        async def record(connection: Connection, message_id: int | None) -> None:
            await post_table.save(connection, post._replace(message_id=message_id))
            if await table.solvers(connection, guild_id, day) != post.solvers:
                await self.solved(connection, guild_id, day)

        owed = Job(f"{POST} {day}", guild_id, guild_id)  # each day's has a nonce of its own
        draw = partial(self._screen, post)
        await self._announcer.post(owed, channel_id, draw, record, partial(draw, plain=True))

    async def _recount(self, guild_id: int) -> None:
        for old in await self._database.transact(lambda c: post_table.begin_recount(c, guild_id)):
            post = old._replace(
                solvers=await table.solvers(self._database.reader, guild_id, old.day)
            )
            if post.message_id and post != old:
                shown = await self._edit(post, post.message_id)
                saved = post if shown else post._replace(message_id=None)
                await self._database.transact(partial(post_table.save, post=saved))

    async def _edit(self, post: Post, message_id: int) -> bool:
        """Whether Discord took it, with its picture or else without."""
        for plain in (False, True):
            with suppress(Forbidden):
                draw = partial(self._screen, post, plain=plain)
                await self._channels.edit_screen(post.guild_id, post.channel_id, message_id, draw)
                return True
        return False

    async def _screen(self, post: Post, *, plain: bool = False) -> Screen:
        server = await servers.load(self._database.reader, post.guild_id)
        look = self._channels.look_in(post.guild_id, post.channel_id, server.language)
        puzzle = await self._bank.puzzle(await self._bank.daily(post.day))
        assert puzzle
        sitting = Sitting(puzzle, post.day)
        return await post_screen(
            sitting, post.solvers, replace(look, pictures=False) if plain else look
        )

    def _schedule(
        self, connection: Connection, kind: str, guild_id: int, delay: float
    ) -> Awaitable[None]:
        return self._jobs.schedule(connection, [Job(kind, guild_id, guild_id)], delay)
