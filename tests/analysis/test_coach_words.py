import pytest

from catsgame import Mark, new_position
from catsgame.analysis import coach
from catsgame.analysis.coach.words import (
    advice_text,
    better_line,
    graph_text,
    hint_text,
    judgement_text,
    standing_text,
    summary_lines,
)
from catsgame.rules.coaching import Hint, Judgement, Outlook, Review, Value, Verdict
from catsgame.runtime.languages import ENGLISH
from catsgame.variants import VARIANTS, replay
from tests.variants.positions import every_reason


def texts(moves):
    review = coach.review("classic", moves, 1)
    return [judgement_text(ENGLISH, review, number) for number in range(len(moves) + 1)]


def cube_text(verdict, before=None, after=None, line=()):
    judgement = Judgement(Mark.X, verdict, before, after, line)
    review = Review("4x4x4", (0,), (0, 0), 1, (judgement,), Outlook(0, None))
    return judgement_text(ENGLISH, review, 1)


def test_a_hint_gives_the_cell_the_reason_and_the_outlook():
    position = replay("classic", [0, 4, 1])
    assert hint_text(ENGLISH, position, coach.hint(position, 1)).splitlines() == [
        "Suggested move: top right.",
        "It blocks a line that your opponent is about to complete.",
        "With best play on both sides, this is a draw.",
    ]


def test_a_winning_hint_needs_no_outlook():
    position = replay("classic", [0, 3, 1, 4])
    assert hint_text(ENGLISH, position, coach.hint(position, 1)).endswith("It wins the game.")


@pytest.mark.parametrize("key", VARIANTS)
def test_every_reason_has_words_of_its_own_and_no_unproved_outlook(key):
    reasons = every_reason(VARIANTS[key])
    hints = {hint_text(ENGLISH, new_position(key), Hint(4, reason)) for reason in reasons}
    assert len(hints) == len(reasons)
    assert {len(text.splitlines()) for text in hints} == {2}


def test_a_whole_game_in_words():
    assert texts([4, 1, 0, 8, 6, 3, 2]) == [
        "The board is empty, and X moves first.",
        "A sound move: with best play, the game is still a draw.",
        "This turned a draw into a loss. The draw was here: top left.",
        *2
        * [
            "X can still force a win.",
            "X could already force a win, so no move would have saved the game.",
        ],
        "This move wins the game for X.",
    ]


def test_missed_wins_and_a_drawn_ending():
    assert texts([0, 3, 1, 4, 8])[-1].startswith("This turned a win into a loss. The win was here")
    assert texts([4, 1, 7])[-1].startswith("This turned a win into a draw. The win was here")
    assert texts([4, 0, 8, 2, 1, 7, 3, 5, 6])[-1] == "This move ends the game in a draw."


@pytest.mark.parametrize("verdict", list(Verdict)[list(Verdict).index(Verdict.ENGINE_CHOICE) :])
def test_an_estimate_is_called_one(verdict):
    assert "estimate" in cube_text(verdict)


def test_half_proved_verdicts_say_which_half():
    assert cube_text(Verdict.ALLOWS_WIN, after=Value.LOSS, line=(1,)) == (
        "After this move, O has a proved win. The AI would have tried: layer 1, row 1, column 2."
    )
    assert cube_text(Verdict.WIN_UNSETTLED, before=Value.WIN) == (
        "X had a proved win, and may well still have one. The AI could not settle it."
    )


def test_an_estimate_never_says_where_the_win_was():
    assert "win" not in cube_text(Verdict.DOUBTFUL, before=Value.WIN, line=(1,))


def test_a_summary_lists_each_sides_mistakes_and_a_line_names_each_mover():
    review = coach.review("classic", [0, 3, 1, 4, 8, 5], 1)
    assert summary_lines(ENGLISH, review) == [
        "X: 1 mistake (move 5)",
        "O: 1 mistake (move 2)",
        "Turning point: move 5, by X",
    ]
    assert better_line(ENGLISH, review, 2)[:2] == ["O: centre", "X: top middle"]
    assert [better_line(ENGLISH, review, number) for number in (0, 1, 5)] == [
        [],
        [],
        ["X: top right"],
    ]
    assert graph_text(ENGLISH, review.scores) == (
        "X stood better after moves: 2–4. O stood better after moves: 5–6."
    )


def test_a_summary_explains_a_loss_without_a_mistake_once_the_game_is_over():
    def summary(variant, moves):
        return summary_lines(ENGLISH, coach.review(variant, moves, 1))

    clean, lost = "No mistakes found.", [3, 0, 4, 1, 5]
    assert summary("vanishing", lost) == [clean, "X could force a win from the first move."]
    assert summary("vanishing", lost[:-1]) == summary("vanishing", []) == [clean]
    assert summary("classic", [4, 0, 8, 2, 1, 7, 3, 5, 6]) == [clean]


def test_a_summary_has_no_line_that_says_nothing():
    clean, one_sided = coach.review("classic", [4, 0], 1), coach.review("classic", [4, 1], 1)
    assert summary_lines(ENGLISH, clean) == ["No mistakes found."]
    assert graph_text(ENGLISH, clean.scores) == "The game was even throughout."
    assert summary_lines(ENGLISH, one_sided) == [
        "O: 1 mistake (move 2)",
        "Turning point: move 2, by O",
    ]


@pytest.mark.parametrize(
    ("moves", "outlook", "words"),
    [
        ([4], Outlook(-1, Value.LOSS), "X can force a win."),
        ([4], Outlook(0, Value.DRAW), "this is a draw."),
        ([4], Outlook(0.05, None), "the position is even."),
        ([4], Outlook(0.3, None), "estimate, O stands better."),
        ([4], Outlook(-0.9, None), "estimate, X is winning."),
        ([0, 3, 1, 4, 2], Outlook(-1, Value.LOSS), "X has won: row 1."),
    ],
)
def test_a_position_says_who_is_winning_and_whether_that_is_proved(moves, outlook, words):
    assert standing_text(ENGLISH, replay("classic", moves), outlook).endswith(words)


def test_advice_gives_the_move_and_its_reason():
    position = replay("classic", [0, 3, 1, 4])
    assert (
        advice_text(ENGLISH, position, coach.outlook(position, 1))
        == "Best for X now: top right. It wins the game."
    )


@pytest.mark.parametrize("number", [-1, 2])
def test_a_move_outside_the_game_is_refused(number):
    with pytest.raises(ValueError, match=f"no move {number}"):
        judgement_text(ENGLISH, coach.review("classic", [4], 1), number)
