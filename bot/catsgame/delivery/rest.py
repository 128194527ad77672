"""The one door to Discord's REST side, and the one place that decides what its answers mean.

A request is never cancelled: discord.py closes a gate for all requests during a global 429, and
one that is cancelled in that wait leaves the gate shut for good. Only our wait for it times out.
"""

import asyncio
import logging
import math
from collections.abc import AsyncIterator, Awaitable, Coroutine
from contextlib import asynccontextmanager
from typing import Any, TypeVar

import discord

from catsgame.delivery.errors import (
    CHANNEL_GONE,
    DISCORD_ERRORS,
    NO_ACCESS,
    THREAD_ARCHIVED,
    TOO_MANY_DMS,
    Refused,
    StillRunning,
    cause_of,
    is_block,
    may_pass,
)
from catsgame.delivery.pacing import Pacer
from catsgame.delivery.places import Places
from catsgame.runtime.clock import Clock
from catsgame.runtime.due_rows import TryAgain
from catsgame.runtime.monitoring.metrics import Metrics

log = logging.getLogger(__name__)
T = TypeVar("T")

# How long we wait for a request, for a board that answers a press, and for a probe.
REQUEST_SECONDS, SEND_SECONDS, PROBE_SECONDS = 30, 5, 4
NEW_PROBE_SECONDS = 30  # after which a probe that still hangs is no longer the one we wait for
# Each request prolongs a block of our address, so probes then grow from the first to the second.
SHORTEST_BLOCK_PAUSE, LONGEST_BLOCK_PAUSE = 30, 600


class Rest:
    def __init__(
        self, client: discord.Client, pacer: Pacer, places: Places, metrics: Metrics, clock: Clock
    ) -> None:
        self._client = client
        self._pacer = pacer
        self._places = places
        self._metrics = metrics
        self._clock = clock
        self._requests: set[asyncio.Future[Any]] = set()  # the event loop does not hold them
        self._up = asyncio.Event()
        self._up.set()
        self._is_in_doubt = False
        self._token_error: Exception | None = None  # once Discord has refused the token
        self._checked_at = clock.now()
        self._block_pause = 0.0
        self._blocked_until = -math.inf  # by the steady clock, like the probe's time
        self._probe: tuple[asyncio.Future[Any], float] | None = None

    @property
    def is_up(self) -> bool:
        return self._up.is_set()

    async def run(self, request: Awaitable[T], seconds: float | None) -> T:
        """Make a request as a task of its own. Raises its error, or StillRunning after a wait."""
        task = self._start(request)
        await asyncio.wait([task], timeout=seconds)
        if not task.done():
            raise StillRunning(task)
        return task.result()

    async def send(self, request: Awaitable[T]) -> T:
        """Make a request, and wait the usual time for it."""
        return await self.run(request, REQUEST_SECONDS)

    async def look_up(
        self, request: Coroutine[Any, Any, T], seconds: float | None = REQUEST_SECONDS
    ) -> T:
        """Ask something by the bot's token, with no queue, unless that token has been refused."""
        if self._token_error:
            request.close()
            raise self._token_error.with_traceback(None)
        try:
            return await self.run(request, seconds)
        except discord.HTTPException as error:
            if _is_about_token(error):
                self._stop_for_good(error)
            raise

    @asynccontextmanager
    async def turn(
        self,
        what: str,
        guild_id: int,
        channel_id: int,
        edited: int | None = None,
        *,
        urgent: bool = False,
    ) -> AsyncIterator[None]:
        """Wait for room to send one request by the bot's token, and interpret its failure.

        What Discord forbids raises Refused, and trouble that may pass raises TryAgain.
        """
        try:
            async with self._pacer.turn(channel_id, edited, urgent=urgent):
                await self._up.wait()
                if self._places.has_left(guild_id):
                    raise Refused(NO_ACCESS)
                if self._places.is_deleted(channel_id):
                    # Again, in case that was not stored. It costs Discord nothing.
                    await self._places.lose_channel(guild_id, channel_id)
                    raise Refused(CHANNEL_GONE, is_gone=True)
                yield
        except DISCORD_ERRORS as error:
            code, is_gone = getattr(error, "code", 0), isinstance(error, discord.NotFound)
            if _is_about_token(error):
                self._stop_for_good(error)
                raise TryAgain from error
            if not is_gone and code != THREAD_ARCHIVED:  # both are routine
                self.failed(f"{what} in channel {channel_id}" if channel_id else what, error)
            if may_pass(error) or code == TOO_MANY_DMS or self._places.is_down(guild_id):
                raise TryAgain from error
            if code == CHANNEL_GONE:
                await self._places.lose_channel(guild_id, channel_id)
            raise Refused(code, is_gone=is_gone) from error

    def delivered(self) -> None:
        """Note that Discord has accepted an answer."""
        self._blocked_until = -math.inf
        self._checked_at = self._clock.now()

    def failed(self, what: str, error: Exception) -> None:
        """Log a request that Discord refused or did not answer."""
        self._metrics.count_error("discord")
        self._is_in_doubt |= may_pass(error) or _is_about_token(error)
        level = logging.WARNING if self.is_up else logging.DEBUG  # an outage has had its one line
        log.log(level, "%s was not delivered: %s", what, cause_of(error))

    def unchecked_for(self, now: float) -> float:
        """The seconds since Discord last took an answer, or was asked whether it would."""
        return abs(now - self._checked_at)

    async def down_since(self, now: float, *, must_know: bool) -> float | None:
        """The last time at which Discord took our requests, or None if it does now.

        It is asked only if a request has failed, or if we ``must_know``.
        """
        if self.is_up and not (must_know or self._is_in_doubt):
            return None
        since, self._checked_at, self._is_in_doubt = self._checked_at, now, False
        is_shut_out = self._token_error or self._clock.steady() < self._blocked_until
        if is_shut_out or not await self._answers_probe():
            self._up.clear()
            return since
        if not self.is_up:
            log.info("Discord is answering again")
            self._up.set()
        return None

    async def _answers_probe(self) -> bool:
        steady = self._clock.steady()
        if not self._probe or self._probe[0].done() or steady - self._probe[1] > NEW_PROBE_SECONDS:
            self._probe = self._start(self._client.application_info()), steady
        try:
            await self.run(self._probe[0], PROBE_SECONDS)
        except DISCORD_ERRORS as error:
            if _is_about_token(error):
                self._stop_for_good(error)
            elif may_pass(error):  # any other refusal is an answer too
                self._pause_after(error)
                return False
        self._block_pause = 0
        return not self._token_error

    def _pause_after(self, error: Exception) -> None:
        if self.is_up:
            log.warning("Discord is not answering (%s). Clocks are stopped", cause_of(error))
        longer = min(max(2 * self._block_pause, SHORTEST_BLOCK_PAUSE), LONGEST_BLOCK_PAUSE)
        self._block_pause = longer if is_block(error) else 0
        self._blocked_until = self._clock.steady() + self._block_pause

    def _stop_for_good(self, error: Exception) -> None:
        """Send nothing more, since Discord bans an address that goes on with a bad token."""
        if not self._token_error:
            self._metrics.count_error("discord")
            log.error(
                "Discord no longer accepts the bot's token (401). Most likely it has been reset."
                " Clocks and posts are stopped until the bot is restarted with the new token"
            )
        self._token_error = error
        self._up.clear()

    def _start(self, request: Awaitable[T]) -> asyncio.Future[T]:
        task = asyncio.ensure_future(request)
        self._requests.add(task)
        task.add_done_callback(self._ended)
        return task

    def _ended(self, task: asyncio.Future[Any]) -> None:
        self._requests.discard(task)
        if not task.cancelled():
            task.exception()  # or asyncio would log one that nobody waited for


def _is_about_token(error: Exception) -> bool:
    """Whether the bot's token was refused. An expired interaction's 401 has a code."""
    return isinstance(error, discord.HTTPException) and error.status == 401 and not error.code
