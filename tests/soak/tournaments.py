"""A channel in which one tournament follows another, and the checks on what they leave behind."""

import asyncio
import itertools
import math
from collections import Counter, defaultdict

from catsgame.discord_io.ids import Action, ButtonId
from catsgame.features.tournaments.terms import Format
from catsgame.games.game import RESULTS, Ending
from tests.end_to_end.hall import podiums
from tests.end_to_end.table import MANAGER
from tests.fake_discord import APP_PERMISSIONS, CREATE_THREADS, GUILD, Place
from tests.soak.findings import PATIENCE, eventually
from tests.soak.players import USERS, Table, pick

# Resignations and draws come often, so that a tournament ends within a few lives.
WEIGHTS = {Action.MOVE: 100, Action.FOCUS: 10, Action.DRAW: 20, Action.GIVE_UP: 30}
VARIANTS = ("classic", "classic", "ultimate")
LIVE = "phase IN ('open', 'running')"


async def press(world, user, tournament, action, argument=""):
    """Without its card, which may be out of date or deleted."""
    number, channel_id = tournament
    if place := world.fake.places.get(channel_id):
        button = str(ButtonId(action, number, 0, argument))
        await world.presses.send(world.presses.forge(user, place, button))


class Venue(Table):
    def __init__(self, world, number):
        self._has_threads = number % 2 == 0
        self._formats = itertools.islice(itertools.cycle(Format), number, None)
        super().__init__(world, f"venue {number}", "channel", None)

    async def _act(self):
        world, rng = self._world, self._rng
        if self._place.channel_id not in world.fake.places:
            self._place = self._new_place()
        sql = f"SELECT id, channel_id, phase FROM tournaments WHERE channel_id = ? AND {LIVE}"
        if not (live := world.journal.rows(sql, self._place.channel_id)):
            options = {"format": next(self._formats).value, "variant": rng.choice(VARIANTS)}
            await world.presses.slash(MANAGER, "ttt-admin tournament", self._place, **options)
            return
        *tournament, phase = live[0]
        if phase == "open":
            entrants = rng.sample(USERS, rng.randint(2, 5))
            await asyncio.gather(*(press(world, u, tournament, Action.JOIN) for u in entrants))
            await press(world, MANAGER, tournament, Action.BEGIN)
        elif rng.random() < 0.1:
            action = rng.choice((Action.JOIN, Action.JOIN, Action.WITHDRAW))
            await press(world, rng.choice(USERS), tournament, action)
        elif rng.random() < 0.01:
            await press(world, MANAGER, tournament, Action.EXPEL, str(rng.choice(USERS).id))
        else:
            await asyncio.gather(*map(self._play, world.boards.all()))

    async def _play(self, board):
        game = self._world.boards.game_on(board)
        is_here = self._place.channel_id in (board.place.channel_id, board.place.parent_id)
        if game and is_here and not game.ending:
            await self._press(board, game, *pick(self._rng, board, game, WEIGHTS))

    def _new_place(self):
        fake, allowed = self._world.fake, APP_PERMISSIONS | CREATE_THREADS * self._has_threads
        return fake.admin.add_channel(Place(fake.snowflake(), GUILD.guild_id, None, allowed))


async def let_them_end(world):
    """With nobody playing, each must come to its end by forfeits."""
    journal = world.journal
    for tournament in journal.rows("SELECT id, channel_id FROM tournaments WHERE phase = 'open'"):
        await press(world, MANAGER, tournament, Action.CALL_OFF, "yes")

    def unfinished():
        unannounced = "phase = 'running' OR (phase = 'finished' AND NOT announced)"
        return journal.rows(f"SELECT id, format, phase FROM tournaments WHERE {unannounced}")

    done = await eventually(lambda: not unfinished(), 4 * PATIENCE)
    world.findings.check("every tournament ends by itself", done, unfinished())
    posted = Counter(int(p.controls()[0]["custom_id"].split(":")[2]) for p in podiums(world.fake))
    for number, channel_id in journal.rows(
        "SELECT id, channel_id FROM tournaments WHERE announced"
    ):
        if channel_id in world.fake.places:  # and a lost permission can cost a podium
            world.findings.check("no podium is posted twice", posted[number] <= 1, number)
            world.findings.count("Tournaments", "podiums posted", posted[number])


def audit_tournaments(journal, first_shown, findings):
    games = {game.id: game for game in journal.games("parent LIKE 'pairing:%'") if game}
    for number, format, phase in journal.rows("SELECT id, format, phase FROM tournaments"):
        findings.count("Tournaments", f"{format}, {phase}")
        sql = "SELECT seed, user_id FROM entrants WHERE tournament_id = ?"
        users, rounds, met = dict(journal.rows(sql, number)), defaultdict(list), Counter()
        for round_number, first, second, ids, results, outcome in journal.rows(
            "SELECT round, first_seed, second_seed, games, results, outcome FROM pairings"
            " WHERE tournament_id = ?",
            number,
        ):
            rounds[round_number] += filter(None, (first, second))
            met[frozenset((first, second))] += 1
            played = [games.pop(int(game_id), None) for game_id in ids.split()]
            wanted = [_result(game, users[first]) for game in played]
            stored = results.split()
            if outcome and stored[-1:] == ["nothing"]:  # its pairing may have closed before it
                wanted[-1] = "nothing"
            findings.check("a pairing holds its games' results", stored == wanted, (stored, played))
            for game in filter(None, played):
                if game.ending is Ending.ABORTED and game.on_screen and phase != "abandoned":
                    seen = game.ended_at - first_shown.get((game.id, game.turn_count), math.inf)
                    findings.check("a no-show had a whole clock", seen >= game.clock, game)
        in_order = sorted(rounds) == list(range(1, len(rounds) + 1))
        once = all(len(seeds) == len(set(seeds)) for seeds in rounds.values())
        findings.check("no round is skipped or paired twice", in_order and once, dict(rounds))
        if format != Format.ARENA:
            findings.check("nobody meets twice", set(met.values()) <= {1}, met)
    findings.check("every tournament game is in a pairing", not games, list(games))


def _result(game, first):
    if not game or game.ending not in RESULTS:
        return "nothing"
    if not game.winner:
        return "draw"
    return "first" if game.player(game.winner) == first else "second"
