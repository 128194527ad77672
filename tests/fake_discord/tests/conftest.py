import pytest

from tests.fake_discord import FakeDiscord
from tests.fake_discord.tests.puppet import Puppet


@pytest.fixture
async def fake():
    async with FakeDiscord(ack_seconds=30) as fake:
        yield fake


@pytest.fixture
async def bot(fake):
    async with fake.connect(Puppet(fake)) as bot:
        yield bot
