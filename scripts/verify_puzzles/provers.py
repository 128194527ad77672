"""Three ways to settle one question: can the mover force a win in so many of their own moves?

Each takes an unfinished position. They are plain Python, and slow beside the generator's.
"""

import math
from collections.abc import Callable, Hashable
from functools import cache, lru_cache

from catsgame.rules.lines import LinePosition
from catsgame.rules.position import Mark, Position, cells_of
from catsgame.variants.ultimate.rules import BOARD, UltimatePosition

Prover = Callable[[Position, float], bool]


def by_walking_every_position(start: Position, identity: Callable[[Position], Hashable]) -> Prover:
    """For a tiny game with any rules. Wins are marked round by round, until no more appear."""
    found, moves, won, lost = [start], {}, {}, {}
    seen = {identity(start)}
    for position in found:
        key, outcome = identity(position), position.outcome()
        if outcome and outcome.winner:
            (won if outcome.winner is position.turn else lost)[key] = 0
        for after in map(position.play, position.legal_moves()):
            moves.setdefault(key, []).append(child := identity(after))
            if child not in seen:
                seen.add(child)
                found.append(after)
    for plies in range(1, len(found)):
        wins = [key for key, children in moves.items() if any(c in lost for c in children)]
        losses = [key for key, children in moves.items() if all(c in won for c in children)]
        if not wins and not losses:
            break
        won |= dict.fromkeys(wins, plies)
        lost |= dict.fromkeys(losses, plies)
        moves = {key: moves[key] for key in moves if key not in won and key not in lost}

    def wins_within(position: Position, most: float) -> bool:
        plies = won.get(identity(position))
        before_a_draw = getattr(position, "moves_left", math.inf)
        return plies is not None and plies <= min(2 * most, before_a_draw)

    return wins_within


def by_open_lines(start: LinePosition) -> Prover:
    """Where marks stay put and a line wins. A side's gaps are what its open lines still lack."""

    def wins_within(position: LinePosition, most: float) -> bool:
        x, o = position.x, position.o
        mine, theirs = (x, o) if position.turn is Mark.X else (o, x)
        free = position.playable()
        most = min(most, (free.bit_count() + 1) // 2)
        return attack(gaps(mine, theirs, most), gaps(theirs, mine, most - 1), free, most)

    def gaps(own: int, other: int, most: int) -> tuple[int, ...]:
        lacking = (line & ~own for line in start.grid.lines if not line & other)
        return tuple(gap for gap in lacking if gap.bit_count() <= most)

    def narrowed(gaps: tuple[int, ...], own: int, other: int, most: int) -> tuple[int, ...]:
        """After a move of each side, the gaps that ``most`` more moves could fill."""
        return tuple([g & ~own for g in gaps if not g & other and (g & ~own).bit_count() <= most])

    def urgent(gaps: tuple[int, ...]) -> set[int]:
        return {gap for gap in gaps if gap.bit_count() == 1}

    @lru_cache(50_000)
    def attack(mine: tuple[int, ...], theirs: tuple[int, ...], free: int, most: int) -> bool:
        if not mine or urgent(mine):
            return bool(mine)
        if len(blocks := urgent(theirs)) > 1:
            return False
        pairs = [gap for gap in mine if gap.bit_count() == 2]
        # With two moves left, the first has to make a threat.
        useful = {gap & -gap for gap in pairs} | {gap & gap - 1 for gap in pairs}
        cells = [*useful] if most == 2 else [*useful, *bits(free & ~sum(useful))]
        replies = cells.copy()
        for move in blocks or cells:
            threats = {gap ^ move for gap in pairs if gap & move}
            if len(threats) > 1:
                return True
            if most == 2 or move == free:
                continue
            for reply in threats or replies:
                if reply != move and not attack(
                    narrowed(mine, move, reply, most - 1),
                    narrowed(theirs, reply, move, most - 2),
                    free ^ move ^ reply,
                    most - 1,
                ):
                    if not threats:
                        replies.sort(key=reply.__ne__)  # it is likely to serve again
                    break
            else:
                return True
        return False

    def bits(mask: int) -> list[int]:
        return [1 << cell for cell in cells_of(mask)]

    return wins_within


def by_trying_every_move(start: UltimatePosition) -> Prover:
    """For Ultimate. A branch is left once the attacker has too few moves to fill three boards."""

    @cache
    def short_by(own: int, other: int) -> float:
        if any(other & line == line for line in BOARD.lines):
            return math.inf
        open_lines = (line for line in BOARD.lines if not line & other)
        return min(((line & ~own).bit_count() for line in open_lines), default=math.inf)

    triples = list(map(cells_of, BOARD.lines))

    def wins(position: UltimatePosition, side: Mark, most: float) -> bool:
        own, other = (position.x, position.o) if side is Mark.X else (position.o, position.x)
        short = [short_by(own >> n & BOARD.full, other >> n & BOARD.full) for n in range(0, 81, 9)]
        if all(short[a] + short[b] + short[c] > most for a, b, c in triples):
            return False
        if outcome := position.outcome():
            return outcome.winner is side
        following = map(position.play, position.legal_moves())
        if position.turn is side:
            return any(wins(after, side, most - 1) for after in following)
        return all(wins(after, side, most) for after in following)

    return lambda position, most: wins(position, position.turn, most)
