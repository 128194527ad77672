"""Arena: for a fixed time, whoever is free meets someone near in rank.

A win is 2 points and a draw 1. After two wins in a row they double, until a game is not won.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from catsgame.features.tournaments.formats.matching import cheapest_matching
from catsgame.features.tournaments.formats.ranking import Standing, ranked
from catsgame.features.tournaments.pairing import Pair, Pairing, Result
from catsgame.features.tournaments.tournament import Tournament

STREAK = 2
# Two who have just met wait this long for someone else to come free.
REMATCH_AFTER = 20
# In places on the table: how far afield to look for someone who is due the other side.
_SAME_SIDE_COST = 4
_NEIGHBOURS = 6  # on each side, among those who are free. Weighing every pair takes seconds


@dataclass(slots=True)
class Form:
    """How one player has done so far."""

    points: int = 0
    wins: int = 0
    streak: int = 0
    x_surplus: int = 0  # games as X, less those as O
    last: Pairing | None = None

    @property
    def is_on_fire(self) -> bool:
        return self.streak >= STREAK

    def add(self, pairing: Pairing, seed: int) -> None:
        self.last = pairing
        self.x_surplus += 1 if seed == pairing.first else -1
        if pairing.outcome in (None, Result.NOTHING):
            return
        won = pairing.winner == seed
        self.points += (2 * won + (pairing.outcome is Result.DRAW)) * (1 + self.is_on_fire)
        self.wins += won
        self.streak = self.streak + 1 if won else 0


def forms(pairings: Iterable[Pairing]) -> defaultdict[int, Form]:
    """By seed."""
    found: defaultdict[int, Form] = defaultdict(Form)
    for pairing in pairings:
        for seed in pairing.players:
            found[seed].add(pairing, seed)
    return found


def standings(tournament: Tournament) -> list[Standing]:
    form = forms(tournament.pairings)
    return ranked(tournament, lambda seed: (form[seed].points, form[seed].wins))


def next_pairs(tournament: Tournament, now: float) -> list[Pair] | None:
    assert tournament.ends_at
    if now >= tournament.ends_at:
        return None
    form = forms(tournament.pairings)
    playing = [s.seed for s in standings(tournament) if tournament.is_playing(s.seed)]
    busy = {seed for pairing in tournament.open_pairings for seed in pairing.players}
    free = {seed: place for place, seed in enumerate(playing) if seed not in busy}
    since = {seed: _free_since(form[seed]) for seed in free}
    queue = {moment: number for number, moment in enumerate(sorted(set(since.values())))}

    def cost(a: int, b: int) -> int:
        same_side = form[a].x_surplus * form[b].x_surplus > 0
        # Of an odd number, this leaves out the one who has waited least.
        lateness = (queue[since[a]] + queue[since[b]]) * len(playing) ** 2
        repeat = _have_just_met(form[a], b) * len(playing) ** 4
        return repeat + lateness + abs(free[a] - free[b]) + _SAME_SIDE_COST * same_side

    def may_meet(a: int, b: int) -> bool:
        is_repeat = form[a].last is form[b].last is not None
        return not is_repeat or len(playing) == 2 or now - since[a] >= REMATCH_AFTER

    order = list(free)
    near = ((a, b) for n, a in enumerate(order, 1) for b in order[n : n + _NEIGHBOURS])
    costs = {pair: cost(*pair) for pair in near if may_meet(*pair)}
    # Sorting keeps the order of equals, so with nothing else to go by the lower ranked is X.
    sides = (
        sorted((b, a), key=lambda s: _x_lately(form[s], s)) for a, b in cheapest_matching(costs)
    )
    return [(x, o) for x, o in sides]


def next_look(tournament: Tournament, now: float) -> float:
    """When ``next_pairs`` can change with nothing but time."""
    assert tournament.ends_at
    waits = (p.closed_at + REMATCH_AFTER for p in tournament.pairings if p.closed_at)
    return min([tournament.ends_at, *(moment for moment in waits if moment > now)])


def _free_since(form: Form) -> float:
    return (form.last and form.last.closed_at) or 0


def _have_just_met(form: Form, other: int) -> bool:
    return bool(form.last and other in form.last.players)


def _x_lately(form: Form, seed: int) -> tuple[int, bool]:
    return form.x_surplus, bool(form.last and form.last.first == seed)
