"""What a result, or an erasure, does to the records. Each runs in that one's transaction."""

from dataclasses import replace

from catsgame.features.records import tables
from catsgame.features.records.ratings import rate, without_opponent
from catsgame.features.records.standings import (
    RatingChange,
    Rivalry,
    Settlement,
    Standing,
    Tally,
)
from catsgame.games.game import AI, RESULTS, Game
from catsgame.rules.position import Mark
from catsgame.runtime.database.base import Connection


async def settle(connection: Connection, game: Game) -> None:
    if game.ending not in RESULTS or game.is_practice:
        return
    if game.against_ai:
        await _settle_against_ai(connection, game)
    else:
        await _settle_between_people(connection, game)


async def erase(connection: Connection, user: int) -> None:
    for (guild_id, variant, opponent), changes in (await tables.given_by(connection, user)).items():
        if standing := (await tables.standings(connection, guild_id, opponent)).get(variant):
            await tables.save_standings(connection, guild_id, without_opponent(standing, changes))
    await tables.erase(connection, user)


async def _settle_against_ai(connection: Connection, game: Game) -> None:
    assert game.level
    mark = game.mark_of(AI).other
    (standing,) = await tables.standings_in(connection, game, [game.player(mark)])
    best = standing.best_level
    if game.winner is mark and not game.assisted and (not best or game.level.rank > best.rank):
        best = game.level
    standing = replace(standing, ai=standing.ai + _result(game, mark), best_level=best)
    await tables.save_standings(connection, game.place.guild_id, standing)


async def _settle_between_people(connection: Connection, game: Game) -> None:
    guild_id, result = game.place.guild_id, _result(game, Mark.X)
    x, o = await tables.standings_in(connection, game, [game.x, game.o])
    rivalries = await tables.rivalries(connection, guild_id, game.x, game.o)
    rivalry = rivalries.get(game.variant, Rivalry())
    changes = None
    if game.could_be_rated and (rated := rate(x, o, rivalry, result)):
        changes = _change(x, rated[0]), _change(o, rated[1])
        x, o, rivalry = rated
    rivalry = replace(rivalry, tally=rivalry.tally + result)
    await tables.add_settlement(connection, game.id, Settlement(rivalry.tally, changes))
    await tables.save_rivalry(connection, guild_id, game.variant, game.x, game.o, rivalry)
    await tables.save_standings(connection, guild_id, _count(x, result), _count(o, result.reversed))


def _result(game: Game, mark: Mark) -> Tally:
    return Tally(int(game.winner is mark), int(game.winner is None), int(game.winner is mark.other))


def _count(standing: Standing, result: Tally) -> Standing:
    step = result.wins - result.losses
    streak = standing.streak + step if standing.streak * step > 0 else step
    return replace(standing, people=standing.people + result, streak=streak)


def _change(before: Standing, after: Standing) -> RatingChange:
    return RatingChange(before.rating, after.rating, after.provisional)
