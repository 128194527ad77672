"""The rules on channels and roles, for a game that comes with no interaction to judge them by."""

import asyncio
from collections.abc import Mapping

import discord

from catsgame.app import App
from catsgame.delivery import gateway
from catsgame.delivery.errors import DISCORD_ERRORS, cause_of
from catsgame.delivery.places import may_write
from catsgame.embedding.refusals import refused
from catsgame.games.game import Place
from catsgame.interactions.access import without_deleted
from catsgame.public_errors import Unavailable
from catsgame.runtime.shards import shard_key

Channel = discord.abc.GuildChannel | discord.Thread


async def place_for(app: App, guild_id: int, channel_id: int, players: Mapping[str, int]) -> Place:
    """Where the board goes, if all of ``players``, by their arguments' names, may play there."""
    guild = _server(app, guild_id)
    if not app.rest.is_up:
        raise Unavailable("Discord is not answering.")
    try:
        channel = await _channel(app, guild, channel_id)
        members = await asyncio.gather(
            *(_member(app, guild, *player) for player in players.items())
        )
        await _require_allowed(app, channel, members)
        for member in members:
            if not await _can_see(app, channel, member):
                raise refused("cannot_see", member.id)
    except DISCORD_ERRORS as error:
        app.rest.failed("A look at a new game's players", error)
        raise Unavailable(f"Discord did not answer: {cause_of(error)}") from error
    can_attach = channel.permissions_for(guild.me).attach_files
    return Place(guild_id, channel_id, str(guild.preferred_locale), can_attach=can_attach)


def _server(app: App, guild_id: int) -> discord.Guild:
    bot, shards = app.bot, gateway.served_by(app.bot)
    if not bot.intents.guilds:
        raise RuntimeError("start_game needs the guilds intent, to see channels and roles")
    if (shard := shard_key(guild_id) % shards.count) not in shards.ids:
        raise ValueError(f"guild_id {guild_id} is on shard {shard}, which another process serves")
    guild = None if app.places.has_left(guild_id) else bot.get_guild(guild_id)
    if not guild and bot.is_ready():
        raise ValueError(f"guild_id {guild_id} is not a server that the bot is in")
    if not guild or guild.unavailable:
        raise Unavailable(f"Discord has not sent server {guild_id} yet, or it is down.")
    return guild


async def _channel(app: App, guild: discord.Guild, channel_id: int) -> Channel:
    """A channel of this server in which the bot may post."""
    channel: Channel | None = guild.get_channel_or_thread(channel_id)
    try:
        if not (channel or app.bot.get_channel(channel_id)):  # it may be an archived thread
            channel = await app.rest.look_up(guild.fetch_channel(channel_id))
    except (discord.NotFound, discord.InvalidData):
        pass
    except discord.Forbidden:
        raise refused("cannot_post") from None
    if not channel:
        raise ValueError(f"channel_id {channel_id} is not a channel of server {guild.id}")
    if not isinstance(channel, discord.abc.Messageable):
        raise ValueError(f"channel_id {channel_id} is a {channel.type}, which holds no messages")
    lacks_parent = isinstance(channel, discord.Thread) and not channel.parent
    if lacks_parent or not may_write(channel, posting=True):
        raise refused("cannot_post")
    return channel


async def _member(app: App, guild: discord.Guild, name: str, user: int) -> discord.Member:
    try:  # not from the cache, in which roles go out of date without a privileged intent
        member = await app.rest.look_up(guild.fetch_member(user))
    except discord.NotFound:
        raise refused("not_a_member", user) from None
    if member.bot:
        raise ValueError(f"{name} {user} is a bot, which cannot press buttons. None is the AI")
    return member


async def _require_allowed(app: App, channel: Channel, members: list[discord.Member]) -> None:
    server = without_deleted(await app.servers.settings(channel.guild.id), channel.guild)
    channel_id = channel.parent_id if isinstance(channel, discord.Thread) else channel.id
    if server.channels and channel_id not in server.channels:
        raise refused("channel_not_allowed")
    for member in members if server.roles else ():
        if {role.id for role in member.roles}.isdisjoint(server.roles):
            raise refused("role_not_allowed", member.id)


async def _can_see(app: App, channel: Channel, member: discord.Member) -> bool:
    if not (allowed := channel.permissions_for(member)).view_channel:
        return False
    if isinstance(channel, discord.Thread) and channel.is_private() and not allowed.manage_threads:
        try:
            await app.rest.look_up(channel.fetch_member(member.id))
        except discord.NotFound:
            return False
    return True
