"""``catsgame analyse``."""

import json

import pytest

from catsgame.cli import main
from catsgame.variants import replay
from catsgame.variants.ultimate.links import state_of, write
from tests.variants.positions import random_game


@pytest.fixture
def analyse(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LANGUAGE", "en")
    monkeypatch.setenv("COLUMNS", "120")
    return lambda *argv: (main(["analyse", *argv]), *capsys.readouterr())


def keys(answer):
    status, output, errors = answer
    assert (status, errors) == (0, "")
    found = json.loads(output)
    return [found[key] for key in ("variant", "moves", "proved", "best", "turning_point")]


@pytest.mark.parametrize(
    "game", [["--moves", "4,1,0"], ["5 2 1"], ["5", "2", "1"], ["centre; top middle; top left"]]
)
def test_each_way_to_give_a_game_has_the_same_answer(analyse, game):
    assert keys(analyse("--json", *game)) == ["classic", [4, 1, 0], "X", 8, 2]


@pytest.mark.parametrize(
    ("variant", "moves", "answer"),
    [
        ("classic", "", ["draw", 4, None]),
        ("classic", "0,4,8,1,7,6,2,5,3", ["draw", None, None]),
        ("classic", "0,3,1,4,8,5", ["O", None, 5]),
        ("misere", "0,3,1,4,2", ["O", None, 5]),
    ],
)
def test_known_values(analyse, variant, moves, answer):
    assert keys(analyse("--variant", variant, "--json", "--moves", moves))[2:] == answer


def test_links_to_a_game_and_to_a_position(analyse):
    moves = random_game("ultimate", 1)
    last = replay("ultimate", moves[:-1])
    assert keys(analyse("--json", "--seconds", "0.05", write([40, 36])))[:3] == [
        "ultimate", [40, 36], None,
    ]  # fmt: skip
    link = f"https://uttt.ai/init?state={state_of(last)}"
    _, played, proved, best, turning_point = keys(analyse("--json", link))
    assert (played, proved, turning_point) == ([], last.turn, None)
    assert last.play(best).outcome().winner is last.turn
    assert "It wins the game." in analyse(link)[1]


def test_the_words_give_the_summary_each_mistake_and_the_export(analyse):
    status, output, _ = analyse("5 2 1")
    assert status == 0
    for words in "X can force a win.", "O: 1 mistake (move 2)", "Better line:\n  O: top left":
        assert words in output
    assert output.endswith("\nclassic: 5 2 1\n")


@pytest.mark.parametrize(
    ("game", "problem"),
    [(["5 1 5"], "Move 3, “5”"), (["--moves", "4,9"], "Move 2, “9”"), (["5" * 10**6], "too long")],
)
def test_a_bad_game_is_an_error_and_prints_no_json(analyse, game, problem):
    status, output, errors = analyse("--json", *game)
    assert (status, output) == (65, "")
    assert problem in errors


@pytest.mark.parametrize("argv", [[], ["5", "--moves", "4"]])
def test_it_takes_one_game(analyse, argv):
    with pytest.raises(SystemExit, match="2"):
        analyse(*argv)
