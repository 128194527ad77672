"""The coach's words, as plain text. A cell's name follows a colon, where it needs no inflection."""

from collections.abc import Sequence
from itertools import cycle, groupby

from catsgame.analysis.coach.judging import DECIDED
from catsgame.rules.coaching import Hint, Judgement, Outlook, Review, Value, Verdict
from catsgame.rules.position import Mark, Position
from catsgame.runtime.languages import Language, msgid
from catsgame.variants import replay, variant_of
from catsgame.variants.names import cell_name, line_name

_OUTLOOKS = {
    Value.WIN: msgid("You can force a win from here."),
    Value.DRAW: msgid("With best play on both sides, this is a draw."),
    Value.LOSS: msgid("With best play on both sides, your opponent wins from here."),
}

_KEPT_VALUES: dict[Value | None, str] = {
    Value.WIN: msgid("{mover} can still force a win."),
    Value.DRAW: msgid("A sound move: with best play, the game is still a draw."),
    Value.LOSS: msgid(
        "{opponent} could already force a win, so no move would have saved the game."
    ),
}

_MISTAKES: dict[tuple[Value | None, Value | None], str] = {
    (Value.DRAW, Value.LOSS): msgid("This turned a draw into a loss."),
    (Value.WIN, Value.DRAW): msgid("This turned a win into a draw."),
    (Value.WIN, Value.LOSS): msgid("This turned a win into a loss."),
}

_UNSETTLED = {
    Verdict.WIN_UNSETTLED: msgid(
        "{mover} had a proved win, and may well still have one. The AI could not settle it."
    ),
    Verdict.ALLOWS_WIN: msgid("After this move, {opponent} has a proved win."),
    Verdict.ENGINE_CHOICE: msgid("By the AI's estimate, this was the best move."),
    Verdict.REASONABLE: msgid("By the AI's estimate, this was a reasonable move."),
    Verdict.DOUBTFUL: msgid("By the AI's estimate, this move gave up ground."),
    Verdict.SLIPPING: msgid(
        "By the AI's estimate, the game slipped most here, but it found no clearly better move."
    ),
    Verdict.ALREADY_LOSING: msgid("By the AI's estimate, {mover} was losing already."),
}

# By the value that a mistake is proved to have lost.
_ALTERNATIVES = {
    Value.WIN: msgid("The win was here: {cell}."),
    Value.DRAW: msgid("The draw was here: {cell}."),
    None: msgid("The AI would have tried: {cell}."),
}

_EVEN = 0.15  # an estimate nearer to nothing favours neither side


def hint_text(tr: Language, position: Position, hint: Hint) -> str:
    """The suggested cell, its reason and, where it is proved, how the game stands."""
    lines = [
        tr("Suggested move: {cell}.", cell=cell_name(tr, position.variant, hint.move)),
        tr(hint.reason),
    ]
    if hint.proved is not None and not position.play(hint.move).outcome():
        lines.append(tr(_OUTLOOKS[hint.proved]))
    return "\n".join(lines)


def judgement_text(tr: Language, review: Review, number: int) -> str:
    """What to say when ``number`` moves are on the board: the verdict on the last of them."""
    if not 0 <= number <= len(review.moves):
        raise ValueError(f"no move {number} in a game of {len(review.moves)} moves")
    if number == 0:
        return tr("The board is empty, and X moves first.")
    judgement = review.judgements[number - 1]
    verdict = verdict_text(tr, judgement)
    if outcome := replay(review.variant, review.moves[:number]).outcome():
        if outcome.winner:
            ending = variant_of(review.variant).words.results.last_move
            verdict = tr(ending, mover=judgement.mover, opponent=judgement.mover.other)
        elif judgement.verdict is not Verdict.MISTAKE:
            return tr("This move ends the game in a draw.")
    if judgement.better is None:
        return verdict
    lost = judgement.before if judgement.verdict is Verdict.MISTAKE else None
    cell = cell_name(tr, review.variant, judgement.better)
    return f"{verdict} {tr(_ALTERNATIVES[lost], cell=cell)}"


def verdict_text(tr: Language, judgement: Judgement) -> str:
    if judgement.verdict is Verdict.KEEPS_VALUE:
        message = _KEPT_VALUES[judgement.after]
    elif judgement.verdict is Verdict.MISTAKE:
        message = _MISTAKES[judgement.before, judgement.after]
    else:
        message = _UNSETTLED[judgement.verdict]
    return tr(message, mover=judgement.mover, opponent=judgement.mover.other)


def move_text(tr: Language, review: Review, number: int) -> str:
    mover, move = review.judgements[number - 1].mover, review.moves[number - 1]
    cell = cell_name(tr, review.variant, move)
    return tr("Move {number}, by {mark}: {cell}", number=number, mark=mover, cell=cell)


def better_line(tr: Language, review: Review, number: int) -> list[str]:
    """The moves of the line that was better than move ``number``, if there is one."""
    if not number:
        return []
    judgement = review.judgements[number - 1]
    return _line(tr, review.variant, judgement.mover, judgement.line)


def summary_lines(tr: Language, review: Review) -> list[str]:
    """Each side's mistakes, and the move that decided the game, as far as there are any."""
    lines = [f"{mark}: {_faults_text(tr, review, mark)}" for mark in Mark if review.faults(mark)]
    if number := review.turning_point:
        mover = review.judgements[number - 1].mover
        lines.append(tr("Turning point: move {number}, by {mark}", number=number, mark=mover))
    lines = lines or [tr("No mistakes found.")]
    # Someone who has just lost would not believe "No mistakes found" on its own.
    is_over = replay(review.variant, review.moves).outcome()
    if is_over and review.judgements[0].before is Value.WIN and not review.faults(*Mark):
        lines.append(tr("X could force a win from the first move."))
    return lines


def graph_text(tr: Language, scores: Sequence[float]) -> str:
    """A review's graph in words: who stood better after each move."""

    def leader(number: int) -> Mark | None:
        return None if abs(scores[number]) < _EVEN else Mark.X if scores[number] > 0 else Mark.O

    spans: dict[Mark | None, list[str]] = {}
    for mark, group in groupby(range(1, len(scores)), leader):
        first, *rest = group
        spans.setdefault(mark, []).append(f"{first}–{rest[-1]}" if rest else str(first))
    sentences = [
        tr("{mark} stood better after moves: {numbers}.", mark=mark, numbers=", ".join(spans[mark]))
        for mark in Mark
        if mark in spans
    ]
    return " ".join(sentences) or tr("The game was even throughout.")


def standing_text(tr: Language, position: Position, outlook: Outlook) -> str:
    """Who is winning, and whether that is proved."""
    leader = position.turn if outlook.score > 0 else position.turn.other
    if outcome := position.outcome():
        if not outcome.winner:
            return tr("The game is a draw.")
        won = variant_of(position.variant).words.results.won_aloud
        return tr(won, mark=leader, loser=leader.other, line=line_name(tr, position))
    if outlook.proved is Value.DRAW:
        return tr(_OUTLOOKS[Value.DRAW])
    if outlook.proved is not None:
        return tr("{mark} can force a win.", mark=leader)
    if abs(outlook.score) < _EVEN:
        return tr("By the AI's estimate, the position is even.")
    if abs(outlook.score) < DECIDED:
        return tr("By the AI's estimate, {mark} stands better.", mark=leader)
    return tr("By the AI's estimate, {mark} is winning.", mark=leader)


def advice_text(tr: Language, position: Position, outlook: Outlook) -> str:
    """What to play next, and why. Empty once the game is over."""
    if not outlook.line:
        return ""
    cell = cell_name(tr, position.variant, outlook.line[0])
    best = tr("Best for {mark} now: {cell}.", mark=position.turn, cell=cell)
    return f"{best} {tr(outlook.reason)}"


def best_line(tr: Language, position: Position, outlook: Outlook) -> list[str]:
    return _line(tr, position.variant, position.turn, outlook.line)


def _line(tr: Language, variant: str, first: Mark, moves: Sequence[int]) -> list[str]:
    played = zip(cycle([first, first.other]), moves)
    return [f"{mark}: {cell_name(tr, variant, move)}" for mark, move in played]


def _faults_text(tr: Language, review: Review, mark: Mark) -> str:
    faults = review.faults(mark)
    doubts = [n for n in faults if review.judgements[n - 1].verdict is Verdict.DOUBTFUL]
    mistakes = [n for n in faults if n not in doubts]
    parts = []
    if mistakes:
        parts.append(
            tr.plural(
                "{count} mistake (move {numbers})",
                "{count} mistakes (moves {numbers})",
                len(mistakes),
                numbers=", ".join(map(str, mistakes)),
            )
        )
    if doubts:
        parts.append(
            tr.plural(
                "{count} doubtful move ({numbers})",
                "{count} doubtful moves ({numbers})",
                len(doubts),
                numbers=", ".join(map(str, doubts)),
            )
        )
    return ", ".join(parts)
