"""What a manager's void or reset does to the records. Each runs in that one's transaction."""

from dataclasses import replace

from catsgame.features.records import history, tables
from catsgame.features.records.ratings import taken_back, unrated
from catsgame.features.records.seasons import table as seasons
from catsgame.features.records.standings import ALL_TIME, Rivalry, Settlement, Tally
from catsgame.games.game import ANONYMOUS, Game
from catsgame.rules.position import Mark
from catsgame.runtime.database.base import Connection


async def take_back(connection: Connection, game: Game) -> None:
    """Undo a game's own result and rating changes. Those of later games stand."""
    for season, settled in (await tables.settlements(connection, game.id)).items():
        was_only_meeting = await _from_rivalry(connection, game, season, settled)
        for mark in Mark:
            if game.player(mark) != ANONYMOUS:
                await _from_standing(connection, game, mark, season, settled, was_only_meeting)
    await tables.remove_settlements(connection, game.id)


async def reset_ratings(connection: Connection, guild_id: int, user: int) -> None:
    """In every variant, for all time and the running season. Results stay."""
    running = await seasons.running(connection, guild_id)
    for season in (ALL_TIME, running.number) if running else (ALL_TIME,):
        standings = await tables.standings(connection, guild_id, user, season)
        await tables.save_standings(connection, guild_id, *map(unrated, standings.values()))


async def _from_rivalry(
    connection: Connection, game: Game, season: int, settled: Settlement
) -> bool:
    """Returns whether this was the only rated game between the two."""
    if ANONYMOUS in (game.x, game.o):
        return False
    old, result = await tables.rivalry_in(connection, game, season), Tally.of(game.winner, Mark.X)
    new = replace(old, tally=old.tally - result)
    if settled.changes:
        new = Rivalry(new.tally, old.rated_games - 1, old.rated_lead - result.lead)
    await tables.save_rivalry(connection, game, season, new)
    return bool(settled.changes) and not new.rated_games


async def _from_standing(
    connection: Connection,
    game: Game,
    mark: Mark,
    season: int,
    settled: Settlement,
    was_only_meeting: bool,
) -> None:
    guild_id = game.place.guild_id
    (standing,) = await tables.standings_in(connection, game, [game.player(mark)], season)
    rated = await history.rated_games(connection, guild_id, standing, standing.rated_games)
    others = [one for one in rated if one.game_id != game.id]
    if settled.changes and others != rated:  # or else a reset has taken it back already
        change = settled.changes[mark is Mark.O]
        standing = taken_back(standing, change, is_anonymous=game.player(mark.other) == ANONYMOUS)
        standing = replace(standing, rated_at=others[0].ended_at) if others else unrated(standing)
    standing = replace(
        standing,
        people=standing.people - Tally.of(game.winner, mark),
        streak=await history.streak(connection, guild_id, standing),
        rated_opponents=max(0, standing.rated_opponents - was_only_meeting),
    )
    await tables.save_standings(connection, guild_id, standing)
