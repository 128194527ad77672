"""Prove every puzzle in the bank again, and that no two are alike. Exits with 1 on a failure."""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from rich.progress import track

from catsgame.features.puzzles.bank import DATA, read_entries, read_rota
from catsgame.features.puzzles.entries import Entry
from scripts.verify_puzzles.checks import false_claims
from scripts.verify_puzzles.referees import likeness_of


def repeats(entries: Sequence[Entry]) -> Iterator[str]:
    ids, first = Counter(entry.id for entry in entries), {}
    yield from (f"Puzzle {number} has a namesake" for number in ids if ids[number] > 1)
    for entry in entries:
        identity = entry.variant, likeness_of(entry.variant)(entry.unpack().start.position)
        if (earlier := first.setdefault(identity, entry.id)) != entry.id:
            yield f"Puzzle {entry.id} is puzzle {earlier} again"


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=DATA)
    folder = parser.parse_args(arguments).folder
    entries, answers = read_entries(folder), 0
    missing = set(read_rota(folder)) - {entry.id for entry in entries}
    failures = [*repeats(entries), *(f"Daily puzzle {n} is missing" for n in sorted(missing))]
    for entry in track(entries, "Proving"):
        puzzle = entry.unpack()
        answers += sum(len(step.answers) for step in puzzle.steps)
        failures += [f"Puzzle {entry.id}: not true that {claim}" for claim in false_claims(puzzle)]
    summary = f"{len(entries)} puzzles, {answers} answers, {len(failures)} failures"
    print(*failures, summary, sep="\n")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
