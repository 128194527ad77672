"""Nobody loses on time without that turn on screen, and a way to answer."""

from collections.abc import Iterator

from ..evidence import Evidence
from ..finding import Findings, in_game
from ..game import JUDGING, Game
from ..record import EVERYWHERE

SLACK = 1  # seconds
FIRST_MOVE = 60  # the least for each side, in a tournament
NOTICING = 4  # the seconds of each outage that the bot may take to notice it, or its end


def timeouts_had_their_time(evidence: Evidence) -> Findings:
    """A lost turn was on screen for its whole clock, while the bot could hear a press."""
    for game in _lost_on_time(evidence):
        deaf = [s for key in _places(game) for s in evidence.spans["deaf", key].all]
        visible = _visible(game)
        outages = sum(any(a < end and begin < b for a, b in visible) for begin, end in deaf)
        had = _length(visible + deaf) - _length(deaf) if deaf else _length(visible)
        is_first = game.row.paired and not game.both_moved
        if game.row.increment is not None and game.row.turn_count:
            continue  # which is for ``banks``
        if had + SLACK + NOTICING * outages < (due := max(game.row.clock, FIRST_MOVE * is_first)):
            name = evidence.name(game.mover)
            yield in_game(game, f"{name} lost on time with {had:.0f} s of {due}")


def timeouts_ignored_no_move(evidence: Evidence) -> Findings:
    """Whoever lost on time had not pressed a free cell in time, on any copy of that turn."""
    for game in _lost_on_time(evidence):
        turns = {s.turn: s for s in game.boards if s.turn == game.row.turn_count}
        for act in evidence.acts("move", game.id):
            shown = turns.get(act.control.turn)
            if not shown or act.user != game.mover or int(act.control.argument) in game.moves:
                continue
            is_lost = any(
                evidence.spans["deaf", key].touches(act.at - NOTICING, act.at + NOTICING)
                for key in _places(game)
            )
            if not is_lost and act.at < min(shown.deadline or 0, game.ended_at) - SLACK:
                yield in_game(game, f"{evidence.name(act.user)} pressed in time, and lost on time")


def clocks_stop_with_the_bot(evidence: Evidence) -> Findings:
    """No clock is judged while the bot cannot speak, or in a place that it has lost."""
    for game in _lost_on_time(evidence):
        for key in ["mute", "token", *(("deaf", place) for place in _places(game))]:
            if evidence.spans[key].covers(game.ended_at - NOTICING, game.ended_at + NOTICING):
                yield in_game(game, f"{evidence.name(game.mover)} lost on time during {key}")


def whoever_is_told_to_wait_may(evidence: Evidence) -> Findings:
    """Someone who is told to try again in a minute has no turn run out within that minute."""
    for act in evidence.record.acts:
        for game in evidence.games.values() if "no game is lost" in act.answer else ():
            was_on_screen = any(s.turn == game.row.turn_count for s in game.boards if s.at < act.at)
            is_theirs = was_on_screen and game.mover == act.user
            is_soon = game.ending in ("timeout", "aborted") and 0 < game.ended_at - act.at < 60
            is_gone = any(evidence.spans["deaf", n].touches(act.at) for n in _places(game) - {0})
            is_replaced = not game.has_moved(act.user) and any(
                new.made_at <= (game.ended_at or 0) <= new.made_at + JUDGING
                for new in evidence.games.values()
                if game.row.level and new.id > game.id and act.user in new.players
            )  # starting a game closes an untouched one against the AI
            if is_theirs and is_soon and (game.ending == "timeout" or not (is_gone or is_replaced)):
                yield in_game(game, f"{evidence.name(act.user)} was told to wait, and lost it")


def _lost_on_time(evidence: Evidence) -> Iterator[Game]:
    """The games lost on time, and those that a tournament counted as a no-show."""
    forfeited = {row.id: row.closed_at for row in evidence.stored["pairings"] if row.forfeited}
    for game in evidence.games.values():
        closed_at = forfeited.get(game.row.series_id)
        is_no_show = game.ending == "aborted" and closed_at == game.ended_at and game.row.running
        if game.ending == "timeout" or is_no_show:
            yield game


def _places(game: Game) -> set[int]:
    return {EVERYWHERE, game.server_id, game.row.channel_id}


def _visible(game: Game) -> list[list[float]]:
    """When some copy showed the last turn. Deleting a board does not stop its clock."""
    spans, since = [], {}
    for shown in game.boards:
        if (began := since.pop(shown.message_id, None)) is not None:
            spans.append([began, min(shown.at, game.ended_at)])
        if shown.turn == game.row.turn_count and shown.at < game.ended_at:
            since[shown.message_id] = shown.at
    return spans + [[began, game.ended_at] for began in since.values()]


def _length(spans: list[list[float]]) -> float:
    """How much time they cover together. One that has not ended runs to a far day."""
    total = reached = 0.0
    for begin, end in sorted(spans):
        end = min(end, 10**10)
        total, reached = total + max(0, end - max(begin, reached)), max(reached, end)
    return total
