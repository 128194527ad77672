"""What the features share, and the lists through which they hear of each other."""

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
from catsgame.features.play.presses import Afterword
from catsgame.features.privacy.erasure import Eraser
from catsgame.features.records.commands import Honours
from catsgame.games.ai_turns import AiTurns
from catsgame.games.deadlines import Deadlines
from catsgame.games.events import finished
from catsgame.games.executor import Executor
from catsgame.games.servers import Servers
from catsgame.games.service import SHOW_BOARD, Games, Listeners
from catsgame.games.spec import GameIds
from catsgame.games.uptime import Uptime
from catsgame.runtime.clock import Clock
from catsgame.runtime.database.base import Database
from catsgame.runtime.jobs import Jobs
from catsgame.runtime.monitoring.metrics import Metrics
from catsgame.runtime.tasks import Tasks
from catsgame.settings import Config
from catsgame.sweep import Sweep

AnyBot = commands.Bot | commands.AutoShardedBot


class Parts:
    """Only ``assembly`` sees this class. Each part is handed just what it needs."""

    def __init__(
        self,
        bot: AnyBot,
        config: Config,
        database: Database,
        game_ids: GameIds,
        clock: Clock,
        guest: bool,
    ) -> None:
        self.bot, self.config, self.database, self.clock = bot, config, database, clock
        self.metrics = metrics = Metrics()
        self.tasks = tasks = Tasks(metrics)
        shards = gateway.served_by(bot)
        self.jobs = jobs = Jobs(database, shards, tasks, clock)
        self.servers = servers = Servers(database, config.games)

        self.listeners = Listeners(
            finished=lambda g: bot.dispatch("catsgame_finished", finished(g))
        )
        self.footnotes: list[Footnotes] = []
        self.afterwords: list[Afterword] = []
        self.honours: list[Honours] = []
        self.own_lines: list[Honours] = []
        self.erasers: list[Eraser] = []

        self.games = games = Games(database, game_ids, jobs, clock, self.listeners)
        self.executor = Executor(config, metrics.observe_ai)
        self.ai_turns = ai_turns = AiTurns(games, self.executor, tasks, config.ai.seconds)
        self.uptime = uptime = Uptime(database, games.clocks, jobs, tasks, clock)
        self.deadlines = Deadlines(database, games, ai_turns, tasks)

        self.link = link = Link(bot, metrics, clock, uptime.lost)
        self.painter = painter = Painter(config.games.variants, servers, self.footnotes, clock)
        self.members = members = Members(bot, tasks, clock)
        pacer = Pacer(len(shards.ids) / shards.count)
        self.channels = channels = Channels(bot, pacer, link, painter, members)
        self.announcer = Announcer(database, channels, clock)
        self.publisher = publisher = Publisher(games, ai_turns, painter, channels, tasks)
        jobs.handle(SHOW_BOARD, publisher.show)
        self.deadlines.checks += [publisher.show]
        self.sweep = Sweep(bot, database, link, uptime, self.deadlines, jobs, tasks, clock)
        self.boundary = Boundary(
            Admission(config.limits, clock), publisher, link, members, games.clocks, uptime,
            tasks, metrics, clock, ids.PREFIX if guest else "",
        )  # fmt: skip
        self.menu = Menu(self.boundary, config.games.variants)
