"""A post that has landed is not made again, though its answer was lost and its nonce is old."""

import asyncio
from contextlib import ExitStack

import pytest

from catsgame.interactions.boundary import DEFER_AFTER, Boundary
from tests.delivery.people import ALICE, BOB, HOUR, MANAGER, MINUTE, RETRY_SECONDS
from tests.delivery.posts import POSTS
from tests.delivery.screen import carried_by, is_card, is_turn_notice, public
from tests.fake_discord import APP_PERMISSIONS, DEFER_REPLY, GUILD, Fault

LOSSES = {
    "dropped": {"drop": True},
    "never answered": {"delay": HOUR},
    "answered 503": {"status": 503},
}


class LostAnswer:
    """Lets the first request that ``is_wanted`` take effect, loses its answer, and downs REST."""

    def __init__(self, fake, is_wanted, loss="dropped", *, lands=True):
        self._fake, self._is_wanted, self._outage = fake, is_wanted, ExitStack()
        self._fault = Fault(when=self._strike, after=lands, **LOSSES[loss])
        fake.faults.append(self._fault)

    async def happened(self):
        await self._fake.until(lambda: not self._fault.times, MINUTE)

    async def recover(self):
        """End the outage after ten minutes, and leave the bot time to catch up."""
        await self.happened()
        with self._outage:
            await asyncio.sleep(10 * MINUTE)
        await asyncio.sleep(RETRY_SECONDS)

    def _strike(self, request):
        if is_struck := self._is_wanted(request):
            self._outage.enter_context(self._fake.rest_down())
        return is_struck


@pytest.mark.parametrize(
    ("kind", "loss"),
    [(kind, "dropped") for kind in POSTS]
    + [("notice", "never answered"), ("season podium", "never answered")]
    + [("puzzle", "answered 503")],
)
async def test_a_post_is_there_once_after_the_outage(fake, people, kind, loss):
    post = POSTS[kind]
    lost = LostAnswer(fake, post.is_sent_by, loss)
    await post.cause(people, GUILD)
    await lost.happened()
    (first,), pushes = public(fake, post.is_one), list(fake.pushes)
    await lost.recover()
    assert [message.id for message in public(fake, post.is_one)] == [first.id]
    assert kind == "card" or fake.pushes == pushes  # beside a card, other games are called


@pytest.mark.parametrize("kind", POSTS)
async def test_a_post_is_there_once_after_a_kill_and_a_long_stop(fake, bot, people, kind):
    post = POSTS[kind]
    fake.faults.append(Fault(when=post.is_sent_by, after=True, delay=HOUR))
    await post.cause(people, GUILD)
    await fake.until(lambda: not fake.faults, MINUTE)
    await bot.kill()
    (first,) = public(fake, post.is_one)
    await asyncio.sleep(2 * HOUR)
    await bot.start()
    await asyncio.sleep(MINUTE)
    assert [message.id for message in public(fake, post.is_one)] == [first.id]


@pytest.mark.parametrize("kind", ["notice", "puzzle", "tournament podium"])
async def test_a_post_that_did_not_land_after_all_is_made(fake, people, kind):
    post = POSTS[kind]
    lost = LostAnswer(fake, post.is_sent_by, lands=False)
    await post.cause(people, GUILD)
    await lost.recover()
    assert len(public(fake, post.is_one)) == 1


async def test_where_the_history_is_hidden_nobody_is_notified_twice(fake, people):
    fake.admin.set_app_permissions(APP_PERMISSIONS)
    lost = LostAnswer(fake, POSTS["notice"].is_sent_by)
    await POSTS["notice"].cause(people, GUILD)
    await lost.recover()
    assert len(public(fake, is_turn_notice)) == 1


async def test_where_the_history_is_hidden_a_podium_in_doubt_is_posted(fake, people):
    fake.admin.set_app_permissions(APP_PERMISSIONS)
    post = POSTS["season podium"]
    lost = LostAnswer(fake, post.is_sent_by, lands=False)
    await post.cause(people, GUILD)
    await lost.recover()
    assert len(public(fake, post.is_one)) == 1


async def test_a_notice_that_was_found_again_goes_when_its_turn_is_played(fake, people):
    lost = LostAnswer(fake, POSTS["notice"].is_sent_by)
    board = await people.game([4], clock="1d")
    await lost.recover()
    await people.press(BOB, board, "move", 0)
    await asyncio.sleep(10)
    assert public(fake, is_turn_notice) == []


async def test_a_card_that_answered_a_command_is_there_once_and_kept_right(fake, people):
    lost = LostAnswer(fake, lambda request: is_card(carried_by(request)))
    card = await people.slash(MANAGER, "ttt-admin tournament", format="knockout")
    await lost.recover()
    assert "Called off" in card.text()  # since nobody could join
    assert public(fake, lambda _: True) == [card]


async def test_a_challenge_that_answered_a_command_is_there_once(fake, people):
    lost = LostAnswer(fake, lambda request: request.route == "callback")
    challenge = await people.slash(ALICE, "tictactoe", opponent=BOB, clock="1d")
    await lost.recover()
    assert public(fake, lambda _: True) == [challenge]
    await people.press(BOB, challenge, "accept")
    assert "to move" in challenge.text()


async def test_a_question_is_asked_though_the_answer_to_its_deferral_was_lost(fake, people):
    board = await people.game([4, 0], clock="5m")
    fake.faults.append(Fault(route="callback", after=True, drop=True))
    pressed = await people.press(ALICE, board, "giveup")
    assert ["Resign this game?" in one.text() for one in pressed.followups] == [True]


def is_deferral(request):
    return request.route == "callback" and request.body["type"] == DEFER_REPLY


async def answers_to(fake, *command, **options):
    """Use a command, and return the messages that it leaves."""
    used = await fake.slash(ALICE, *command, **options)
    await asyncio.sleep(MINUTE)
    assert not fake.faults
    return [one for one in (used.original, *used.followups) if one.id in fake.messages]


@pytest.mark.parametrize("arrives", [True, False])
@pytest.mark.parametrize(("opponent", "is_private"), [(ALICE, True), (BOB, False)])
@pytest.mark.usefixtures("bot")
async def test_a_slow_answer_keeps_its_audience_though_its_deferral_went_unanswered(
    fake, monkeypatch, opponent, is_private, arrives
):
    run = Boundary._run

    async def run_late(*arguments):
        await asyncio.sleep(DEFER_AFTER + 0.5)
        return await run(*arguments)

    monkeypatch.setattr(Boundary, "_run", run_late)
    fake.faults.append(Fault(when=is_deferral, after=arrives, drop=True))
    answers = await answers_to(fake, "tictactoe", opponent=opponent, clock="1d")
    assert {(bool(one.text()), one.ephemeral) for one in answers} == {(True, is_private)}


@pytest.mark.usefixtures("bot")
async def test_a_command_is_not_left_thinking_when_its_answer_and_its_deferral_are_lost(fake):
    fake.faults.append(Fault(route="callback", drop=True))
    fake.faults.append(Fault(when=is_deferral, after=True, drop=True))
    answers = await answers_to(fake, "ttt games")
    assert ["slow to take" in one.text() for one in answers] == [True]
