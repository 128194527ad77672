import pytest

from tests.fake_discord import FakeDiscord
from tests.postgres import PASSWORD
from tests.scaling.fleet import Fleet


@pytest.fixture
async def fleet(tmp_path, english_processes):
    """Fails the test on a request that Discord would refuse, a traceback or a logged password."""
    async with FakeDiscord(shard_count=2, ack_seconds=30) as fake:
        fleet = Fleet(fake, tmp_path)
        async with fleet.running:
            yield fleet
    assert fake.errors == []
    for log in tmp_path.glob("*.log"):
        assert PASSWORD not in log.read_text()
        assert "Traceback" not in log.read_text(), log.read_text()
