"""Starting and ending seasons. Either is a row or two, however many have played."""

from collections.abc import Callable
from dataclasses import replace

from catsgame.features.records.seasons import table
from catsgame.features.records.seasons.crowning import CROWN
from catsgame.features.records.seasons.finale import FINALE
from catsgame.features.records.seasons.season import Plan, Season, Stage, period_around
from catsgame.features.records.settling import settle_between_people
from catsgame.games.game import RESULTS, Game
from catsgame.games.refusals import Refusal, Why
from catsgame.runtime.clock import Clock
from catsgame.runtime.database.base import Connection, Database
from catsgame.runtime.jobs import Job, Jobs

END_SEASON = "end_season"  # a job, whose subject is the server


class Calendar:
    def __init__(self, database: Database, jobs: Jobs, clock: Clock) -> None:
        self._database = database
        self._jobs = jobs
        self._clock = clock
        jobs.handle(END_SEASON, self._end_if_due, at_once=16)  # every server's is at one moment

    async def game_ended(self, connection: Connection, game: Game) -> None:
        counts = game.ending in RESULTS and game.could_be_rated
        if counts and (season := await self._running(connection, game.place.guild_id)):
            await settle_between_people(connection, game, season.number)

    async def change_plan(self, guild_id: int, change: Callable[[Plan], Plan]) -> None:
        async def store(connection: Connection) -> None:
            season = await self._running(connection, guild_id)
            new = change(old := await table.plan(connection, guild_id))
            await table.save_plan(connection, guild_id, new)
            if new.months and new.months != old.months:
                now = self._clock.now()
                if not season:
                    before = await table.latest(connection, guild_id, 1)
                    season = Season(guild_id, before[0].number + 1 if before else 1, now, now)
                ends_at = period_around(now, new.months)[1]
                await self._run(connection, replace(season, ends_at=ends_at))
            if new.role_id != old.role_id:
                await self._jobs.schedule(connection, [Job(CROWN, guild_id, guild_id)])

        await self._database.transact(store)

    async def end_now(self, guild_id: int, number: int) -> None:
        async def end(connection: Connection) -> None:
            season = await self._running(connection, guild_id)
            if not season or season.number != number:
                raise Refusal(Why.SEASON_OVER)
            await self._end(connection, replace(season, ends_at=self._clock.now()))

        await self._database.transact(end)

    async def _end_if_due(self, guild_id: int) -> None:
        async def look(connection: Connection) -> None:
            if season := await self._running(connection, guild_id):
                await self._run(connection, season)  # in case the clock has been set back

        await self._database.transact(look)

    async def _running(self, connection: Connection, guild_id: int) -> Season | None:
        """A result may come between a season's end and its job, and then belongs to the next."""
        season = await table.running(connection, guild_id)
        if season and season.ends_at <= self._clock.now():
            return await self._end(connection, season)
        return season

    async def _end(self, connection: Connection, season: Season) -> Season | None:
        """Returns the next. Periods in which the bot was never up get no season."""
        guild_id = season.guild_id
        await table.save(connection, replace(season, stage=Stage.ENDED))
        await self._jobs.schedule(connection, [Job(FINALE, guild_id, guild_id)])
        if not (months := (await table.plan(connection, guild_id)).months):
            return None
        start, end = period_around(self._clock.now(), months)
        following = Season(guild_id, season.number + 1, max(start, season.ends_at), end)
        await self._run(connection, following)
        return following

    async def _run(self, connection: Connection, season: Season) -> None:
        await table.save(connection, season)
        job = Job(END_SEASON, season.guild_id, season.guild_id)
        await self._jobs.schedule(connection, [job], season.ends_at - self._clock.now())
