"""Keeping a server's champion role on the winner of its latest season, and on nobody before."""

from contextlib import suppress
from functools import partial

from catsgame.discord_io.roles import Roles
from catsgame.features.records.seasons import table
from catsgame.runtime.database.base import Connection, Database
from catsgame.runtime.jobs import Jobs, TryAgain
from catsgame.runtime.tasks import Tasks

CROWN = "crown"  # a job, whose subject is the server


class Crowning:
    def __init__(self, database: Database, jobs: Jobs, roles: Roles, tasks: Tasks) -> None:
        self._database = database
        self._roles = roles
        self._tasks = tasks
        jobs.handle(CROWN, self._crown, at_once=4)

    async def erase(self, connection: Connection, user: int) -> None:
        """The role is taken now, since no row may name them later. Taking it twice is harmless."""

        async def take(guild_id: int, role_id: int) -> None:
            with suppress(TryAgain):
                await self._roles.take(guild_id, user, role_id)

        for guild_id, role_id in await table.erase(connection, user):
            self._tasks.spawn("Taking a champion's role", take(guild_id, role_id))

    async def _crown(self, guild_id: int) -> None:
        async def note(connection: Connection) -> set[tuple[int, int]]:
            """Before the role is given, so that a kill leaves no wearer whom we do not know."""
            if not (role_id := (await table.plan(connection, guild_id)).role_id):
                return set()
            champions = await table.champions(connection, guild_id)
            for user in champions:
                await table.add_crown(connection, guild_id, user, role_id)
            return {(user, role_id) for user in champions}

        wanted = await self._database.transact(note)
        for user, role_id in await table.crowns_in(self._database.reader, guild_id) - wanted:
            if await self._roles.take(guild_id, user, role_id):
                gone = partial(table.remove_crown, guild_id=guild_id, user=user, role_id=role_id)
                await self._database.transact(gone)
        for user, role_id in wanted:
            await self._roles.give(guild_id, user, role_id)
