"""Simulated screenshots of the bot's screens, at a phone's width.

Needs the extra ``dev`` and a ``chromium`` on the PATH.
"""

import argparse
import asyncio
import random
import shutil
import time
from dataclasses import replace
from functools import partialmethod
from pathlib import Path

from PIL import Image
from playwright.async_api import BrowserType

from catsgame.demo.server import furnish
from catsgame.demo.simulator import simulated
from catsgame.discord_io.board import Look, board_screen
from catsgame.discord_io.client import Bot
from catsgame.discord_io.parts import Screen, text
from catsgame.features.admin import screens as settings
from catsgame.features.coach.screens import answers, review
from catsgame.features.coach.subjects import Subject
from catsgame.features.play import screens as lists
from catsgame.features.privacy.screens import forget_screen
from catsgame.features.records.leaderboard.ranking import Page
from catsgame.features.records.leaderboard.screens import leaderboard_screen
from catsgame.features.records.screens import settlement_lines, stats_text
from catsgame.features.records.standings import (
    RatingChange,
    Rivalry,
    Settlement,
    Standing,
    Tally,
)
from catsgame.features.rules.screens import rules_screen
from catsgame.games.game import AI, Game, Place
from catsgame.games.servers import ServerSettings
from catsgame.rules.levels import Level
from catsgame.rules.position import Mark
from catsgame.runtime.languages import language_for
from catsgame.settings import Config
from catsgame.variants import VARIANTS, coach, new_position
from catsgame.variants.ai import choose_move

README_SCREENS = ["classic-won", "ultimate", "4x4x4"]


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


async def screens(tr, x, o):
    look = Look(tr)
    won = played("classic", x, o, [4, 1, 0, 8, 6, 3, 2])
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
        "ultimate": played("ultimate", x, AI, 48),
        "ultimate-free": played(
            "ultimate", x, o, 81, lambda g: g.moves and len(g.position.open_boards()) > 1
        ),
        "ultimate-over": played("ultimate", x, AI, 81),
    }
    for name, game in games.items():
        yield name, await board_screen(game, look)
    yield "ultimate-text", await board_screen(games["ultimate"], replace(look, pictures=False))
    for name, game in ("review", won), ("review-ultimate", games["ultimate-over"]):
        judged, subject = coach.review(game.variant, game.moves, 2), Subject.stored(game)
        at = judged.turning_point or len(game.moves)
        yield name, await review.review_screen(tr, subject, judged, at, o, can_attach=True)
        if judged.judgements[at - 1].line:
            yield (
                f"{name}-line",
                await review.line_screen(tr, subject, judged, at, 2, can_attach=True),
            )
    pasted = Subject("4x4x4", games["4x4x4"].moves)
    judged = coach.review(pasted.variant, pasted.moves, 1)
    yield "analysis", await review.review_screen(tr, pasted, judged, 14, x, can_attach=True)
    position = games["ultimate"].position
    outlook = coach.outlook(position, 1)
    yield "position", await answers.position_screen(tr, position, outlook, can_attach=True)
    mine = Standing(x, "classic", 28.7, 5, 9, 3, Tally(6, 2, 1), 3, Tally(4, 9, 1), Level.HARD)
    theirs = Standing(o, "classic", 24.9, 7, 2, 1, Tally(1, 0, 1))
    rivalry = {"classic": Rivalry(Tally(1, 2, 3))}
    yield "stats", Screen(text(stats_text(tr, x, [], {"classic": mine}, rivalry)))
    ranking = Page(0, "classic", 0, [(1, mine), (2, theirs)], has_more=True)
    yield "leaderboard", leaderboard_screen(tr, ranking, None, (2, theirs), [], list(VARIANTS))
    yield "games", lists.own_games_screen(tr, [games["classic"], games["challenge"]], x, 1)
    yield "forget", forget_screen(tr)
    yield "rules", rules_screen(tr, "ultimate", list(VARIANTS), can_attach=True)
    panel = settings.settings_screen(
        tr, Config(), ServerSettings(), "access", settings.STANDARD_EMOJI, 0
    )
    yield "settings", panel


async def capture(tr, folder, names):
    BrowserType.launch = partialmethod(BrowserType.launch, executable_path=shutil.which("chromium"))
    bot, paths = Bot(Config().shards), []
    async with simulated(bot) as simulator:
        channel, (x, o, _) = furnish(simulator)
        async with simulator.preview(channel, viewers=[x], width=390, height=1300) as preview:
            async for name, screen in screens(tr, x.id, o.id):
                if not names or name in names:
                    await bot.get_partial_messageable(channel.id).send(**screen.as_new())
                    await preview.show(channel.last_message)
                    paths.append(folder / f"{name}.png")
                    await preview.screenshot(paths[-1], allow_incomplete=True)
    return sorted(paths, key=lambda path: names.index(path.stem)) if names else paths


def side_by_side(paths, target):
    shots = [Image.open(path).convert("RGB") for path in paths]
    size = sum(shot.width for shot in shots), max(shot.height for shot in shots)
    sheet, left = Image.new("RGB", size, shots[0].getpixel((0, 0))), 0
    for shot in shots:
        sheet.paste(shot, (left, 0))
        left += shot.width
    sheet.save(target, optimize=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="gets a PNG per screen, and sheet.png with all")
    parser.add_argument("names", nargs="*", help=f"the README shows {' '.join(README_SCREENS)}")
    parser.add_argument("--language", default="en")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    paths = asyncio.run(capture(language_for(options.language), options.folder, options.names))
    side_by_side(paths, options.folder / "sheet.png")


if __name__ == "__main__":
    main()
