"""Stepping through a game.

What changes from move to move is below the arrows, so that they stay under the finger.
"""

from discord import ButtonStyle

from catsgame.analysis.coach import words as coach_words
from catsgame.delivery.screen import Screen
from catsgame.features.coach.buttons import CoachAction
from catsgame.features.coach.screens import controls
from catsgame.features.coach.screens.board import board_part, line_text
from catsgame.features.coach.subjects import Subject
from catsgame.games.fair_play import FairPlayWhy
from catsgame.games.refusals import Reason, Why
from catsgame.interactions import words
from catsgame.interactions.carried_moves import CarriedMoves
from catsgame.interactions.parts import button, row, separator, small, text
from catsgame.rules.coaching import Review, Verdict
from catsgame.rules.position import Position
from catsgame.runtime.languages import Language
from catsgame.variants import variant_of
from catsgame.variants.names import cell_name, variant_name

MOVES_PREVIEWED = 4  # of a line


async def review_screen(
    tr: Language, subject: Subject, review: Review, number: int, viewer: int, *, can_attach: bool
) -> Screen:
    """The summary, and the board after ``number`` moves with the verdict on the last of them."""
    position, last = subject.positions[number], subject.moves[number - 1] if number else None
    star, legend = review.judgements[number - 1].better if number else None, []
    has_news = number and (
        review.judgements[number - 1].verdict is not Verdict.REASONABLE or position.outcome()
    )
    comments = [
        _played(tr, position, last),
        coach_words.judgement_text(tr, review, number) if has_news else "",
    ]
    if star is not None:
        legend.append(tr("★ marks the better move"))
    if number == len(review.moves) and review.outlook.line:
        comments.append(coach_words.advice_text(tr, position, review.outlook))
        if star is None:
            star, best = review.outlook.line[0], coach_words.best_line(tr, position, review.outlook)
            comments.append(line_text(tr("Best line:"), best, MOVES_PREVIEWED))
            legend.append(tr("★ marks the cell"))
    if variant_of(subject.variant).large:
        legend.append(tr("The graph is the AI's estimate: up favours X"))
    elif any(review.scores):
        legend.append(tr("The graph shows who could force a win"))

    board, picture = await board_part(tr, position, last, can_attach, star, review.scores, number)
    offers, terms = controls.offers(tr, subject, review, number, viewer)
    notes = small(*(legend if can_attach else [coach_words.graph_text(tr, review.scores)]), terms)
    return Screen(
        text(*_heading(tr, subject, number), *_summary(tr, subject, review)),
        board,
        controls.arrows(subject, number),
        *controls.mistake_menus(tr, subject, review),
        *([text(*comments)] if any(comments) else []),
        separator(),
        *([text(notes)] if notes else []),
        *([row(*offers)] if offers else []),
        controls.explore(tr, subject, number),
        controls.ways_out(tr, subject, can_attach),
        picture=picture,
    )


async def replay_screen(
    tr: Language, subject: Subject, number: int, silence: Reason | None, *, can_attach: bool
) -> Screen:
    """The board after ``number`` moves, and why the coach says nothing of it."""
    position, last = subject.positions[number], subject.moves[number - 1] if number else None
    board, picture = await board_part(tr, position, last, can_attach)
    if silence is FairPlayWhy.RATED_POSITION:
        excuse = tr(
            "A position from this game is on the board in your rated game, so the coach waits until"
            " that game moves on."
        )
    elif silence is Why.NO_ENGINE:
        excuse = tr("My AI can't run this variant here, so the coach has nothing to say.")
    else:
        excuse = tr("This variant is switched off, so the coach has nothing to say.")
    return Screen(
        text(*_heading(tr, subject, number)),
        board,
        controls.arrows(subject, number),
        text(_played(tr, position, last), small(excuse)),
        controls.explore(tr, subject, number),
        controls.ways_out(tr, subject, can_attach),
        picture=picture,
    )


async def line_screen(
    tr: Language, subject: Subject, review: Review, number: int, ply: int, *, can_attach: bool
) -> Screen:
    """The board after ``ply`` moves of the line that was better than move ``number``."""
    line = review.judgements[number - 1].line
    ply, moves = min(ply, len(line)), coach_words.better_line(tr, review, number)
    whole = CarriedMoves(subject.variant, (*subject.moves[: number - 1], *line))
    position = whole.positions[number - 1 + ply]
    board, picture = await board_part(tr, position, line[ply - 1], can_attach)
    arrows = (
        button(
            label,
            subject.button(CoachAction.LINE, number, to),
            ButtonStyle.primary,
            disabled=at_end,
        )
        for label, to, at_end in (("‹", ply - 1, ply == 1), ("›", ply + 1, ply == len(line)))
    )
    return Screen(
        text(
            "### " + tr("Better line: {number} of {total}", number=ply, total=len(line)),
            small(tr("In place of move {number}", number=number)),
        ),
        board,
        row(*arrows, button(tr("Back"), subject.button(CoachAction.STEP, number, "game"))),
        text(*(f"**{move}**" if n == ply else small(move) for n, move in enumerate(moves, 1))),
        controls.explore(tr, whole, number - 1 + ply),
        picture=picture,
    )


def _heading(tr: Language, subject: Subject, number: int) -> list[str]:
    title = tr("Move {number} of {total}", number=number, total=len(subject.moves))
    about = words.matchup(tr, subject.game) if subject.game else variant_name(tr, subject.variant)
    return [f"### {title}", small(about)]


def _summary(tr: Language, subject: Subject, review: Review) -> list[str]:
    lines, end = coach_words.summary_lines(tr, review), subject.positions[-1]
    if end.outcome():
        return lines
    standing = coach_words.standing_text(tr, end, review.outlook)
    return [*lines, tr("After the last move: {standing}", standing=standing)]


def _played(tr: Language, position: Position, last: int | None) -> str:
    if last is None:
        return ""
    cell = cell_name(tr, position.variant, last)
    return tr("**{mark}** played: {cell}", mark=position.turn.other, cell=cell)
