import sqlite3
from contextlib import closing

from tests.end_to_end.table import ALICE, BOB, Players, marks


async def test_a_game_outlives_sigkill_and_an_outage_longer_than_its_clock(fake, tmp_path):
    players = Players(fake)
    options = {"cwd": tmp_path, "extra_env": {"CATSGAME_GAMES__VARIANTS": "classic"}}
    async with fake.bot("-m", "catsgame", **options) as process:
        solo = await players.start()
        await players.move(ALICE, solo, 0)
        await players.shows(solo, "Last move: centre")
        board = await players.played([0, 3, 1])
        process.kill()
        await process.wait()
    with closing(sqlite3.connect(tmp_path / "catsgame.db")) as database, database:
        # A day passes: to the bot, that is everything stored being a day older.
        database.execute("UPDATE games SET deadline = deadline - 86400")
        database.execute("UPDATE heartbeats SET seen_at = seen_at - 86400")
    fake.skew += 86400
    async with fake.bot("-m", "catsgame", **options):
        await players.play(board, [4, 2], BOB, ALICE)
        await players.shows(board, "<@11> wins!")
        await players.move(ALICE, solo, 8)
        await fake.until(lambda: len(marks(solo)) == 4)
    assert fake.errors == []
