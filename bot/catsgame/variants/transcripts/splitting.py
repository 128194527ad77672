"""Splits a written game into its moves, whatever separates or numbers them.

It looks only at how the text is laid out, never at which reading would be legal, so that a wrong
move is reported and not read as some other game.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from catsgame.rules.position import Mark
from catsgame.variants.transcripts.spellings import WORD, spelling

_FILLERS = ("move", "moves", "then", "and")
_MARKS = {"x": Mark.X, "o": Mark.O}
# What follows a move's number. The likely ones may also stand in a cell or between two moves.
_SURE_STYLES = (". ", ") ", ": ")
_LIKELY_STYLES = (".", ")", ":", "- ", "– ", " ")
_LONGEST_NAME = 10  # in words


class Written(NamedTuple):
    text: str  # as it was typed
    spelling: str
    gap: str = ""  # what separates it from the next
    mark: Mark | None = None  # whose move it is said to be

    @property
    def is_number(self) -> bool:
        return self.spelling.isdecimal()

    @property
    def is_digit(self) -> bool:
        return self.is_number and len(self.spelling) == 1


def split(text: str, known: Collection[str], width: int, *, lone_digits: bool) -> list[Written]:
    """``known`` are the spellings of cells, which have ``width`` coordinates.

    ``lone_digits`` says whether one digit can be a move as well.
    """
    words = _with_names_joined(_words(text), known)
    words = _without_numbering(words, width, known)
    if len(words) == 1 and words[0].is_number and words[0].spelling not in known:
        words = [Written(digit, digit) for digit in words[0].spelling]  # with no separator at all
    if not lone_digits or _has_loose_coordinates(words, width, known, text):
        words = list(_with_coordinates_joined(words, width))
    return list(_with_marks(words))


def _words(text: str) -> list[Written]:
    text = re.sub(r"#(\d+)[.:)]?", r"\1. ", text)
    pairs = zip(WORD.findall(text), WORD.split(text)[1:], strict=True)
    words = (Written(word, spelling(word), gap) for word, gap in pairs)
    return [word for word in words if word.spelling not in _FILLERS]


def _joined(words: Sequence[Written], between: str) -> Written:
    text = "".join(word.text + word.gap for word in words[:-1]) + words[-1].text
    return Written(text, between.join(word.spelling for word in words), words[-1].gap)


def _with_names_joined(words: list[Written], known: Collection[str]) -> list[Written]:
    """The longest name wins, so "centre board" is not read as "centre"."""
    joined, start = [], 0
    while start < len(words):
        ahead = [word.spelling for word in words[start : start + _LONGEST_NAME]]
        count = next((n for n in range(len(ahead), 1, -1) if " ".join(ahead[:n]) in known), 1)
        joined.append(_joined(words[start : start + count], " "))
        start += count
    return joined


def _without_numbering(words: list[Written], width: int, known: Collection[str]) -> list[Written]:
    """Moves may be numbered singly or in pairs, as in ``1. 5 2. 1`` and ``1) 5 1 2) 9 3``."""
    labels = set(_move_numbers(words, width, known))
    # A move stays apart from the one before it, whatever separated them.
    return [
        word._replace(gap="\n") if n + 1 in labels else word
        for n, word in enumerate(words)
        if n not in labels
    ]


def _move_numbers(words: Sequence[Written], width: int, known: Collection[str]) -> list[int]:
    """Which of the words only count the moves."""
    if len(words) < 2 or words[0].spelling != "1":
        return []
    gaps = {word.gap for word in words[:-1]}
    if len(words) > 2 and len(gaps) == 1 and all(word.is_number for word in words):
        return []  # the punctuation only separates, as in 1.5.9
    style = _style(words[0], words[1])
    labels = list(_numbers_in_style(words, style))
    if style in _SURE_STYLES:
        return labels
    count_up = all(words[at].spelling == str(number) for number, at in enumerate(labels, 1))
    first = "".join(word.spelling for word in words[1 : [*labels, len(words)][1]])
    is_whole = first in known or len(first) >= width or not words[1].is_number
    return labels if style in _LIKELY_STYLES and count_up and is_whole else []


def _style(word: Written, following: Written) -> str:
    """What comes after a number: its punctuation, and a space unless a digit follows at once."""
    punctuation = word.gap.strip()[:1]
    if not following.is_number:
        return f"{punctuation} "
    return punctuation and punctuation + " " * (word.gap != punctuation)


def _numbers_in_style(words: Sequence[Written], style: str) -> Iterator[int]:
    last = None
    for n, (word, following) in enumerate(pairwise(words)):
        is_labelled = last == n - 1
        ends_a_pair = n > 1 and "(" in words[n - 2].gap and ")" not in words[n - 1].gap  # (2,3)
        is_cell = is_labelled or (ends_a_pair and style.startswith(")"))
        if word.is_number and _style(word, following) == style and not is_cell:
            last = n
            yield n


def _groups(words: Sequence[Written]) -> list[list[Written]]:
    """Digits stay together while they are separated as the first two are."""
    inner = next((word.gap for word in words if word.is_digit), "")
    groups: list[list[Written]] = []
    for n, word in enumerate(words):
        if n and word.is_digit and words[n - 1].is_digit and words[n - 1].gap == inner:
            groups[-1].append(word)
        else:
            groups.append([word])
    return groups


def _has_loose_coordinates(
    words: Sequence[Written], width: int, known: Collection[str], text: str
) -> bool:
    """Where a digit can be a move: whether ``2 3`` is one move, and not two."""
    groups = [group for group in _groups(words) if group[0].is_number]
    if "1" not in known:  # then the first move shows how a whole cell is written
        return bool(groups) and groups[0][0].is_digit and len(groups[0]) >= width
    is_grouped = len(groups) > 1 or bool(re.search(r"\(\d\W{1,2}\d\)", text))
    return is_grouped and all(len(g) == width and _joined(g, "").spelling in known for g in groups)


def _with_coordinates_joined(words: Sequence[Written], width: int) -> Iterator[Written]:
    for group in _groups(words):
        for start in range(0, len(group), width):
            yield _joined(group[start : start + width], "")


def _with_marks(words: Sequence[Written]) -> Iterator[Written]:
    mark = None
    for n, word in enumerate(words, 1):
        if word.spelling in _MARKS and not mark and n < len(words):
            mark = _MARKS[word.spelling]
        else:
            yield word._replace(mark=mark)
            mark = None
