"""The tables beside the games, and erasing a user from all of them."""

from dataclasses import replace

from catsgame.assembly import Assembly
from catsgame.discord_io.client import Bot
from catsgame.features.records import tables as records
from catsgame.games import preferences, servers, table, uptime
from catsgame.games.game import ANONYMOUS
from catsgame.games.servers import ServerSettings
from catsgame.games.spec import GameIds
from catsgame.games.table import load
from catsgame.runtime.clock import Clock
from catsgame.runtime.shards import Shards
from catsgame.settings import Config
from tests.games.samples import (
    ALICE,
    BOB,
    CAROL,
    CHOSEN,
    GUILD,
    NOW,
    contents,
    every_kind,
    fill,
)


async def erase(database, user):
    config = Config()
    parts = Assembly(Bot(config.shards), config, database, GameIds(0, 0), Clock(), guest=False)
    await parts.tasks.close()  # nothing may go out to Discord
    for eraser in (*parts.erasers, table.erase):
        await database.transact(lambda connection, eraser=eraser: eraser(connection, user))


async def test_settings_come_back_and_defaults_take_no_row(database):
    for chosen in (ServerSettings(language="fr"), CHOSEN, ServerSettings()):
        await database.transact(lambda c, chosen=chosen: servers.save(c, GUILD, chosen))
        assert await servers.load(database.reader, GUILD) == chosen
    assert await database.reader.fetch("SELECT * FROM server_settings") == []
    for allowed in (False, False, True):
        await database.transact(
            lambda c, a=allowed: preferences.set_challenges(c, ALICE, allowed=a)
        )
        assert await preferences.takes_challenges(database.reader, ALICE) is allowed
        assert await preferences.takes_challenges(database.reader, BOB)


async def test_heartbeats_carry_over_to_another_shard_count(database):
    assert await uptime.last_seen(database.reader, 2, 0) is None
    await database.transact(lambda c: uptime.save_heartbeats(c, Shards(2, (0, 1)), NOW))
    await database.transact(lambda c: uptime.save_heartbeats(c, Shards(2, (1,)), NOW + 5))
    asked = [(2, 0), (2, 1), (4, 3)]
    assert [await uptime.last_seen(database.reader, *a) for a in asked] == [NOW, NOW + 5, NOW + 5]


async def test_an_erased_id_is_left_in_no_column_of_any_table(database):
    async def tables_naming(user):
        found = await contents(database.reader)
        return {table for table, rows in found.items() if str(user) in repr(rows)}

    await fill(database)
    assert all((await contents(database.reader)).values()), "the sample must fill every table"
    assert await tables_naming(ALICE) == {
        "games",
        "standings",
        "rivalries",
        "challenges_off",
        "preferences",
        "notices",
        "bars",
        "moderation_log",
    }
    kept = await records.standings(database.reader, GUILD, BOB)

    await erase(database, ALICE)
    assert await tables_naming(ALICE) == set()
    one_opponent_less = {
        v: replace(s, rated_opponents=s.rated_opponents - 1) if s.rated_games else s
        for v, s in kept.items()
    }
    assert await records.standings(database.reader, GUILD, BOB) == one_opponent_less
    shared = next(game for game in every_kind() if game.rematch_offer)
    anonymous = replace(shared, x=ANONYMOUS, version=1)
    assert await load(database.reader, shared.id) == anonymous

    for user in (CAROL, BOB):
        await erase(database, user)
        assert await tables_naming(user) == set()
    left = await contents(database.reader)
    assert left["games"] == left["settlements"] == []
