"""After a season's end: its titles are given, and its podium is announced. Each is done once."""

from dataclasses import replace

from catsgame.discord_io.announcer import Announcer
from catsgame.discord_io.parts import Screen
from catsgame.features.records.leaderboard.ranking import Ranking
from catsgame.features.records.leaderboard.table import variants_played
from catsgame.features.records.seasons import table
from catsgame.features.records.seasons.crowning import CROWN
from catsgame.features.records.seasons.screens import podium_screen
from catsgame.features.records.seasons.season import Season, Stage, Title
from catsgame.features.records.seasons.words import title_lines
from catsgame.games.servers import Servers
from catsgame.runtime.database.base import Connection, Database
from catsgame.runtime.jobs import Job, Jobs, TryAgain
from catsgame.runtime.languages import Language, language_for
from catsgame.variants import VARIANTS

FINALE = "season_finale"  # a job, whose subject is the server
PODIUM = 3
# How often titles wait for Discord to say who is still a member: about four minutes in all.
MOST_WAITS = 7


class Finale:
    def __init__(
        self,
        database: Database,
        jobs: Jobs,
        ranking: Ranking,
        announcer: Announcer,
        servers: Servers,
    ) -> None:
        self._database = database
        self._jobs = jobs
        self._ranking = ranking
        self._announcer = announcer
        self._servers = servers
        self._waits: dict[int, int] = {}  # by server
        jobs.handle(FINALE, self._hold, at_once=8)

    async def honours(self, tr: Language, guild_id: int, user: int) -> list[str]:
        return title_lines(tr, await table.titles_of(self._database.reader, guild_id, user))

    async def _hold(self, guild_id: int) -> None:
        for season in await table.unannounced(self._database.reader, guild_id):
            if season.stage is Stage.ENDED:
                season = await self._give_titles(season)
            await self._announce(season)

    async def _give_titles(self, season: Season) -> Season:
        guild_id, titles = season.guild_id, list[Title]()
        for variant in await variants_played(self._database.reader, guild_id, season.number):
            page = await self._ranking.page(
                self._ranking.board(guild_id, season.number, variant), 0
            )
            if not page.is_checked and (waits := self._waits.get(guild_id, 0)) < MOST_WAITS:
                self._waits[guild_id] = waits + 1
                raise TryAgain
            titles += [
                Title(standing.user_id, season.number, variant, place)
                for place, standing in page.rows
                if place <= PODIUM and variant in VARIANTS
            ]
        self._waits.pop(guild_id, None)
        titled = replace(
            season, stage=Stage.TITLED, main_variant=titles[0].variant if titles else None
        )

        async def store(connection: Connection) -> None:
            await table.add_titles(connection, guild_id, titles)
            await table.save(connection, titled)
            await self._jobs.schedule(connection, [Job(CROWN, guild_id, guild_id)])

        await self._database.transact(store)
        return titled

    async def _announce(self, season: Season) -> None:
        reader, guild_id = self._database.reader, season.guild_id
        plan = await table.plan(reader, guild_id)

        async def draw() -> Screen:
            tr = language_for((await self._servers.settings(guild_id)).language or plan.locale)
            titles = await table.titles_in(reader, guild_id, season.number)
            return podium_screen(tr, season, titles, await table.running(reader, guild_id))

        async def record(connection: Connection, _: int | None = None) -> None:
            await table.save(connection, replace(season, stage=Stage.ANNOUNCED))

        # A server that has stopped playing gets no monthly reminder of it.
        if plan.channel_id and season.main_variant:
            post = Job(f"podium {season.number}", guild_id, guild_id)
            await self._announcer.post(post, plan.channel_id, draw, record)
        else:
            await self._database.transact(record)
