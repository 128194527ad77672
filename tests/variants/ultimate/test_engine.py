"""The Ultimate engine as the rest of the bot sees it."""

import itertools
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from catsgame.rules.levels import Level
from catsgame.rules.position import Mark
from catsgame.search.deepening import new_stop_flag
from catsgame.variants import new_position, replay
from catsgame.variants.ultimate.engine import choose, evaluate, warm_up
from catsgame.variants.ultimate.engine.board import board_of
from catsgame.variants.ultimate.engine.levels import candidates
from catsgame.variants.ultimate.engine.network import Weights, network_of
from catsgame.variants.ultimate.engine.player import _kept_search, _last_search, _think
from catsgame.variants.ultimate.engine.search import deepen, new_search
from catsgame.variants.ultimate.rules import UltimatePosition
from tests.variants.ultimate.games import endgames, random_game, true_value, winning_moves

START = new_position("ultimate")
LOWER_LEVELS = [Level.EASY, Level.MEDIUM, Level.HARD]
FOREVER = 3600  # a search that fails to return early hangs the test


def late_positions():
    return [p for seed in range(40) for p in list(random_game(seed))[-6:]]


def player(level, seed):
    rng = random.Random(seed)
    return lambda position: choose(position, level, 0, rng)


def share_of_points(first, second, games):
    points = 0
    for side in itertools.islice(itertools.cycle(Mark), games):
        position = START
        while not (outcome := position.outcome()):
            position = position.play((first if position.turn is side else second)(position))
        points += 0.5 if outcome.winner is None else outcome.winner is side
    return points / games


@pytest.mark.parametrize("level", Level)
def test_every_level_plays_legal_moves_even_with_no_time(level):
    for position in random_game(1):
        move = choose(position, level, 0, random.Random(1))
        assert type(move) is int
        assert move in position.legal_moves()


def test_a_finished_game_is_refused():
    position = next(p for p in late_positions() if winning_moves(p))
    finished = position.play(winning_moves(position)[0])
    with pytest.raises(ValueError, match="the game is over"):
        choose(finished, Level.MASTER, 1, random.Random(1))
    with pytest.raises(ValueError, match="the game is over"):
        evaluate(finished, 1)


@pytest.mark.parametrize("level", LOWER_LEVELS)
def test_a_win_on_the_board_is_taken(level):
    positions = [p for p in late_positions() if winning_moves(p)]
    assert len(positions) >= 20
    for position in positions:
        assert candidates(position, level) == winning_moves(position)


def test_master_takes_a_win_at_once():
    for position in filter(winning_moves, late_positions()):
        assert choose(position, Level.MASTER, FOREVER, random.Random(1)) in winning_moves(position)


@pytest.mark.parametrize("level", LOWER_LEVELS)
def test_a_win_of_the_game_is_denied_where_it_can_be(level):
    dangers = 0
    for position in late_positions():
        losing = {move for move in position.legal_moves() if winning_moves(position.play(move))}
        if losing and losing != set(position.legal_moves()):
            dangers += 1
            assert not losing & set(candidates(position, level))
    assert dangers >= 20


@pytest.mark.parametrize("level", [Level.EASY, Level.MEDIUM])
def test_a_small_board_is_won_or_else_blocked(level):
    # X is sent to the centre board, where O holds cells 6 and 7.
    o = 0b011_000_000 << 36
    assert candidates(UltimatePosition("ultimate", 0b11 << 36, o, 4), level) == [36 + 2]
    assert candidates(UltimatePosition("ultimate", 1 << 9 | 1 << 18, o, 4), level) == [36 + 8]


def test_easy_forgets_where_it_sends_the_opponent_and_medium_does_not():
    # X is sent to the empty centre board, and O has two in a row in board 0.
    position = UltimatePosition("ultimate", 1 << 9 | 1 << 18, 0b11, 4)
    assert candidates(position, Level.MEDIUM) == list(range(37, 45))
    assert candidates(position, Level.EASY) == list(range(36, 45))


@pytest.mark.parametrize(("weaker", "stronger"), list(itertools.pairwise(Level))[:-1])
def test_each_lower_level_beats_the_one_below_and_only_random_has_no_chance(weaker, stronger):
    share = share_of_points(player(stronger, 1), player(weaker, 2), games=40)
    assert 0.65 <= share <= (1 if weaker is Level.RANDOM else 0.95)  # the aim is 70% to 90%


def test_master_with_no_time_is_still_above_expert():
    assert share_of_points(player(Level.MASTER, 1), player(Level.EXPERT, 2), games=30) > 0.5


@pytest.mark.parametrize("level", [Level.STRONG, Level.EXPERT])
def test_a_level_that_sees_its_loss_does_not_hasten_it(level):
    chances = 0
    for position in late_positions():
        lasting = [m for m in position.legal_moves() if not winning_moves(position.play(m))]
        if lasting and len(lasting) < len(position.legal_moves()):
            chances += 1
            assert choose(position, level, 0, random.Random(chances)) in lasting
    assert chances >= 20


def test_the_shipped_network_beats_hard_with_a_tiny_search():
    network = network_of(Weights.shipped())

    def master(position):
        search = new_search()
        search.node_limit = 2000
        deepen(board_of(position), network, search, new_stop_flag())
        return search.move

    assert share_of_points(master, player(Level.HARD, 1), games=80) >= 0.9


def test_master_does_not_think_about_its_only_move():
    games = itertools.chain(*map(random_game, range(100)))
    position = min(
        (p for p in games if len(p.legal_moves()) == 1), key=lambda p: (p.x | p.o).bit_count()
    )
    assert [choose(position, Level.MASTER, FOREVER, random.Random(1))] == position.legal_moves()


def test_master_varies_its_openings():
    position = replay("ultimate", [40])
    assert len({choose(position, Level.MASTER, 0.002, random.Random(s)) for s in range(20)}) > 1


def test_an_open_position_is_scored_but_not_proved():
    evaluation = evaluate(START, 0.01)
    assert evaluation.proved is None
    assert abs(evaluation.score) < 0.5


def test_threads_prove_endgames_side_by_side():
    def judge(position):
        warm_up()
        return evaluate(position, FOREVER)

    positions = endgames(range(60), cells=11)
    with ThreadPoolExecutor(4) as pool:
        evaluations = list(pool.map(judge, positions))
    for position, evaluation in zip(positions, evaluations, strict=True):
        assert evaluation.proved == evaluation.score == true_value(position)


def test_the_next_search_is_spared_what_the_last_one_found():
    position = endgames(range(20), cells=30)[0]
    choose(position, Level.MASTER, FOREVER, random.Random(1))
    with _kept_search() as kept, _kept_search() as fresh:  # as two threads would
        for search in kept, fresh:
            _think(position, search, FOREVER)
        assert 0 < kept.nodes < fresh.nodes / 2


def test_proofs_stay_right_when_judging_and_choosing_take_turns_with_one_table():
    positions = endgames(range(60), cells=11)
    assert set(map(true_value, positions)) == {-1, 0, 1}
    for position in positions:
        while not position.outcome():
            value = true_value(position)
            assert evaluate(position, FOREVER).proved == value
            position = position.play(choose(position, Level.MASTER, FOREVER, random.Random(1)))
            assert true_value(position) == -value


def test_judging_fills_a_quarter_of_the_table_and_the_next_choice_all_of_it():
    def quarters_in_use():
        (search,) = _last_search
        return search.table["key"].reshape(4, -1).any(axis=1).tolist()

    position = endgames(range(20), cells=30)[0]
    _last_search.clear()
    evaluate(position, FOREVER)
    assert quarters_in_use() == [True, False, False, False]
    choose(position, Level.MASTER, FOREVER, random.Random(1))
    assert quarters_in_use() == [True] * 4


def test_masters_opening_bonus_does_not_sway_a_later_judgement():
    positions = [replay("ultimate", [move]) for move in range(0, 81, 4)]
    before = [evaluate(position, 0) for position in positions]
    choose(START, Level.MASTER, 0, random.Random(1))
    assert [evaluate(position, 0) for position in positions] == before


def test_expert_learns_nothing_from_masters_searches():
    positions = list(random_game(2))[4:24]
    before = list(map(player(Level.EXPERT, 1), positions))
    for position in positions:
        evaluate(position, 0.01)
    assert list(map(player(Level.EXPERT, 1), positions)) == before
