"""What a result, or an erasure, does to the records. Each runs in that one's transaction."""

from dataclasses import replace

from catsgame.features.records import tables
from catsgame.features.records.ratings import rate, without_opponent
from catsgame.features.records.standings import ALL_TIME, RatingChange, Settlement, Standing, Tally
from catsgame.games.game import AI, RESULTS, Game
from catsgame.rules.position import Mark
from catsgame.runtime.database.base import Connection


async def settle(connection: Connection, game: Game) -> None:
    if game.ending not in RESULTS or game.is_practice:
        return
    if game.against_ai:
        await _settle_against_ai(connection, game)
    else:
        await settle_between_people(connection, game, ALL_TIME)


async def settle_between_people(connection: Connection, game: Game, season: int) -> None:
    guild_id, result = game.place.guild_id, Tally.of(game.winner, Mark.X)
    x, o = await tables.standings_in(connection, game, [game.x, game.o], season)
    rivalry = await tables.rivalry_in(connection, game, season)
    changes = None
    if game.could_be_rated and (rated := rate(x, o, rivalry, result)):
        changes = _change(x, rated[0]), _change(o, rated[1])
        x, o = (replace(player, rated_at=game.ended_at) for player in rated[:2])
        rivalry = rated[2]
    rivalry = replace(rivalry, tally=rivalry.tally + result)
    await tables.add_settlement(connection, game.id, season, Settlement(rivalry.tally, changes))
    await tables.save_rivalry(connection, game, season, rivalry)
    await tables.save_standings(connection, guild_id, _count(x, result), _count(o, result.reversed))


async def erase(connection: Connection, user: int) -> None:
    given = await tables.given_by(connection, user)
    for (guild_id, opponent, season, variant), changes in given.items():
        if standing := (await tables.standings(connection, guild_id, opponent, season)).get(
            variant
        ):
            await tables.save_standings(connection, guild_id, without_opponent(standing, changes))
    await tables.erase(connection, user)


async def _settle_against_ai(connection: Connection, game: Game) -> None:
    assert game.level
    mark = game.mark_of(AI).other
    (standing,) = await tables.standings_in(connection, game, [game.player(mark)])
    best = standing.best_level
    if game.winner is mark and not game.assisted and (not best or game.level.rank > best.rank):
        best = game.level
    standing = replace(standing, ai=standing.ai + Tally.of(game.winner, mark), best_level=best)
    await tables.save_standings(connection, game.place.guild_id, standing)


def _count(standing: Standing, result: Tally) -> Standing:
    step = result.lead
    streak = standing.streak + step if standing.streak * step > 0 else step
    return replace(standing, people=standing.people + result, streak=streak)


def _change(before: Standing, after: Standing) -> RatingChange:
    return RatingChange(before.rating, after.rating, after.provisional, after.sigma / before.sigma)
