"""The tables. A tournament is read whole, and only the rows that a step has changed are written."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from catsgame.features.tournaments.pairing import Pairing, Result
from catsgame.features.tournaments.terms import Format, Repeat, Terms
from catsgame.features.tournaments.tournament import Entrant, Phase, Status, Tournament
from catsgame.games.game import Place
from catsgame.runtime.database.base import Connection, Row, placeholders, upsert
from catsgame.runtime.shards import Shards, shard_key

_PLACE = "guild_id, channel_id, locale, can_attach"
_TERMS = "format, variant, clock, name, chosen_rounds, minutes, repeats, in_thread"
_STATE = "starts_at, empty_runs, phase, rounds, ends_at, message_id, boards_channel_id"
_ENTRANT = "user_id, status, medal"
_PAIRING = "round, first_seed, second_seed, games, results, outcome, forfeited, closed_at"
_IS_LIVE = "phase IN ('open', 'running')"  # word for word as in its index


class Medal(NamedTuple):
    place: int
    name: str
    format: Format
    variant: str


async def insert(connection: Connection, tournament: Tournament) -> None:
    place, terms = tournament.place, tournament.terms
    row = (
        tournament.id, 0, shard_key(place.guild_id),
        place.guild_id, place.channel_id, place.locale, int(place.can_attach),
        terms.format, terms.variant, terms.clock, terms.name,
        terms.rounds, terms.minutes, terms.repeat, int(terms.in_thread),
        *_state(tournament),
    )  # fmt: skip
    columns = f"id, version, shard_key, {_PLACE}, {_TERMS}, {_STATE}"
    sql = f"INSERT INTO tournaments ({columns}) VALUES ({placeholders(len(row))})"
    await connection.execute(sql, *row)


async def save(connection: Connection, old: Tournament, new: Tournament) -> None:
    """Its own row is always written, so that two processes' changes conflict and one runs again."""
    state = _state(new)
    sql = f"UPDATE tournaments SET version = version + 1, ({_STATE}) = ({placeholders(len(state))})"
    await connection.execute(f"{sql} WHERE id = ?", *state, new.id)
    for seed in old.seeds.keys() - new.seeds.keys():
        sql = "DELETE FROM entrants WHERE tournament_id = ? AND seed = ?"
        await connection.execute(sql, new.id, seed)
    if entrants := set(new.entrants) - set(old.entrants):
        sql = upsert("entrants", "tournament_id, seed", _ENTRANT)
        rows = [(new.id, e.seed, e.user, e.status, e.medal) for e in entrants]
        await connection.execute_many(sql, rows)
    if pairings := set(new.pairings) - set(old.pairings):
        sql = upsert("pairings", "id", f"tournament_id, {_PAIRING}")
        await connection.execute_many(sql, [(p.id, new.id, *_pairing_row(p)) for p in pairings])


async def shown_in(connection: Connection, tournament_id: int, message_id: int) -> None:
    """The newest message is its card."""
    sql = "UPDATE tournaments SET message_id = ? WHERE id = ? AND COALESCE(message_id, 0) < ?"
    await connection.execute(sql, message_id, tournament_id, message_id)


async def set_announced(connection: Connection, tournament_id: int) -> None:
    await connection.execute("UPDATE tournaments SET announced = 1 WHERE id = ?", tournament_id)


async def is_announced(connection: Connection, tournament_id: int) -> bool:
    sql = "SELECT announced FROM tournaments WHERE id = ?"
    return bool(await connection.value(sql, tournament_id))


async def load(connection: Connection, tournament_id: int) -> Tournament | None:
    """Only in a transaction, where its three tables agree."""
    sql = f"SELECT {_PLACE}, {_TERMS}, {_STATE} FROM tournaments WHERE id = ?"
    if not (rows := await connection.fetch(sql, tournament_id)):
        return None
    (
        guild_id, channel_id, locale, can_attach,
        format, variant, clock, name, chosen_rounds, minutes, repeat, in_thread,
        starts_at, empty_runs, phase, rounds, ends_at, message_id, boards_in,
    ) = rows[0]  # fmt: skip
    place = Place(guild_id, channel_id, locale, can_attach=bool(can_attach))
    terms = Terms(
        Format(format), variant, clock, name,
        chosen_rounds, minutes, repeat and Repeat(repeat), bool(in_thread),
    )  # fmt: skip
    return Tournament(
        tournament_id, place, terms,
        starts_at, empty_runs, Phase(phase), rounds, ends_at, message_id, boards_in,
        await _entrants(connection, tournament_id), await _pairings(connection, tournament_id),
    )  # fmt: skip


async def id_by_pairing(connection: Connection, pairing_id: int) -> int:
    sql = "SELECT tournament_id FROM pairings WHERE id = ?"
    return int(await connection.value(sql, pairing_id))


async def live_in(connection: Connection, guild_id: int) -> list[int]:
    sql = f"SELECT id FROM tournaments WHERE guild_id = ? AND {_IS_LIVE}"
    return _ids(await connection.fetch(sql, guild_id))


async def live_arenas(connection: Connection, shards: Shards) -> list[int]:
    sql = f"SELECT id FROM tournaments WHERE {_IS_LIVE} AND ends_at IS NOT NULL AND {shards.sql}"
    return _ids(await connection.fetch(sql))


async def entered_by(connection: Connection, user: int) -> list[int]:
    sql = "SELECT tournament_id FROM entrants WHERE user_id = ?"
    return _ids(await connection.fetch(sql, user))


async def queued(connection: Connection, tournament: Tournament) -> set[int]:
    """The ids of its games whose boards are yet to be posted."""
    if not (live := [p.live_game for p in tournament.open_pairings]):
        return set()
    sql = f"SELECT id FROM games WHERE id IN ({placeholders(len(live))}) AND message_id IS NULL"
    return set(_ids(await connection.fetch(sql, *live)))


async def medals(connection: Connection, guild_id: int, user: int) -> list[Medal]:
    """The latest first."""
    sql = (
        "SELECT medal, name, format, variant FROM entrants JOIN tournaments ON id = tournament_id"
        " WHERE user_id = ? AND medal IS NOT NULL AND guild_id = ? ORDER BY id DESC"
    )
    rows = await connection.fetch(sql, user, guild_id)
    return [Medal(place, name, Format(format), variant) for place, name, format, variant in rows]


def _ids(rows: Sequence[Row]) -> list[int]:
    return [row[0] for row in rows]


def _state(t: Tournament) -> Row:
    return t.starts_at, t.empty_runs, t.phase, t.rounds, t.ends_at, t.message_id, t.boards_in


def _pairing_row(p: Pairing) -> Row:
    games, results = " ".join(map(str, p.games)), " ".join(p.results)
    return p.round, p.first, p.second, games, results, p.outcome, int(p.forfeited), p.closed_at


async def _entrants(connection: Connection, tournament_id: int) -> tuple[Entrant, ...]:
    sql = f"SELECT seed, {_ENTRANT} FROM entrants WHERE tournament_id = ? ORDER BY seed"
    rows = await connection.fetch(sql, tournament_id)
    return tuple(Entrant(seed, user, Status(status), medal) for seed, user, status, medal in rows)


async def _pairings(connection: Connection, tournament_id: int) -> tuple[Pairing, ...]:
    sql = f"SELECT id, {_PAIRING} FROM pairings WHERE tournament_id = ? ORDER BY round, id"
    return tuple(_pairing(tuple(row)) for row in await connection.fetch(sql, tournament_id))


@lru_cache(maxsize=10_000)  # a long arena reads thousands for each result, and few have changed
def _pairing(row: Row) -> Pairing:
    pairing_id, number, first, second, games, results, outcome, forfeited, closed_at = row
    return Pairing(
        pairing_id, number, first, second,
        tuple(map(int, games.split())), tuple(map(Result, results.split())),
        outcome and Result(outcome), bool(forfeited), closed_at,
    )  # fmt: skip
