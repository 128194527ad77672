"""Reads the boards on screen, and compares each with the journal at the moment it is shown."""

import re
import time

from catsgame.discord_io import ids
from catsgame.discord_io.board import control_ids
from catsgame.discord_io.words import status
from catsgame.runtime.languages import language_for
from catsgame.variants.names import cell_name


def buttons(message):
    """The controls that can be used, each with its parsed id."""
    return [(ids.parse(c["custom_id"]), c) for c in message.controls() if not c.get("disabled")]


def shows(message, game):
    """Whether the message is the board of exactly this version of the game."""
    tr, controls = language_for("en-US"), message.controls()
    text = re.sub(r"player(\d+)", r"<@\1>", message.text())  # each is named after their id
    pressable = [
        (ids.parse(control["custom_id"]), control.get("label", "").strip("()!"))
        for control in controls
    ]
    return (
        status(tr, game) in text
        and (not game.moves or cell_name(tr, game.variant, game.last_move) in text)
        and {control["custom_id"] for control in controls} == control_ids(game)
        and all(
            game.position.mark_at(button.number) == (label if label in ("X", "O") else None)
            for button, label in pressable
            if button.action is ids.Action.MOVE
        )
    )


class Boards:
    def __init__(self, fake, journal, findings):
        self._fake = fake
        self._journal = journal
        self._findings = findings
        self._shown = {}  # by message id: the version of the game that it shows
        self._newest = {}  # by channel id
        self.first_shown = {}  # by game id and turn count: when that turn reached the screen
        self._posted = set()  # tournaments' boards that were no answer, by game id and turn count
        self.on_update = None
        fake.on_message = self._see

    def game_on(self, message):
        """None if the message has been deleted, or is not a board any more."""
        return self._shown.get(message.id) if message.id in self._fake.messages else None

    def newest_in(self, place):
        board = self._newest.get(place.channel_id)
        return board if board and self.game_on(board) else None

    def all(self):
        return [message for message in self._fake.messages.values() if message.id in self._shown]

    def is_current(self, board, since):
        """Whether the board shows the game ``since``, or a later version of it."""
        return any(shows(board, game) for game in self._journal.versions(since.id, since.version))

    def _see(self, message):
        if message.ephemeral:
            return
        before = self._shown.pop(message.id, None)
        if not message.text().startswith("###"):
            return  # it points to the board's new message
        if controls := message.controls():
            game_id = ids.parse(controls[0]["custom_id"]).game
        elif before:
            game_id = before.id
        else:
            return  # a challenge that was over before it was posted again
        game = next((g for g in self._journal.versions(game_id) if shows(message, g)), None)
        detail = f"game {game_id} showed {message.text()!r}"
        if not self._findings.check("what is shown is already stored", game, detail):
            return
        self._shown[message.id] = game
        if game.started:
            self.first_shown.setdefault((game.id, game.turn_count), time.time())
        if not before and game.in_tournament and not message.owner:
            turn = game.id, game.turn_count
            self._findings.check("no board is posted twice", turn not in self._posted, detail)
            self._posted.add(turn)
        if not before:
            self._newest[message.place.channel_id] = message
            return
        in_order = _progress(before) <= _progress(game)
        self._findings.check("an older board never replaces a newer one", in_order, detail)
        if self.on_update:
            self.on_update()


def _progress(game):
    return game.started, game.turn_count, bool(game.ending), bool(game.rematch_id)
