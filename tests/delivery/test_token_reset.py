"""When the token is reset under it, the bot stops, says why, and loses nothing."""

import asyncio

import pytest

from tests.delivery.people import ALICE, MANAGER, MINUTE, X_WINS
from tests.delivery.posts import POSTS
from tests.delivery.screen import errors_in, own_requests, public
from tests.fake_discord import GUILD, Fault

pytestmark = pytest.mark.faulty


@pytest.fixture
async def board(fake, people):
    """A game with a short clock. Beside it, a notice and a tournament are about to fall due."""
    await people.announce("knockout", 2, clock="1d")
    await people.game([4], clock="1d")
    board = await people.game(X_WINS[:4], clock="30s")
    fake.reset_token()
    return board


async def test_no_clock_is_judged_until_it_runs_with_the_new_token(bot, people, board):
    await asyncio.sleep(5 * MINUTE)
    await bot.stop()
    await bot.start()
    assert "No finished games" in await people.stats(ALICE)
    await people.play(board, X_WINS[4:])
    assert "alice wins" in board.text()


@pytest.mark.usefixtures("board")
async def test_requests_stop_at_the_first_401(fake):
    reset = fake.now()
    await asyncio.sleep(15 * MINUTE)
    first, *later = own_requests(fake, reset)
    assert first.status == 401
    assert [request.route for request in later if request.time > first.time + 1] == []


async def test_a_screen_that_looks_something_up_tries_the_token_once(fake, people):
    panel = await people.posts_page()
    fake.reset_token()
    for page in ("look", "posts", "look"):
        await people.press(MANAGER, panel, "setting", f"open.{page}")
        await asyncio.sleep(MINUTE)
    assert "emoji" in panel.text().lower()
    assert [request.route for request in fake.requests if request.status == 401] == ["emojis"]


@pytest.mark.usefixtures("board")
async def test_the_log_says_why_once(caplog):
    await asyncio.sleep(15 * MINUTE)
    assert ["token" in record.message.lower() for record in errors_in(caplog.records)] == [True]


async def test_health_fails_until_it_runs_with_the_new_token(fake, bot, people):
    healthy = {"gateway": True, "rest": True, "database": True}
    assert bot.health() == healthy
    fake.reset_token()
    await people.post_puzzles_in(GUILD)
    await asyncio.sleep(MINUTE)
    await people.stats(ALICE)  # an answer needs no token, so it proves nothing
    assert bot.health() == healthy | {"rest": False}
    await bot.stop()
    await bot.start()
    assert bot.health() == healthy


@pytest.mark.parametrize("kind", POSTS)
async def test_a_post_that_got_the_401_is_made_with_the_new_token(fake, bot, people, kind):
    post = POSTS[kind]

    def reset_at_the_post(request):
        if is_struck := post.is_sent_by(request):
            fake.reset_token()
        return is_struck

    fake.faults.append(Fault(401, when=reset_at_the_post))
    await post.cause(people, GUILD)
    await asyncio.sleep(MINUTE)
    assert (fake.faults, public(fake, post.is_one)) == ([], [])
    await bot.stop()
    await bot.start()
    await asyncio.sleep(MINUTE)
    assert len(public(fake, post.is_one)) == 1


async def test_the_401_of_an_expired_interaction_stops_nothing(fake, people, caplog):
    board = await people.game([4, 0], clock="30s")
    fake.faults.append(Fault(401, 50027, route="followup"))
    await people.press(ALICE, board, "giveup")
    await asyncio.sleep(MINUTE)
    assert fake.faults == []
    assert "alice ran out of time" in board.text()
    assert errors_in(caplog.records) == []
