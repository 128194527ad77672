"""Today's bot takes over from 1.1.0: what it had begun goes on, and what was earned is kept."""

import pytest

from tests.end_to_end import solving
from tests.end_to_end.conftest import fake, unhurried  # noqa: F401
from tests.end_to_end.hall import P1, P2, P3, P4, Hall
from tests.end_to_end.table import ALICE, CAROL, X_WINS, controls, private
from tests.releases.release import Release
from tests.releases.scenes import CHEAT, DAVE

RELEASE = Release("1.1.0")


@pytest.fixture
async def table(fake, unhurried, location):  # noqa: F811
    async with RELEASE.taken_over(fake, location) as table:
        yield table


async def test_every_live_game_goes_on_from_its_old_buttons(table):
    live = [board for name, board in table.old.items() if name.startswith(("live", "ai in"))]
    assert len(live) == 16
    for board in live:
        before = await table.game(board)
        offered = [int(cell["custom_id"].split(":")[4]) for cell in controls(board, "move")]
        cell = next(cell for cell in offered if cell in before.position.legal_moves())
        await table.press(ALICE, board, "move", cell)
        assert (await table.game(board)).moves[:3] == (*before.moves, cell)


async def test_a_match_ends_with_the_score_of_its_earlier_game(table):
    board = await table.play(table.old["match"], X_WINS, CAROL, DAVE)
    assert "1–1" in board.text()


async def test_a_swiss_is_played_to_its_end(table):
    hall = Hall(table)
    del table.fake.messages[table.old["podium"].id]
    for player in (P1, P2, P3, P4):
        table.fake.admin.add_member(player)
    await table.move(P3, table.old["second in a swiss"], 0)
    await table.move(P2, table.old["first in a swiss"], 0)
    assert "Congratulations, p1!" in await hall.play_out()


async def test_a_puzzle_goes_on_from_its_step_and_a_streak_is_kept(table):
    begun = table.old["begun puzzle"]
    await solving.solve(table, begun)
    assert "First try: solved" in begun.text()
    assert "(best 1)" in private(await table.slash(ALICE, "ttt stats"))


async def test_the_season_that_ended_meanwhile_passes_its_role_on(table):
    await Hall(table).wait(1)
    assert await table.sql("SELECT number, stage FROM seasons ORDER BY number") == [
        (1, "announced"),
        (2, "announced"),
        (3, "running"),
    ]
    assert (ALICE.id,) not in await table.sql("SELECT user_id FROM crowns")


async def test_titles_tables_and_bars_are_still_in_force(table):
    assert "🥇 Season 1 · Classic" in private(await table.slash(ALICE, "ttt stats"))
    assert "Winner of Cup" in private(await table.slash(P1, "ttt stats"))
    past = private(await table.slash(ALICE, "ttt leaderboard", season="1"))
    assert "`#1` alice **1774** · 4–1–0" in past
    assert "barred" in private(await table.slash(CHEAT, "tictactoe"))
