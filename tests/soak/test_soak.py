"""A short soak, and proof that its checks can fail."""

import asyncio
import sqlite3
import sys
from contextlib import closing
from dataclasses import replace

import pytest

if sys.platform != "linux":
    pytest.skip("needs Linux's prlimit, to fill a process's disk", allow_module_level=True)

from catsgame.runtime.database.opening import connect
from tests.fake_discord import TEXT, Message
from tests.postgres import MISSING, server_binaries
from tests.soak.audit import audit
from tests.soak.calm import ONCE, RIGHT, Inspection
from tests.soak.findings import Findings
from tests.soak.journal import SqliteJournal
from tests.soak.mishaps import Mishaps
from tests.soak.run import soak


@pytest.fixture(scope="module")
def soaked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("soak")
    return asyncio.run(soak(folder, Findings(), kills=5, seed=1, engines=False))


def test_nothing_is_lost_under_every_fault_and_every_kind_of_kill(soaked):
    mishaps, counts = Mishaps(soaked), soaked.findings.counts
    assert not soaked.findings.violations, "\n".join(soaked.findings.violations)
    assert set(+counts["Faults"]) >= set(mishaps.all)
    assert set(counts["Kills"]) == set(mishaps.kills)
    assert counts["Moves"].total() > 0


async def test_nothing_is_lost_on_postgresql(tmp_path):
    if not server_binaries():
        pytest.skip(MISSING)
    findings = Findings()
    await soak(tmp_path, findings, kills=3, seed=1, engines=False, database="postgres")
    assert findings.violations == []
    assert findings.counts["Faults"]["database session ended"]


async def test_showing_a_move_before_its_commit_is_caught(tmp_path):
    findings = Findings()
    await soak(tmp_path, findings, kills=4, seed=1, engines=False, flags=["--show-before-commit"])
    assert findings.violations[0].startswith("what is shown is already stored")


@pytest.mark.parametrize(
    ("damage", "rule"),
    [
        ("UPDATE standings SET wins = wins + 1", "standings equal a recount"),
        ("UPDATE rivalries SET draws = draws + 1", "rivalries equal a recount"),
        ("DELETE FROM settlements", "settlements equal a recount"),
        ("UPDATE games SET moves = '0 0'", "every stored version replays legally"),
        ("UPDATE games SET winner = 'X'", "a result never changes"),
        ("UPDATE journal SET ending = 'timeout', ended_at = 0", "a clock runs only on screen"),
        ("UPDATE journal SET turn_count = 2 * turn_count", "each move and undo is stored once"),
    ],
)
def test_the_audit_notices_damage(soaked, tmp_path, damage, rule):
    copy, findings = SqliteJournal(tmp_path / "copy.db"), Findings()
    soaked.journal.rows("VACUUM INTO ?", copy.location)
    with closing(sqlite3.connect(copy.location)) as connection, connection:
        connection.execute(damage)
    audit(copy, soaked.presses.delivered, soaked.boards, findings)
    assert any(violation.startswith(rule) for violation in findings.violations)


async def failing(world):
    async with connect(world.journal.location) as database:
        return {v[:3] for v in await Inspection(world, database).verdicts() if not v.holds}


async def right_message(world, kind):
    """The subject and the only message of something that is right."""
    async with connect(world.journal.location) as database:
        verdicts = await Inspection(world, database).verdicts()
    wrong = {v.subject for v in verdicts if not v.holds}
    right = [v for v in verdicts if v.kind == kind and v.subject not in wrong]
    return next((v.subject, v.messages[0]) for v in right if len(v.messages) == 1)


@pytest.mark.parametrize("kind", ["board", "card", "puzzle post"])
async def test_a_calm_notices_a_wrong_message(soaked, monkeypatch, kind):
    subject, message = await right_message(soaked, kind)
    monkeypatch.setattr(
        message, "components", [{"type": TEXT, "content": "Old"}, *message.controls()]
    )
    assert (kind, subject, RIGHT) in await failing(soaked)


@pytest.mark.parametrize("kind", ["board", "card", "puzzle post"])
async def test_a_calm_notices_a_message_that_exists_twice(soaked, monkeypatch, kind):
    subject, message = await right_message(soaked, kind)
    twins = [replace(message, id=soaked.fake.snowflake()) for _ in range(2)]  # one may be asked for
    for twin in twins:
        monkeypatch.setitem(soaked.fake.messages, twin.id, twin)
        soaked.fake.on_message(twin)
    assert (kind, subject, ONCE) in await failing(soaked)


async def test_a_calm_notices_lines_that_are_left_over(soaked, monkeypatch):
    game_id, board = await right_message(soaked, "board")
    link = f"https://discord.com/channels/1/{board.place.channel_id}/{board.id}"
    reminder = f"<@11>, it's your turn in Classic. {link}"
    lines = [reminder, reminder, "<@11> vs <@12>: your tournament game of Classic is ready."]
    for number, line in enumerate(lines):
        monkeypatch.setitem(soaked.fake.messages, number, Message(number, board.place, None, line))
    assert await failing(soaked) >= {
        ("reminder (your_turn)", game_id, RIGHT),
        ("reminder (your_turn)", game_id, ONCE),
        ("call to a board", 2, RIGHT),
    }
