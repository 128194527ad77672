"""Once things are calm, every message says what the database says, and none exists twice."""

from collections import defaultdict
from collections.abc import Hashable
from functools import cache

from tests.fake_discord import VIEW

from .. import lines
from ..evidence import Evidence
from ..finding import Finding, Findings, in_game
from ..game import JUDGING, Game
from ..japanese import longest_stretch, translated
from ..screen import Shown, names_in
from ..seasons import podium_of
from ..tournament import is_podium, tournaments

EDIT_PACE = 2.5  # seconds between edits that queue in one channel
_PHASES = {"open": "**Starts", "cancelled": "Cancelled"}


def boards_are_current(evidence: Evidence) -> Findings:
    """Every board that the bot can edit shows its game's turn, marks and result."""
    for message, shown in evidence.on_screen():
        game = evidence.games.get(evidence.record.game_of.get(message.id))
        is_board = game and "has moved" not in shown.text and evidence.is_in_reach(shown)
        # A challenge can expire however calm things are, with its edit still on the way.
        is_fresh = game and game.ending == "expired" and game.ended_at > evidence.now - JUDGING
        if is_board and not is_fresh and (wrong := _what_is_wrong(evidence, game, shown)):
            yield in_game(game, f"message {message.id % 10**5} {wrong}")


def results_show_by_themselves(evidence: Evidence) -> Findings:
    """Soon after a game has ended, and any trouble has passed, no copy of its board is live."""
    for game in evidence.games.values():
        if not game.has_result:
            continue
        older_copies = max(0, len({shown.message_id for shown in game.boards}) - 1)
        due = evidence.due_after(game.server_id, game.ended_at + JUDGING) + EDIT_PACE * older_copies
        then = {shown.message_id: shown for shown in game.boards if shown.at <= due}
        for shown in then.values() if due < evidence.now else ():
            is_there = shown.message_id in evidence.fake.messages and not shown.reader
            if shown.turn is not None and is_there:
                yield in_game(
                    game, f"it was shown as live {due - game.ended_at:.0f} s after its end"
                )


def live_games_have_a_board(evidence: Evidence) -> Findings:
    """A tournament's live game has had its board posted."""
    for game in evidence.games.values():
        if game.row.paired and not game.ending and not game.boards:
            yield in_game(game, "it has no board")


def cards_are_current(evidence: Evidence) -> Findings:
    """A tournament's card shows how far it has come and, until it starts, who has entered."""
    for tournament in tournaments(evidence):
        if not (card := tournament.card):
            continue
        entered = {evidence.name(e.user_id) for e in tournament.entrants if e.status != "removed"}
        phases = _PHASES | {"finished": tournament.final_words}
        if (
            bool(card.control("join")) == tournament.is_over
            or phases.get(tournament.row.phase, "") not in card.text
            or (tournament.row.phase == "open" and set(names_in(card.text)) != entered)
        ):
            text = f"A tournament is {tournament.row.phase}, and its card says otherwise"
            yield Finding(tournament.server_id, text, (tournament.id,))


def podiums_are_posted(evidence: Evidence) -> Findings:
    """A tournament that gave medals has had its podium posted, if its channel is still there."""
    for tournament in tournaments(evidence):
        is_there = tournament.row.channel_id in evidence.fake.places
        is_owed = tournament.medals and is_there and evidence.world.has_bot(tournament.server_id)
        if is_owed and not tournament.podiums:
            ended = tournament.ended[0]
            when = ended, evidence.due_after(tournament.server_id, ended)
            if not evidence.spans["maybe banned", tournament.server_id].touches(*when):
                yield Finding(tournament.server_id, "A podium was never posted", (tournament.id,))


def nothing_is_there_twice(evidence: Evidence) -> Findings:
    """No board, card, podium, daily puzzle or notice exists twice, unless a player asked for it."""
    copies: defaultdict[Hashable, list[Shown]] = defaultdict(list)
    for _, shown in evidence.on_screen():
        if key := _identity(evidence, shown):
            copies[key].append(shown)
    for (kind, subject, *_), found in copies.items():
        asked = len(evidence.acts("show", subject)) if kind == "board" else 0
        # Where the bot cannot edit the newest copy, a move on an older one has to post another.
        unseen = evidence.spans["lacks", VIEW, found[0].place.channel_id]
        moves = evidence.acts("move", subject) if asked else ()
        if len(found) > 1 + asked + sum(unseen.touches(act.at, act.at) for act in moves):
            about = (subject if kind in ("board", "card") else 0), *(s.message_id for s in found)
            yield Finding(found[0].server_id, f"There are {len(found)} of a {kind}", about)


def questions_know_the_present(evidence: Evidence) -> Findings:
    """Nobody is told that a game goes on after it has ended."""
    for act in evidence.acts("concede"):
        game = evidence.games.get(act.control.subject)
        if game and "goes on" in act.answer and game.ending and game.ended_at < act.at:
            yield in_game(game, f"{evidence.name(act.user)} was told that it goes on")


def bars_say_what_they_cost(evidence: Evidence) -> Findings:
    """Before barring someone who is in a tournament, a manager is told that it puts them out."""
    for tournament in tournaments(evidence):
        removed = {user for act in evidence.acts("expel", tournament.id) for user in act.named}
        for game in tournament.games:
            until = min(game.ended_at or evidence.now, tournament.ended[0])
            for user in {*game.players} - removed:
                for act in evidence.measures("ask.bar", game.server_id, user):
                    is_playing = game.made_at < act.at and act.answered_at < until
                    if (
                        is_playing
                        and "from playing in" in act.answer
                        and "for good" not in act.answer
                    ):
                        text = f"{evidence.name(user)} could be barred with no word of a tournament"
                        yield Finding(game.server_id, text, (user,), act.answered_at)


def direct_notices_are_translated(evidence: Evidence) -> Findings:
    """A notice by DM is in its reader's language, if the catalogue has it."""
    for shown in evidence.record.shown:
        reader = evidence.fake.recipients.get(shown.place.channel_id)
        is_notice = reader and not shown.labels and "discord.com/channels" in shown.text
        if is_notice and reader.locale == "ja" and _has_a_translation(shown.text):
            yield Finding(0, f"{reader.name} got a notice in English", (reader.id,), shown.at)


def _has_a_translation(text: str) -> bool:
    return any(words in text for words in _translated_notices())


@cache
def _translated_notices() -> list[str]:
    """The longest stretch of English in each notice that there is in Japanese."""
    found = [longest_stretch(one) for one in translated() if one.startswith("{player}, ")]
    assert found, "no notice is translated"
    return found


def _what_is_wrong(evidence: Evidence, game: Game, shown: Shown) -> str:
    is_live = bool(shown.control("giveup", "accept"))
    if is_live == bool(game.ending):
        return f"is {'live' if is_live else 'over'}, and the game is {game.ending or 'live'}"
    if not game.row.started:
        return ""
    if is_live and shown.turn != game.row.turn_count:
        return f"shows turn {shown.turn}, and not {game.row.turn_count}"
    cells = {int(control.argument) for control in shown.labels if control.action == "move"}
    marks = lines.marks_after(game.variant, game.moves)
    if shown.marks != {cell: mark for cell, mark in marks.items() if cell in cells}:
        return f"shows {shown.marks}, and not {marks}"
    if not shown.seats:  # it has been tidied into one line
        return ""
    if game.ending == "voided" and "voided" not in shown.text:
        return "does not say that it was voided"
    if game.ending == "host_stopped" and "host stopped" not in shown.text:
        return "does not say that the host stopped it"
    has_name = game.winner and game.winner > 0 and game.counts_for(game.winner)
    if has_name and f"**{evidence.name(game.winner)} wins" not in shown.text:
        return "does not name the winner"
    return ""


def _identity(evidence: Evidence, shown: Shown) -> tuple | None:
    """What makes two messages the same one."""
    if game_id := evidence.record.game_of.get(shown.message_id):
        return None if "has moved" in shown.text else ("board", game_id)
    if control := shown.control("standings"):
        return "podium" if is_podium(shown) else "card", control.subject
    if season := podium_of(shown):
        return "season's podium", shown.server_id, season
    if control := shown.control("daily"):
        return "daily puzzle", shown.place.channel_id, control
    if "your tournament game" in shown.text:
        return "call to a board", shown.place.channel_id, shown.text
    is_notice = any(words in shown.text for words in ("your turn in", "nearly up", "your game of"))
    return ("notice", shown.place.channel_id, shown.text) if is_notice else None
