"""Posting a message exactly once, with no press to answer, however often its job runs.

A nonce covers a quick retry. For a kill in the middle of a post and a long stop after it, each
attempt is noted first, and the next one looks for its message in the channel.
"""

from collections.abc import Awaitable, Callable
from hashlib import blake2s

from catsgame.discord_io.channels import Channels, Draw, Forbidden
from catsgame.discord_io.painter import UPLOAD_REFUSED
from catsgame.discord_io.parts import Screen, custom_ids
from catsgame.runtime.clock import Clock
from catsgame.runtime.database.base import Connection, Database
from catsgame.runtime.jobs import Job, TryAgain

NONCE_SECONDS = 120  # Discord says only "a few minutes"

_KEY = "kind = ? AND subject = ?"
_NOTE = "INSERT INTO unsure_posts VALUES (?, ?, ?) ON CONFLICT (kind, subject) DO NOTHING"

Record = Callable[[Connection, int | None], Awaitable[object]]


class Announcer:
    def __init__(self, database: Database, channels: Channels, clock: Clock) -> None:
        self._database = database
        self._channels = channels
        self._clock = clock

    async def post(
        self, job: Job, channel_id: int, draw: Draw, record: Record, plain: Draw | None = None
    ) -> None:
        """Post what ``job`` owes. The screen needs a button of its own, to be recognised by.

        ``record`` must store that it is done, so that the job does not come here again. It is
        given the message's id, or None if Discord forbids the post or it cannot be found again.
        ``plain`` draws it with no picture, should Discord refuse that. Raises TryAgain.
        """
        sql = f"SELECT tried_at FROM unsure_posts WHERE {_KEY}"
        tried_at = await self._database.reader.value(sql, job.kind, job.subject)
        try:
            message_id = None
            if tried_at and (age := self._clock.now() - tried_at) > NONCE_SECONDS:
                ids = set(custom_ids((await draw()).parts))
                message_id = await self._channels.find(channel_id, ids, age + NONCE_SECONDS)
            message_id = message_id or await self._send(job, channel_id, draw, bool(tried_at))
        except Forbidden as refusal:
            if plain and getattr(refusal.__cause__, "code", 0) in UPLOAD_REFUSED:
                return await self.post(job, channel_id, plain, record)
            message_id = None

        async def finish(connection: Connection) -> None:
            await self._forget(connection, job)
            await record(connection, message_id)

        return await self._database.transact(finish)

    async def _send(self, job: Job, channel_id: int, draw: Draw, was_unsure: bool) -> int:
        async def note_and_draw() -> Screen:
            screen = await draw()
            await self._database.write(_NOTE, job.kind, job.subject, self._clock.now())
            return screen

        nonce = blake2s(f"{job.kind} {job.subject} {channel_id}".encode(), digest_size=12)
        try:
            return await self._channels.post_screen(
                job.guild_id, channel_id, nonce.hexdigest(), note_and_draw
            )
        except TryAgain:
            # Most likely nothing was posted, and a bot that may not look would not try again.
            if not was_unsure:
                await self._database.transact(lambda connection: self._forget(connection, job))
            raise

    async def _forget(self, connection: Connection, job: Job) -> None:
        await connection.execute(f"DELETE FROM unsure_posts WHERE {_KEY}", job.kind, job.subject)
