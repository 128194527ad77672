"""The kernels, against slow answers worked out from the plain rules."""

from hypothesis import given, settings
from hypothesis import strategies as st

from catsgame.rules.coaching import Value
from catsgame.rules.position import cells_of
from catsgame.search.deepening import new_stop_flag
from catsgame.search.tactics import sides
from catsgame.variants import replay
from catsgame.variants.cube import engine as cube
from catsgame.variants.cube.engine.bitboards import (
    GRID,
    Bits,
    lead,
    threatening_cells,
    winning_cells,
)
from catsgame.variants.cube.engine.forcing import (
    ANY_LENGTH,
    forcing_move,
    new_memory,
    quickest_forcing_move,
)
from catsgame.variants.cube.engine.search import WON, deepen
from catsgame.variants.cube.engine.symmetry import SYMMETRIES, canonical_key, image, original_cell
from tests.variants.cube.plain import (
    plain_can_force,
    plain_forces,
    plain_value,
    plain_wins,
    quiet_positions,
)

PLENTY = 10**9
seeded = settings(deadline=None, derandomize=True)


@st.composite
def boards(draw):
    """Two boards that share no cell. Neither has a line."""
    pair = [0, 0]
    for turn, cell in enumerate(draw(st.permutations(range(64)))[: draw(st.integers(0, 64))]):
        if not GRID.line_made(pair[turn % 2] | 1 << cell, cell):
            pair[turn % 2] |= 1 << cell
    return pair


def test_each_of_the_76_lines_is_completed_by_each_of_its_cells():
    assert len(GRID.lines) == 76
    for line in GRID.lines:
        for cell in cells_of(line):
            assert winning_cells(Bits(line ^ 1 << cell), Bits(0)) == 1 << cell


@seeded
@given(boards())
def test_winning_cells_follow_the_rules(pair):
    assert cells_of(winning_cells(*map(Bits, pair))) == plain_wins(*pair)


@seeded
@given(boards())
def test_threats_and_forks_follow_the_rules(pair):
    mine, theirs = pair
    threes_made = {
        cell: sum(
            (line & mine).bit_count() == 2 and not line & theirs
            for line in GRID.lines_through[cell]
        )
        for cell in cells_of(GRID.full ^ mine ^ theirs)
    }
    threats, forks = threatening_cells(Bits(mine), Bits(theirs))
    assert cells_of(threats) == [cell for cell, made in threes_made.items() if made >= 1]
    assert cells_of(forks) == [cell for cell, made in threes_made.items() if made >= 2]


@seeded
@given(boards())
def test_the_lead_counts_the_open_lines_of_both_sides(pair):
    def worth(mine, theirs):
        marks = [(line & mine).bit_count() for line in GRID.lines if not line & theirs]
        return 2 * marks.count(1) + 7 * marks.count(2)

    assert lead(*map(Bits, pair)) == worth(*pair) - worth(*reversed(pair))


def test_there_are_192_symmetries_and_each_keeps_the_lines():
    arrangements = set()
    for symmetry in range(SYMMETRIES):
        assert {image(Bits(line), symmetry) for line in GRID.lines} == set(GRID.lines)
        bits = [image(Bits(1 << cell), symmetry) for cell in range(64)]
        assert [original_cell(bit, symmetry) for bit in bits] == list(range(64))
        arrangements.add(tuple(bits))
    assert len(arrangements) == 192


@settings(seeded, max_examples=30)
@given(boards(), st.integers(0, SYMMETRIES - 1))
def test_every_image_of_a_position_has_the_least_image_as_its_key(pair, symmetry):
    images = [tuple(image(Bits(side), each) for side in pair) for each in range(SYMMETRIES)]
    assert canonical_key(*images[symmetry]) == min(images)


def test_the_quickest_forced_sequence_is_the_one_that_the_rules_give():
    lengths = set()
    for position in quiet_positions(marks=14, how_many=60):
        mine, theirs = sides(position)
        length = next((n for n in (1, 2, 3) if plain_can_force(mine, theirs, n)), None)
        lengths.add(length)
        bits, scratch = (Bits(mine), Bits(theirs)), (new_memory(PLENTY), new_stop_flag())
        if length is None:
            assert not forcing_move(*bits, 3, *scratch)
        else:
            (cell,) = cells_of(quickest_forcing_move(*bits, *scratch))
            assert plain_forces(mine, theirs, cell, length)
    assert lengths == {1, 2, 3, None}


def test_a_forced_sequence_gives_up_when_the_fuel_runs_out():
    bits = [Bits(side) for side in sides(replay("4x4x4", [0, 21, 3, 38, 12, 59]))]
    assert forcing_move(*bits, ANY_LENGTH, new_memory(PLENTY), new_stop_flag())
    assert not forcing_move(*bits, ANY_LENGTH, new_memory(1), new_stop_flag())


def test_endgames_are_proved_with_the_value_that_the_rules_give():
    values = set()
    for position in quiet_positions(marks=56, how_many=40):
        evaluation = cube.evaluate(position, seconds=60)
        value = plain_value(position)
        values.add(value)
        assert (evaluation.proved, evaluation.score) == (value, value)
        assert -plain_value(position.play(evaluation.move)) == value
    assert values == set(Value)


def test_a_win_found_by_search_holds_against_every_reply():
    def search(position, depth):
        for iteration in deepen(*sides(position), new_stop_flag()):
            if iteration.depth == depth:
                break
        return iteration

    quiet_wins = 0
    for position in quiet_positions(marks=8, how_many=30):
        found = search(position, depth=2)
        after = position.play(*cells_of(found.move))
        if found.score >= WON and not plain_wins(*reversed(sides(after))):
            quiet_wins += 1
            for reply in after.legal_moves():
                assert search(after.play(reply), depth=1).score >= WON
    assert quiet_wins


def test_a_raised_flag_ends_the_search():
    stop = new_stop_flag()
    iterations = deepen(0, 0, stop)
    assert next(iterations).depth == 1
    stop[0] = True
    assert list(iterations) == []
