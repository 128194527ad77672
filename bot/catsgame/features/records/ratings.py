"""How a result moves two ratings, such that a rating cannot be bought with spare accounts.

New accounts are free, so together they can lift nobody higher than a single one can: to the
ceiling. What lies above it rests on established opponents, and goes if they are erased.
"""

from collections.abc import Iterable
from dataclasses import replace

from openskill.models import PlackettLuce

from catsgame.features.records.standings import (
    CEILING,
    MAX_GAP,
    MAX_RATED_LEAD,
    POINTS_PER_MU,
    RatingChange,
    Rivalry,
    Standing,
    Tally,
    mu_of,
)

_MODEL = PlackettLuce()
SEASONED_GAMES = 10


def rate(
    first: Standing, second: Standing, rivalry: Rivalry, result: Tally
) -> tuple[Standing, Standing, Rivalry] | None:
    """The three after one game, or None if it is unrated. All from the first's side."""
    lead = rivalry.rated_lead + result.lead
    if abs(lead) > MAX_RATED_LEAD:
        return None
    teams = [[_MODEL.rating(player.mu, player.sigma)] for player in (first, second)]
    [first_skill], [second_skill] = _MODEL.rate(teams, ranks=[result.losses, result.wins])

    def moved(player: Standing, opponent: Standing, mu: float, sigma: float) -> Standing:
        # Past an opponent's reach a loss is left out too, or such games could only drag down.
        highest = _reach_of(opponent)
        mu = player.mu if player.mu > highest else min(mu, highest)
        if player.rated_games >= SEASONED_GAMES:
            # openskill keeps ratings jumpy. Narrowing twice as fast orders regulars better.
            sigma *= min(1, sigma / player.sigma)
        return replace(
            player,
            mu=mu,
            sigma=sigma,
            rated_games=player.rated_games + 1,
            rated_opponents=player.rated_opponents + (not rivalry.rated_games),
        )

    return (
        moved(first, second, first_skill.mu, first_skill.sigma),
        moved(second, first, second_skill.mu, second_skill.sigma),
        replace(rivalry, rated_games=rivalry.rated_games + 1, rated_lead=lead),
    )


def _reach_of(opponent: Standing) -> float:
    """The highest ``mu`` to which games against this opponent can lift anyone."""
    return mu_of(CEILING if opponent.provisional else max(CEILING, opponent.rating + MAX_GAP))


def without_opponent(player: Standing, changes: Iterable[RatingChange]) -> Standing:
    """After an opponent has been erased. ``changes`` are what their games did to this rating."""
    gain = sum(max(change.after, CEILING) - max(change.before, CEILING) for change in changes)
    mu = min(player.mu, max(mu_of(CEILING), player.mu - gain / POINTS_PER_MU))
    # The same person could come back as a second opponent. A rank that is earned already stays.
    return replace(player, mu=mu, rated_opponents=player.rated_opponents - player.provisional)


def taken_back(player: Standing, change: RatingChange, *, is_anonymous: bool) -> Standing:
    """Without one rated game. A gain above the ceiling went already if the opponent was erased."""
    gain = change.after - change.before
    if is_anonymous and gain > 0:
        gain = min(change.after, CEILING) - min(change.before, CEILING)
    return replace(
        player,
        mu=player.mu - gain / POINTS_PER_MU,
        sigma=min(_MODEL.sigma, player.sigma / change.narrowing),
        rated_games=player.rated_games - 1,
    )


def unrated(player: Standing) -> Standing:
    """With a newcomer's rating."""
    return replace(player, mu=_MODEL.mu, sigma=_MODEL.sigma, rated_games=0, rated_at=None)
