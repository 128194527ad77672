"""The verifier notices each kind of falsehood, and its provers agree with brute force."""

import ast
import gzip
import random
from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

from catsgame.features.puzzles.bank import ROTA, SUFFIX, read_entries
from catsgame.features.puzzles.entries import Entry, pack
from catsgame.features.puzzles.puzzle import Answer, Verdict
from catsgame.variants import new_position
from scripts import verify_puzzles
from scripts.verify_puzzles.__main__ import main, repeats
from scripts.verify_puzzles.checks import false_claims
from scripts.verify_puzzles.likeness import symmetries
from scripts.verify_puzzles.referees import referee_of

entries = cache(read_entries)


def puzzles(variant, win_in):
    unpacked = (entry.unpack() for entry in entries() if entry.variant == variant)
    return (puzzle for puzzle in unpacked if puzzle.win_in == win_in)


def with_answer(puzzle, number, move, answer):
    steps = list(puzzle.steps)
    answers = {m: a for m, a in {**steps[number].answers, move: answer}.items() if a}
    steps[number] = replace(steps[number], answers=answers)
    return replace(puzzle, steps=tuple(steps))


@pytest.mark.parametrize(
    ("variant", "win_in"),
    [("classic", 3), ("misere", 2), ("vanishing", 4), ("4x4", 3), ("horizontal-5", None),
     ("4x4x4", 2), ("ultimate", 2)],
)  # fmt: skip
def test_no_step_can_accept_a_wrong_move_or_reject_a_right_one(variant, win_in):
    puzzle = next(puzzles(variant, win_in))
    for number, step in enumerate(puzzle.steps):
        right = step.right_moves[0]
        for fault in set(Verdict) - {Verdict.RIGHT}:
            rejected = with_answer(puzzle, number, right, Answer(fault, step.answers[right].line))
            assert any(f"step {number}, move {right}:" in c for c in false_claims(rejected))
        for wrong in sorted(set(step.answers) - set(step.right_moves))[:2]:
            accepted = Answer(Verdict.RIGHT, step.answers[wrong].line[:1])
            claims = false_claims(with_answer(puzzle, number, wrong, accepted))
            assert any(c.endswith(("it wins in time", "it holds the draw")) for c in claims)


def test_a_weak_defence_a_gap_a_loose_goal_and_a_wrong_grade_are_noticed():
    puzzle = next(puzzles("4x4", 3))
    [right], answers = puzzle.steps[0].right_moves, puzzle.steps[0].answers
    after = puzzle.start.after(right).position
    weak = next(m for m in after.legal_moves() if referee_of("4x4").wins(after.play(m), 1))
    spoiled = {
        "the best defence": with_answer(puzzle, 0, right, answers[right]._replace(line=(weak,))),
        "answers every move": with_answer(puzzle, 0, weak, None),
        "no faster win": replace(puzzle, win_in=4),
        "the measure": replace(puzzle, rating=puzzle.rating + 1),
        "is legal": with_answer(puzzle, 0, right, answers[right]._replace(line=(right,))),
    }
    for claim, false_puzzle in spoiled.items():
        assert claim in " ".join(false_claims(false_puzzle))


@pytest.mark.parametrize(
    ("variant", "size"), [("classic", 8), ("4x4", 32), ("horizontal-5", 48), ("4x4x4", 192)]
)
def test_the_symmetries_are_as_many_as_is_known(variant, size):
    assert len(symmetries(new_position(variant).grid)) == size


@pytest.mark.parametrize(
    ("variant", "first", "alike", "unlike"),
    [
        ("classic", [0, 1], [8, 5], [0, 5]),
        ("vanishing", [0, 4, 1], [2, 4, 1], [1, 4, 0]),
        ("horizontal-5", [0, 6], [14, 1], [0, 7]),
        ("4x4x4", [0], [21], [1]),
        ("ultimate", [0, 1], [80, 77], [0, 2]),
    ],
)
def test_a_turned_board_is_a_repeat(variant, first, alike, unlike):
    games = enumerate([first, unlike, alike])
    bank = [Entry(number, variant, 0, pack(moves, 1, [{}])) for number, moves in games]
    assert list(repeats(bank)) == ["Puzzle 2 is puzzle 0 again"]


def brute_force(position, most):
    if outcome := position.outcome():
        return outcome.winner is position.turn

    def works(after):
        if outcome := after.outcome():
            return outcome.winner is position.turn
        return all(brute_force(after.play(reply), most - 1) for reply in after.legal_moves())

    return most > 0 and any(works(position.play(move)) for move in position.legal_moves())


@pytest.mark.parametrize(
    ("variant", "plies", "most"),
    [("misere", 4, 2), ("vanishing", 7, 3), ("4x4", 10, 3), ("horizontal-5", 8, 2),
     ("ultimate", 55, 2)],
)  # fmt: skip
def test_the_provers_agree_with_brute_force(variant, plies, most):
    rng, results = random.Random(2), Counter()
    while min(results[True], results[False]) < 8:
        moves, position = [], new_position(variant)
        while len(moves) < plies and not position.outcome():
            moves.append(rng.choice(position.legal_moves()))
            position = position.play(moves[-1])
        if not position.outcome():
            results[truth := brute_force(position, most)] += 1
            assert referee_of(variant).wins(position, most) == truth, moves


def test_the_command_fails_on_a_bad_bank(tmp_path, capsys):
    def verified(*bank):
        lines = "".join(map(Entry.to_line, bank)).encode()
        (tmp_path / f"01.classic{SUFFIX}").write_bytes(gzip.compress(lines))
        return main([str(tmp_path)])

    first, second = entries()[:2]
    (tmp_path / ROTA).write_text(str(first.id))
    assert verified(first, second) == 0
    assert verified(first, second._replace(rating=1)) == 1
    assert verified(second) == 1
    assert f"Daily puzzle {first.id} is missing" in capsys.readouterr().out


def test_it_imports_no_search_of_the_generator_or_of_an_engine():
    for path in Path(verify_puzzles.__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                assert not any(w in ast.unparse(node) for w in ("make_puzzles", "engine", "search"))
