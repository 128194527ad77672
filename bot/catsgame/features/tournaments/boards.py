"""What a tournament does for its boards: it adds to their results, and replaces those it loses."""

from contextlib import suppress
from dataclasses import replace

from catsgame.discord_io.channels import CHANNEL_GONE, MESSAGE_GONE, THREAD_LOCKED
from catsgame.features.tournaments.service import Tournaments, pairing_id
from catsgame.features.tournaments.tournament import Tournament
from catsgame.features.tournaments.words import result_lines
from catsgame.games.game import Game, Place
from catsgame.games.refusals import Refusal
from catsgame.games.service import Games
from catsgame.runtime.jobs import TryAgain
from catsgame.runtime.languages import Language


class Boards:
    def __init__(self, tournaments: Tournaments, games: Games) -> None:
        self._tournaments = tournaments
        self._games = games

    async def footnotes(self, tr: Language, game: Game) -> list[str]:
        if not game.in_tournament:
            return []
        tournament = await self._tournaments.of_game(game)
        return result_lines(tr, tournament, tournament.pairing(pairing_id(game)), game)

    async def rescue(self, game: Game, code: int) -> None:
        """Discord has refused to show this board, with this error. Raises TryAgain."""
        if game.ending or not game.in_tournament:
            return
        tournament = await self._tournaments.of_game(game)
        is_shut = code in (CHANNEL_GONE, THREAD_LOCKED) or not game.message_id
        if code == MESSAGE_GONE:
            await self._post_again(game, game.place)
        elif is_shut and game.place != tournament.place:
            await self._tournaments.change(tournament.id, _out_of_its_thread)
            await self._post_again(game, tournament.place)
        elif code == CHANNEL_GONE:
            await self._tournaments.change(tournament.id, Tournament.abandon)
        elif not game.on_screen:
            raise TryAgain  # the permission may come back before the game is given up

    async def _post_again(self, lost: Game, place: Place) -> None:
        def step(game: Game, now: float) -> Game:
            is_same = (game.message_id, game.place) == (lost.message_id, lost.place)
            return game.without_board(place, now) if is_same and not game.ending else game

        with suppress(Refusal):  # erased meanwhile
            await self._games.change(lost, step, self._games.owe_board)


def _out_of_its_thread(tournament: Tournament, _now: float) -> Tournament:
    return replace(tournament, boards_in=tournament.place.channel_id)
