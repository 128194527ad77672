"""Every screen in every language, at its largest, against Discord's limits and a phone's width."""

import unicodedata
from dataclasses import replace
from functools import cache
from itertools import product

import pytest

from catsgame.discord_io import words
from catsgame.discord_io.board import Look, board_screen, moved_screen, tidied_screen
from catsgame.discord_io.ids import MAX_ID, Action, parse
from catsgame.discord_io.parts import Screen, text
from catsgame.discord_io.refusal_words import explained
from catsgame.features.admin import screens as settings
from catsgame.features.coach.finding import description
from catsgame.features.coach.screens import answers, review
from catsgame.features.coach.subjects import Subject
from catsgame.features.moderation import screens as moderation
from catsgame.features.moderation.log import Deed, Entry
from catsgame.features.play import screens as lists
from catsgame.features.preferences.screens import preferences_screen
from catsgame.features.privacy.screens import forget_screen
from catsgame.features.records.leaderboard.ranking import PAGE_SIZE, Page
from catsgame.features.records.leaderboard.screens import leaderboard_screen, published_screen
from catsgame.features.records.screens import (
    Detail,
    settlement_lines,
    stats_screen,
    stats_text,
)
from catsgame.features.records.seasons import screens as seasons
from catsgame.features.records.seasons.season import Plan, Season, Stage, Title
from catsgame.features.records.seasons.words import title_lines
from catsgame.features.records.standings import (
    RatingChange,
    Rivalry,
    Settlement,
    Standing,
    Tally,
)
from catsgame.games.bars import Bar
from catsgame.games.game import AI, ANONYMOUS, OPEN_SEAT, Ending, Game, Place
from catsgame.games.match import MatchScore
from catsgame.games.preferences import Preferences
from catsgame.games.refusals import Refusal, Why
from catsgame.games.servers import ServerSettings
from catsgame.rules.coaching import Hint, Judgement, Outlook, Review, Value, Verdict
from catsgame.rules.levels import Level
from catsgame.rules.position import Mark
from catsgame.rules.time_controls import CLOCKS
from catsgame.settings import Config
from catsgame.variants import VARIANTS, pictures
from catsgame.variants.coach.words import hint_text
from catsgame.variants.names import level_name
from catsgame.variants.shared.reasons import BEST_FOUND
from tests.fake_discord import BUTTON, ROW, V2, walk
from tests.fake_discord.validation import validate_choices, validate_message
from tests.variants.positions import every_reason, random_game

NOW = 2_000_000_000
X, O = MAX_ID, MAX_ID - 1  # noqa: E741
IDS = tuple(range(MAX_ID - 25, MAX_ID))
EMOJI = [f"<a:{'e' * 32}:{n}>" for n in IDS]
TALLY = Tally(99_999, 99_999, 99_999)
CHANGE = RatingChange(2999, 2888, provisional=True)
SELECTS = range(3, 9)
# A row of buttons on a phone 390 pixels wide, in letters, and what each button adds to its label.
PHONE_WIDTH, BUTTON_PADDING = 40, 6


@pytest.fixture(autouse=True)
def _no_drawing(monkeypatch):
    """Pictures hold no words, and take most of the time."""
    for name in "board_png", "review_png":
        monkeypatch.setattr(pictures, name, lambda *_, **__: b"")


@cache
def stages(variant):
    """A game between people, after each of its moves."""
    place, start = Place(MAX_ID, MAX_ID), VARIANTS[variant].start
    game = Game(MAX_ID, place, start, X, O, Mark.X, 30, None, message_id=MAX_ID).begin(NOW)
    games = [replace(game, turn_count=999_999)]
    for move in max((random_game(variant, seed) for seed in range(10)), key=len):
        game = games[-1]
        games.append(game.move(game.player(game.position.turn), move, game.turn_count, NOW))
    return games


SEASONS = [
    Season(1, 999 - n, NOW - 9e6, NOW, Stage.TITLED if n else Stage.RUNNING, "4x4")
    for n in range(24)
]


def against_ai(tr, game):
    return replace(game, o=AI, level=max(Level, key=lambda level: len(level_name(tr, level))))


def endings(variant):
    late = stages(variant)[-2]
    return [stages(variant)[-1], *(late.end(ending, NOW, Mark.X) for ending in Ending)]


def boards(tr, variant):
    """Each kind of board, with its settlement."""
    games = stages(variant)
    challenge = replace(games[0], started=False)
    yield from ((replace(challenge, clock=clock), None) for clock in CLOCKS.values())
    yield replace(challenge, o=OPEN_SEAT), None
    yield replace(challenge, toss=True, match_score=MatchScore(6)), None
    yield replace(games[-1], match_score=MatchScore(6, 5, 5, 5)), None
    yield against_ai(tr, games[-1]), None
    yield challenge.decline(O, NOW), None
    for game in [*games[: -3 : 1 + len(games) // 8], *games[-3:]]:
        yield game, None
        yield against_ai(tr, game), None
    yield replace(games[-2], draw_offer=Mark.X), None
    for focus in range(9):
        yield replace(games[0], focus=focus), None
    for game in endings(variant):
        yield replace(game, rematch_offer=Mark.O), Settlement(TALLY, (CHANGE, CHANGE))
    for game in replace(games[-1], x=ANONYMOUS), replace(games[-1], place=Place(0, MAX_ID)):
        yield game, Settlement(TALLY, None)
    yield games[1].resign(X, NOW), Settlement(TALLY, None)


def columns(label):
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in label)


def check(screen):
    """Returns the screen's rows of buttons."""
    components = screen.to_components()
    validate_message("", V2, components, lambda emoji: True)
    assert all(node["required"] is False for node in walk(components) if node["type"] in SELECTS)
    rows = [node["components"] for node in walk(components) if node["type"] == ROW]
    rows = [row for row in rows if row[0]["type"] == BUTTON]
    for row in rows:
        labels = [button.get("label") or "🐱" for button in row]
        assert sum(columns(label) + BUTTON_PADDING for label in labels) <= PHONE_WIDTH, labels
    return rows


def check_pad(rows, variant):
    for row in rows:
        actions = {parse(button["custom_id"]).action for button in row}
        assert len(row) <= (5 if variant == "horizontal-5" and Action.MOVE in actions else 4)
        if actions & {Action.MOVE, Action.FOCUS}:
            assert len(actions) == 1, "controls have a row of their own"
        if Action.MOVE in actions or (
            variant == "ultimate" and len(row) == 3 and len(actions) == 1
        ):
            for cell in row:
                assert len(cell.get("label", "").strip("()!")) + bool(cell.get("emoji")) == 1


@pytest.mark.parametrize("variant", VARIANTS)
async def test_boards(tr, variant):
    looks = Look(tr, pictures=False), Look(tr, emoji=dict(zip(Mark, EMOJI, strict=False)))
    for (game, settled), look in product(boards(tr, variant), looks):
        check_pad(
            check(
                await board_screen(
                    game, look, settlement_lines(tr, game, settled) if settled else ()
                )
            ),
            variant,
        )
    check(moved_screen(tr, stages(variant)[0]))


def test_every_ending_has_words_of_its_own(tr):
    assert len({words.status(tr, game) for game in endings("classic")[1:]} - {""}) == len(Ending)


def test_full_lists_of_games(tr):
    for variant in VARIANTS:
        live, challenge = stages(variant)[2], replace(stages(variant)[0], started=False)
        for game in live, against_ai(tr, live), challenge, replace(challenge, o=OPEN_SEAT):
            games = [replace(game, id=n) for n in IDS]
            check(lists.own_games_screen(tr, games, X, MAX_ID))
            check(lists.own_games_screen(tr, games, X, 1))
            check(settings.stoppable_games_screen(tr, games))
    check(lists.own_games_screen(tr, [], X, 1))


@pytest.mark.parametrize("streak", [9999, -9999])
async def test_stats_of_all_variants_and_a_full_leaderboard(tr, streak):
    level = against_ai(tr, stages("classic")[0]).level
    standings = {
        key: Standing(X, key, 60, 1, 1, 1, TALLY, streak, TALLY, level) for key in VARIANTS
    }
    rivalries = dict.fromkeys(VARIANTS, Rivalry(TALLY))
    honours = title_lines(tr, [Title(X, 999, "horizontal-8", 1)] * 99)
    detail = Detail("horizontal-8", dict.fromkeys(Level, TALLY), [1500, 2999])
    check(await stats_screen(tr, X, honours, standings, rivalries, detail, can_attach=True))
    check(Screen(text(stats_text(tr, X, [], {}, {}))))
    for variant, standing in standings.items():
        row = (999_999, standing)
        for rows, own in ([row] * PAGE_SIZE, row), ([row], None), ([], None):
            page = Page(999, variant, 9998, rows, has_more=True)
            check(leaderboard_screen(tr, page, SEASONS[0], own, SEASONS, list(VARIANTS)))
            check(published_screen(tr, page, None, X))


def test_seasons_and_moderation(tr):
    check(seasons.panel_screen(tr, Plan(3, MAX_ID, MAX_ID), SEASONS[0]))
    check(seasons.panel_screen(tr, Plan(), None))
    check(seasons.end_screen(tr, 999, Plan(1)))
    titles = [Title(X, 999, variant, 1) for variant in VARIANTS] * PAGE_SIZE
    check(seasons.podium_screen(tr, SEASONS[1], titles, SEASONS[0]))
    entries = [Entry(1, 1, X, X, deed, NOW) for deed in [*Deed, Deed.VOID]]
    check(moderation.overview_screen(tr, [Bar(X, NOW, X)] * 21, entries))
    over = endings("horizontal-8")
    for bar, game in product([None, Bar(X, None), Bar(X, NOW, X)], over):
        games = [replace(game, id=number) for number in IDS]
        check(moderation.player_screen(tr, X, bar, games, 1, entries))
        check(moderation.void_screen(tr, game, X, 1))
        check(tidied_screen(tr, game))
    for deed, length in product([Deed.BAR, Deed.LIFT, Deed.RESET], moderation.BAR_LENGTHS):
        check(moderation.question_screen(tr, X, 1, deed, length))


def test_rules_settings_and_questions(tr):
    check(settings.reset_screen(tr))
    check(lists.resign_screen(tr, stages("classic")[0]))
    check(preferences_screen(tr, Preferences(dms_closed=True), challenges=True))
    check(forget_screen(tr))
    chosen = ServerSettings(IDS, IDS, tr.code, "ultimate", Level.HARD, "1d", 1, *EMOJI[:2])
    for server, page in product([chosen, ServerSettings()], range(2)):
        for name in settings.PAGES:
            check(settings.settings_screen(tr, Config(), server, name, EMOJI, page))


def judgements(line):
    for value in Value:
        yield Judgement(Mark.X, Verdict.KEEPS_VALUE, value, value)
    for before, after in product(Value, Value):
        if before > after:
            yield Judgement(Mark.X, Verdict.MISTAKE, before, after, line)
    for verdict in set(Verdict) - {Verdict.KEEPS_VALUE, Verdict.MISTAKE}:
        yield Judgement(Mark.X, verdict, None, None, line if verdict.is_fault else ())


async def test_reviews(tr):
    check(answers.progress_screen(tr, 1))
    for variant, pictured in ("ultimate", True), ("4x4x4", False), ("horizontal-8", True):
        game, shown = stages(variant)[-2], {"can_attach": pictured}
        last, line = len(game.moves), game.moves[:9]
        outlook = Outlook(0.3, None, stages(variant)[-1].moves[-1:], BEST_FOUND)
        check(await answers.position_screen(tr, game.position, outlook, **shown))
        for subject in Subject(variant, game.moves, game), Subject(variant, game.moves):
            for judgement in judgements(line):
                scores, every = (0,) * (last + 1), (judgement,) * last
                judged = Review(variant, game.moves, scores, 1, every, outlook)
                check(await review.review_screen(tr, subject, judged, last, X, **shown))
                if judgement.verdict is Verdict.ALLOWS_WIN:
                    check(await review.review_screen(tr, subject, judged, 0, X, **shown))
                    check(await review.line_screen(tr, subject, judged, 1, 9, **shown))
            for why in Why.IN_A_RATED_GAME, Why.VARIANT_OFF:
                check(await review.replay_screen(tr, subject, 1, why, **shown))


def test_shared_games_and_autocomplete_choices(tr):
    for variant in VARIANTS:
        for game in endings(variant):
            check(answers.shared_screen(tr, game, X, b""))
            ages = [59, 59 * 60, 23 * 3600, 20 * 86_400, 300 * 86_400]
            names = [description(tr, against_ai(tr, game), X, NOW + age) for age in ages]
            validate_choices({"choices": [{"name": name, "value": ""} for name in names]}, ())


def test_hints_and_refusals(tr):
    game = stages("classic")[0]
    details = {"when": words.relative_time(NOW), "option": "o" * 32, "channel": f"<#{MAX_ID}>"}
    details |= {"count": 128}
    refusals = [explained(tr, Refusal(why, game, IDS, **details)) for why in Why]
    hints = [
        hint_text(tr, variant.start, Hint(0, reason, value))
        for variant in VARIANTS.values()
        for reason, value in product(every_reason(variant), Value)
    ]
    for content in [*refusals, *hints]:
        validate_message(content, 0, [], lambda emoji: True)


def test_alt_text_reads_out_the_whole_board(tr):
    for variant in VARIANTS:
        for game in stages(variant):
            assert not pictures.describe(tr, game.position, game.last_move).endswith("…")
