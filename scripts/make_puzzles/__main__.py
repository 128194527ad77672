"""Make each batch of puzzles that the folder lacks, and the daily rota if it has none.

Nothing is overwritten. Given an empty folder, this makes the shipped bank again.
"""

import argparse
import gzip
import time
from collections import defaultdict
from pathlib import Path

from catsgame.features.puzzles.bank import DATA, ROTA, SUFFIX, read_batch, read_entries
from scripts.make_puzzles.batches import BATCHES
from scripts.make_puzzles.mining import mine
from scripts.make_puzzles.rota import rota


def make_bank(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    known = defaultdict(set)
    for batch in BATCHES:
        kind, started = batch.kind, time.process_time()
        path = folder / f"{batch.number:02}.{kind.variant}{SUFFIX}"
        if path.exists():
            positions = (entry.unpack().start.position for entry in read_batch(path))
            known[kind.variant].update(map(kind.identity, positions))
            continue
        lines = [entry.to_line() for entry in mine(batch, known[kind.variant])]
        path.write_bytes(gzip.compress("".join(lines).encode("ascii"), mtime=0))
        print(f"{path.name}: {len(lines)} in {time.process_time() - started:.0f} s", flush=True)
    if not (folder / ROTA).exists():
        ids = rota(read_entries(folder))
        weeks = (" ".join(map(str, ids[day : day + 7])) for day in range(0, len(ids), 7))
        (folder / ROTA).write_text("\n".join(weeks) + "\n", "ascii")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=DATA)
    make_bank(parser.parse_args().folder)
