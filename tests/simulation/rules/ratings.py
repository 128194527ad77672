"""Ratings move as the boards said, and only through rated games."""

import math
import re
from collections import Counter, defaultdict

from openskill.models import PlackettLuce

from ..evidence import LAG, Evidence
from ..finding import Findings, in_game
from ..game import JUDGING, Game
from ..seasons import ALL_TIME, Table, games_in, season_row, tables

START, CEILING, MOST_LEAD = 1500, 1841, 5
MOST_GAP = 600  # to which an established opponent lifts anyone above themselves
SEASONED = 10  # games, from which a rating settles twice as fast
SEASON_ALONE = "Rated for the season only"
SCALE = 40  # points for each of openskill's


def ratings_move_the_right_way(evidence: Evidence) -> Findings:
    """Only a rated game in which both moved changes ratings. A win never lowers one."""
    for game in evidence.games.values():
        changes = _changes(evidence, game)
        if changes and not game.could_be_rated:
            yield in_game(game, "it moved ratings, and was no rated game in which both moved")
        if changes.get(game.winner, 0) < 0 or changes.get(game.loser, 0) > 0:
            yield in_game(game, f"its winner lost points, or its loser gained some: {changes}")


def ratings_add_up(evidence: Evidence) -> Findings:
    """An all-time rating is 1500 and the changes that boards showed, but for voids and resets."""
    for table in tables(evidence):
        for row in table.rows if table.season == ALL_TIME else ():
            games = _since_reset(evidence, row.user, games_in(evidence, *table.key))
            rated = [game for game in games or () if game.could_be_rated and game.has_result]
            if games is None or not all(game.result_board for game in rated):
                continue
            total, highest = START, START
            for game in rated:
                total += _changes(evidence, game).get(row.user, 0)
                highest = max(highest, total)
            has_erased = any(not game.counts_for(game.opponent(row.user)) for game in games)
            voids = sum(game.ending == "voided" for game in games)
            # Above the ceiling, an opponent's erasure takes gains back.
            if abs(total - row.rating) > voids and not (
                has_erased and (voids or highest > CEILING)
            ):
                text = f"{evidence.name(row.user)} has {row.rating}, and the boards make it {total}"
                yield table.finding(text, row.user)


def season_ratings_follow_games(evidence: Evidence) -> Findings:
    """A season's ratings are its rated games played over, with whoever was established all-time."""
    for table in tables(evidence):
        ratings = _played_over(evidence, table) if table.season else {}
        for row in table.rows:
            if abs(row.rating - (earned := ratings.get(row.user, row.rating))) > 1:
                text = f"{evidence.name(row.user)} has {row.rating}, and earned {earned:.0f}"
                yield table.finding(text, row.user)


def leads_are_limited(evidence: Evidence) -> Findings:
    """No rated win takes a lead over one opponent past five, all-time or in a season alone."""
    for table in tables(evidence):
        leads: defaultdict[tuple[int, ...], float] = defaultdict(int)  # NaN once it is in doubt
        words = SEASON_ALONE if table.season else "→"
        for game in games_in(evidence, *table.key):
            pair, text = tuple(sorted(game.players)), _result_text(game)
            if not _is_sure(evidence, table, game) or any(
                at <= game.ended_at + JUDGING
                for user in pair
                for at in _fresh_starts(evidence, table, user)
            ):
                leads[pair] = math.nan
            elif game.winner and ("→" in text or words in text):
                leads[pair] += 1 if game.winner == pair[0] else -1
                lead = leads[pair] if game.winner == pair[0] else -leads[pair]
                if lead > MOST_LEAD and words in text:
                    yield in_game(game, f"it was rated, and made a lead of {lead}")


def unrated_games_move_no_table(evidence: Evidence) -> Findings:
    """Someone whose boards all said "Unrated" in a season has not gained or lost a point in it."""
    for table in tables(evidence):
        for row in table.rows:
            own = [g for g in games_in(evidence, *table.key) if g.counts_for(row.user)]
            boards = [
                game.result_board for game in own if game.has_result or game.ending == "voided"
            ]
            if row.rating != START and all(shown and "Unrated" in shown.text for shown in boards):
                text = f"{evidence.name(row.user)} has {row.rating} without a rated game"
                yield table.finding(text, row.user)


def resets_are_fresh_starts(evidence: Evidence) -> Findings:
    """No win is unrated for a lead over an opponent that dates from before the winner's reset."""
    for game in evidence.games.values():
        if not (game.winner and game.result_board and "a lead over" in game.result_board.text):
            continue
        before = games_in(evidence, game.server_id, ALL_TIME, game.variant)
        games = _since_reset(evidence, game.winner, before[: before.index(game)], game.ended_at)
        met = [other for other in games or () if game.loser in other.players]
        wins = sum(other.winner == game.winner or other.ending == "voided" for other in met)
        if games is not None and game.counts_for(game.winner) and wins < MOST_LEAD:
            yield in_game(game, f"it is unrated for a lead, after {wins} wins since a reset")


def _result_text(game: Game) -> str:
    return game.result_board.text if game.result_board else ""


def _is_sure(evidence: Evidence, table: Table, game: Game) -> bool:
    """Whether it is certain what a game did to this table, and no void has undone that."""
    if not (game.has_result and game.could_be_rated):
        return game.ending != "voided"
    season = table.season and season_row(evidence, *table.key[:2])
    edges = (season.started_at, season.ends_at) if season else ()
    return bool(game.result_board) and not any(game.ended_between(at, at) for at in edges)


def _fresh_starts(evidence: Evidence, table: Table, user: int) -> list[float]:
    """When a reset or an erasure was pressed that may have touched their row of this table."""
    since = season_row(evidence, *table.key[:2]).started_at if table.season else 0
    acts = evidence.measures("reset", table.server_id, user) + evidence.erasures(user)
    return [act.at for act in acts if act.at + LAG >= since]


def _played_over(evidence: Evidence, table: Table) -> dict[int, float]:
    """The ratings that are certain. Doubt of someone spreads to whoever they play afterwards."""
    model, played = PlackettLuce(), Counter()
    skills = defaultdict(model.rating)
    games = games_in(evidence, *table.key)
    doubted = {  # from when
        user: min(
            [
                evidence.first_deleted_game(table.server_id, user),
                *_fresh_starts(evidence, table, user),
            ]
        )
        for game in games
        for user in game.players
    }

    def points(skill) -> float:
        return START + SCALE * (skill.mu - model.mu)

    for game in games:
        text, is_sure = _result_text(game), _is_sure(evidence, table, game)
        if is_sure and "→" not in text and SEASON_ALONE not in text:
            continue
        before = [skills[user] for user in game.players]
        teams = [[model.rating(skill.mu, skill.sigma)] for skill in before]
        after = model.rate(teams, ranks=[int(user == game.loser) for user in game.players])
        marks = re.findall(r" → [-\d*]+(\??)", text)
        is_high = any(points(skill) > CEILING for skill in [*before, *after[0], *after[1]])
        if (
            not is_sure
            or (is_high and not marks)  # its board does not say who was provisional
            or any(doubted[user] <= game.ended_at + JUDGING for user in game.players)
            or any(_may_be_swapped(game, other) for other in games if other is not game)
        ):
            doubted |= dict.fromkeys(game.players, 0)
        reaches = [
            CEILING if is_provisional else max(CEILING, round(points(skill)) + MOST_GAP)
            for skill, is_provisional in zip(before, marks or "??", strict=True)
        ]
        for user, old, (new,), reach in zip(
            game.players, before, after, reaches[::-1], strict=True
        ):
            top = model.mu + (reach - START) / SCALE
            narrowing = min(1, new.sigma / old.sigma) if played[user] >= SEASONED else 1
            mu = old.mu if old.mu > top else min(new.mu, top)
            skills[user] = model.rating(mu, new.sigma * narrowing)
            played[user] += 1
            for erasure in evidence.erasures(game.opponent(user)) if is_high else ():
                doubted[user] = min(doubted[user], erasure.at)  # which takes such a gain back
    return {user: points(skills[user]) for user, since in doubted.items() if since == math.inf}


def _may_be_swapped(game: Game, other: Game) -> bool:
    """Whether two games of one player ended so close together that either may be stored first."""
    if not (other.has_result and {*game.players} & {*other.players}):
        return False
    first, second = sorted((game, other), key=lambda one: one.ended_at)
    return second.ended_at <= first.ended_at + (JUDGING if first.ending == "timeout" else 1)


def _changes(evidence: Evidence, game: Game) -> dict[int, int]:
    """What its board said that it did to each player's rating."""
    found = re.findall(r" -?\d+ → \S+ \(([+-]\d+)\)", _result_text(game))
    return dict(zip(game.players, map(int, found), strict=False))


def _since_reset(
    evidence: Evidence, user: int, games: list[Game], until: float = float("inf")
) -> list[Game] | None:
    """Their games since their ratings were last reset, or None if there is no telling which."""
    own = [game for game in games if game.counts_for(user)]
    resets = evidence.measures("reset", games[0].server_id, user) if games else ()
    if not (last := next((act for act in reversed(resets) if act.at < until), None)):
        return own
    is_sure = "have been reset" in last.answer and last.answered_at < min(until, last.at + LAG)
    if not is_sure or any(game.ended_between(last.at, last.answered_at) for game in own):
        return None
    return [game for game in own if game.ended_at > last.at]
