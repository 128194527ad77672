"""The daily puzzle stops when its channel is deleted, and the settings say why."""

import asyncio

import pytest

from tests.delivery.people import MINUTE, channel, restart_before_midnight
from tests.delivery.screen import is_puzzle_post, own_requests, public

PUZZLES = channel(1)


@pytest.fixture(params=["running", "off"])
async def deleted_at(request, fake, bot, people):
    """Deletes the channel after its first post, while the bot is running or off."""
    await people.post_puzzles_in(PUZZLES)
    await fake.until(lambda: public(fake, is_puzzle_post))
    await asyncio.sleep(1)
    if request.param == "off":
        await bot.stop()
    fake.admin.delete_channel(PUZZLES)
    when = fake.now()
    if request.param == "off":
        await bot.start()
    await asyncio.sleep(MINUTE)
    return when


async def test_discord_is_asked_once_at_most(fake, bot, deleted_at):
    for _ in range(3):
        await restart_before_midnight(bot)
    assert len([r for r in own_requests(fake, deleted_at) if r.status != 200]) <= 1


@pytest.mark.usefixtures("deleted_at")
async def test_the_settings_say_why_until_another_channel_is_chosen(fake, bot, people):
    await restart_before_midnight(bot)
    explained = (await people.posts_page()).text()
    await people.post_puzzles_in(another := channel(2))
    await restart_before_midnight(bot)
    assert [post.place for post in public(fake, is_puzzle_post)] == [another] * 2
    assert "was deleted" not in (await people.posts_page()).text()
    assert "was deleted" in explained


async def test_a_channel_that_was_only_hidden_for_a_day_gets_the_next_puzzle(fake, bot, people):
    await people.post_puzzles_in(PUZZLES)
    await fake.until(lambda: public(fake, is_puzzle_post))
    fake.admin.set_app_permissions(0, PUZZLES)
    await restart_before_midnight(bot)
    assert "deleted" not in (await people.posts_page()).text()
    fake.admin.set_app_permissions(PUZZLES.app_permissions, PUZZLES)
    await restart_before_midnight(bot)
    assert fake.now() - public(fake, is_puzzle_post)[-1].created < 6 * MINUTE
