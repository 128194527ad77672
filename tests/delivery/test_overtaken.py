"""A change that is committed ahead of the reconciler's earlier note is not undone by it."""

import asyncio
import math
from functools import partial

import pytest

from catsgame.delivery import messages
from catsgame.delivery.messages import MessageKey, MessageRow
from catsgame.delivery.reconciler import Reconciler
from catsgame.runtime.database.base import Database, in_background
from tests.delivery.people import ALICE, BOB, MANAGER, MINUTE, channel
from tests.delivery.screen import is_board, is_live_board, is_puzzle_post, public
from tests.fake_discord import CREATE_THREADS, Fault

HOME = channel(1, also=CREATE_THREADS)
BACKLOG_SECONDS = 5


@pytest.fixture
def attempts(monkeypatch):
    """Put a backlog ahead of background work, and list the rows of the posts that wait in it."""
    transact, rows = Database.transact, []

    async def behind_a_backlog(database, work):
        if isinstance(work, partial) and work.func is messages.note_attempt:
            rows.append(work.keywords["row"])
        if in_background.get():
            await asyncio.sleep(BACKLOG_SECONDS)
        return await transact(database, work)

    monkeypatch.setattr(Database, "transact", behind_a_backlog)
    return rows


async def until(condition):
    async with asyncio.timeout(10 * MINUTE):
        while not (found := condition()):
            await asyncio.sleep(0.1)
    return found


async def about_to_post_a_board(attempts):
    (row,) = await until(lambda: [row for row in attempts if row.key.kind == "board"])
    return row


async def test_a_board_whose_thread_is_deleted_just_before_its_post_moves(fake, people, attempts):
    await people.announce("knockout", 2, HOME, clock="1d", starts="5")
    row = await about_to_post_a_board(attempts)
    assert row.channel_id != HOME.channel_id
    fake.admin.delete_channel(fake.places[row.channel_id])
    await asyncio.sleep(2 * MINUTE)
    assert [board.place.channel_id for board in public(fake, is_live_board)] == [HOME.channel_id]


async def test_nobody_is_called_to_a_game_that_ends_just_before_its_post(fake, people, attempts):
    await people.begin("knockout", clock="1d")
    await about_to_post_a_board(attempts)
    await people.forget(BOB)
    await asyncio.sleep(2 * MINUTE)
    assert [push.text for push in fake.pushes if "is ready" in push.text] == []


@pytest.mark.usefixtures("attempts")
async def test_a_player_who_is_erased_just_after_another_leaves_an_old_card(people):
    card = await people.begin("knockout", clock="1d")
    for _ in range(2):
        await people.play(board := await people.live_board(), (4, 0))
        await asyncio.sleep(MINUTE)
        await people.resign(BOB, board)
    await asyncio.sleep(5 * MINUTE)
    await people.forget(BOB)
    await until(lambda: BOB.name not in card.text())
    assert ALICE.name in card.text()
    await people.forget(ALICE)
    await asyncio.sleep(2 * MINUTE)
    assert ALICE.name not in card.text()


@pytest.mark.usefixtures("attempts")
async def test_a_board_whose_thread_is_deleted_just_after_its_post_moves(fake, people):
    await people.announce("knockout", 2, HOME, clock="1d", starts="5")
    (call,) = await until(lambda: public(fake, is_board))
    fake.admin.delete_channel(call.place)
    await asyncio.sleep(3 * MINUTE)
    assert [board.place.channel_id for board in public(fake, is_live_board)] == [HOME.channel_id]


async def test_a_puzzle_channel_that_is_unset_and_chosen_again_gets_its_post(
    fake, people, attempts, monkeypatch
):
    drops, drop = [], Reconciler._remove_unless_changed
    monkeypatch.setattr(
        Reconciler, "_remove_unless_changed", lambda *a: drops.append(a) or drop(*a)
    )
    panel = await people.posts_page(HOME)
    fake.faults.append(Fault(503, route="channel_send", times=math.inf))
    await people.press(MANAGER, panel, "setting", "puzzle_channel", HOME)
    await people.press(MANAGER, panel, "setting", "puzzle_channel")
    await until(lambda: drops)
    fake.faults.clear()
    await people.press(MANAGER, panel, "setting", "puzzle_channel", HOME)
    await asyncio.sleep(2 * MINUTE)
    assert len(public(fake, is_puzzle_post)) == 1


async def test_an_edit_that_was_drawn_before_a_redraw_does_not_settle_it(database):
    key = MessageKey("card", 1)
    await database.transact(lambda t: messages.add(t, MessageRow(key, 0, 2, 3, due_at=10)))
    await database.transact(lambda t: messages.want_redraw(t, [key], 11))
    await database.transact(lambda t: messages.note_shown(t, {key: (3, 0)}))
    row = await messages.find(database.reader, key)
    assert (row.tried_at, row.due_at) == (11, 11)
