"""The quick sequences, the proof search and the defence, against searches that are known right."""

import random
import time

import numpy as np

from catsgame.rules.coaching import Value
from catsgame.rules.position import cells_of
from catsgame.search.deepening import new_stop_flag, stop_after
from catsgame.search.tactics import sides
from catsgame.variants import replay
from catsgame.variants.cube.engine import playouts
from catsgame.variants.cube.engine.bitboards import GRID, Bits
from catsgame.variants.cube.engine.book import shipped_book
from catsgame.variants.cube.engine.defence import defend
from catsgame.variants.cube.engine.forcing import ANY_LENGTH, forcing_move, new_memory
from catsgame.variants.cube.engine.proof_search import Prover
from catsgame.variants.cube.engine.sequences import SEQUENCE, defences, has_sequence
from tests.variants.cube.plain import plain_value, plain_wins, quiet_positions

NO_LIMIT = new_stop_flag()
NO_TIME = 0  # as a deadline


def can_force(mine, theirs, length=ANY_LENGTH):
    memory = new_memory(10**9)
    return bool(
        plain_wins(mine, theirs) or forcing_move(Bits(mine), Bits(theirs), length, memory, NO_LIMIT)
    )


def middle_games():
    return [sides(p) for marks in (9, 14, 21) for p in quiet_positions(marks, how_many=25)]


def book_entries(marks, how_many):
    entries = [
        entry for entry in sorted(shipped_book().items()) if entry[0][0].bit_count() == marks
    ]
    return random.Random(1).sample(entries, how_many)


def test_the_quick_look_invents_no_sequence_and_misses_few():
    sequence = np.zeros(1, SEQUENCE)[0]
    answers = [
        (has_sequence(Bits(mine), Bits(theirs), sequence), can_force(mine, theirs))
        for mine, theirs in middle_games()
    ]
    assert (True, False) not in answers
    assert answers.count((False, True)) <= 1
    assert min(answers.count((True, True)), answers.count((False, False))) >= 10


def test_every_move_that_is_no_defence_allows_a_sequence():
    left_out = 0
    for mine, theirs in middle_games():
        kept = int(defences(Bits(mine), Bits(theirs), np.zeros(1, SEQUENCE)[0]))
        for cell in cells_of(GRID.full ^ mine ^ theirs ^ kept):
            assert can_force(theirs, mine | 1 << cell)
            left_out += 1
    assert left_out > 1000


def test_a_proved_win_holds_against_every_reply():
    prover = Prover()

    def quiet_moves_to_win(x, o):
        if can_force(x, o):
            return 0
        x |= 1 << prover.winning_cell(x, o, NO_LIMIT)
        assert not plain_wins(o, x)
        return 1 + max(quiet_moves_to_win(x, o | 1 << cell) for cell in cells_of(GRID.full ^ x ^ o))

    assert max(quiet_moves_to_win(*position) for position, _ in book_entries(4, 12)) >= 2


def test_in_endgames_exactly_the_wins_are_proved():
    prover, values = Prover(), set()
    for position in quiet_positions(marks=56, how_many=40):
        cell = prover.winning_cell(*sides(position), NO_LIMIT)
        values.add(plain_value(position))
        assert (cell is not None) == (plain_value(position) is Value.WIN)
        assert cell is None or plain_value(position.play(cell)) is Value.LOSS
    assert values == set(Value)


def test_no_win_is_proved_for_a_side_that_the_book_beats():
    for (x, o), cell in book_entries(5, 10):
        with stop_after(0.02) as stop:
            assert Prover().winning_cell(o, x | 1 << cell, stop) is None


def test_a_raised_flag_proves_nothing():
    ((x, o), _), raised = book_entries(2, 1)[0], ~new_stop_flag()
    assert Prover().winning_cell(x, o, raised) is None


def test_the_defence_passes_over_favourites_that_are_proved_to_lose(monkeypatch):
    monkeypatch.setattr("catsgame.variants.cube.engine.defence._PLAYOUT_SHARE", 0)
    values = set()
    for position in quiet_positions(marks=56, how_many=40):
        cell, is_lost = defend(
            *sides(position), Prover(), time.monotonic() + 3600, random.Random(1)
        )
        values.add(is_lost)
        assert is_lost == (plain_value(position) is Value.LOSS)
        assert is_lost or plain_value(position.play(cell)) is not Value.WIN
    assert values == {True, False}


def test_with_no_defence_left_the_loss_is_put_off_longest():
    def moves_to_win(x, o):
        return next(length for length in range(1, ANY_LENGTH) if can_force(x, o, length))

    choices = 0
    for (x, o), cell in book_entries(3, 12):
        x |= 1 << cell
        if not defences(Bits(o), Bits(x), np.zeros(1, SEQUENCE)[0]):
            lengths = {n: moves_to_win(x, o | 1 << n) for n in cells_of(GRID.full ^ x ^ o)}
            defence = defend(o, x, Prover(), NO_TIME, random.Random(1))
            assert defence.is_lost
            assert lengths[defence.cell] == max(lengths.values())
            choices += len(set(lengths.values())) > 1
    assert choices


def test_playouts_tell_a_defence_from_a_move_that_allows_a_fork():
    mine, theirs = sides(replay("4x4x4", [1, 23, 2, 46, 4, 57, 8]))  # X threatens a fork at 0
    scratch = np.zeros(1, playouts._SCRATCH)[0]

    def points(cell):
        sides_after = Bits(mine | 1 << cell), Bits(theirs)
        return sum(playouts._play_out(*sides_after, scratch) for _ in range(50))

    assert points(63) == 0
    assert points(0) > 10
