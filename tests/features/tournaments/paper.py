"""Tournaments played on paper: the pure steps, with no database and no Discord."""

import itertools
from dataclasses import replace

from catsgame.features.tournaments import formats
from catsgame.features.tournaments.pairing import Result
from catsgame.features.tournaments.terms import Format, Terms
from catsgame.features.tournaments.tournament import Tournament
from catsgame.games.game import Place

START = 1000.0
new_id = itertools.count(1).__next__


def user_of(seed):
    return 100 + seed


def entered(format, players, **terms):
    tournament = Tournament(1, Place(1, 2), Terms(Format(format), "classic", 30, **terms), START)
    for seed in range(1, players + 1):
        tournament = tournament.join(user_of(seed))
    return tournament


def begun(format, players, **terms):
    tournament = entered(format, players, **terms)
    ratings = {entrant.user: 1500 for entrant in tournament.entrants}
    return replace(tournament.begin(ratings, START), boards_in=2)


def advanced(tournament, now=START):
    """Paired, or else finished."""
    if (pairs := formats.next_pairs(tournament, now)) is None:
        return tournament.finish(formats.medals(tournament), now)
    return paired(tournament, *pairs, now=now)


def paired(tournament, *pairs, now=START):
    return tournament.paired(pairs, new_id, now).dealt(new_id)


def recorded(tournament, pairing, *results, now=START):
    for result in results:
        tournament = tournament.record(pairing.id, Result(result), now).dealt(new_id)
    return tournament


def won(tournament, pick=min, now=START):
    """With every open pairing played out. ``pick`` names each game's winner, given two seeds."""
    while tournament.open_pairings:
        for pairing in tournament.open_pairings:
            result = pairing.won_by(pick(*pairing.players))
            tournament = recorded(tournament, pairing, result, now=now)
    return tournament


def finished(tournament, pick=min):
    while not tournament.is_over:
        tournament = won(advanced(tournament), pick)
    return tournament


def meetings(tournament):
    return {frozenset(p.players) for p in tournament.pairings if p.round == tournament.round}


def points(tournament):
    return {standing.seed: standing.points for standing in formats.standings(tournament)}
