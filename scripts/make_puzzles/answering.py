"""Works out the answer to every move at every step of a puzzle."""

from collections.abc import Iterator

from catsgame.features.puzzles.puzzle import Answer, Answers, Verdict
from catsgame.rules.position import Position
from scripts.make_puzzles.solvers import FOREVER, Solver

LONGEST_DEFENCE = 3  # steps in a puzzle that holds the draw
# On a large board: how far to look for the opponent's win, and for a reply that really defends.
PUNISHMENT_MOVES, DEFENCE_MOVES = 2, 4


def to_win(solver: Solver, start: Position, win_in: int) -> Iterator[Answers]:
    """The steps in their order. Each right move that leaves something to do gets one."""
    turns = [(start, win_in)]
    for position, left in turns:
        right = list(solver.winning_moves(position, left))
        answers = _refutations(solver, position, right, left)
        for move in right:
            after = position.play(move)
            line = () if after.outcome() else (_longest_defence(solver, after, left - 1),)
            if line and not (then := after.play(*line)).outcome():
                answers[move] = Answer(Verdict.RIGHT, line, len(turns))
                turns.append((then, left - 1))
            else:
                answers[move] = Answer(Verdict.RIGHT, line)
        yield answers


def to_hold(solver: Solver, position: Position) -> Iterator[Answers]:
    """It goes on while the opponent can, at no risk, again leave only one move that holds."""
    for next_step in range(1, LONGEST_DEFENCE + 1):
        [move] = holding_moves(solver, position)
        answers = _refutations(solver, position, [move], FOREVER)
        after = position.play(move)
        tests = [m for m in holding_moves(solver, after) if has_one_defence(solver, after.play(m))]
        if not tests or next_step == LONGEST_DEFENCE:
            yield answers | {move: Answer(Verdict.RIGHT)}
            return
        reply = max(tests, key=lambda m: len(plausible_moves(after.play(m))))
        yield answers | {move: Answer(Verdict.RIGHT, (reply,), next_step)}
        position = after.play(reply)


def holding_moves(solver: Solver, position: Position) -> list[int]:
    moves = position.legal_moves()
    return [m for m in moves if solver.moves_to_win(position.play(m), FOREVER) is None]


def has_one_defence(solver: Solver, position: Position) -> bool:
    return len(position.legal_moves()) > len(holding_moves(solver, position)) == 1


def plausible_moves(position: Position) -> list[int]:
    """The moves that win at once; or else those that do not lose by the reply; or else all."""

    def wins(before: Position, move: int) -> bool:
        outcome = before.play(move).outcome()
        return outcome is not None and outcome.winner is before.turn

    def loses(move: int) -> bool:
        after = position.play(move)
        if outcome := after.outcome():
            return outcome.winner is after.turn
        return any(wins(after, reply) for reply in after.legal_moves())

    moves = position.legal_moves()
    return [m for m in moves if wins(position, m)] or [m for m in moves if not loses(m)] or moves


def _refutations(
    solver: Solver, position: Position, right: list[int], left: int
) -> dict[int, Answer]:
    answers, likely_replies = {}, list(right)
    for move in position.legal_moves():
        if move not in right:
            answers[move] = _refutation(solver, position.play(move), left - 1, likely_replies)
            likely_replies += answers[move].line[:1]
    return answers


def _refutation(solver: Solver, after: Position, left: int, likely_replies: list[int]) -> Answer:
    moves = solver.moves_to_win(after, FOREVER if solver.solved else PUNISHMENT_MOVES)
    if moves is not None:
        return Answer(Verdict.LOSES, tuple(_played_out(solver, after, moves)))
    if after.outcome():
        return Answer(Verdict.DRAWS)
    # Almost any reply stops a win that has no move to spare, so look further than is needed.
    horizon = FOREVER if solver.solved else max(left, min(left + 2, DEFENCE_MOVES))
    legal = after.legal_moves()
    for reply in dict.fromkeys([*(m for m in likely_replies if m in legal), *legal]):
        if solver.moves_to_win(after.play(reply), horizon) is None:
            return Answer(Verdict.DRAWS if solver.solved else Verdict.NO_WIN_IN_TIME, (reply,))
    return Answer(Verdict.SLOWER, (_longest_defence(solver, after, horizon),))


def _longest_defence(solver: Solver, lost: Position, most: int) -> int:
    """A move that lasts longest: if possible, one that takes a cell that the winner wants."""
    lasts = {move: solver.moves_to_win(lost.play(move), most) for move in lost.legal_moves()}
    longest = max(lasts.values())
    moves = [move for move in lasts if lasts[move] == longest]
    wanted = (next(solver.winning_moves(lost.play(move), longest), None) for move in moves[:2])
    return next((cell for cell in wanted if cell in moves), moves[0])


def _played_out(solver: Solver, position: Position, win_in: int) -> Iterator[int]:
    winner = position.turn
    while not position.outcome():
        if position.turn is winner:
            move = next(solver.winning_moves(position, win_in))
            win_in -= 1
        else:
            move = _longest_defence(solver, position, win_in)
        yield move
        position = position.play(move)
