"""What the service costs with a million finished games stored, against ten thousand.

Boards, servers, players, standings, rivalries and settlements all grow with the games: there is a
server for each 100 games, the k-th busiest has a share of 1/k, one with g games has g^0.75 players,
and a few of those play most. Three games in five are against the AI. The live games stay at 1,000.
The busiest server is filled up to one ranked player for each hundred games, so 10,000.
Tallies are counted from the games, while ratings are drawn at random.

Each round acts as the player of a random stored game, so busy players and servers come up most.
The rows marked "busiest" always act as the busiest player of the busiest server. Rounds alternate
between the two databases, whose files are in the system's cache. CPU is the mean in this process,
without a PostgreSQL server's, and wall time is the median. Fails if a ratio is above 2, or if
ending that server's season makes a press take 100 ms longer than the median. The busiest server's
leaderboard may take 4 times as long: it has over 30 times the players, and a rank counts them.
"""

import argparse
import asyncio
import itertools
import math
import random
import statistics
import sys
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, contextmanager
from dataclasses import replace
from importlib import import_module
from unittest.mock import patch

from rich.console import Console
from rich.progress import track

from benchmarks.builds import cluster_if
from benchmarks.season_end import press_times
from catsgame.assembly import FEATURES, Assembly
from catsgame.delivery import messages, pacing
from catsgame.delivery.connectivity import WATCH_SECONDS
from catsgame.features.leaderboard.screens import leaderboard_screen
from catsgame.features.play import challenges
from catsgame.features.play.new_games import NewGames, Options
from catsgame.games import table as stored
from catsgame.games.game import AI, Place
from catsgame.games.spec import GameIds, GameSpec
from catsgame.interactions.board_messages import board_key
from catsgame.interactions.client import Bot
from catsgame.records import ranking_table
from catsgame.records import tables as records
from catsgame.records.standings import RatingChange, Rivalry, Settlement, Standing, Tally
from catsgame.rules.levels import Level
from catsgame.rules.position import Mark
from catsgame.rules.time_controls import TIME_CONTROLS
from catsgame.runtime.clock import Clock
from catsgame.runtime.database.base import Connection
from catsgame.runtime.database.opening import connect, open_for_play
from catsgame.runtime.languages import ENGLISH
from catsgame.runtime.shards import Shards
from catsgame.settings import Config
from catsgame.variants import VARIANTS
from tests.postgres import run_sql

TARGET, LONGEST_BOARD_TARGET, SEASON_MS = 2.0, 4.0, 100
LAST_PLAYER = 1
BATCH = 10_000
FIRST_ID = 1 << 60
VARIANT_SHARES = {"classic": 70, "ultimate": 15, "4x4": 10, "4x4x4": 5}
X_WINS = (0, 3, 1, 4, 2)


def shown(items, title):
    console = Console(stderr=True)
    return track(items, title, console=console, transient=True, disable=not console.is_terminal)


class Batched:
    """Stands in for a connection, so that storage's own writes go in many at a time."""

    def __init__(self, connection: Connection):
        self._connection = connection
        self._rows = defaultdict(list)

    async def execute(self, sql, *values):
        await self.execute_many(sql, [values])

    async def execute_many(self, sql, rows):
        self._rows[sql] += rows
        if len(self._rows[sql]) >= BATCH:
            await self.flush()

    async def flush(self):
        while self._rows:
            await self._connection.execute_many(*self._rows.popitem())


class History:
    """Who has played where."""

    def __init__(self, finished, live):
        self._rng = random.Random(1)
        self._finished, self._live = finished, live
        shares = [1 / rank for rank in range(1, max(1, finished // 100) + 1)]
        self._weights = list(itertools.accumulate(shares))
        self._sizes = [max(2, round((finished * s / self._weights[-1]) ** 0.75)) for s in shares]
        self._servers = [(self._snowflake(), self._snowflake()) for _ in shares]
        self._users = [self._snowflake() for _ in range(max(sum(self._sizes) // 2, self._sizes[0]))]
        self.busiest = self._place(0), self._member(0, 0), self._member(0, 1)

    def meeting(self):
        """A place and two of its players."""
        (server,) = self._rng.choices(range(len(self._sizes)), cum_weights=self._weights)
        size = self._sizes[server]
        x, o = (int(size * self._rng.random() ** 2) for _ in Mark)
        o = (o + (o == x)) % size
        return self._place(server), self._member(server, x), self._member(server, o)

    async def write(self, connection):
        batched, now = Batched(connection), time.time()
        endings = {variant: [self._play(variant) for _ in range(50)] for variant in VARIANT_SHARES}
        variants = self._rng.choices(list(endings), VARIANT_SHARES.values(), k=self._finished)
        tallies, rivalries = defaultdict(lambda: [Tally(), Tally()]), defaultdict(Tally)
        for number, variant in enumerate(shown(variants, "Storing games")):
            (place, x, o), game = self.meeting(), self._rng.choice(endings[variant])
            level = Level.MASTER if self._rng.random() < 0.6 else None
            game = replace(
                game, id=FIRST_ID + number, place=place, x=x, o=AI if level else o, level=level,
                ended_at=now - 30 * (self._finished - number),
            )  # fmt: skip
            await _store(batched, game)
            result = Tally(*(int(game.winner is mark) for mark in (Mark.X, None, Mark.O)))
            tallies[place.guild_id, x, variant][game.against_ai] += result
            if not game.against_ai:
                tallies[place.guild_id, o, variant][False] += result.reversed
                pair = (place.guild_id, variant, *sorted((x, o)))
                rivalries[pair] += result if x < o else result.reversed
                change = RatingChange(1500, 1510, False)
                await records.add_settlement(
                    batched, game.id, 0, Settlement(result, (change, change))
                )
        home = self.busiest[0].guild_id
        ranked = sum(key[::2] == (home, "classic") and t[0].games > 0 for key, t in tallies.items())
        for _ in range(ranked + 1, self._finished // 100):
            tallies[home, self._snowflake(), "classic"][False] += Tally(1)
        await records.save_standings(batched, home, Standing(LAST_PLAYER, "classic", 0, 5, 1))
        for (guild_id, user, variant), (people, ai) in tallies.items():
            mu, rated = self._rng.gauss(25, 4), people.games
            standing = Standing(user, variant, mu, 5, rated, rated, people, ai=ai, rated_at=now)
            await records.save_standings(batched, guild_id, standing)
        for (guild_id, variant, x, o), tally in rivalries.items():
            game = replace(endings[variant][0], place=Place(guild_id, 0), x=x, o=o)
            await records.save_rivalry(batched, game, 0, Rivalry(tally, tally.games))
        for number in range(self._live):
            spec = _spec("classic", *self.meeting(), "1d")
            await _store(batched, spec.game(FIRST_ID - 1 - number, now).seen(now))
        await batched.flush()

    def _play(self, variant):
        game = _spec(variant, Place(0, 0), 1, 2, "5m").game(0, 0)
        while not game.ending:
            cell = self._rng.choice(game.position.legal_moves())
            game = game.move(game.player(game.position.turn), cell, game.turn_count, 0)
        return game

    def _place(self, server):
        guild_id, first_channel = self._servers[server]
        return Place(guild_id, first_channel + self._rng.randrange(1 + self._sizes[server] // 20))

    def _member(self, server, rank):
        """Neighbouring runs of one list of users, so that many are in several servers."""
        return self._users[(self._servers[server][0] + rank) % len(self._users)]

    def _snowflake(self):
        return self._rng.getrandbits(60)


def _spec(variant, place, x, o, clock):
    return GameSpec(variant=variant, place=place, x=x, o=o, time_control=TIME_CONTROLS[clock])


async def _store(connection, game):
    """Store a game, and a board that is up to date."""
    await stored.insert(connection, game)
    where = game.place.guild_id, game.place.channel_id, game.id
    await messages.add(connection, messages.MessageRow(board_key(game.id), *where, shown=0))


async def _show(bot, game):
    """Note a game's board as shown, as an answer does. Its message has the game's id."""
    key = board_key(game.id)
    await bot.outbox.edit(key, game.id, game.version, _no_request, lambda: bot.games.shown(game))


async def sweep(bot):
    """The sweep, without its questions to Discord."""
    now = time.time()
    await bot.deadlines.soonest(Shards(), now + WATCH_SECONDS)
    await bot.uptime.beat(Shards())
    await bot.deadlines.serve(Shards(), now)
    await bot.jobs.rows.serve()
    await bot.reconciler.rows.serve()
    await bot.idle()


@asynccontextmanager
async def started(location):
    """The bot's parts, with a client that never logs in, and whose edits go nowhere."""
    config = Config(limits={"games_per_user": 1000, "games_per_channel": 1000})
    async with open_for_play(location, Shards()) as database:
        ids = GameIds(0, await stored.highest_id(database.reader))
        bot = Assembly(Bot(config.shards), config, database, ids, Clock(), as_extension=False)
        for name in FEATURES:
            if name != "play":  # which has no part in the sweep but for its one job
                import_module(f"catsgame.features.{name}").setup(bot)
        bot.new_games = NewGames(bot)
        bot.channels.edit, bot.places.is_known = _no_request, lambda place: True
        await sweep(bot)
        yield bot
        await bot.tasks.close()


async def _no_request(*_):
    pass


class Subject:
    """One database and its timings."""

    def __init__(self, location, finished, live=1000):
        self.location = location
        self.history = History(finished, live)
        self.cpu, self.wall = defaultdict(list), defaultdict(list)

    async def build(self):
        async with open_for_play(self.location, Shards()) as database:
            await database.transact(self.history.write)

    async def describe(self):
        async with connect(self.location) as database, database.snapshot() as view:
            tables = ("games", "messages", "settlements", "standings", "rivalries")
            counts = {t: await view.value(f"SELECT COUNT(*) FROM {t}") for t in tables}
            for name, column in (("servers", "guild_id"), ("players", "user_id")):
                counts[name] = await view.value(f"SELECT COUNT(DISTINCT {column}) FROM standings")
            board = ranking_table.Leaderboard(self.history.busiest[0].guild_id, 0, "classic", 0)
            counts["on the longest leaderboard"] = len(
                await ranking_table.listed(view, board, 0, 1 << 30)
            )
        return ", ".join(f"{count:,} {name}" for name, count in counts.items())

    @contextmanager
    def timed(self, name):
        cpu, wall = time.process_time(), time.perf_counter()
        yield
        self.wall[name].append(time.perf_counter() - wall)
        self.cpu[name].append(time.process_time() - cpu)

    async def round(self, service):
        place, x, o = self.history.meeting()
        games, reader = service.games, service.database.reader
        with self.timed("start a game"):
            game = await _challenge(service, place, x, o)
            await challenges.came_to_nothing(reader, x, o, 0)
        with self.timed("accept it"), service.boards.answering(game.id):
            await _show(service, await service.new_games.accept(await games.load(game.id), o))
        for seen, (user, cell) in enumerate(zip(itertools.cycle((x, o)), X_WINS)):
            name = "press that ends it" if cell == X_WINS[-1] else "press"
            with self.timed(name), service.boards.answering(game.id):
                game = await games.change(await games.load(game.id), _move(user, cell, seen))
                if game.ending:
                    await records.settlements(reader, game.id)
                await _show(service, game)
        with self.timed("sweep"):
            await sweep(service)
        game = await _challenge(service, place, x, o)
        with service.boards.answering(game.id):
            await _show(service, await games.change(game, lambda g, now: _timed_out(g, o, now)))
        with self.timed("sweep with a timeout"):
            await sweep(service)
        assert (await games.load(game.id)).ending
        await self._look(service, "", *self.history.meeting())
        await self._look(service, ", busiest", *self.history.busiest)
        with self.timed("leaderboard, busiest, last"):
            await _leaderboard(service, self.history.busiest[0], LAST_PLAYER)

    async def start_up(self):
        async with AsyncExitStack() as stack:
            with self.timed("start-up"):
                await stack.enter_async_context(started(self.location))

    async def _look(self, service, who, place, user, other):
        reader = service.database.reader
        with self.timed(f"stats{who}"):
            await records.standings(reader, place.guild_id, user)
            await records.rivalries(reader, place.guild_id, other, user)
        with self.timed(f"leaderboard{who}"):
            await _leaderboard(service, place, user)
        with self.timed(f"review's autocomplete{who}"):
            await service.games.recent(user, place.guild_id, 25)
        with self.timed(f"/ttt games{who}"):
            await service.games.live_for(user)


async def _challenge(service, place, x, o):
    game = await service.new_games.start(place, x, Options(o, side="X"), service.games.new_id())
    await service.outbox.posted(board_key(game.id), game.id, game.version)
    return game


async def _leaderboard(service, place, user):
    """All that the command does, short of sending its answer."""
    ranking = service.ranking
    board = ranking.board(place.guild_id, 0, "classic")
    page, own = await ranking.page(board, 0), await ranking.own_row(board, user)
    latest = [
        p for slot in service.slots.periods for p in await slot(ENGLISH, place.guild_id, None)
    ]
    leaderboard_screen(ENGLISH, page, None, own, latest, list(VARIANTS))


def _move(user, cell, seen):
    return lambda game, now: game.move(user, cell, seen, now)


def _timed_out(challenge, o, now):
    game = challenge.accept(o, now)
    game = game.move(game.x, 4, 0, now).move(game.o, 0, 1, now).seen(now)
    return replace(game, timer=replace(game.timer, deadline=now - 1))


async def measure(small, large, rounds):
    async with started(small.location) as on_small, started(large.location) as on_large:
        turns = [(small, on_small), (large, on_large)]
        for _ in shown(range(rounds), "Playing"):
            turns.reverse()
            for subject, service in turns:
                await subject.round(service)
    for _ in range(15):
        await small.start_up()
        await large.start_up()


def print_ratios(small, large):
    """Returns what misses the target."""
    print(f"\n{'milliseconds':<32}{'CPU':>10}{'':>18}{'wall':>10}")
    print(f"{'':<32}" + f"{'small':>10}{'large':>9}{'ratio':>9}" * 2)
    missed = Counter()
    for name in small.cpu:
        cpu = [1000 * statistics.mean(subject.cpu[name]) for subject in (small, large)]
        wall = [1000 * statistics.median(subject.wall[name]) for subject in (small, large)]
        print(f"{name:<32}" + "".join(f"{a:>10.2f}{b:>9.2f}{b / a:>9.2f}" for a, b in (cpu, wall)))
        target = LONGEST_BOARD_TARGET if name.startswith("leaderboard, busiest") else TARGET
        missed[name] = sum(b > target * a for a, b in (cpu, wall))
    return list(+missed)


async def table_scans(url):
    """As the server counted them, so whatever plans it really chose."""
    async with connect(url) as database:
        sql = "SELECT relname, seq_scan FROM pg_stat_user_tables WHERE n_live_tup > 1000"
        return Counter(dict(await database.reader.fetch(sql)))


async def run(options, folder, cluster):
    subjects = []
    for name, finished in (("small", options.small), ("large", options.large)):
        location = await cluster.new_database(name) if cluster else f"{folder}/{name}.db"
        subjects.append(subject := Subject(location, finished))
        await subject.build()
        if cluster:
            await run_sql(location, "VACUUM ANALYZE")  # as autovacuum would have long since
        print(f"{name}: {await subject.describe()}", flush=True)
    small, large = subjects
    if cluster:
        await asyncio.sleep(1)  # a session's counts come in just after it ends
        before = await table_scans(large.location)
    with patch.multiple(pacing, PER_SECOND=math.inf, CHANNEL_INTERVAL=0, OLD_CHANNEL_INTERVAL=0):
        await measure(small, large, options.rounds)
    missed = print_ratios(small, large)
    if cluster:
        scans = await table_scans(large.location) - before
        print(f"\nScans of tables with over 1,000 rows: {dict(scans) or 'none'}")
        missed += [f"scans of {table}" for table in scans]
    median, calm, ending = await press_times(large.location, large.history.busiest[0].guild_id)
    print(f"\nA press: {median:.0f} ms, at most {calm:.0f}, or {ending:.0f} as a season ends")
    missed += ["a season's end"] * (ending - median > SEASON_MS)
    return missed


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--small", type=int, default=10_000, help="finished games")
    parser.add_argument("--large", type=int, default=1_000_000, help="finished games")
    parser.add_argument("--rounds", type=int, default=300)
    parser.add_argument("--postgres", action="store_true", help="on a throwaway cluster")
    options = parser.parse_args()
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="catsgame-"))
        cluster = stack.enter_context(cluster_if(options.postgres))
        missed = asyncio.run(run(options, folder, cluster))
    sys.exit(f"Above the target: {'; '.join(missed)}" if missed else 0)


if __name__ == "__main__":
    main()
