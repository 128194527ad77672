"""Play this checkout, and keep what it stored and sent, in a folder named after its version.

python -m tests.releases.record

To pin more settings than the example's, put them in the folder's ``settings`` first.
"""

import asyncio
import json
import random
import shutil
import sqlite3
import sys
import tempfile
import tomllib
from contextlib import closing
from pathlib import Path

import pytest

from tests.end_to_end.conftest import take_out_real_time
from tests.end_to_end.table import Table
from tests.fake_discord import FakeDiscord
from tests.releases.release import HERE, ROOMY, as_json, settings_in
from tests.releases.scenes import play

ROOT = HERE.parents[1]


def described(message):
    return {
        "id": message.id,
        "channel": message.place.channel_id,
        "owner": message.owner and message.owner.id,
        "flags": message.flags,
        "components": [{"type": 1, "components": [control]} for control in message.controls()],
    }


def write_json(path, entries):
    lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items())
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


def write_rows(database, path):
    with closing(sqlite3.connect(database)) as connection:
        tables = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        rows = {t: connection.execute(f"SELECT * FROM {t}").fetchall() for (t,) in tables}
    write_json(path, rows)


async def record(folder, database):
    async with FakeDiscord(ack_seconds=60) as fake:
        table = Table(fake, database)
        await table.open(limits=ROOMY)
        try:
            posted = await play(table)
        finally:
            await table.close()
    write_json(folder / "messages.json", {name: described(m) for name, m in posted.items()})
    write_json(folder / "commands.json", {n: _unlocalised(c) for n, c in fake.commands.items()})
    write_rows(database, folder / "database.json")


def _unlocalised(node):
    return {
        key: [_unlocalised(child) for child in value] if key in ("options", "choices") else value
        for key, value in node.items()
        if not key.endswith("_localizations") and key not in ("id", "version")
    }


def main():
    folder = (
        HERE / tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    )
    if (folder / "database.json").exists():
        sys.exit(f"{folder.name} is recorded already. Raise the version in pyproject.toml first.")
    (folder / "settings").mkdir(parents=True, exist_ok=True)
    shutil.copy(ROOT / "config.example.toml", folder / "settings" / "example.toml")
    files = sorted(folder.glob("settings/*"))
    write_json(folder / "settings.json", {path.name: as_json(settings_in(path)) for path in files})
    random.seed(1)
    with tempfile.TemporaryDirectory() as scratch, pytest.MonkeyPatch.context() as monkeypatch:
        take_out_real_time(monkeypatch)
        asyncio.run(record(folder, Path(scratch, "catsgame.db")))


if __name__ == "__main__":
    main()
