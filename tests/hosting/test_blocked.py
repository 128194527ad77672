"""Discord's edge turns the bot's address away with a web page, before the bot has started."""

import asyncio
import logging

import pytest

from catsgame.cli import logs, run
from catsgame.settings.standalone import read_settings
from tests.fake_discord import TOKEN, Fault
from tests.fake_discord.launching import launch
from tests.hosting.machine import SMALL
from tests.systems import needs_signals


@needs_signals
async def test_a_block_is_one_line_and_a_long_wait_that_can_be_stopped(machine, fake):
    with fake.rest_down(429, edge=True):
        options = {"cwd": machine.folder, "extra_env": SMALL, "output": machine.log}
        async with launch(fake.url, "-m", "catsgame", **options) as process:
            await machine.logs("Trying again in 60 minutes")
    assert (process.returncode, len(fake.requests)) == (0, 1)
    log = machine.log.read_text()
    assert log.count("blocked this machine's address") == log.count("WARNING") == 1
    assert "<" not in log


async def test_the_start_goes_on_once_the_block_ends(fake, tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(run, "LONGEST_BLOCK", 0)
    monkeypatch.setattr(run, "tune_interpreter", lambda: None)  # this process is pytest's
    routes = ("me", "application", "commands", "gateway_bot")
    fake.faults = [Fault(429, route=route, edge=True) for route in routes]
    with fake.redirect():
        settings = read_settings(SMALL | {"DISCORD_TOKEN": TOKEN})
        running = asyncio.create_task(run._run_until_stopped(settings))
        await fake.until(lambda: fake.shards, 60)
        running.cancel()
        await asyncio.wait([running])
    assert "tictactoe" in fake.commands
    lines = [record.message for record in caplog.records if record.levelno >= logging.WARNING]
    assert ["blocked this machine's address" in line for line in lines] == [True] * len(routes)


@pytest.mark.parametrize(
    ("asked", "pause"), [("", 3600), ("1", 600), ("900", 900), ("99999", 3600)]
)
def test_the_wait_is_long_whatever_the_edge_asks(asked, pause):
    assert run.block_pause(asked) == pause


async def test_no_other_page_is_printed_either(machine, fake):
    fake.faults.append(Fault(403, route="gateway_bot", edge=True))
    status, output = await machine.catsgame()
    assert (status, "403 Forbidden" in output, "<" in output) == (69, True, False)


async def test_a_gateway_that_refuses_is_one_line_a_try(machine, fake):
    with fake.gateway.down(refuse=True):
        options = {"cwd": machine.folder, "extra_env": SMALL, "output": machine.log}
        async with launch(fake.url, "-m", "catsgame", **options):
            await machine.logs("Retrying... (503")
    assert "Traceback" not in machine.log.read_text()


def test_an_error_that_is_not_the_networks_keeps_its_traceback():
    record = logging.makeLogRecord({"msg": "Failed", "exc_info": (KeyError, KeyError("op"), None)})
    assert logs.cause_in_one_line(record)
    assert "KeyError" in logs.Redacting(TOKEN).format(record)


def test_a_librarys_traceback_shows_no_page_or_password():
    error = OSError(f"http://me:secret@proxy: {Fault(429, edge=True).error().page()}")
    record = logging.makeLogRecord({"msg": "Failed", "exc_info": (OSError, error, None)})
    assert logs.Redacting(TOKEN).format(record).endswith("OSError: http://proxy: [a web page]\n")
