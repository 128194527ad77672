"""A sample of each screen, between the users ``x`` and ``o``. A tournament has others too."""

import random
import tempfile
import time
from contextlib import asynccontextmanager
from dataclasses import replace

from catsgame.analysis import coach
from catsgame.analysis.move_values import evaluate
from catsgame.delivery.looks import Look
from catsgame.delivery.screen import Screen
from catsgame.features.admin import screens as settings
from catsgame.features.admin.time_zone import zone_page
from catsgame.features.coach.screens import answers, review
from catsgame.features.coach.subjects import Subject
from catsgame.features.explorer.screens import explorer_screen
from catsgame.features.explorer.view import View
from catsgame.features.home.screens import home_screen
from catsgame.features.leaderboard.screens import leaderboard_screen
from catsgame.features.lessons.courses import COURSES
from catsgame.features.lessons.screens.exercises import step_screen, verdict_screen
from catsgame.features.lessons.steps import Step
from catsgame.features.lobby import listing
from catsgame.features.lobby.screens import lobby_screen
from catsgame.features.moderation import record_screens
from catsgame.features.moderation import screens as moderation
from catsgame.features.moderation.log import Entry, Measure
from catsgame.features.play import screens as lists
from catsgame.features.preferences.screens import preferences_screen
from catsgame.features.privacy.screens import download_control, forget_screen
from catsgame.features.puzzles.bank import Bank
from catsgame.features.puzzles.days import day_of
from catsgame.features.puzzles.puzzle_ref import PuzzleRef
from catsgame.features.puzzles.scoring import Streak
from catsgame.features.puzzles.screens import private as solving
from catsgame.features.puzzles.screens import public as posts
from catsgame.features.puzzles.table import Result
from catsgame.features.puzzles.tries import Progress, Score
from catsgame.features.ratings.screens import settlement_lines, stats_text
from catsgame.features.rules.screens import rules_screen
from catsgame.features.seasons import screens as seasons
from catsgame.features.seasons.season import (
    MONTHLY,
    Plan,
    Season,
    Stage,
    Title,
    period_around,
)
from catsgame.features.tournaments import bracket, check_in
from catsgame.features.tournaments import screens as cards
from catsgame.features.tournaments.term_choices import term_choices
from catsgame.features.tournaments.terms import Format, Repeat
from catsgame.games.bans import Ban
from catsgame.games.fair_play import FairPlayWhy
from catsgame.games.game import AI, OPEN_SEAT, Place
from catsgame.games.preferences import Preferences
from catsgame.games.servers import ServerSettings
from catsgame.games.spec import GameSpec
from catsgame.interactions.board_view import Extras, board_screen
from catsgame.interactions.carried_moves import CarriedMoves
from catsgame.interactions.parts import text
from catsgame.interactions.words import link
from catsgame.records.corrections import Correction
from catsgame.records.ranking import Page
from catsgame.records.standings import (
    RatingChange,
    Rivalry,
    Settlement,
    Standing,
    Tally,
)
from catsgame.rules.levels import Level
from catsgame.rules.position import Mark
from catsgame.rules.time_controls import TIME_CONTROLS
from catsgame.runtime.database.opening import open_for_play
from catsgame.runtime.shards import Shards
from catsgame.settings import Config
from catsgame.variants import VARIANTS, variant_of
from catsgame.variants.ai import choose_move
from tests.features.offline import controls, offline_app, tidied_screen
from tests.features.tournaments import paper

WON = 4, 1, 0, 8, 6, 3, 2
NAMES = "player", "friend", "manager", "guest"
HERE = Place(1, 1)
LINKS = {1: link(HERE, 1)}


@asynccontextmanager
async def features():
    """Every feature on an empty database, an hour from now, for what they add to screens."""
    with tempfile.TemporaryDirectory() as folder:
        async with open_for_play(f"{folder}/games.db", Shards()) as database:
            yield await offline_app(database, time.time() + 3600)


def played(variant, x, o, moves, until=lambda game: False):
    """A game after these moves, or after this many by the medium AI."""
    now, rng = time.time(), random.Random(5)
    level = Level.MASTER if o == AI else None
    spec = GameSpec(
        variant=variant, place=HERE, x=x, o=o, time_control=TIME_CONTROLS["5m"], level=level
    )
    game = spec.game(1, now)
    for move in [None] * moves if isinstance(moves, int) else moves:
        if game.ending or until(game):
            break
        if move is None:
            move = choose_move(game.position, "medium", seed=rng.randrange(1000))
        game = game.move(game.player(game.position.turn), move, game.turn_count, now)
    return game


def _with_banks(game):
    return replace(game, timer=replace(game.timer, control=TIME_CONTROLS["5+3"], x_used=59))


async def boards(tr, x, o, *_):
    look = Look(tr)
    won = played("classic", x, o, WON)
    ratings = RatingChange(1612, 1648, False), RatingChange(1540, 1497, True)
    lines = settlement_lines(tr, won, Settlement(Tally(3, 2, 1), ratings))
    yield "classic-won", await board_screen(won, look, Extras(lines))
    games = {
        "challenge": replace(played("classic", x, o, 0), started=False),
        "classic": played("classic", x, AI, [0, 4]),
        "classic-lost": played("classic", x, AI, [0, 4, 1, 2, 3, 6]),
        "4x4-offer": replace(played("4x4", x, o, 7), draw_offer=Mark.X),
        "bank": _with_banks(played("classic", x, o, [4, 0, 8])),
        "bank-challenge": replace(_with_banks(played("classic", x, o, 0)), started=False),
        "horizontal-5": played("horizontal-5", x, AI, 4),
        "horizontal-8": played("horizontal-8", x, AI, 8),
        "misere": played("misere", x, AI, [4, 0, 1]),
        "misere-over": played("misere", x, o, [0, 3, 1, 4, 2]),
        "vanishing": played("vanishing", x, o, [1, 4, 0, 2, 6, 3]),
        "vanishing-won": played("vanishing", x, o, [8, 3, 0, 4, 1, 7, 2]),
        "4x4x4": played("4x4x4", x, AI, 14),
        "4x4x4-over": played("4x4x4", x, AI, 64),
        "ultimate": played("ultimate", x, AI, 30),
        "ultimate-free": played(
            "ultimate", x, o, 81, lambda g: g.moves and len(g.position.open_boards()) > 1
        ),
        "ultimate-over": played("ultimate", x, AI, 81),
    }
    for name, game in games.items():
        yield name, await board_screen(game, look)
    free = games["ultimate-free"]
    picked = replace(free, focus=free.position.open_boards()[0])
    yield "ultimate-picked", await board_screen(picked, look)
    for name in "classic", "horizontal-5", "4x4x4":
        yield f"{name}-named", await board_screen(games[name], look, Extras(named_cells=True))
    yield "ultimate-text", await board_screen(games["ultimate"], replace(look, pictures=False))
    yield "games", lists.own_games_screen(tr, [games["classic"], games["challenge"]], LINKS, x, 1)
    waiting = replace(games["challenge"], x=o, o=OPEN_SEAT, toss=True)
    standings = {user: Standing(user, "classic") for user in (x, o)}
    entries = [listing.Entry(game, LINKS[1], standings) for game in (waiting, games["4x4-offer"])]
    shown = listing.Listing(entries, 0, 1, 1, 1, can_join=True, is_seeking=False)
    yield "lobby", lobby_screen(tr, shown, x)
    empty = listing.Listing([], 0, 1, 0, 0, can_join=False, is_seeking=False)
    yield "lobby-empty", lobby_screen(tr, empty, x)
    yield "rules", rules_screen(tr, "ultimate", list(VARIANTS), can_attach=True)
    async with features() as app:
        tidied, home = await tidied_screen(app, tr, won), home_screen(tr, app.slots.home, "")
    yield "tidied", tidied
    yield "home", home


async def reviews(tr, x, o, *_):
    won, large = played("classic", x, o, WON), played("ultimate", x, AI, 81)
    for name, game in ("review", won), ("review-ultimate", large):
        judged, subject = coach.review(game.variant, game.moves, 2), Subject.stored(game)
        at = judged.turning_point or len(game.moves)
        yield name, await review.review_screen(tr, subject, judged, at, o, can_attach=True)
        if judged.judgements[at - 1].line:
            yield (
                f"{name}-line",
                await review.line_screen(tr, subject, judged, at, 2, can_attach=True),
            )
    pasted = Subject("4x4x4", played("4x4x4", x, AI, 14).moves)
    judged = coach.review(pasted.variant, pasted.moves, 1)
    yield "analysis", await review.review_screen(tr, pasted, judged, 14, x, can_attach=True)
    position = played("ultimate", x, AI, 48).position
    outlook = coach.outlook(position, 1)
    yield "position", await answers.position_screen(tr, position, outlook, can_attach=True)


async def records(tr, x, o, *_):
    mine = Standing(x, "classic", 28.7, 5, 9, 3, Tally(6, 2, 1), 3, Tally(4, 9, 1), Level.HARD)
    theirs = Standing(o, "classic", 24.9, 7, 2, 1, Tally(1, 0, 1))
    rivalry = {"classic": Rivalry(Tally(1, 2, 3))}
    yield "stats", Screen(text(stats_text(tr, x, [], {"classic": mine}, rivalry)))
    ranking = Page(0, "classic", 0, [(1, mine), (2, theirs)], has_more=True)
    own = range(2, 3), theirs
    yield "leaderboard", leaderboard_screen(tr, ranking, None, own, [], list(VARIANTS))
    titles = [Title(x, 3, "classic", 1), Title(o, 3, "classic", 2), Title(o, 3, "ultimate", 1)]
    ended = replace(running_season(), stage=Stage.TITLED, main_variant="classic")
    yield "season-podium", seasons.podium_screen(tr, ended, titles, replace(ended, number=4))
    async with features() as app:
        added = await controls(app.slots.preferences, tr)
    yield "preferences", preferences_screen(tr, Preferences(), added, download_control(tr))
    yield "forget", forget_screen(tr)


async def managing(tr, x, o, *_):
    async with features() as app:
        slot = app.slots.server_settings
        on_page = {n: await controls([s for s in slot if s.page == n], tr) for n in settings.PAGES}
    on_page["time"] = zone_page(tr, "UTC", time.time(), ["UTC+9"])
    for page, added in on_page.items():
        emoji = settings.STANDARD_EMOJI
        yield page, settings.settings_screen(tr, Config(), ServerSettings(), page, emoji, 0, added)
    yield "seasons", seasons.panel_screen(tr, Plan(MONTHLY), running_season())
    won, now = played("classic", x, o, WON), time.time()
    entries = [Entry(1, 1, o, x, measure, now - 60) for measure in (Measure.BAN, Measure.VOID)]
    entries[0] = entries[0]._replace(id=2, reason="Lost on purpose, again", ends_at=now + 86_400)
    yield "record", record_screens.page_screen(tr, record_screens.MEASURES, entries, 1, x)
    record = record_screens.excerpt(tr, record_screens.MEASURES, entries)
    yield (
        "player",
        moderation.player_screen(tr, o, Ban(o, now + 86_400, x), [won], LINKS, 0, record),
    )
    yield "bar", moderation.question_screen(tr, o, 0, Measure.BAN, "7d")
    changes = [
        Correction(Standing(user, "classic", mu, rated_games=1), Standing(user, "classic"))
        for user, mu in ((x, 27.6), (o, 22.4))
    ]
    yield "void", moderation.void_screen(tr, won, o, 0, changes, [])


async def tournaments(tr, *users):
    def with_people(tournament):
        entrants = tuple(
            replace(entrant, user=user)
            for entrant, user in zip(tournament.entrants, users, strict=False)
        )
        return replace(tournament, entrants=entrants, starts_at=time.time() + 600)

    for format in Format:
        yield format.value, cards.card_screen(tr, with_people(paper.entered(format, 2)), 0, None)
    swiss = with_people(paper.advanced(paper.won(paper.advanced(paper.begun("swiss", 4)))))
    yield "standings", cards.card_screen(tr, swiss, 1, None)
    knockout = with_people(paper.finished(paper.begun("knockout", 4)))
    picture = bracket.picture(tr, knockout, dict(zip(users, NAMES, strict=True)))
    yield "bracket", cards.card_screen(tr, knockout, 0, picture)
    semis = paper.advanced(paper.begun("knockout", 4, third_place=True, break_minutes=5))
    semis = with_people(paper.won(semis, now=time.time()))
    names = dict(zip(users, [NAMES[0], "さくら", "Łukasz", "José"], strict=True))
    drawn = bracket.picture(tr, semis, names), bracket.caption(tr, semis, names)
    yield "break", cards.card_screen(tr, semis, 0, *drawn)
    yield "podium", cards.podium_screen(tr, knockout)
    now, waiting = time.time(), with_people(paper.entered("knockout", 4, repeat=Repeat.WEEKLY))
    called = check_in.join(check_in.move(waiting, now + 800, "UTC", now), users[0], now)
    yield "check-in", cards.card_screen(tr, called, 0, None)
    yield "manage", cards.panel_screen(tr, called, "UTC")
    yield "terms", cards.terms_screen(tr, called, term_choices(tr, called.terms, VARIANTS))


async def puzzles(tr, x, o, *_):
    bank, look, today = Bank(list(VARIANTS)), Look(tr), day_of(time.time())
    shown = {"puzzle": "classic", "puzzle-4x4x4": "4x4x4", "puzzle-ultimate": "ultimate"}
    for name, variant in shown.items():
        puzzle = max(await bank.entries(variant), key=lambda entry: entry.rating).unpack()
        view = solving.View(PuzzleRef(puzzle, today), Progress(0), False, today, bank.variants)
        yield name, await solving.step_screen(view, 0, None, look)
    first = puzzle.steps[0]
    wrong = min(first.answers.keys() - first.right_moves)
    view = view._replace(progress=Progress(score=Score(Result.FAILED, 1180, -24, Streak(0, 6))))
    yield "puzzle-missed", await solving.verdict_screen(view, 0, wrong, look)
    score = Score(Result.SOLVED, 1230, 26, Streak(1, 6), 1, can_make_up=True, is_at_stake=True)
    view = view._replace(progress=Progress(score=score), is_shared=False, is_named=False)
    yield "puzzle-done", solving.done_screen(tr, view)
    yield "puzzle-give-up", solving.give_up_screen(tr, view.ref, 0)
    turnout = posts.Turnout(posts.Solvers(1, [x]), posts.Solvers(3, [x, o]), streak=5)
    yield "puzzle-post", await posts.post_screen(view.ref, turnout, look)
    yield "puzzle-shared", posts.share_screen(tr, view.ref, x, 4, 1)


def running_season():
    return Season(1, 3, *period_around(time.time(), MONTHLY))


async def explorer(tr, *_):
    for variant, moves, number in (
        ("classic", (), 0),
        ("classic", WON, 2),
        ("vanishing", (1, 4, 0, 2, 6, 3), 6),
        ("horizontal-5", (7, 0, 12), 3),
        ("horizontal-8", (11, 0, 19, 12), 4),
        ("ultimate", (3, 27, 5, 45, 4, 36), 5),
        ("ultimate", (3, 27, 5, 45, 4, 36), 6),
        ("4x4x4", (0, 21, 3, 42), 4),
    ):
        view = View(CarriedMoves(variant, moves), number)
        view = replace(view, values=evaluate(view.position))
        yield f"explorer-{variant}-{number}", await explorer_screen(view, Look(tr))
        if number in (3, 4, 5) and not variant_of(variant).display.pad.shows_whole_board:
            yield f"explorer-{variant}-text", await explorer_screen(view, Look(tr, pictures=False))
    view = View(CarriedMoves("classic", WON), 2, silence=FairPlayWhy.RATED_POSITION)
    yield "explorer-hidden", await explorer_screen(view, Look(tr))


async def lessons(tr, *_):
    """Each lesson's last exercise, and the answer to a wrong move in it."""
    for one in COURSES.values():
        for lesson in one.course.lessons:
            step = Step(one, lesson.key, len(lesson.exercises) - 1)
            name = f"lesson-{one.key}-{lesson.key}"
            yield name, await step_screen(step, None, None, Look(tr))
            moves = step.question.board.position.legal_moves()
            wrong = [move for move in moves if not step.judge(move).is_right]
            yield f"{name}-wrong", await verdict_screen(step, wrong[-1], Look(tr))


GROUPS = {
    group.__name__: group
    for group in (boards, tournaments, puzzles, records, managing, reviews, explorer, lessons)
}


async def screens(tr, users, wanted):
    """Those that are named, alone or by their group; or else all."""
    missing = set(wanted or GROUPS)
    for title, group in GROUPS.items():
        if title in missing or missing - GROUPS.keys():
            async for name, screen in group(tr, *users):
                if missing & {title, name}:
                    missing.discard(name)
                    yield name, screen
            missing.discard(title)
