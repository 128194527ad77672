"""``catsgame check``, ``backup`` and ``play``."""

import asyncio
import io
import re
import shutil
import subprocess
import sys

import pytest
from rich.console import Console

from catsgame.cli import main
from catsgame.rules.levels import Level
from catsgame.runtime.database.opening import open_for_play
from catsgame.runtime.shards import Shards
from catsgame.variants import VARIANTS
from tests.end_to_end.table import ALICE, BOB, marks
from tests.fake_discord import APP_ID, TOKEN
from tests.systems import linux_only


@pytest.fixture
def catsgame(tmp_path, monkeypatch, capsys):
    """Run a command in this process and an empty folder. There is no token, so never the bot."""
    monkeypatch.chdir(tmp_path)

    def run(*argv, typed=""):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        return main(argv), "".join(capsys.readouterr())

    return run


async def test_a_backup_taken_during_play_is_restored_and_played_on(machine, fake, players):
    async with machine.bot() as process:
        board = await players.played((0, 3, 1))
        assert (await machine.catsgame("backup", "games.bak")).status == 0
        status, output = await machine.catsgame("check")
        assert status == 0
        assert "1 live, 0 finished" in output
        assert "Token: set" in output
        assert TOKEN not in output
        await players.move(BOB, board, 8)
        status, output = await machine.catsgame("restore", "games.bak")
        assert (status, output.strip()) == (
            78,
            "catsgame: A bot is using the database. Stop it, and then restore.",
        )
        process.kill()

    for file in machine.folder.glob("catsgame.db*"):
        file.unlink()
    shutil.copy(machine.folder / "games.bak", machine.database)
    async with machine.bot():
        await players.move(ALICE, board, 2)  # this would have won, had O's last move been kept
        await fake.until(lambda: marks(board) == {0: "X", 3: "O", 1: "X"}, 60)
        await players.play(board, (4, 2), BOB, ALICE)
        assert "win" in board.text()
    assert "0 live, 1 finished" in (await machine.catsgame("check")).output


def test_check_before_the_first_start_creates_nothing(catsgame, tmp_path):
    status, output = catsgame("check")
    assert (status, list(tmp_path.iterdir())) == (0, [])
    assert "Token: not set" in output
    assert "will be set up at the first start" in output


@pytest.mark.parametrize("argv", [("--config", "a.toml", "check"), ("check", "--config", "a.toml")])
def test_config_may_come_before_or_after_the_command(catsgame, tmp_path, argv):
    (tmp_path / "config.toml").write_text("not read")
    (tmp_path / "a.toml").write_text("database = 'chosen.db'")
    status, output = catsgame(*argv)
    assert status == 0
    assert "a.toml" in output
    assert "chosen.db" in output


@pytest.mark.parametrize(
    ("argv", "file", "words"),
    [
        (["check"], "catsgame.db", "is damaged"),
        (["check"], "config.toml", "not valid TOML"),
        (["backup", "new.db"], "catsgame.db", "is damaged"),
        (["backup", "old.db"], "old.db", "already exists"),
        (["backup", "new.db"], "other", "no database at"),
        (["backup", "absent/new.db"], "other", "Cannot write"),
    ],
)
def test_trouble_is_named_and_nothing_is_changed(catsgame, tmp_path, argv, file, words):
    (tmp_path / file).write_text(nonsense := "nonsense " * 100)
    status, output = catsgame(*argv)
    assert status == 78
    assert words in output
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {file: nonsense}


@pytest.mark.parametrize("level", Level)
@pytest.mark.parametrize("variant", [key for key in VARIANTS if not VARIANTS[key].large])
def test_play_starts_each_small_board_at_each_level(catsgame, variant, level):
    argv = ("play", "--variant", variant.upper(), "--level", level.title(), "--seed", "1")
    status, output = catsgame(*argv, typed="resign\nq\n")
    assert status == 0
    assert f"level: {level}" in output.lower()


def test_play_takes_its_defaults_from_the_settings(catsgame, tmp_path):
    (tmp_path / "config.toml").write_text("[games]\nvariant = '4x4'\nlevel = 'easy'")
    assert re.search("4×4.*You play O.*Easy", catsgame("play", "--side", "O")[1], re.I)


@pytest.mark.parametrize(
    "option", ["--seconds=0", "--seconds=nan", "--seconds=soon", "--variant=5x5", "--level=genius"]
)
def test_play_refuses_a_bad_option(catsgame, capsys, option):
    with pytest.raises(SystemExit, match="2"):
        catsgame("play", option)
    assert repr(option.partition("=")[2]) in capsys.readouterr().err


def test_a_whole_game_through_a_pipe_loads_no_discord(tmp_path):
    result = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "catsgame", "play", "--seed", "1"],
        input="\n".join("123456789"), cwd=tmp_path, capture_output=True, text=True, check=True,
    )  # fmt: skip
    assert "AI wins" in result.stdout
    imported = set(re.findall(r"\| +(\S+)$", result.stderr, re.M))
    assert "catsgame.terminal" in imported
    assert not imported & {"discord", "numba"}
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "cp932"])
def test_every_command_prints_to_a_console_that_is_not_utf8(tmp_path, monkeypatch, encoding):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CATSGAME_DATABASE", "gry-żółć-猫.db")
    monkeypatch.setenv("LANG", "ru_RU")

    async def first_start():
        async with open_for_play("gry-żółć-猫.db", Shards()):
            pass

    asyncio.run(first_start())
    for *argv, words in [
        ("check", "is sound"),
        ("backup", "kopia-ż-猫.db", "Wrote and verified"),
        ("copy-database", "kopia-ż-猫.db", "ż.db", "Copied and verified"),
        ("play", "--variant", "4x4", "X"),
    ]:
        console = io.TextIOWrapper(io.BytesIO(), encoding, write_through=True)
        monkeypatch.setattr(sys, "stdout", console)
        monkeypatch.setattr(
            sys, "stdin", io.TextIOWrapper(io.BytesIO(b"\x81\xff\na1\nq\n"), encoding)
        )
        assert main(argv) == 0
        assert words in console.buffer.getvalue().decode(encoding)


@pytest.mark.parametrize("file", [(), ("copy.db",)], ids=["dated", "named"])
def test_a_backup_reports_on_stdout_beside_its_progress_bar(
    tmp_path, monkeypatch, capsys, migrated_file, file
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CATSGAME_DATABASE", str(migrated_file(tmp_path / "games.db")))
    monkeypatch.setattr(Console, "is_terminal", True)
    assert main(["backup", *file]) == 0
    assert re.fullmatch(r"Wrote and verified .*\.db\..*\n", capsys.readouterr().out)


async def test_check_online_reports_and_uses_no_login(machine, fake):
    assert (await machine.catsgame("check")).status == 0
    assert fake.requests == []

    fake.installs = {0: None}
    fake.admin.enable_activities()
    fake.commands["ttt"] = {"type": 1, "name": "ttt"}
    fake.portal = {"interactions_endpoint_url": "https://example.invalid", "bot_public": False}
    status, output = await machine.catsgame("check", "--online")
    assert status == 0
    for words in (
        "accepts the token",
        "Commands: launch, /ttt. The bot registers its own",
        "Installs: to servers only",
        f"oauth2/authorize?client_id={APP_ID}",
        "clear the portal's Interactions Endpoint URL",
        "Public Bot is off",
    ):
        assert words in output
    assert "Code Grant" not in output
    assert TOKEN not in output
    assert {request.method for request in fake.requests} == {"GET"}
    assert (fake.gateway.identifies, list(machine.folder.iterdir())) == (0, [])


async def test_check_online_names_where_a_wrong_token_came_from(machine):
    (machine.folder / ".env").write_text("DISCORD_TOKEN=not.the.token")
    status, output = await machine.catsgame("check", "--online", DISCORD_TOKEN=None)
    assert status == 78
    assert "This one came from DISCORD_TOKEN in .env" in output


def test_check_points_out_what_is_not_read(catsgame, tmp_path, monkeypatch):
    (tmp_path / ".env.txt").write_text("DISCORD_TOKEN=a")
    monkeypatch.setenv("PORT", "8080")
    status, output = catsgame("check", "--online")
    assert status == 78
    for words in ("Note: .env.txt is not read", "Note: PORT is set", "There is no token"):
        assert words in output


@linux_only("locales, which decide how file names are spelt")
async def test_a_name_that_the_locale_cannot_spell_is_explained(machine):
    (machine.folder / ".env").write_text("CATSGAME_DATABASE=café.db", "utf-8")
    plain = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    status, output = await machine.catsgame("check", **plain)
    assert (status, "Set PYTHONUTF8=1" in output) == (78, True)
