"""Today's bot takes over from 1.0.0: its games, its buttons and its ratings."""

import pytest

from tests.end_to_end.conftest import fake, unhurried  # noqa: F401
from tests.end_to_end.table import ALICE, BOB, CAROL, MANAGER, controls, marks, private
from tests.fake_discord import GUILD
from tests.releases.release import Release
from tests.releases.scenes import CHOOSY, OTHER_SERVER

RELEASE = Release("1.0.0")


@pytest.fixture
async def table(fake, unhurried, location):  # noqa: F811
    async with RELEASE.taken_over(fake, location) as table:
        yield table


async def test_no_stored_value_is_changed_by_the_start(table):
    await RELEASE.assert_nothing_lost(table.sql)


async def test_every_live_game_goes_on_from_its_old_buttons(table):
    live = [board for name, board in table.old.items() if name.startswith(("live", "ai in"))]
    assert len(live) == 14
    for board in live:
        before = await table.game(board)
        offered = [int(cell["custom_id"].split(":")[4]) for cell in controls(board, "move")]
        cell = next(cell for cell in offered if cell in before.position.legal_moves())
        await table.press(ALICE, board, "move", cell)
        assert (await table.game(board)).moves[:3] == (*before.moves, cell)
        assert "to move" in board.text()


async def test_an_old_clock_still_runs_out_and_is_rated(table):
    board = table.old["live in a thread"]
    await table.wait(290)
    assert not (await table.game(board)).ending
    await table.wait(20)
    await table.shows(board, "**bob wins.** alice ran out of time.")
    assert "→" in board.text()


async def test_the_other_buttons_of_a_live_board_keep_their_meaning(table):
    old = table.old
    await table.press(ALICE, old["free move"], "focus", 4)
    assert "centre board" in old["free move"].text()
    await table.press(ALICE, old["draw offer"], "draw")
    assert "by agreement" in old["draw offer"].text()
    await table.press(BOB, old["live classic"], "resign")
    assert "bob resigned" in old["live classic"].text()
    assert "Suggested move" in private(await table.press(ALICE, old["ai in a dm"], "hint"))
    await table.press(ALICE, old["ai in a server"], "undo")
    assert marks(old["ai in a server"]) == {}
    await table.press(CAROL, old["challenge"], "accept")
    assert "**X** to move: <@15>" in old["challenge"].text()
    await table.press(ALICE, old["open challenge"], "decline", "cancel")
    assert "cancelled" in old["open challenge"].text()


async def test_the_buttons_of_a_finished_board_keep_their_meaning(table):
    old = table.old
    again = (await table.press(CAROL, old["rematch offer"], "rematch")).message
    assert "**X** to move: bob" in again.text()
    easier = (await table.press(ALICE, old["lost to the ai"], "level", None, "easy")).message
    assert "AI (Easy)" in easier.text()
    assert " of 9" in private(await table.press(BOB, old["drawn"], "review"))
    await table.press(ALICE, old["review"], "step", "first")
    assert "Move 0 of 9" in old["review"].text()
    assert (await table.press(ALICE, old["review"], "share")).message.attachments


async def test_the_buttons_of_private_messages_keep_their_meaning(table):
    old = table.old
    await table.press(ALICE, old["leaderboard"], "ranking", "classic.next")
    assert old["leaderboard"].text().count("`#") == 5 + 1  # of fifteen, and her own row
    assert "challenges" in (await table.press(CAROL, old["games here"], "show")).message.text()
    await table.press(BOB, old["games elsewhere"], "leave")
    await table.shows(old["live classic"], "bob resigned")
    stop = controls(old["stoppable"], "stop")[1]["custom_id"]
    assert "Stopped" in private(await table.forge(MANAGER, old["stoppable"], stop))
    await table.press(MANAGER, old["settings"], "setting", "level", "hard")
    assert await table.sql("SELECT level FROM server_settings") == [("hard",)]
    await table.press(BOB, old["forget"], "forget", "yes")
    assert await table.sql("SELECT 1 FROM standings WHERE user_id = ?", BOB.id) == []


async def test_ratings_and_choices_are_still_in_force(table):
    [mu] = (
        row[3] for row in RELEASE.rows["standings"] if row[:3] == [11, GUILD.guild_id, "classic"]
    )
    stats = private(await table.slash(ALICE, "ttt stats"))
    assert f"**{round(1500 + 40 * (mu - 25))}**" in stats
    assert "4–1–0" in stats
    assert "challenges off" in private(await table.slash(ALICE, "tictactoe", opponent=CHOOSY))
    board = await table.start(CAROL, OTHER_SERVER)
    assert board.text().startswith("### 4×4\n**X** carol  ·  **O** KI (Leicht)")
