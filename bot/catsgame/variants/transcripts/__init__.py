"""Games as text: reading what people paste, and writing what can be read back."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import NamedTuple

from catsgame.rules.position import Mark, Position
from catsgame.runtime.languages import Language, languages
from catsgame.variants import VARIANTS, new_position, variant_of
from catsgame.variants.names import variant_name
from catsgame.variants.shared.notation import PLACES, BadNotation
from catsgame.variants.transcripts.spellings import (
    cell_spellings,
    short_spellings,
    spelling,
    why_illegal,
)
from catsgame.variants.transcripts.splitting import Written, split

# Room for the longest game, numbered and spelled out in the wordiest language.
MOST_CHARACTERS = 5000
_MOST_QUOTED = 60


class Transcript(NamedTuple):
    """Legal moves from the empty board, or else a position alone."""

    start: Position
    moves: tuple[int, ...] = ()

    @property
    def variant(self) -> str:
        return self.start.variant


def write_game(variant: str, moves: Iterable[int]) -> str:
    """Such as ``4x4: 22 11 23``, which reads the same in every language."""
    notation = variant_of(variant).notation
    return " ".join([f"{variant}:", *(notation.digits(move).replace(" ", "") for move in moves)])


def exports(variant: str, moves: Sequence[int]) -> list[str]:
    """The game as text and then, if the variant has one, as a link."""
    link = variant_of(variant).notation.link(moves)
    return [write_game(variant, moves), *filter(None, [link])]


def read_game(tr: Language, text: str, chosen: str | None, default: str) -> Transcript:
    """Cells in any of the bot's languages, or a link. Raises BadNotation.

    The variant is the one that the text shows or that was ``chosen``, or else the ``default``.
    """
    _require_short(tr, text)
    text = unicodedata.normalize("NFKC", text)
    for key, variant in VARIANTS.items():
        if (linked := variant.notation.read_link(tr, text)) is not None:
            _require_same(tr, key, chosen)
            return (
                Transcript(linked) if isinstance(linked, Position) else _numbered(tr, key, linked)
            )
    if "://" in text:
        raise BadNotation(tr("I read links to uttt.ai, and no others. Paste the moves instead."))
    if block := re.search("```(.+)```", text, re.DOTALL):  # an export, copied with its caption
        text = block[1]
    named, text = _without_heading(text)
    _require_same(tr, named, chosen)
    key = named or chosen or _variant_by_names(text) or default
    if not (written := _split(key, text)) and not named:
        raise BadNotation(tr("I found no moves in that."))
    tongues = tuple(languages().values())

    def cell_of(position: Position, text: str) -> int | None:
        anywhere = cell_spellings(key, tongues)
        return anywhere[text] if text in anywhere else short_spellings(position, tongues).get(text)

    return _played(
        tr, key, written, cell_of, variant_of(key).notation.instructions(tr, new_position(key))
    )


def read_numbers(tr: Language, text: str, variant: str) -> Transcript:
    """The Python API's integers, such as ``4,1,0``. Raises BadNotation."""
    _require_short(tr, text)
    return _numbered(tr, variant, re.findall(r"[^\s,;\[\]()]+", text))


def _numbered(tr: Language, variant: str, items: Sequence[str]) -> Transcript:
    """Each item is a move's integer, perhaps after its side's letter."""
    cells = {str(cell): cell for cell in range(math.prod(variant_of(variant).notation.shape))}
    written = []
    for item in items:
        mark = Mark(item[0].upper()) if item[0] in "xo" else None
        written.append(Written(item, item[1:] if mark else item, mark=mark))
    advice = tr("Cells are numbered from 0 to {last} here.", last=len(cells) - 1)
    return _played(tr, variant, written, lambda position, text: cells.get(text), advice)


def _played(
    tr: Language,
    variant: str,
    written: Iterable[Written],
    cell_of: Callable[[Position, str], int | None],
    advice: str,
) -> Transcript:
    position, moves = new_position(variant), list[int]()
    for number, move in enumerate(written, 1):
        if (cell := cell_of(position, move.spelling)) is None:
            name = variant_name(tr, variant)
            problem = (
                f"{tr('That is not a cell in this variant: {variant}.', variant=name)} {advice}"
            )
        elif cell not in position.legal_moves():
            problem = why_illegal(tr, position, cell)
        elif move.mark not in (None, position.turn):
            problem = tr("That move is {mark}'s.", mark=position.turn)
        else:
            position = position.play(cell)
            moves.append(cell)
            continue
        place = tr("Move {number}, “{text}”:", number=number, text=_quoted(move.text))
        raise BadNotation(f"{place} {problem}")
    return Transcript(new_position(variant), tuple(moves))


def _quoted(text: str) -> str:
    printable = "".join(letter if letter.isprintable() else " " for letter in text)
    return printable if len(printable) <= _MOST_QUOTED else f"{printable[:_MOST_QUOTED]}…"


def _split(variant: str, text: str) -> list[Written]:
    notation = variant_of(variant).notation
    return split(text, _known(variant), len(notation.shape), lone_digits=notation.like_a_phone)


@cache
def _known(variant: str) -> frozenset[str]:
    tongues = tuple(languages().values())
    places = (spelling(tr(place)) for tr in tongues for place in PLACES)
    return frozenset([*cell_spellings(variant, tongues), *places])


def _without_heading(text: str) -> tuple[str | None, str]:
    """A variant's key or name may come first, before a colon or as a word of its own."""
    for ending in (":", r"\s"):
        heading, *rest = re.split(ending, text.strip(" \t\r\n`"), maxsplit=1)
        if key := _headings().get(spelling(heading)):
            return key, "".join(rest)
    return None, text


@cache
def _headings() -> dict[str, str]:
    names = ((variant_name(tr, key), key) for tr in languages().values() for key in VARIANTS)
    return {spelling(name): key for name, key in [*names, *((key, key) for key in VARIANTS)]}


def _variant_by_names(text: str) -> str | None:
    """The variant with the longest name for a cell that the text begins with, if only one has."""
    tongues, opening = tuple(languages().values()), text[: 2 * _MOST_QUOTED]
    lengths = {
        key: len(first.spelling)
        for key in VARIANTS
        for first in _split(key, opening)[:1]
        if not first.is_number and first.spelling in cell_spellings(key, tongues)
    }
    fitting = [key for key in lengths if lengths[key] == max(lengths.values())]
    return fitting[0] if len(fitting) == 1 else None


def _require_short(tr: Language, text: str) -> None:
    if len(text) > MOST_CHARACTERS:
        limit = MOST_CHARACTERS
        raise BadNotation(
            tr("That is too long: a game takes {limit} characters at most.", limit=limit)
        )


def _require_same(tr: Language, found: str | None, chosen: str | None) -> None:
    if found and chosen and found != chosen:
        raise BadNotation(
            tr(
                "That game is {found}, but the variant was given as {chosen}."
                " Leave the variant out.",
                found=variant_name(tr, found),
                chosen=variant_name(tr, chosen),
            )
        )
