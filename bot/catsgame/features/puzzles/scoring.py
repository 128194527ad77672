"""The puzzle rating, the streak, and which puzzle suits a player. All are pure."""

from collections.abc import Mapping, Sequence, Set
from itertools import groupby
from typing import NamedTuple

from catsgame.features.puzzles.entries import Entry

FIRST_RATING = 1000
FIRST_STAKE, LEAST_STAKE = 160, 24
SPREAD = 75  # practice is drawn from puzzles this little further off than the nearest


class Streak(NamedTuple):
    current: int
    best: int


def rating_change(rating: int, rated_tries: int, puzzle_rating: int, *, solved: bool) -> int:
    """Elo against the puzzle's fixed rating. A newcomer's moves fast, and no try is worth 0."""
    expected = 1 / (1 + 10 ** ((puzzle_rating - rating) / 400))
    stake = max(LEAST_STAKE, FIRST_STAKE / (1 + rated_tries / 5))
    return round(stake * (solved - expected)) or (1 if solved else -1)


def streak(solved_by_day: Mapping[int, bool], today: int) -> Streak:
    """Days in a row. One that is failed or left out ends it, but today may be still to come."""
    days = sorted(day for day, solved in solved_by_day.items() if solved)
    runs = ([day for _, day in run] for _, run in groupby(enumerate(days), lambda n: n[1] - n[0]))
    lengths = {run[-1]: len(run) for run in runs}
    latest = today if today in solved_by_day else today - 1
    return Streak(lengths.get(latest, 0), max(lengths.values(), default=0))


def suitable(entries: Sequence[Entry], rating: int, seen: Set[int]) -> list[Entry]:
    """Those near this rating, and unseen while any is left."""
    choice = [entry for entry in entries if entry.id not in seen] or entries
    reach = min(abs(entry.rating - rating) for entry in choice) + SPREAD
    return [entry for entry in choice if abs(entry.rating - rating) <= reach]
