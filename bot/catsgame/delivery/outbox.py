"""How the rest of the bot says which messages it wants, and what its answers have shown.

A press is answered with its message's new version, which is the fast path: that the subject has
changed, and that the answer has shown it, are both kept in memory and stored together at the next
sweep. A crash that loses them costs one more edit. Whatever is still behind is the reconciler's.
"""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial

from cachetools import LRUCache

from catsgame.delivery import messages
from catsgame.delivery.edits import ORDER_SECONDS, REPEAT_SECONDS, Edited, Edits
from catsgame.delivery.errors import StillRunning
from catsgame.delivery.messages import ANSWERS_ONLY, MessageKey, MessageRow
from catsgame.runtime.clock import Clock
from catsgame.runtime.database.base import Database, Transaction

REMEMBERED = 20_000


@dataclass(slots=True)
class _Hold:
    count: int = 0
    released: asyncio.Event = field(default_factory=asyncio.Event)


class Outbox:
    """Takes requests for messages. ``wake`` has the reconciler look for rows that are due."""

    def __init__(self, database: Database, clock: Clock, wake: Callable[[], None]) -> None:
        self.edits = Edits(clock)
        self._database = database
        self._clock = clock
        self._wake = wake
        self._message_ids: LRUCache[MessageKey, int] = LRUCache(REMEMBERED)
        self._holds: dict[int, _Hold] = {}  # by subject, like the next
        self._versions: dict[int, int] = {}
        self._shown: dict[MessageKey, tuple[int, int]] = {}  # the message id and the version
        self._doubts: set[MessageKey] = set()

    # What is wanted

    async def add(
        self,
        transaction: Transaction,
        key: MessageKey,
        guild_id: int,
        channel_id: int,
        *,
        version: int = 0,
        answer_within: float = 0,
        reachable: bool = True,
    ) -> None:
        """Ask for a message, unless there is one with this key.

        With ``answer_within``, the caller posts it as an answer, and has that long to do so.
        """
        now = self._clock.now()
        row = MessageRow(
            key, guild_id, channel_id, wanted=version, tried_at=now if answer_within else None,
            due_at=now + answer_within if reachable else None,
            refused=0 if reachable else ANSWERS_ONLY,
        )  # fmt: skip
        await messages.add(transaction, row)
        if not answer_within:
            transaction.after_commit(self._wake)

    async def changed(self, transaction: Transaction, key: MessageKey) -> None:
        """Say that what a message shows has changed."""
        await messages.want_next(transaction, key, self._clock.now())
        transaction.after_commit(self._wake)

    async def reached(self, transaction: Transaction, versions: Mapping[int, int]) -> None:
        """Say that these subjects, which count their own versions, have reached new ones."""
        await messages.want_versions(transaction, versions, self._clock.now())
        if not versions.keys() <= self._holds.keys():
            transaction.after_commit(self._wake)

    def reached_lazily(self, subject: int, version: int) -> None:
        """Note a new version with no commit of its own. The caller must repeat it after a crash."""
        self._versions[subject] = max(version, self._versions.get(subject, 0))
        if subject not in self._holds:
            self._wake()

    async def redraw(self, transaction: Transaction, keys: Collection[MessageKey]) -> None:
        """Have these messages sent now, whatever they are thought to show."""
        if keys:
            await messages.want_redraw(transaction, keys, self._clock.now())
            transaction.after_commit(self._wake)

    async def post_again(self, transaction: Transaction, key: MessageKey, channel_id: int) -> None:
        """Give a message up for lost, and ask for a new one in its place."""
        await messages.want_new_post(transaction, key, channel_id, self._clock.now())
        transaction.after_commit(partial(self.uncache, key))
        transaction.after_commit(self._wake)

    async def remove(self, transaction: Transaction, key: MessageKey) -> None:
        """Leave a message as it is, for good."""
        await messages.remove(transaction, key)
        transaction.after_commit(partial(self.uncache, key))

    async def give_up(self, transaction: Transaction, row: MessageRow) -> bool:
        """An ``on_refused`` for news that would be stale by the time a permission changes."""
        await self.remove(transaction, row.key)
        return False

    async def remove_settled(
        self, transaction: Transaction, subjects: str, *values: object
    ) -> None:
        """Forget the messages that are owed nothing, of the ``subjects`` that this SQL selects."""
        await messages.note_shown(transaction, self._shown)
        await messages.remove_settled(transaction, subjects, *values)

    # What is known

    async def find(self, key: MessageKey) -> MessageRow | None:
        """A message's row, with what has been shown since it was stored."""
        message_id, version = self._shown.get(key, (None, -1))
        row = await messages.find(self._database.reader, key)
        if row and row.message_id == message_id and version > row.shown:
            is_right = version >= row.wanted and not row.tried_at  # as ``note_shown`` will find
            return row._replace(shown=version, due_at=None if is_right else row.due_at)
        return row

    async def message_id(self, key: MessageKey, within: Transaction | None = None) -> int | None:
        if known := self._message_ids.get(key):
            return known
        if within:  # which may be rolled back, so what it says is not remembered
            return row.message_id if (row := await messages.find(within, key)) else None
        if (row := await self.find(key)) and row.message_id:
            return self._message_ids.setdefault(key, row.message_id)
        return None

    def uncache(self, key: MessageKey) -> None:
        """Drop a message's id from memory. It is read again if it is needed."""
        self._message_ids.pop(key, None)

    # Answers

    @contextmanager
    def answering(self, key: MessageKey) -> Iterator[None]:
        """Keep the reconciler off a subject, while a press changes it and shows the result."""
        hold = self._holds.setdefault(key.subject, _Hold())
        hold.count += 1
        try:
            yield
        finally:
            hold.count -= 1
            if not hold.count:
                self._holds.pop(key.subject).released.set()
                if self._versions.get(key.subject, -1) > self._shown.get(key, (0, -1))[1]:
                    self._wake()

    async def until_answered(self, subject: int) -> None:
        if hold := self._holds.get(subject):
            await hold.released.wait()

    async def post(
        self, key: MessageKey, version: int, send: Awaitable[int], *, keep_copy: bool = False
    ) -> int:
        """Post a message as an answer. If that fails, the reconciler takes over."""
        began = self._clock.now()
        with self.answering(key):
            try:
                message_id = await send
            except Exception as error:
                if isinstance(error, StillRunning):  # a search cannot find it before it lands
                    await asyncio.wait([error.request], timeout=ORDER_SECONDS)
                self.doubt(key)
                raise
            # After "thinking…" a post is an edit, which discord.py may have sent more than once.
            if self._clock.now() >= began + REPEAT_SECONDS:
                self.edits.may_yet_land(message_id, version)
            await self.posted(key, message_id, version, keep_copy=keep_copy)
        return message_id

    async def posted(
        self, key: MessageKey, message_id: int, version: int = -1, *, keep_copy: bool = False
    ) -> None:
        """Record a message. Of two, the newer has the key, and the older its id for a detail.

        The older is rendered at once or, with ``keep_copy``, once it is behind its subject.
        """

        async def record(transaction: Transaction) -> None:
            if not (row := await messages.find(transaction, key)):
                return
            now, newest = self._clock.now(), max(message_id, row.message_id or 0)
            if row.message_id and (older := min(message_id, row.message_id)) != newest:
                shown_id, shown = self._shown.get(key, (0, -1))
                shown = max(row.shown, shown if shown_id == older else -1)
                # An edit that may yet land will land on the older one.
                is_unsure = older == row.message_id and (
                    row.tried_at or key in self._doubts or self.edits.is_unsure(older)
                )
                copy = MessageRow(
                    key._replace(detail=str(older)), row.guild_id, row.channel_id, older,
                    wanted=row.wanted, shown=shown, tried_at=now if is_unsure else None,
                    refused=min(row.refused, 0),
                )  # fmt: skip
                await messages.add(transaction, copy)
                is_current = shown >= max(version, row.wanted) and not is_unsure
                is_right = older == message_id or is_current
                await self.redraw(transaction, [] if keep_copy and is_right else [copy.key])
            if message_id == newest:
                is_owed = row.wanted > version and row.refused != ANSWERS_ONLY
                posted = row._replace(
                    message_id=message_id, shown=version, tried_at=None, attempts=0,
                    due_at=now if is_owed else None, refused=min(row.refused, 0),
                )  # fmt: skip
                await messages.note_outcome(transaction, posted, now)
                if is_owed and key.subject not in self._holds:
                    transaction.after_commit(self._wake)
            transaction.after_commit(lambda: self._message_ids.update({key: newest}))

        await self._database.transact(record)

    async def edit(
        self,
        key: MessageKey,
        message_id: int,
        version: int,
        send: Callable[[], Awaitable[object]],
        on_shown: Callable[[], None],
    ) -> Edited:
        """Edit a message after its earlier edits, and note what came of it."""

        def shown(stays: bool) -> None:
            self._shown[key] = max((message_id, version), self._shown.get(key, (0, -1)))
            if stays:
                on_shown()
            else:  # the edit that confirms it will say so
                self.doubt(key)

        return await self.edits.make(message_id, version, send, shown, partial(self.doubt, key))

    def doubt(self, key: MessageKey) -> None:
        """Note that nobody knows whether a request for this message has landed."""
        self._doubts.add(key)
        self._wake()

    async def save(self) -> None:
        """Store what is only in memory, in one commit."""
        versions = {s: n for s, n in self._versions.items() if s not in self._holds}
        shown, doubts, self._doubts = dict(self._shown), self._doubts, set()

        async def store(transaction: Transaction) -> None:
            await messages.note_shown(transaction, shown)
            await messages.want_versions(transaction, versions, self._clock.now())
            await messages.note_doubts(transaction, doubts, self._clock.now())

        if versions or shown or doubts:
            try:
                await self._database.transact(store)
            except BaseException:
                self._doubts |= doubts
                raise
            self._versions = {s: n for s, n in self._versions.items() if n != versions.get(s)}
            self._shown = {key: one for key, one in self._shown.items() if one != shown.get(key)}
