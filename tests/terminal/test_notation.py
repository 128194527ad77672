import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from catsgame import new_position
from catsgame.runtime.languages import ENGLISH
from catsgame.terminal.notation import read_move
from catsgame.variants import VARIANTS, replay
from catsgame.variants.names import cell_name
from catsgame.variants.shared.notation import BadNotation


@pytest.mark.parametrize("variant", VARIANTS)
def test_every_cell_can_be_typed_by_its_digits_and_by_its_name(variant):
    start = new_position(variant)
    for move in start.legal_moves():
        assert read_move(ENGLISH, start, VARIANTS[variant].notation.digits(move)) == move
        assert read_move(ENGLISH, start, cell_name(ENGLISH, variant, move)) == move


@pytest.mark.parametrize("text", ["5", "22", " 2, 2 ", "(2-2)", "Center", "５"])
def test_input_is_forgiving(text):
    assert read_move(ENGLISH, new_position("classic"), text) == 4


@pytest.mark.parametrize("text", ["3", "5 3", "top right", "centre board, top right"])
def test_a_forced_board_need_not_be_named(text):
    assert read_move(ENGLISH, replay("ultimate", [4]), text) == 38


@pytest.mark.parametrize(
    ("variant", "moves", "text", "problem"),
    [
        *[
            ("classic", [], text, "from 1 to 9")
            for text in ["0", "10", "-1", "a1", "4 1", "9" * 99]
        ],
        ("classic", [4], "5", "taken: centre"),
        ("horizontal-8", [], "4 1", r"row \(1 to 3\) and a column \(1 to 8\)"),
        ("4x4x4", [], "1 1", "a layer, a row and a column"),
        ("ultimate", [], "5", "a board and a cell"),
        ("ultimate", [4], "1 1", "have to play in: centre board"),
        ("ultimate", [1, 9, 2, 18, 0], "1 5", "finished: top left board"),
    ],
)
def test_a_bad_move_is_explained(variant, moves, text, problem):
    with pytest.raises(BadNotation, match=problem):
        read_move(ENGLISH, replay(variant, moves), text)


@settings(deadline=None, derandomize=True)
@given(st.sampled_from(list(VARIANTS)), st.text() | st.text("0123456789 ,", max_size=5))
def test_any_text_is_a_legal_move_or_is_explained(variant, text):
    position = replay(variant, [4])
    try:
        move = read_move(ENGLISH, position, text)
    except BadNotation:
        return
    assert move in position.legal_moves()
