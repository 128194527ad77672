"""Every claim that a puzzle makes to a player, each put to the referee."""

import math
from collections.abc import Iterator

from catsgame.features.puzzles.puzzle import Answer, Puzzle, Step, Verdict
from catsgame.rules.position import Position
from scripts.verify_puzzles.referees import FOREVER, Referee, referee_of

SLOWEST_WIN = 4  # on a large board, the most moves that a win which is called slower may take

Claims = Iterator[tuple[str, bool]]


def false_claims(puzzle: Puzzle) -> list[str]:
    try:
        return [claim for claim, is_true in _claims(puzzle) if not is_true]
    except ValueError as error:
        return [f"every line is legal ({error})"]


def _claims(puzzle: Puzzle) -> Claims:
    referee, first = referee_of(puzzle.variant), puzzle.steps[0]
    start = first.board.position
    yield "one first move is right", len(first.right_moves) == 1
    if puzzle.win_in:
        yield "there is no faster win", not referee.wins(start, puzzle.win_in - 1)
    if referee.solved:
        verdicts = {answer.verdict for answer in first.answers.values()}
        yield "no other first move keeps the result", Verdict.SLOWER not in verdicts
    for number, step in enumerate(puzzle.steps):
        position = step.board.position
        is_whole = sorted(step.answers) == position.legal_moves()
        yield f"step {number} answers every move", is_whole and bool(step.right_moves)
        for move, answer in step.answers.items():
            for claim, is_true in _of_move(referee, puzzle, step, position.play(move), answer):
                yield f"step {number}, move {move}: {claim}", is_true
    yield "the rating follows the measure", puzzle.rating == _rating(puzzle)


def _of_move(
    referee: Referee, puzzle: Puzzle, step: Step, after: Position, answer: Answer
) -> Claims:
    if answer.verdict is Verdict.LOSES:
        return _of_a_loss(referee, after, answer.line)
    if not puzzle.win_in:
        return _of_a_draw(referee, after, answer)
    left = puzzle.win_in - step.moves_made - 1
    if answer.verdict is Verdict.RIGHT:
        return _of_a_win(referee, after, answer, left)
    return _of_a_miss(referee, after, answer, left)


def _of_a_win(referee: Referee, after: Position, answer: Answer, left: int) -> Claims:
    yield "it wins in time", referee.loses(after, left)
    then = _replied(after, answer)
    yield "the reply is the best defence", left == 0 or not referee.wins(then, left - 1)
    yield "play goes on until the win", (answer.next_step is None) == bool(then.outcome())


def _of_a_draw(referee: Referee, after: Position, answer: Answer) -> Claims:
    yield "a move that does not lose is accepted", answer.verdict is Verdict.RIGHT
    yield "it holds the draw", not referee.wins(after, FOREVER)
    yield "the result is no better than a draw", not referee.loses(after, FOREVER)
    if answer.line:
        yield "the reply holds too", not referee.wins(_replied(after, answer), FOREVER)
    yield "play goes on after a reply", (answer.next_step is None) == (not answer.line)


def _of_a_loss(referee: Referee, after: Position, line: tuple[int, ...]) -> Claims:
    position, winner, most = after, after.turn, (len(line) + 1) // 2
    for move in line:
        if position.turn is winner:
            yield "the line is a forced win", referee.wins(position, most)
            most -= 1
        position = position.play(move)
    outcome = position.outcome()
    yield "the line ends in a loss", outcome is not None and outcome.winner is winner


def _of_a_miss(referee: Referee, after: Position, answer: Answer, left: int) -> Claims:
    then = _replied(after, answer)
    yield "it does not win at once", not referee.loses(after, 0)
    yield "the reply stops a win in time", not referee.wins(then, left)
    if answer.verdict is Verdict.DRAWS:  # on a large board, only when the game has ended
        yield "it does not lose", not referee.wins(after, FOREVER)
        yield "the reply holds the draw", not referee.wins(then, FOREVER)
    elif answer.verdict is Verdict.SLOWER:
        limits = [FOREVER] if referee.solved else range(left + 1, SLOWEST_WIN + 1)
        yield "it still wins", any(referee.loses(after, most) for most in limits)
    else:
        yield "a solved board says what the result is", not referee.solved


def _replied(after: Position, answer: Answer) -> Position:
    if after.outcome() and not answer.line:
        return after
    [reply] = answer.line
    return after.play(reply)


def _rating(puzzle: Puzzle) -> int:
    """Worked out from the words of docs/puzzles.md."""
    chances = {None: 1.0}
    for number, step in reversed(list(enumerate(puzzle.steps))):
        guesses = _plausible(step.board.position)
        right = [step.answers[move].next_step for move in step.right_moves if move in guesses]
        chances[number] = sum(chances[following] for following in right) / len(guesses)
    longest_line = max(len(answer.line) for answer in puzzle.steps[0].answers.values())
    depth = puzzle.win_in or math.ceil(longest_line / 2)
    return round(500 + 150 * depth + 50 * math.log2(1 / chances[0])) if chances[0] else 0


def _plausible(position: Position) -> list[int]:
    def winner(of: Position) -> str | None:
        return (outcome := of.outcome()) and outcome.winner

    def merit(after: Position) -> int:
        if winner(after):
            return 1 if winner(after) is position.turn else -1
        return -any(winner(after.play(reply)) is after.turn for reply in after.legal_moves())

    merits = {move: merit(position.play(move)) for move in position.legal_moves()}
    return [move for move in merits if merits[move] == max(merits.values())]
