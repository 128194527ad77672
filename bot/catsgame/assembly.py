"""Putting the game together on a bot, and taking it off again. Both kinds of bot use this."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial
from typing import Any

import discord
from discord.app_commands import CommandLimitReached, ContextMenu
from discord.ext import commands

from catsgame.discord_io import gateway, ids
from catsgame.discord_io.admission import Admission
from catsgame.discord_io.announcer import Announcer
from catsgame.discord_io.boundary import Boundary
from catsgame.discord_io.channels import Channels
from catsgame.discord_io.link import Link
from catsgame.discord_io.members import Members
from catsgame.discord_io.menu import Menu
from catsgame.discord_io.pacing import Pacer
from catsgame.discord_io.painter import Footnotes, Painter
from catsgame.discord_io.publisher import Publisher
from catsgame.discord_io.roles import Roles
from catsgame.discord_io.tokens import Tokens
from catsgame.features.admin.commands import Admin
from catsgame.features.admin.tidying import Tidying
from catsgame.features.coach.analyses import Analyses
from catsgame.features.coach.commands import Coach
from catsgame.features.moderation import log as moderation_log
from catsgame.features.moderation.commands import Moderation
from catsgame.features.moderation.deeds import Deeds
from catsgame.features.notices import table as notice_table
from catsgame.features.notices.schedule import Schedule
from catsgame.features.notices.sending import Notices
from catsgame.features.play import commands as play
from catsgame.features.play import matches
from catsgame.features.play.challenges import Notifications
from catsgame.features.play.lobby import Lobby
from catsgame.features.play.own_games import OwnGames
from catsgame.features.play.presses import Presses
from catsgame.features.play.resigning import Resigning
from catsgame.features.play.starting import Starting
from catsgame.features.preferences.commands import Choices
from catsgame.features.privacy.commands import Privacy
from catsgame.features.privacy.erasure import Erasure
from catsgame.features.puzzles import table as puzzle_table
from catsgame.features.puzzles.bank import Bank
from catsgame.features.puzzles.commands import Puzzles
from catsgame.features.puzzles.posts import Posts
from catsgame.features.puzzles.tries import Tries
from catsgame.features.records import corrections, settling
from catsgame.features.records.commands import Honours, Records
from catsgame.features.records.leaderboard.commands import Leaderboards
from catsgame.features.records.leaderboard.ranking import Ranking
from catsgame.features.records.seasons.calendar import Calendar
from catsgame.features.records.seasons.commands import Seasons
from catsgame.features.records.seasons.crowning import Crowning
from catsgame.features.records.seasons.finale import Finale
from catsgame.features.records.seeding import strengths
from catsgame.features.rules.commands import Rules
from catsgame.features.tournaments.boards import Boards
from catsgame.features.tournaments.commands import Creating
from catsgame.features.tournaments.director import Director
from catsgame.features.tournaments.herald import Herald
from catsgame.features.tournaments.listeners import TournamentListeners
from catsgame.features.tournaments.presses import TournamentPresses
from catsgame.features.tournaments.service import Tournaments
from catsgame.games import preferences, table
from catsgame.games.ai_turns import AiTurns
from catsgame.games.deadlines import Deadlines
from catsgame.games.events import finished
from catsgame.games.executor import Executor
from catsgame.games.servers import Servers
from catsgame.games.service import SHOW_BOARD, Games, Listeners
from catsgame.games.spec import GameIds
from catsgame.games.uptime import Uptime
from catsgame.runtime.clock import Clock
from catsgame.runtime.database.base import Database, StorageError
from catsgame.runtime.database.opening import open_for_play
from catsgame.runtime.jobs import Jobs
from catsgame.runtime.languages import languages
from catsgame.runtime.monitoring.metrics import Metrics
from catsgame.runtime.monitoring.server import serve
from catsgame.runtime.tasks import Tasks
from catsgame.settings import Config, ConfigError
from catsgame.sweep import Sweep

log = logging.getLogger(__name__)
AnyBot = commands.Bot | commands.AutoShardedBot


class Assembly:
    """Makes each part and hands it what it needs. No part knows of this class."""

    def __init__(
        self,
        bot: AnyBot,
        config: Config,
        database: Database,
        game_ids: GameIds,
        clock: Clock,
        guest: bool,
    ) -> None:
        self._bot = bot
        self._config = config
        self.database = database
        self.metrics = metrics = Metrics()
        self.tasks = tasks = Tasks(metrics)
        shards = gateway.served_by(bot)
        self.jobs = jobs = Jobs(database, shards, tasks, clock)
        servers = Servers(database, config.games)

        listeners = Listeners(finished=lambda g: bot.dispatch("catsgame_finished", finished(g)))
        self.games = games = Games(database, game_ids, jobs, clock, listeners)
        self._executor = executor = Executor(config, metrics.observe_ai)
        self._ai_turns = ai_turns = AiTurns(games, executor, tasks, config.ai.seconds)
        self.uptime = uptime = Uptime(database, games.clocks, jobs, tasks, clock)
        self.deadlines = deadlines = Deadlines(database, games, ai_turns, tasks)

        self.link = link = Link(bot, metrics, clock, uptime.lost)
        footnotes: list[Footnotes] = []
        painter = Painter(config.games.variants, servers, footnotes, clock)
        members = Members(bot, tasks, clock)
        channels = Channels(bot, Pacer(len(shards.ids) / shards.count), link, painter, members)
        publisher = Publisher(games, ai_turns, painter, channels, tasks)
        jobs.handle(SHOW_BOARD, publisher.show)
        self.sweep = Sweep(bot, database, link, uptime, deadlines, jobs, tasks, clock)
        self.boundary = Boundary(
            Admission(config.limits, clock), publisher, link, members, games.clocks, uptime,
            tasks, metrics, clock, ids.PREFIX if guest else "",
        )  # fmt: skip

        # Where one feature must hear of another.
        honours: list[Honours] = []
        bank, announcer = Bank(config.games.variants), Announcer(database, channels, clock)
        posts = Posts(database, bank, jobs, announcer, channels, clock)
        tries = Tries(database, bank, clock, posts.solved)
        puzzles = Puzzles(database.reader, bank, tries, painter)
        servers.listeners += [posts.settings_changed]
        records = Records(database.reader, painter, honours, [puzzles.stats_lines])
        self.ranking = ranking = Ranking(database, members.presence, clock)
        self.calendar = calendar = Calendar(database, jobs, clock)
        honours += [Finale(database, jobs, ranking, announcer, servers).honours]
        crowning = Crowning(database, jobs, Roles(bot, link), tasks)
        schedule = Schedule(jobs)
        notices = Notices(database, games, jobs, channels, painter)
        listeners.turns_began += [schedule.turns_began]
        listeners.ended += [
            settling.settle,
            calendar.game_ended,
            partial(schedule.game_ended, games.clocks),
            partial(matches.go_on, games),
            Tidying(servers, jobs, publisher).game_ended,
        ]
        listeners.voided += [corrections.take_back]
        footnotes += [records.footnotes]
        afterwords = [notices.explain]
        erasers = [
            settling.erase,
            notice_table.erase,
            preferences.erase,
            puzzle_table.erase,
            crowning.erase,
            moderation_log.erase,
        ]

        tournaments = Tournaments(database, games, jobs, strengths)
        herald = Herald(
            tournaments, database.reader, jobs, servers, channels, announcer, members, clock
        )
        Director(
            tournaments, games, jobs, herald,
            hears=lambda guild_id: uptime.hears(guild_id, bot.shard_count or 1),
            finished=partial(bot.dispatch, "catsgame_tournament_finished"),
        )  # fmt: skip
        news, boards = TournamentListeners(tournaments, jobs), Boards(tournaments, games)
        listeners.turns_began += [news.turns_began]
        listeners.ended += [news.game_ended]
        listeners.voided += [news.game_voided]
        listeners.barred += [news.member_barred]
        uptime.listeners += [news.time_lost]
        erasers += [news.erase]
        deadlines.checks += [publisher.show]
        publisher.rescuers += [boards.rescue]
        footnotes.insert(0, boards.footnotes)
        honours += [herald.honours]

        self._menu = menu = Menu(self.boundary, config.games.variants)
        self.lobby = lobby = Lobby(config, database, games, servers, executor, jobs)
        presses, tokens = Presses(games, publisher, afterwords), Tokens(clock)
        pings = Notifications(database.reader, clock)
        starting = Starting(games, lobby, pings, servers, publisher, presses)
        play.add_tictactoe(menu, starting)
        play.add_own_games(menu, OwnGames(games, publisher, tokens))
        for feature in (
            presses,
            Resigning(games, presses, tokens),
            Rules(config.games.variants, servers, painter),
            records,
            Coach(
                games, Analyses(executor, config.ai.seconds), servers, painter, starting.practise
            ),
            Leaderboards(database.reader, ranking, servers, config.games.variants, clock),
            puzzles,
            Choices(database, games),
            Privacy(Erasure(database, games, jobs, erasers), publisher),
            Admin(config, games, servers),
            Moderation(
                database.reader, games, Deeds(database, games, jobs, corrections.reset_ratings)
            ),
            Seasons(database.reader, calendar),
            Creating(tournaments, herald, servers, config.games),
            TournamentPresses(tournaments, games, servers),
        ):
            feature.add_to(menu)

    async def attach(self, stack: AsyncExitStack) -> None:
        """Everything started here is stopped by ``stack``, in reverse order."""
        bot = self._bot
        stack.callback(self._executor.close)
        stack.push_async_callback(self._save_clocks)
        stack.push_async_callback(self.tasks.close)
        if self._config.http.port:
            await self._serve_http(stack)
        for command in self._menu.commands:
            try:
                bot.tree.add_command(command)
            except CommandLimitReached:
                if not isinstance(command, ContextMenu):
                    raise
                log.warning("This bot's user menu is full, so it has no %r", command.name)
                continue
            kind = getattr(command, "type", discord.AppCommandType.chat_input)
            stack.callback(bot.tree.remove_command, command.name, type=kind)
        is_sharded = isinstance(bot, discord.AutoShardedClient)
        listeners: dict[str, Any] = {
            "on_interaction": self.boundary.on_interaction,
            "on_shard_disconnect" if is_sharded else "on_disconnect": self._disconnected,
        }
        for event, listener in listeners.items():
            bot.add_listener(listener, event)
            stack.callback(bot.remove_listener, listener, event)
        stack.push_async_callback(self.boundary.drain)
        self.sweeping = self.tasks.spawn("The sweep", self.sweep.run())
        self.tasks.spawn("Compiling the engines", self._warm_up())

    async def _disconnected(self, shard_id: int | None = None) -> None:
        self.uptime.lost(shard_id or self._bot.shard_id or 0)

    async def _save_clocks(self) -> None:
        with suppress(StorageError):  # then those turns get a fresh clock at the next start
            await self.games.clocks.save()

    async def _warm_up(self) -> None:
        # Not wait_until_ready: a host may load us before login, when that raises.
        while not gateway.connected(self._bot).ids:
            await asyncio.sleep(0.25)
        self.tasks.spawn("Greeting the gateway", self.link.greet())
        await self._ai_turns.warm_up(self._config.games.variants)

    async def _serve_http(self, stack: AsyncExitStack) -> None:
        def health() -> dict[str, bool]:
            return {**self.link.health(), "database": self.sweep.healthy}

        async def refresh() -> None:
            for lane in self._executor.lanes:
                self.metrics.ai_queue.labels(lane.name).set(len(lane))
            with suppress(StorageError):  # the other metrics matter most just then
                live = await table.count_live(self.database.reader, gateway.served_by(self._bot))
                self.metrics.live_games.set(live)

        http = self._config.http
        try:
            await stack.enter_async_context(
                serve(http.host, http.port, self.metrics, health, refresh)
            )
        except OSError as error:
            raise ConfigError(
                f"Cannot serve HTTP on {http.host}:{http.port}: {error.strerror}."
                " Change http.host or http.port."
            ) from None


@asynccontextmanager
async def assembled(
    bot: AnyBot, config: Config, *, guest: bool, clock: Clock | None = None
) -> AsyncIterator[Assembly]:
    """Raises ConfigError or StorageError, and then leaves the bot as it was."""
    async with AsyncExitStack() as stack:
        shards = gateway.served_by(bot)
        database = await stack.enter_async_context(open_for_play(config.database, shards))
        await asyncio.to_thread(languages)
        game_ids = GameIds(min(shards.ids), await table.highest_id(database.reader))
        assembly = Assembly(bot, config, database, game_ids, clock or Clock(), guest)
        await assembly.attach(stack)
        yield assembly
