"""Voiding games, against a recount of those that are left."""

import asyncio
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from catsgame.features.records import corrections, tables
from catsgame.features.records.ratings import taken_back
from catsgame.features.records.standings import CEILING, RatingChange, Standing, mu_of
from catsgame.games import table
from catsgame.runtime.database.opening import open_for_play
from catsgame.runtime.shards import Shards
from tests.games.samples import ALICE, BOB, CAROL, DRAW, NOW, O_WINS, X_WINS, duel, store

PLAYERS = ALICE, BOB, CAROL
GAME = st.tuples(st.permutations(PLAYERS), st.sampled_from([X_WINS, O_WINS, DRAW]), st.booleans())


async def records_after(folder, games, voided):
    async def void(connection):
        for game in voided:
            await table.swap(connection.execute, game, game.void())
            await corrections.take_back(connection, game)

    async with open_for_play(str(folder / "games.db"), Shards()) as database:
        await store(database, *games)
        await database.transact(void)
        found = {}
        for x, o in zip(PLAYERS, PLAYERS[1:] + PLAYERS[:1], strict=True):
            (found[x],) = await tables.standings_in(database.reader, duel(0), [x])
            found[x, o] = await tables.rivalry_in(database.reader, duel(0, x=x, o=o), 0)
        return found


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.lists(GAME, min_size=2, max_size=5), st.data())
def test_a_void_leaves_what_the_other_games_give(tmp_path_factory, played, data):
    games = [
        duel(number, moves, x=x, o=o).but(rated=rated, ended_at=NOW + number)
        for number, ((x, o, _), moves, rated) in enumerate(played, 1)
    ]
    gone = data.draw(st.sampled_from(games))
    voided = asyncio.run(records_after(tmp_path_factory.mktemp("db"), games, [gone]))
    others = [game for game in games if game is not gone]
    for key, expected in asyncio.run(
        records_after(tmp_path_factory.mktemp("db"), others, [])
    ).items():
        found = voided[key]
        if isinstance(found, Standing):
            if gone is games[-1]:  # or else later games were rated with it in place
                assert (found.rating, found.sigma) == (
                    expected.rating,
                    pytest.approx(expected.sigma),
                )
            found = replace(found, mu=expected.mu, sigma=expected.sigma)
        assert found == expected


def test_what_an_erasure_took_back_is_not_taken_again():
    change = RatingChange(CEILING - 10, CEILING + 30, provisional=False)
    left = Standing(ALICE, "classic", mu_of(CEILING), rated_games=9)
    assert taken_back(left, change, is_anonymous=True).rating == CEILING - 10
