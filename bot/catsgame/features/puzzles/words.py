"""A puzzle in words. Nothing is said of a move that the bank has not proved."""

from collections.abc import Iterator, Sequence

from babel.dates import format_date

from catsgame.discord_io.words import relative_time
from catsgame.features.puzzles import days
from catsgame.features.puzzles.puzzle import Board, Puzzle, Step, Verdict
from catsgame.features.puzzles.scoring import Streak
from catsgame.features.puzzles.sitting import Sitting
from catsgame.features.puzzles.table import Result, Totals
from catsgame.features.puzzles.tries import Score
from catsgame.runtime.languages import Language, msgid
from catsgame.variants import variant_of
from catsgame.variants.names import cell_name, line_name, variant_name

_FAULTS = {
    Verdict.LOSES: msgid("❌ **That loses.**"),
    Verdict.DRAWS: msgid("❌ **That only draws.**"),
    Verdict.SLOWER: msgid("❌ **That still wins, but too slowly.**"),
    Verdict.NO_WIN_IN_TIME: msgid("❌ **That doesn't win in time.**"),
}
_FIRST_TRIES = {
    Result.SOLVED: msgid("First try: solved"),
    Result.SOLVED_LATE: msgid("First try: solved, but too late for the streak"),
    Result.FAILED: msgid("First try: missed, and only that one counts"),
}
_SIGNS = {Result.SOLVED: "✅", Result.SOLVED_LATE: "☑️", Result.FAILED: "❌"}


def title(tr: Language, sitting: Sitting) -> str:
    variant = variant_name(tr, sitting.puzzle.variant)
    if sitting.day:
        return tr("Daily puzzle: {variant}", variant=variant)
    return tr("Puzzle: {variant}", variant=variant)


def goal(tr: Language, puzzle: Puzzle) -> str:
    mark = puzzle.start.position.turn
    if puzzle.win_in:
        return tr("{mark} to win in {count}", mark=mark, count=puzzle.win_in)
    return tr("{mark} to hold the draw", mark=mark)


def label(tr: Language, sitting: Sitting) -> str:
    puzzle = sitting.puzzle
    which = tr("No. {number}", number=puzzle.id)
    if sitting.day:
        which = format_date(days.date_of(sitting.day), locale=tr.locale)
    return f"{which} · {tr('Difficulty {rating}', rating=puzzle.rating)}"


def prompt(tr: Language, puzzle: Puzzle, step: Step) -> list[str]:
    """What to do now: first in a line of its own, and then in small print."""
    if not step.moves_made:
        reminder = tr(variant_of(puzzle.variant).words.goal)
        return [tr("Your move."), last_move(tr, step.board), reminder]
    if puzzle.win_in:
        left = puzzle.win_in - step.moves_made
        to_do = tr.plural("{count} move left.", "{count} moves left.", left)
    else:
        to_do = tr("The danger isn't over.")
    return [f"{tr('✅ **Right!**')} {to_do}", last_move(tr, step.board)]


def last_move(tr: Language, board: Board) -> str:
    if board.last_move is None:
        return ""
    return tr("Last move: {cell}", cell=cell_name(tr, board.position.variant, board.last_move))


def success(tr: Language, end: Board) -> str:
    outcome = end.position.outcome()
    if not (outcome and (winner := outcome.winner)):
        return tr("The draw is safe.")
    won = variant_of(end.position.variant).words.results.won_aloud
    return tr(won, mark=winner, loser=winner.other, line=line_name(tr, end.position))


def why_wrong(tr: Language, puzzle: Puzzle, step: Step, move: int) -> Iterator[str]:
    answer, mark = step.answers[move], step.board.position.turn
    yield tr(_FAULTS[answer.verdict])
    yield from moves(tr, step.board, (move, *answer.line))
    end = step.board.after(move, *answer.line)
    if answer.verdict is Verdict.LOSES:
        yield success(tr, end)
    elif end.position.outcome():
        yield tr("The game is a draw.")
    elif answer.verdict is Verdict.DRAWS:
        yield tr("Now {mark} can't force a win.", mark=mark)
    elif left := (puzzle.win_in or 0) - step.moves_made - 1:
        yield tr.plural(
            "Now {mark} has no win in {count} move.",
            "Now {mark} can't force a win in {count} moves.",
            left,
            mark=mark,
        )
    else:
        yield tr("That was the move with which {mark} had to win.", mark=mark)


def moves(tr: Language, board: Board, line: Sequence[int]) -> Iterator[str]:
    """A numbered list."""
    first, variant = board.position.turn, board.position.variant
    for number, move in enumerate(line, 1):
        yield f"{number}. **{first if number % 2 else first.other}** {cell_name(tr, variant, move)}"


def score_lines(tr: Language, sitting: Sitting, score: Score) -> Iterator[str]:
    yield tr(_FIRST_TRIES[score.result])
    if score.rating_change is None:
        yield tr("Puzzle rating: **{rating}** (you had met this one before)", rating=score.rating)
    else:
        change = f"{score.rating_change:+d}".replace("-", "−")
        yield tr("Puzzle rating: **{rating}** ({change})", rating=score.rating, change=change)
    if score.streak:
        yield _streak_line(tr, score.streak)
        yield tr("To share: `{line}`", line=_share_line(tr, sitting, score.result, score.streak))


def record_lines(tr: Language, totals: Totals, streak: Streak) -> Iterator[str]:
    yield tr(
        "Puzzle rating: **{rating}** ({solved} of {tried} solved)",
        rating=totals.rating,
        solved=totals.solved,
        tried=totals.rated,
    )
    yield _streak_line(tr, streak)


def _streak_line(tr: Language, streak: Streak) -> str:
    return tr("Daily streak: **{days}** (best {best})", days=streak.current, best=streak.best)


def next_daily(tr: Language, today: int) -> str:
    # Translators: {when} reads like "in 5 hours".
    return tr("Next daily puzzle {when}", when=relative_time(days.end_of(today)))


def solvers(tr: Language, count: int) -> str:
    if not count:
        return tr("Nobody here has solved it yet.")
    return tr.plural(
        "**{count}** person here solved it at the first try.",
        "**{count}** people here solved it at the first try.",
        count,
    )


def _share_line(tr: Language, sitting: Sitting, result: Result, streak: Streak) -> str:
    """It names no cell, and does not even say how far they got."""
    variant = variant_name(tr, sitting.puzzle.variant)
    flame = f" 🔥{streak.current}" if streak.current else ""
    return f"catsgame {days.date_of(sitting.day)} {variant} {_SIGNS[result]}{flame}"
