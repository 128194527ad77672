"""A game's message, from the challenge to the result.

The text above the buttons keeps its height during play, so that cells stay under the finger.
"""

import asyncio
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from discord import ButtonStyle, SelectOption, ui

from catsgame.ai.levels import is_unbeatable
from catsgame.core.game import AI, ANONYMOUS, OPEN_SEAT, Game
from catsgame.core.levels import Level
from catsgame.core.position import Mark
from catsgame.core.records import Settlement
from catsgame.core.ultimate import UltimatePosition
from catsgame.discord_ui.ids import Action, on_board
from catsgame.discord_ui.screens.parts import (
    Button,
    Item,
    Picture,
    Row,
    Screen,
    button,
    code_block,
    select,
    small,
    text,
)
from catsgame.i18n import Language
from catsgame.render import games as words
from catsgame.render import pictures
from catsgame.render.names import board_name, cell_name, level_name, variant_name
from catsgame.render.pads import Pad, focus_of, has_picture, pad
from catsgame.render.text_board import text_board

BLANK = "\u200b"  # a button must have a label
STYLES = {Mark.X: ButtonStyle.danger, Mark.O: ButtonStyle.primary, None: ButtonStyle.secondary}
COLOURS = {Mark.X: 0xDA373C, Mark.O: 0x5865F2}
WON_COLOUR = 0x248046


@dataclass(frozen=True, slots=True)
class Look:
    language: Language
    pictures: bool = True
    emoji: Mapping[Mark, str | None] = field(default_factory=dict)


async def board_screen(game: Game, look: Look, settled: Settlement | None = None) -> Screen:
    tr = look.language
    heading = text(
        f"### {variant_name(tr, game.variant)}", _players(game, look), words.status(tr, game)
    )
    if not game.started:
        terms = tr("Time per move: {clock}", clock=words.duration(tr, game.clock))
        footer = [] if game.ending else [text(small(terms, words.deadline(tr, game)))]
        return Screen(heading, *footer, *controls(game, look))
    shown, live = _pad_for(game), not game.ending
    items, picture = [heading], None
    if has_picture(game.variant) and look.pictures:
        png = await asyncio.to_thread(
            pictures.board_png, game.position, game.last_move, shown.focus, live=live
        )
        picture = Picture(
            "board.png", png, pictures.describe(tr, game.position, game.last_move, live=live)
        )
        items.append(picture.item())
    elif has_picture(game.variant):
        items.append(code_block(text_board(game.position, game.last_move, shown.focus, live=live)))
    items += _cells(game, look, shown)
    last_move = ""
    if game.last_move is not None:
        last_move = tr("Last move: {cell}", cell=cell_name(tr, game.variant, game.last_move))
    footer_lines = [
        small(last_move, words.deadline(tr, game)),
        *(words.settlement_lines(tr, game, settled) if settled else ()),
        words.offer(tr, game),
    ]
    items += [text(*footer_lines)] if any(footer_lines) else []
    colour = COLOURS[game.position.turn] if live else WON_COLOUR if game.winner else None
    return Screen(*items, *controls(game, look), colour=colour, picture=picture)


def moved_screen(tr: Language, game: Game) -> Screen:
    """What is left of a board that has been posted again."""
    return Screen(
        text(words.pairing(tr, game), tr("This game has moved: {link}", link=words.link(game)))
    )


def control_ids(game: Game, look: Look) -> set[str]:
    """The ids on an up-to-date board. A message with other ids is out of date."""
    rows = [*(_cells(game, look, _pad_for(game)) if game.started else ()), *controls(game, look)]
    return {
        child.custom_id
        for row in rows
        if isinstance(row, ui.ActionRow)
        for child in row.children
        if isinstance(child, ui.Button | ui.Select) and child.custom_id
    }


def controls(game: Game, look: Look) -> Iterator[Item]:
    tr = look.language
    if game.ending:
        yield from _afterwards(tr, game)
    elif not game.started:
        decline = [button(tr("Decline"), on_board(Action.DECLINE, game))]
        yield Row(
            button(tr("Accept"), on_board(Action.ACCEPT, game), ButtonStyle.success),
            *([] if OPEN_SEAT in (game.x, game.o) else decline),
            button(tr("Cancel"), on_board(Action.DECLINE, game, "cancel")),
        )
    else:
        if game.against_ai:
            undo = button(tr("Undo"), on_board(Action.UNDO, game), disabled=not game.can_undo)
            first = [undo, button(tr("Hint"), on_board(Action.HINT, game))]
        elif game.draw_offer:
            first = [
                button(
                    tr("Accept draw"), on_board(Action.DRAW, game, "accept"), ButtonStyle.success
                )
            ]
        else:
            first = [button(tr("Offer draw"), on_board(Action.DRAW, game))]
        yield Row(*first, button(tr("Resign"), on_board(Action.RESIGN, game)))


def _afterwards(tr: Language, game: Game) -> Iterator[Item]:
    again = game.started and not game.rematch_id and ANONYMOUS not in (game.x, game.o)
    buttons = []
    if again and game.rematch_offer:
        accept = on_board(Action.REMATCH, game, "accept")
        buttons.append(button(tr("Accept rematch"), accept, ButtonStyle.success))
    elif again:
        buttons.append(button(tr("Rematch"), on_board(Action.REMATCH, game), ButtonStyle.success))
    if game.moves:
        buttons.append(button(tr("Review"), on_board(Action.REVIEW, game)))
    if buttons:
        yield Row(*buttons)
    if again and game.against_ai:
        ai_mark = Mark.X if game.x == AI else Mark.O
        options = [
            SelectOption(
                label=level_name(tr, level),
                value=level,
                description=tr("Unbeatable")
                if is_unbeatable(game.variant, level, ai_mark)
                else None,
            )
            for level in Level
        ]
        yield select(on_board(Action.LEVEL, game), options, tr("Play again at another level"))


def _players(game: Game, look: Look) -> str:
    return "  ·  ".join(
        f"{look.emoji.get(mark) or ''}**{mark}** {words.player_name(look.language, game, mark)}"
        for mark in Mark
    )


def _pad_for(game: Game) -> Pad:
    focus = game.focus
    if (
        focus is None
        and game.last_move is not None
        and not isinstance(game.position, UltimatePosition)
    ):
        focus = focus_of(game.variant, game.last_move)
    return pad(game.position, focus)


def _cells(game: Game, look: Look, shown: Pad) -> Iterator[Item]:
    tr, position = look.language, game.position
    if game.ending and has_picture(game.variant):
        return  # the picture says it all
    if isinstance(position, UltimatePosition):
        if shown.focus is None:
            yield text(tr("Free move: **pick a board**"))
            for first in (0, 3, 6):
                yield Row(
                    *(_board_button(game, position, look, n) for n in range(first, first + 3))
                )
            return
        yield text(tr("Play in: **{board}**", board=board_name(tr, shown.focus)))
    elif shown.tabs:
        yield from _tabs(tr, game, shown)
    outcome = position.outcome()
    line = outcome.line if outcome else ()
    for cells in shown.rows:
        yield Row(*(_cell_button(game, look, shown, cell, line) for cell in cells))
    if isinstance(position, UltimatePosition) and len(position.open_boards()) > 1:
        yield Row(button(tr("Back"), on_board(Action.FOCUS, game)))


def _tabs(tr: Language, game: Game, shown: Pad) -> Iterator[Item]:
    layered = game.variant == "4x4x4"
    tabs = []
    for tab in range(shown.tabs):
        # Translators: a layer's tab. Four must fit across a phone, so use one letter.
        label = tr("L{layer}", layer=tab + 1) if layered else tr("Row {row}", row=tab + 1)
        style = ButtonStyle.success if tab == shown.focus else ButtonStyle.secondary
        tabs.append(button(label, on_board(Action.FOCUS, game, tab), style))
    yield Row(*tabs)
    number = (shown.focus or 0) + 1
    if layered:
        yield text(tr("Play in: **layer {layer}**", layer=number))
    else:
        yield text(tr("Play in: **row {row}**", row=number))


def _cell_button(game: Game, look: Look, shown: Pad, cell: int, line: tuple[int, ...]) -> Button:
    # A wrapped row does not look like the picture, so its free cells carry their column.
    wrapped = shown.tabs and game.variant.startswith("horizontal")
    free_label = str(cell - shown.rows[0][0] + 1) if wrapped else BLANK
    made = _mark_button(
        game.position.mark_at(cell), look, free_label, on_board(Action.MOVE, game, cell)
    )
    made.disabled = bool(game.ending)
    if line:  # only the line keeps a colour, so that it stands out by brightness too
        made.style = ButtonStyle.success if cell in line else ButtonStyle.secondary
    return made


def _board_button(game: Game, position: UltimatePosition, look: Look, board: int) -> Button:
    outcome = position.board_outcome(board)
    label = "=" if outcome else str(board + 1)
    made = _mark_button(
        outcome.winner if outcome else None, look, label, on_board(Action.FOCUS, game, board)
    )
    made.disabled = bool(outcome)
    return made


def _mark_button(mark: Mark | None, look: Look, otherwise: str, custom_id: str) -> Button:
    if mark and (emoji := look.emoji.get(mark)):
        return Button(emoji=emoji, custom_id=custom_id, style=STYLES[mark])
    return Button(label=mark or otherwise, custom_id=custom_id, style=STYLES[mark])
