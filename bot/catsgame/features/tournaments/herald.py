"""A tournament's own messages: its card, which becomes the standings, its thread and its podium."""

import asyncio
from functools import partial
from typing import NamedTuple

from cachetools import TTLCache

from catsgame.discord_io.announcer import Announcer
from catsgame.discord_io.channels import (
    CHANNEL_GONE,
    MESSAGE_GONE,
    THREAD_ARCHIVED,
    Channels,
    Forbidden,
)
from catsgame.discord_io.members import Members
from catsgame.discord_io.painter import UPLOAD_REFUSED
from catsgame.discord_io.parts import Screen
from catsgame.features.tournaments import bracket, table, words
from catsgame.features.tournaments.screens import card_screen, podium_screen
from catsgame.features.tournaments.service import SHOW_CARD, SHOW_PODIUM, Tournaments, job
from catsgame.features.tournaments.terms import Format
from catsgame.features.tournaments.tournament import Tournament
from catsgame.games.servers import Servers
from catsgame.runtime.clock import Clock
from catsgame.runtime.database.base import Connection
from catsgame.runtime.jobs import Job, Jobs
from catsgame.runtime.languages import Language, language_for

CARD_SECONDS = 5  # between two edits of one card


class _Rested(NamedTuple):
    card: Job
    at: float  # by the steady clock


class Herald:
    def __init__(
        self,
        tournaments: Tournaments,
        reader: Connection,
        jobs: Jobs,
        servers: Servers,
        channels: Channels,
        announcer: Announcer,
        members: Members,
        clock: Clock,
    ) -> None:
        self._tournaments = tournaments
        self._reader = reader
        self._servers = servers
        self._channels = channels
        self._announcer = announcer
        self._members = members
        self._clock = clock
        self._resting: TTLCache[int, _Rested] = TTLCache(10_000, CARD_SECONDS, clock.steady)
        jobs.handle(SHOW_CARD, self._show_card)
        jobs.handle(SHOW_PODIUM, self._show_podium)

    async def card(self, tournament_id: int, *, can_attach: bool = False) -> Screen:
        tournament = await self._tournaments.load(tournament_id)
        tr, picture = await self._language(tournament), None
        # All at once, which spares each board a question of its own.
        users = [entrant.user for entrant in tournament.entrants if entrant.user]
        names = await self._members.names(tournament.place.guild_id, users)
        if can_attach and tournament.terms.format is Format.KNOCKOUT and tournament.round:
            picture = await asyncio.to_thread(bracket.picture, tr, tournament, names)
        return card_screen(tr, tournament, len(await self._tournaments.queued(tournament)), picture)

    async def honours(self, tr: Language, guild_id: int, user: int) -> list[str]:
        return words.title_lines(tr, await table.medals(self._reader, guild_id, user))

    async def open_thread(self, tournament: Tournament) -> int | None:
        """The id of a thread on its card, if one can be made. Raises TryAgain."""
        if not (tournament.terms.in_thread and tournament.message_id):
            return None
        name = words.plain_title(await self._language(tournament), tournament.terms)
        try:
            await self._channels.start_thread(
                tournament.place.channel_id, tournament.message_id, name
            )
        except Forbidden:
            return None
        return tournament.message_id

    async def _show_card(self, tournament_id: int) -> None:
        if rested := self._resting.get(tournament_id):
            # Whatever else changes until then shares that edit.
            await self._tournaments.owe(rested.card, rested.at - self._clock.steady())
            return
        tournament = await self._tournaments.load(tournament_id)
        card = job(SHOW_CARD, tournament)
        try:
            await (self._edit_card if tournament.message_id else self._post_card)(tournament)
        except Forbidden as refusal:
            if refusal.code == CHANNEL_GONE:
                await self._tournaments.change(tournament_id, Tournament.abandon)
            elif refusal.code in (MESSAGE_GONE, THREAD_ARCHIVED):
                await self._post_card(tournament)
        self._resting[tournament_id] = _Rested(card, self._clock.steady() + CARD_SECONDS)

    async def _edit_card(self, tournament: Tournament) -> None:
        place, draw = tournament.place, partial(self.card, tournament.id)
        assert tournament.message_id
        where = place.guild_id, place.channel_id, tournament.message_id
        try:
            await self._channels.edit_screen(*where, partial(draw, can_attach=place.can_attach))
        except Forbidden as refusal:
            if not (place.can_attach and refusal.code in UPLOAD_REFUSED):
                raise
            await self._channels.edit_screen(*where, draw)

    async def _post_card(self, tournament: Tournament) -> None:
        async def record(connection: Connection, message_id: int | None) -> None:
            if message_id:
                await table.shown_in(connection, tournament.id, message_id)

        if tournament.is_over:
            return
        place, draw = tournament.place, partial(self.card, tournament.id)
        # Known by the card that it replaces, so that each has a nonce of its own.
        post = Job(SHOW_CARD, tournament.message_id or tournament.id, place.guild_id)
        await self._announcer.post(post, place.channel_id, draw, record)
        if tournament.round and tournament.terms.format is Format.KNOCKOUT:
            await self._tournaments.owe(job(SHOW_CARD, tournament), CARD_SECONDS)  # its picture

    async def _show_podium(self, tournament_id: int) -> None:
        async def draw() -> Screen:
            latest = await self._tournaments.load(tournament_id)
            return podium_screen(await self._language(latest), latest)

        if not await table.is_announced(self._reader, tournament_id):
            place = (await self._tournaments.load(tournament_id)).place
            await self._announcer.post(
                Job(SHOW_PODIUM, tournament_id, place.guild_id),
                place.channel_id,
                draw,
                lambda connection, _: table.set_announced(connection, tournament_id),
            )

    async def _language(self, tournament: Tournament) -> Language:
        server = await self._servers.settings(tournament.place.guild_id)
        return language_for(server.language or tournament.place.locale)
