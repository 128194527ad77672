"""A sample of each screen, between the users ``x`` and ``o``. A tournament has others too."""

import random
import time
from dataclasses import replace

from catsgame.discord_io.board import Look, board_screen, tidied_screen
from catsgame.discord_io.parts import Screen, text
from catsgame.features.admin import screens as settings
from catsgame.features.coach.screens import answers, review
from catsgame.features.coach.subjects import Subject
from catsgame.features.moderation import screens as moderation
from catsgame.features.moderation.log import Deed, Entry
from catsgame.features.play import screens as lists
from catsgame.features.preferences.screens import preferences_screen
from catsgame.features.privacy.screens import forget_screen
from catsgame.features.puzzles import screens as solving
from catsgame.features.puzzles.bank import Bank
from catsgame.features.puzzles.days import day_of
from catsgame.features.puzzles.scoring import Streak
from catsgame.features.puzzles.sitting import Sitting
from catsgame.features.puzzles.table import Result
from catsgame.features.puzzles.tries import Progress, Score
from catsgame.features.records.leaderboard.ranking import Page
from catsgame.features.records.leaderboard.screens import leaderboard_screen
from catsgame.features.records.screens import settlement_lines, stats_text
from catsgame.features.records.seasons import screens as seasons
from catsgame.features.records.seasons.season import (
    MONTHLY,
    Plan,
    Season,
    Stage,
    Title,
    period_around,
)
from catsgame.features.records.standings import (
    RatingChange,
    Rivalry,
    Settlement,
    Standing,
    Tally,
)
from catsgame.features.rules.screens import rules_screen
from catsgame.features.tournaments import bracket
from catsgame.features.tournaments import screens as cards
from catsgame.features.tournaments.terms import Format
from catsgame.games.bars import Bar
from catsgame.games.game import AI, Game, Place
from catsgame.games.preferences import Preferences
from catsgame.games.servers import ServerSettings
from catsgame.rules.levels import Level
from catsgame.rules.position import Mark
from catsgame.settings import Config
from catsgame.variants import VARIANTS, coach, new_position
from catsgame.variants.ai import choose_move
from tests.features.tournaments import paper

WON = 4, 1, 0, 8, 6, 3, 2
NAMES = "player", "friend", "manager", "guest"


def played(variant, x, o, moves, until=lambda game: False):
    """A game after these moves, or after this many by the medium AI."""
    now, rng = time.time(), random.Random(5)
    level = Level.MASTER if o == AI else None
    game = Game(1, Place(1, 1), new_position(variant), x, o, Mark.X, 300, None, level).begin(now)
    for move in [None] * moves if isinstance(moves, int) else moves:
        if game.ending or until(game):
            break
        if move is None:
            move = choose_move(game.position, "medium", seed=rng.randrange(1000))
        game = game.move(game.player(game.position.turn), move, game.turn_count, now)
    return game


async def boards(tr, x, o, *_):
    look = Look(tr)
    won = played("classic", x, o, WON)
    ratings = RatingChange(1612, 1648, False), RatingChange(1540, 1497, True)
    yield (
        "classic-won",
        await board_screen(
            won, look, settlement_lines(tr, won, Settlement(Tally(3, 2, 1), ratings))
        ),
    )
    games = {
        "challenge": replace(played("classic", x, o, 0), started=False),
        "classic": played("classic", x, AI, [0, 4]),
        "classic-lost": played("classic", x, AI, [0, 4, 1, 2, 3, 6]),
        "4x4-offer": replace(played("4x4", x, o, 7), draw_offer=Mark.X),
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
    yield "ultimate-text", await board_screen(games["ultimate"], replace(look, pictures=False))
    yield "games", lists.own_games_screen(tr, [games["classic"], games["challenge"]], x, 1)
    yield "rules", rules_screen(tr, "ultimate", list(VARIANTS), can_attach=True)
    yield "tidied", tidied_screen(tr, won)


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
    yield "leaderboard", leaderboard_screen(tr, ranking, None, (2, theirs), [], list(VARIANTS))
    titles = [Title(x, 3, "classic", 1), Title(o, 3, "classic", 2), Title(o, 3, "ultimate", 1)]
    ended = replace(running_season(), stage=Stage.TITLED, main_variant="classic")
    yield "season-podium", seasons.podium_screen(tr, ended, titles, replace(ended, number=4))
    yield "preferences", preferences_screen(tr, Preferences(), challenges=True)
    yield "forget", forget_screen(tr)


async def managing(tr, x, o, *_):
    for page in settings.PAGES:
        emoji = settings.STANDARD_EMOJI
        yield page, settings.settings_screen(tr, Config(), ServerSettings(), page, emoji, 0)
    yield "seasons", seasons.panel_screen(tr, Plan(MONTHLY), running_season())
    won, now = played("classic", x, o, WON), time.time()
    entries = [Entry(1, 1, o, x, deed, now - 60) for deed in (Deed.BAR, Deed.VOID)]
    yield "player", moderation.player_screen(tr, o, Bar(o, now + 86_400, x), [won], 0, entries)
    yield "bar", moderation.question_screen(tr, o, 0, Deed.BAR, "7d")
    yield "void", moderation.void_screen(tr, won, o, 0)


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
    yield "podium", cards.podium_screen(tr, knockout)
    yield "manage", cards.panel_screen(tr, swiss)


async def puzzles(tr, x, o, *_):
    bank, look, today = Bank(list(VARIANTS)), Look(tr), day_of(time.time())
    for name, variant in ("puzzle", "classic"), ("puzzle-ultimate", "ultimate"):
        puzzle = max(await bank.entries(variant), key=lambda entry: entry.rating).unpack()
        view = solving.View(Sitting(puzzle, today), Progress(0), False, today, bank.variants)
        yield name, await solving.step_screen(view, 0, None, look)
    first = puzzle.steps[0]
    wrong = min(first.answers.keys() - first.right_moves)
    view = view._replace(progress=Progress(score=Score(Result.FAILED, 1180, -24, Streak(0, 6))))
    yield "puzzle-missed", await solving.verdict_screen(view, 0, wrong, look)
    yield "puzzle-post", await solving.post_screen(view.sitting, 3, look)


def running_season():
    return Season(1, 3, *period_around(time.time(), MONTHLY))


GROUPS = {
    group.__name__: group for group in (boards, tournaments, puzzles, records, managing, reviews)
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
