import os
import subprocess
import sys

import pytest

from catsgame.settings.platforms import DATABASE_VARIABLES, THROWAWAY_DISK
from tests.end_to_end.table import Players
from tests.fake_discord import FakeDiscord
from tests.hosting.machine import ROOT, Machine

PLATFORM_VARIABLES = {"PORT", *DATABASE_VARIABLES, *THROWAWAY_DISK}


@pytest.fixture(autouse=True)
def no_settings(monkeypatch):
    """The developer's own token, settings and language must not reach a test."""
    for name in list(os.environ):
        if (
            name.startswith(("CATSGAME_", "DISCORD_TOKEN", "LANG", "LC_"))
            or name in PLATFORM_VARIABLES
        ):
            monkeypatch.delenv(name)


@pytest.fixture
async def fake():
    async with FakeDiscord(ack_seconds=60) as fake:
        yield fake


@pytest.fixture
def players(fake):
    return Players(fake)


@pytest.fixture
def machine(fake, tmp_path, english_processes):
    return Machine(fake, tmp_path)


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """A folder outside the checkout, holding the wheel that was built from the sdist."""
    dist, site = tmp_path_factory.mktemp("dist"), tmp_path_factory.mktemp("site")

    def python(*argv):
        result = subprocess.run([sys.executable, *argv], capture_output=True, text=True)
        assert result.returncode == 0, result.stdout + result.stderr

    python("-m", "build", "--no-isolation", "--outdir", dist, ROOT)
    python("-m", "pip", "install", "--no-index", "--no-deps", "--target", site, *dist.glob("*.whl"))
    return site
