"""Every way to write a cell, and why one cannot be played.

A spelling is its words and numbers, folded and joined by single spaces, such as ``row 2 column 3``.
"""

import math
import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import cache

from catsgame.drawing.scene import Highlight
from catsgame.rules.position import Position
from catsgame.runtime.languages import Language
from catsgame.variants import variant_of

WORD = re.compile(r"\d+|[^\W\d_]+")


def spelling(text: str) -> str:
    """Forgives case, accents, punctuation, full-width digits and American spelling."""
    letters = unicodedata.normalize("NFKD", text.replace("×", "x").casefold())
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return " ".join(WORD.findall(plain.replace("ı", "i").replace("center", "centre")))


@cache
def cell_spellings(variant: str, languages: tuple[Language, ...]) -> Mapping[str, int]:
    """Those that hold in any position: names, and digits such as ``23``."""
    notation, spellings = variant_of(variant).notation, dict[str, int]()
    for cell in range(math.prod(notation.shape)):
        digits = notation.coordinates(cell), notation.digits(cell)
        spellings |= {text.replace(" ", ""): cell for text in digits}
        spellings |= {spelling(name): cell for tr in languages for name in notation.names(tr, cell)}
    return spellings


def short_spellings(position: Position, languages: Iterable[Language]) -> dict[str, int]:
    """Those that are clear only in this position."""
    notation = variant_of(position.variant).notation
    names = (pair for tr in languages for pair in notation.short_names(tr, position).items())
    return {spelling(name): cell for name, cell in names}


def why_illegal(tr: Language, position: Position, cell: int) -> str:
    variant = variant_of(position.variant)
    if position.outcome():
        return tr("The game is over by then.")
    if variant.display.highlights(position).get(cell) is Highlight.LEAVING:
        return tr("That mark vanishes next, but its cell isn't free yet. Pick a free one.")
    if position.mark_at(cell):
        return tr("That cell is taken: {cell}.", cell=variant.notation.cell_name(tr, cell))
    return variant.notation.out_of_bounds(tr, position, cell)
