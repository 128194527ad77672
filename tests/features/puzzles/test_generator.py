"""The generator makes the shipped bank, and makes a larger one without touching it."""

import shutil
from dataclasses import replace

import pytest

from catsgame.features.puzzles.bank import DATA, SUFFIX, read_batch, read_entries, read_rota

pytest.importorskip("numba")

from scripts.make_puzzles import __main__ as command
from scripts.make_puzzles.batches import BATCHES, HORIZONTAL, IDS_PER_BATCH
from scripts.make_puzzles.mining import mine
from scripts.make_puzzles.rota import rota
from scripts.verify_puzzles.__main__ import repeats


@pytest.mark.parametrize("batch", BATCHES[:7], ids=lambda batch: batch.kind.variant)
def test_a_batch_begins_as_shipped(batch):
    shipped = read_batch(DATA / f"{batch.number:02}.{batch.kind.variant}{SUFFIX}")
    assert len(shipped) == sum(batch.wanted.values()) <= IDS_PER_BATCH
    assert next(mine(batch, set())) == shipped[0]


def test_the_rota_is_as_shipped():
    assert rota([entry for entry in read_entries() if entry.id < 9000]) == read_rota()


def test_a_larger_bank_keeps_every_id_and_every_daily_puzzle(tmp_path, monkeypatch):
    folder = shutil.copytree(DATA, tmp_path / "data")
    [old] = [batch for batch in BATCHES if batch.kind is HORIZONTAL]
    monkeypatch.setattr(command, "BATCHES", [old, replace(old, number=99, wanted={2: 20})])
    command.make_bank(folder)
    larger = read_entries(folder)
    assert larger[:-20] == read_entries()
    assert read_rota(folder) == read_rota()
    assert list(repeats([entry for entry in larger if entry.variant == old.kind.variant])) == []
