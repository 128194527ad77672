"""``catsgame backup``, ``copy-database``, and the database's part of ``check``."""

import asyncio
import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rich.console import Console
from rich.progress import Progress

from catsgame.games import table as games
from catsgame.runtime.clock import Clock
from catsgame.runtime.database import maintenance, schema
from catsgame.runtime.database.backups import MANUAL, Backups
from catsgame.runtime.database.base import Connection
from catsgame.runtime.database.opening import connect, is_url
from catsgame.runtime.database.sqlite.paths import resolved, usable_path
from catsgame.runtime.shards import Shards
from catsgame.settings import Config


async def check_database(location: str) -> None:
    """Changes nothing. The bot may be running."""
    if not is_url(location):
        path = await asyncio.to_thread(usable_path, location)
        if not await asyncio.to_thread(path.exists):
            print(f"Database: {path} will be set up at the first start.")
            return
    async with connect(location) as database:
        version = await schema.stored_version(database)
        await database.check_integrity(thorough=True)
        if not version:
            print(f"Database: {database.name} will be set up at the first start.")
        elif version < schema.latest():
            print(f"Database: {database.name} is sound, and will be upgraded at the next start.")
        else:
            print(f"Database: {database.name} is sound, in format {version}.")
            async with database.snapshot() as view:
                await _count_games(view)


async def _count_games(view: Connection) -> None:
    live = await games.due(view, Shards(), math.inf, 1 << 30)
    finished = await view.value("SELECT COUNT(*) FROM games") - len(live)
    print(f"Games: {len(live)} live, {finished} finished.")
    if unreadable := sum(game is None for _, game in live):
        print(f"Unreadable live games: {unreadable}. The bot will set them aside.")


async def back_up(config: Config, file: Path | None) -> None:
    if file:
        with progress_bar("Backing up") as progress:
            rows = await maintenance.back_up(config.database, file, progress)
        print(f"Wrote and verified {rows} rows in {resolved(str(file))}.")
        return
    backups = Backups(config.database, config.backups.folder, config.backups.days, Clock())
    with progress_bar("Backing up") as progress:
        async with connect(config.database) as database:
            file = await backups.make(database, MANUAL, progress)
    await backups.prune()
    print(f"Wrote and verified {file}.{lifetime(config)}")


def lifetime(config: Config) -> str:
    days = config.backups.days
    return f" It is kept for {days} day{'s' * (days > 1)}." if days else ""


async def copy(source: str, target: str) -> None:
    with progress_bar("Copying") as progress:
        rows = await maintenance.copy_database(source, target, progress)
    print(f"Copied and verified {rows} rows. Set CATSGAME_DATABASE to the new database.")


@contextmanager
def progress_bar(title: str) -> Iterator[maintenance.Progress]:
    """Show a bar on a terminal. Until it is gone, rich sends whatever is printed to stderr."""
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(title, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
