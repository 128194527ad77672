"""Makes every lasting message show what the database says. It alone posts, edits and deletes them.

Why was a message not updated? Find its row in ``messages``, by the id of its game or other subject.

- There is no row: nobody asked for the message, or it showed its final content and is left alone.
  Or the host has banned its server, where nothing new is posted.
- ``shown`` is not below ``wanted``: it is thought to be right. Its feature did not say it changed.
- ``due_at`` is in the future: it is waiting out its kind's interval, or a pause after ``attempts``
  failures, which the log has. Pauses grow to five minutes, and a restart ends them.
- ``due_at`` has passed: a press is being answered with it, an earlier edit is still on its way, its
  channel has a queue, or Discord is not answering, in which case ``/healthz`` says so.
- ``refused`` has Discord's error code: it is tried again at its next change, and when a missing
  permission is back or its thread reopened. A deleted message is not, unless its kind replaces it.
- ``refused`` is -1: the bot is not in that place, so only an answer to a press can edit it.
- ``tried_at`` is set: nobody knows whether that attempt landed. A post is looked for before it is
  made again, and an edit is made once more when the first can no longer arrive.
"""

import asyncio
from contextlib import suppress
from functools import partial
from hashlib import blake2s
from typing import Any

import discord
from cachetools import LRUCache

from catsgame.delivery import messages
from catsgame.delivery.channels import Channels
from catsgame.delivery.content import Content, MessageKind
from catsgame.delivery.edits import LATE_SECONDS, Edited
from catsgame.delivery.errors import (
    FORBIDDEN,
    NO_PERMISSION,
    THREAD_ARCHIVED,
    Refused,
    StillRunning,
)
from catsgame.delivery.looks import Looks
from catsgame.delivery.messages import MessageKey, MessageRow
from catsgame.delivery.outbox import Outbox
from catsgame.delivery.places import Places
from catsgame.delivery.rest import Rest
from catsgame.runtime.clock import Clock
from catsgame.runtime.database.base import Database, StorageError, Transaction
from catsgame.runtime.due_rows import DueRows, RowKey, TryAgain, pause_after
from catsgame.runtime.shards import Shards
from catsgame.runtime.tasks import Tasks

NONCE_SECONDS = 120  # for which Discord knows a nonce. It says only "a few minutes"
SLOW_EDIT_SECONDS = 20  # for which we wait behind an edit that is still on its way


class Reconciler:
    def __init__(
        self,
        database: Database,
        shards: Shards,
        rest: Rest,
        channels: Channels,
        places: Places,
        looks: Looks,
        tasks: Tasks,
        clock: Clock,
    ) -> None:
        self.outbox: Outbox = Outbox(database, clock, lambda: self.rows.wake())
        self.rows: DueRows = DueRows(
            "messages", "kind, subject, detail", self._reconcile,
            database, shards, tasks, clock, self.outbox.save,
        )  # fmt: skip
        self._database = database
        self._shards = shards
        self._rest = rest
        self._channels = channels
        self._places = places
        self._looks = looks
        self._tasks = tasks
        self._clock = clock
        self._slow_posts: dict[MessageKey, asyncio.Future[Any]] = {}  # that are still on their way
        self._kinds: dict[str, MessageKind] = {}
        self._resting: LRUCache[MessageKey, float] = LRUCache(10_000)  # until, by the steady clock

    def register(self, kind: MessageKind) -> None:
        self._kinds[kind.name] = kind
        self.rows.add_kind(kind.name, kind.at_once)

    async def verify(self, key: MessageKey) -> None:
        """Edit a message now, which finds out if it is gone. Raises TryAgain if it cannot."""
        if not ((row := await self.outbox.find(key)) and row.attempts):
            await self._database.transact(lambda t: self.outbox.redraw(t, [key]))
        await asyncio.wait([self.rows.start(key)])
        if (row := await self.outbox.find(key)) and row.shown < 0 and not row.refused:
            raise TryAgain

    async def retry_forbidden(self, guild_id: int | None = None) -> None:
        """Try again what lacked a permission that the bot now seems to have."""
        where = f"guild_id = {guild_id:d}" if guild_id else self._shards.sql
        if keys := [
            row.key
            for row in await messages.forbidden(self._database.reader, where)
            if self._is_allowed(row)
        ]:
            await self._database.transact(lambda t: self.outbox.redraw(t, keys))

    async def _reconcile(self, row_key: RowKey) -> bool:
        key = MessageKey(*row_key)
        await self.outbox.until_answered(key.subject)
        row = await self.outbox.find(key)
        if not row or row.due_at is None or row.due_at > self._clock.now():
            return False
        try:
            await self._close_gap(row)
        except Refused as refusal:
            await self._note_failure(row, refusal.code or NO_PERMISSION)
        except TryAgain as trouble:
            if isinstance(slow := trouble.__cause__, StillRunning) and not row.message_id:
                self._slow_posts.setdefault(key, slow.request)
                slow.request.add_done_callback(lambda _: self._slow_posts.pop(key, None))
            await self._note_failure(row)
        except StorageError:
            raise  # not the message's fault, so it costs no attempt
        except Exception as error:
            self._tasks.report(f"Message {key.kind} {key.subject}", error)
            await self._note_failure(row)
        return True

    async def _close_gap(self, row: MessageRow) -> None:
        """Take one step. A row that needs another stays due."""
        content = await self._render(row)
        if not row.message_id:
            return await self._find_or_post(row, content)
        if not content.wanted:
            try:
                await self._channels.delete(_server(row, content), row.channel_id, row.message_id)
            except Refused as refusal:
                if refusal.code in FORBIDDEN:
                    raise
            return await self._remove(row)
        if content.draw and (row.shown < row.wanted or row.tried_at):
            if (rest := self._resting.get(row.key, 0) - self._clock.steady()) > 0:
                later = row._replace(due_at=(soonest := self._clock.now() + rest))
                return await self._database.transact(
                    lambda t: messages.note_outcome(t, later, soonest)
                )
            return await self._edit(row, row.message_id, content)
        return await self._note_success(row, content, edited_at=None)

    async def _find_or_post(self, row: MessageRow, content: Content) -> None:
        may_yet_land = row.key in self._slow_posts
        if row.tried_at and (content.marker or content.line):
            # With room for a difference between our clock and Discord's.
            seconds = self._clock.now() - row.tried_at + NONCE_SECONDS
            where = _server(row, content), row.channel_id
            with suppress(Refused):  # then only the nonce can settle it
                if found := await self._channels.find(*where, seconds, content):
                    return await self.outbox.posted(row.key, found)
                row = row._replace(tried_at=None)
        if not (content.wanted and content.may_post) or self._places.is_banned(row.guild_id):
            if may_yet_land:
                raise TryAgain
            return await self._remove_unless_changed(row)
        return await self._post(row, content)

    async def _post(self, row: MessageRow, content: Content) -> None:
        channel_id = content.channel_id or row.channel_id
        if content.dm:
            channel_id = await self._channels.open_dm(content.dm)
        guild_id, urgent = _server(row, content), content.urgent
        async with self._rest.turn("A post", guild_id, channel_id, urgent=urgent):
            if not (latest := await self._render_again(row)):
                return None
            (wanted, content), now = latest, self._clock.now()
            if not content.may_post:
                return None
            if not content.draw and now - (row.tried_at or now) > NONCE_SECONDS:
                return await self._remove(row)  # a second notification is worse than none
            tried = row._replace(channel_id=channel_id, wanted=wanted, tried_at=row.tried_at or now)
            note = partial(messages.note_attempt, row=tried, notifies=bool(content.line))
            if not await self._database.transact(note):
                return None
            where = row.guild_id, channel_id, _nonce(*row.key, row.posts, channel_id)
            if content.line or not content.draw:
                message_id = await self._channels.say(
                    *where, content.line, content.notify, content.notify_role
                )
            else:
                post = partial(self._channels.post, *where)
                message_id = await self._looks.send(row.guild_id, content.look, content.draw, post)
        if content.line and content.draw:  # the next step edits the line into the screen
            return await self.outbox.posted(row.key, message_id)
        content.on_shown()
        self._begin_interval(row.key)
        if content.final:
            return await self._remove(row)
        return await self.outbox.posted(row.key, message_id, wanted)

    async def _edit(self, row: MessageRow, message_id: int, content: Content) -> None:
        await self.outbox.edits.wait(message_id, SLOW_EDIT_SECONDS)
        where = row.guild_id, row.channel_id
        async with self._rest.turn("An edit", *where, message_id, urgent=content.urgent):
            if not (latest := await self._render_again(row)) or not (draw := latest[1].draw):
                return
            (wanted, content), began = latest, self._clock.now()
            edit = partial(self._channels.edit, *where, message_id)

            async def send() -> None:
                try:
                    await self._looks.send(row.guild_id, content.look, draw, edit)
                except discord.HTTPException as error:
                    if error.code != THREAD_ARCHIVED or not content.news:
                        raise
                    # A new message reopens a thread, unless it is locked.
                    await self._channels.say(*where, _nonce(*row.key, "news", wanted), content.news)
                    await self._looks.send(row.guild_id, content.look, draw, edit)

            edited = await self.outbox.edit(row.key, message_id, wanted, send, content.on_shown)
        if edited is not Edited.SHOWN:
            raise TryAgain
        self._begin_interval(row.key)
        await self._note_success(row._replace(wanted=wanted), content, began)

    async def _render(self, row: MessageRow) -> Content:
        return await self._kinds[row.key.kind].render(row)

    async def _render_again(self, row: MessageRow) -> tuple[int, Content] | None:
        """The latest version and its content after a wait, or None if the step is outdated."""
        if not row.message_id:  # an answer may have begun to post it meanwhile
            await self.outbox.until_answered(row.key.subject)
        latest = await self.outbox.find(row.key)
        if not latest or (latest.message_id, latest.posts) != (row.message_id, row.posts):
            return None
        content = await self._render(latest)
        version = max(latest.wanted, content.version or 0)
        is_shown = latest.message_id and latest.shown >= version and not latest.tried_at
        return (version, content) if content.wanted and not is_shown else None

    async def _note_success(
        self, row: MessageRow, content: Content, edited_at: float | None
    ) -> None:
        """Note that a message is right. Only an edit, begun late enough, settles a doubt."""

        async def note(transaction: Transaction) -> None:
            stored = await messages.find(transaction, row.key)  # a doubt may have come meanwhile
            tried_at = stored.tried_at if stored and content.draw else None
            done = row._replace(shown=max(row.shown, row.wanted), attempts=0, refused=0)
            if tried_at and (edited_at is None or edited_at < tried_at + LATE_SECONDS):
                done = done._replace(tried_at=tried_at, due_at=tried_at + LATE_SECONDS)
            elif content.final:
                return await self.outbox.remove(transaction, row.key)
            else:
                done = done._replace(tried_at=None, due_at=None)
            return await messages.note_outcome(transaction, done, self._clock.now())

        await self._database.transact(note)

    async def _note_failure(self, tried: MessageRow, code: int = 0) -> None:
        """Pause after trouble that may pass. After a refusal, wait for something to change."""
        on_refused = self._kinds[tried.key.kind].on_refused

        async def note(transaction: Transaction) -> None:
            row = await messages.find(transaction, tried.key)
            if not row or (row.message_id, row.posts) != (tried.message_id, tried.posts):
                return
            row, now = row._replace(refused=code, attempts=row.attempts + 1), self._clock.now()
            goes_on = not code or (on_refused and await on_refused(transaction, row))
            # The permission may have come back while the refusal was on its way.
            goes_on = goes_on or (code in FORBIDDEN and row.attempts == 1 and self._is_allowed(row))
            due_at = now + pause_after(row.attempts) if goes_on else None
            await messages.note_outcome(transaction, row._replace(due_at=due_at), now)

        await self._database.transact(note)

    async def _remove(self, row: MessageRow) -> None:
        await self._database.transact(lambda t: self.outbox.remove(t, row.key))

    async def _remove_unless_changed(self, row: MessageRow) -> None:
        """Give up a post that is not wanted, unless its subject has changed since it was drawn."""

        async def remove(transaction: Transaction) -> None:
            stored = await messages.find(transaction, row.key)
            if stored and stored.wanted <= row.wanted:
                await self.outbox.remove(transaction, row.key)

        await self._database.transact(remove)

    def _is_allowed(self, row: MessageRow) -> bool:
        return self._places.allows(row.guild_id, row.channel_id, posting=not row.message_id)

    def _begin_interval(self, key: MessageKey) -> None:
        if interval := self._kinds[key.kind].interval:
            self._resting[key] = self._clock.steady() + interval


def _server(row: MessageRow, content: Content) -> int:
    """The server that a request goes to. A direct message can outlast the bot's stay there."""
    return 0 if content.dm else row.guild_id


def _nonce(*parts: object) -> str:
    return blake2s(repr(parts).encode(), digest_size=12).hexdigest()
