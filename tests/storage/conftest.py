import pytest

from catsgame.core.shards import Shards
from catsgame.storage.opening import open_for_play


@pytest.fixture
async def database(location):
    async with open_for_play(location, Shards()) as database:
        yield database
