"""Moves that win for certain. From the empty board, X never runs out of them."""

from catsgame.ai.compiled.cube.bitboards import Bits, winning_cells
from catsgame.ai.compiled.cube.book import Book
from catsgame.ai.compiled.cube.forcing import new_memory, quickest_forcing_move
from catsgame.ai.compiled.cube.symmetry import canonical, original
from catsgame.ai.compiled.deepening import new_stop_flag

# Counted in positions, not seconds, so that a busy machine plays the moves that were verified.
PROOF_FUEL = 30_000


def proved_move(mine: int, theirs: int, book: Book, symmetry: int = 0) -> int | None:
    """A cell that completes a line, is in the book, or starts a forced sequence.

    The last two are decided on the canonical position with fresh memory, so positions that are
    alike get moves that are alike, and verifying one verifies them all. ``symmetry`` only picks
    among cells that are alike.
    """
    if wins := winning_cells(Bits(mine), Bits(theirs)):
        return int(wins).bit_length() - 1
    mine_seen, theirs_seen, symmetry = canonical(Bits(mine), Bits(theirs), symmetry)
    if (cell := book.get((int(mine_seen), int(theirs_seen)))) is not None:
        move = 1 << cell
    else:
        memory = new_memory(PROOF_FUEL)
        move = int(
            quickest_forcing_move(Bits(mine_seen), Bits(theirs_seen), memory, new_stop_flag())
        )
    return int(original(Bits(move), symmetry)).bit_length() - 1 if move else None
