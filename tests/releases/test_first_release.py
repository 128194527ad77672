"""Today's bot takes over from 1.0.0: its database, its buttons, its settings and its commands."""

import asyncio
import json
import sys
from pathlib import Path

import pytest

from catsgame.runtime.database import schema
from catsgame.runtime.database.opening import connect, open_for_play
from catsgame.runtime.shards import Shards
from catsgame.settings import load_config
from tests.end_to_end.conftest import fake, unhurried  # noqa: F401
from tests.end_to_end.table import ALICE, BOB, CAROL, MANAGER, Table, controls, marks, private
from tests.fake_discord import GUILD, Message, User
from tests.releases.record import CHOOSY, DM, OTHER_SERVER, THREAD, USER_INSTALL, variables_in

FOLDER = Path(__file__).with_name("1.0.0")
ROWS, MESSAGES, COMMANDS, SETTINGS = (
    json.loads((FOLDER / f"{name}.json").read_text("utf-8"))
    for name in ("database", "messages", "commands", "settings")
)
PLACES = {place.channel_id: place for place in (GUILD, THREAD, DM, USER_INSTALL, OTHER_SERVER)}
A_WEEK = 7 * 24 * 3600
DIE_IN_MIGRATION = """
import asyncio, os, sys
from catsgame.runtime.database import opening, schema
async def apply(version, *arguments, real=schema._apply):
    await real(version, *arguments)
    if version == int(sys.argv[2]):
        os._exit(9)
async def start():
    async with opening.connect(sys.argv[1], writable=True) as database:
        await schema.migrate(database)
schema._apply = apply
asyncio.run(start())
"""


async def restore(location):
    async def fill(connection):
        for table, rows in ROWS.items():
            if table != schema.LEDGER:
                slots = ", ".join("?" * len(rows[0]))
                await connection.execute_many(f"INSERT INTO {table} VALUES ({slots})", rows)

    async with connect(location, writable=True) as database:
        await schema.migrate(database, up_to=1)
        await database.transact(fill)


@pytest.fixture
async def table(fake, unhurried, location):  # noqa: F811
    """The bot, a week after the release stopped. ``table.old`` holds what it had posted."""
    await restore(location)
    table = Table(fake, location)
    table.now = ROWS["heartbeats"][0][2] + A_WEEK
    table.old = {}
    for member in (*(User(row[0], "member") for row in ROWS["standings"]), ALICE, BOB, CAROL):
        fake.admin.add_member(member)
    for name, stored in MESSAGES.items():
        place = fake.admin.add_channel(PLACES[stored["channel"]])
        table.old[name] = fake.messages[stored["id"]] = Message(
            stored["id"], place, User(stored["owner"], "owner"), "", stored["flags"],
            stored["components"], created=fake.now(),
        )  # fmt: skip
    await table.open(limits={"games_per_user": 100, "games_per_channel": 100})
    yield table
    await table.close()
    assert fake.errors == []


async def assert_nothing_lost(fetch):
    for name in ROWS.keys() - {"heartbeats", "command_digests", schema.LEDGER}:
        width = len(ROWS[name][0])
        found = [list(row[:width]) for row in await fetch(f"SELECT * FROM {name}")]
        assert sorted(found, key=repr) == sorted(ROWS[name], key=repr)


async def test_no_stored_value_is_lost_in_the_upgrade(table):
    await assert_nothing_lost(table.sql)


async def test_nor_if_each_migration_is_killed_just_before_its_commit(location):
    await restore(location)
    for version in sorted(schema.migrations())[1:]:
        process = await asyncio.create_subprocess_exec(
            sys.executable, "-c", DIE_IN_MIGRATION, location, str(version)
        )
        assert await process.wait() == 9
        async with connect(location, writable=True) as database:
            assert await schema.stored_version(database) == version - 1
            await assert_nothing_lost(database.reader.fetch)
    async with open_for_play(location, Shards()) as database:
        await assert_nothing_lost(database.reader.fetch)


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
    [mu] = (row[3] for row in ROWS["standings"] if row[:3] == [11, GUILD.guild_id, "classic"])
    stats = private(await table.slash(ALICE, "ttt stats"))
    assert f"**{round(1500 + 40 * (mu - 25))}**" in stats
    assert "4–1–0" in stats
    assert "challenges off" in private(await table.slash(ALICE, "tictactoe", opponent=CHOOSY))
    board = await table.start(CAROL, OTHER_SERVER)
    assert board.text().startswith("### 4×4\n**X** carol  ·  **O** KI (Leicht)")


def assert_still_offers(new, old):
    """Everything that could be typed then can be typed now, and nothing more must be."""
    for key in ("type", "contexts", "integration_types", "default_member_permissions"):
        assert new.get(key) == old.get(key), (old["name"], key)
    values = [{choice["value"] for choice in node.get("choices", [])} for node in (old, new)]
    assert values[0] <= values[1]
    options = {option["name"]: option for option in new.get("options", [])}
    for option in old.get("options", []):
        assert_still_offers(options[option["name"]], option)
    if old.get("options", [{}])[0].get("type") != 1:  # a new subcommand may require what it likes
        assert not any(option.get("required") for option in options.values())


async def test_every_command_is_still_offered(table):
    for name, command in COMMANDS.items():
        assert_still_offers(table.fake.commands[name], command)


@pytest.mark.parametrize("name", SETTINGS)
def test_settings_still_mean_the_same(name):
    path = FOLDER / "settings" / name
    environ = variables_in(path)
    config = load_config(environ, None if environ else path)
    now = config.model_dump(mode="json") | {"token": config.token.get_secret_value()}
    for key, then in SETTINGS[name].items():
        if not isinstance(then, dict):
            assert now[key] == then
            continue
        if key == "games" and "variants" not in config.games.model_fields_set:
            # Where the host listed no variants, new ones are switched on.
            now[key]["variants"] = [v for v in now[key]["variants"] if v in then["variants"]]
        assert {setting: now[key][setting] for setting in then} == then
