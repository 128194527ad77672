"""Redrawing a finished board once it is old enough for the painter to make it one line."""

from catsgame.discord_io.painter import TIDY_SECONDS
from catsgame.discord_io.publisher import Publisher
from catsgame.games.game import Game
from catsgame.games.servers import Servers
from catsgame.runtime.database.base import Connection
from catsgame.runtime.jobs import Job, Jobs

TIDY_BOARD = "tidy_board"
AT_ONCE = 6  # so that a live board never queues behind many of these


class Tidying:
    def __init__(self, servers: Servers, jobs: Jobs, publisher: Publisher) -> None:
        self._servers = servers
        self._jobs = jobs
        jobs.handle(TIDY_BOARD, publisher.show, AT_ONCE)

    async def game_ended(self, connection: Connection, game: Game) -> None:
        if game.place.reachable and (await self._servers.settings(game.place.guild_id)).tidy:
            job = Job(TIDY_BOARD, game.id, game.place.guild_id)
            await self._jobs.schedule(connection, [job], TIDY_SECONDS)
