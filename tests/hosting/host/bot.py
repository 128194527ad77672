"""Someone else's bot. ``/host`` loads and unloads the game, and tells how the bot is set up."""

import asyncio
import json
import logging
import os
import signal
import sqlite3
import sys
import threading
from contextlib import closing
from pathlib import Path

import discord
from discord import app_commands
from discord.ext import commands

GAME = "catsgame.extension"
bot = getattr(commands, sys.argv[1])(
    commands.when_mentioned, intents=discord.Intents.default(), guild_ready_timeout=0
)


class Translator(app_commands.Translator):
    async def translate(self, string, locale, context):
        return None


class Buttons(discord.ui.View):
    @discord.ui.button(label="Ping", custom_id="host:ping")
    async def ping(self, interaction, button):
        await interaction.response.send_message("pong")


@bot.tree.command()
async def host(interaction: discord.Interaction, action: str):
    answer = "done"
    try:
        if action == "sync":
            await bot.tree.sync()
        elif action != "look":
            await getattr(bot, f"{action}_extension")(GAME)
    except commands.ExtensionFailed as error:
        answer = str(error)
    write("state", state())
    await interaction.response.send_message(answer, view=Buttons(timeout=None))


@bot.tree.command()
async def fail(interaction: discord.Interaction):
    raise RuntimeError


@bot.tree.error
async def apologise(interaction, error):
    await interaction.response.send_message("the host is sorry")


@bot.listen()
async def on_catsgame_finished(game):
    # Read at once, on another connection, which sees only what is committed.
    with closing(sqlite3.connect("catsgame.db")) as database:
        [(stored,)] = database.execute("SELECT ending FROM games WHERE id = ?", [game.game_id])
    print("finished", type(game).__name__, game.winner_id, game.ending, "stored as", stored)


def state():
    loggers = map(logging.getLogger, ["", "discord", "catsgame"])
    coroutines = [task.get_coro().cr_code.co_filename for task in asyncio.all_tasks()]
    threads = [thread.name for thread in threading.enumerate()]
    modules = [module for name, module in sys.modules.items() if name.startswith("catsgame")]
    return {
        "own": {
            "logging": repr([(logger.level, logger.handlers) for logger in loggers]),
            "signals": [id(signal.getsignal(n)) for n in (signal.SIGINT, signal.SIGTERM)],
            "translator": repr(bot.tree.translator),
            "errors": repr([bot.tree.on_error, bot.on_error, sys.excepthook]),
            "loop errors": repr(asyncio.get_running_loop().get_exception_handler()),
            "mentions": repr(bot.allowed_mentions),
        },
        "added": {
            "commands": sorted(command.name for command in bot.tree.get_commands()),
            "listeners": {name: len(found) for name, found in bot.extra_events.items() if found},
            "tasks": sorted(file for file in coroutines if "catsgame" in Path(file).parts[-3:]),
            # The event loop's own pool, asyncio_N, stays for anyone to use.
            "threads": [name for name in threads if not name.startswith(("asyncio_", "keep-"))],
        },
        "files": [module.__file__ for module in modules],
    }


def write(name, value):
    Path(f"{name}.json").write_text(json.dumps(value))


async def main():
    logging.basicConfig(level="WARNING")
    async with bot:
        await bot.tree.set_translator(Translator())
        write("before", state())
        if sys.argv[2] == "before":
            await bot.load_extension(GAME)
        await bot.login(os.environ["DISCORD_TOKEN"])
        await bot.tree.sync()
        await bot.connect()


asyncio.run(main())
