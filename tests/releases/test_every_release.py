"""What holds for each release alike: its rows, its buttons, its commands and its settings."""

import asyncio
import logging
import sys

import pytest

from catsgame.runtime.database import schema
from catsgame.runtime.database.opening import connect, open_for_play
from catsgame.runtime.shards import Shards
from tests.end_to_end.conftest import fake, unhurried  # noqa: F401
from tests.end_to_end.table import ALICE, MANAGER
from tests.releases.release import HERE, Release, as_json, settings_in

RELEASES = {
    path.parent.name: Release(path.parent.name) for path in sorted(HERE.glob("*/database.json"))
}
BUTTON, STRING_SELECT = 2, 3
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


@pytest.fixture(params=RELEASES)
def release(request):
    return RELEASES[request.param]


@pytest.fixture
async def table(release, fake, unhurried, tmp_path):  # noqa: F811
    async with release.taken_over(fake, str(tmp_path / "games.db")) as table:
        yield table


async def test_no_stored_value_is_lost_though_each_migration_is_killed_before_its_commit(
    release, location
):
    await release.restore(location)
    for number in sorted(schema.migrations())[release.format :]:
        process = await asyncio.create_subprocess_exec(
            sys.executable, "-c", DIE_IN_MIGRATION, location, str(number)
        )
        assert await process.wait() == 9
        async with connect(location, writable=True) as database:
            assert await schema.stored_version(database) == number - 1
            await release.assert_nothing_lost(database.reader.fetch)
    async with open_for_play(location, Shards()) as database:
        await release.assert_nothing_lost(database.reader.fetch)


async def test_every_kind_of_control_on_every_old_message_is_still_understood(
    release, table, caplog
):
    for name, message in table.old.items():
        owner = message.owner if message.ephemeral else ALICE
        user = MANAGER if owner.id == MANAGER.id else owner
        stored = (row["components"][0] for row in release.messages[name]["components"])
        usable = (control for control in stored if control["type"] in (BUTTON, STRING_SELECT))
        for control in {c["custom_id"].split(":")[1]: c for c in usable}.values():
            picked = [option["value"] for option in control.get("options", [])[:1]]
            pressed = await table.fake.forge(user, message, control["custom_id"], *picked)
            await table.settled(pressed)
            for answer in filter(None, [pressed.message, *pressed.followups]):
                assert "don't recognise" not in answer.text(), (name, control["custom_id"])
    assert [r.message for r in caplog.records if r.levelno >= logging.ERROR] == []


def required(command):
    return {option["name"] for option in command.get("options", []) if option.get("required")}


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
        assert required(new) <= required(old)


async def test_every_command_is_still_offered(release, table):
    for name, command in release.commands.items():
        assert_still_offers(table.fake.commands[name], command)


@pytest.mark.parametrize(
    ("version", "name"), [(v, name) for v in RELEASES for name in RELEASES[v].settings]
)
def test_settings_still_mean_the_same(version, name):
    config = settings_in(HERE / version / "settings" / name)
    now = as_json(config)
    for key, then in RELEASES[version].settings[name].items():
        if not isinstance(then, dict):
            assert now[key] == then
            continue
        if key == "games" and "variants" not in config.games.model_fields_set:
            # Where the host listed no variants, new ones are switched on.
            now[key]["variants"] = [v for v in now[key]["variants"] if v in then["variants"]]
        assert {setting: now[key][setting] for setting in then} == then
