"""Which channels someone can see. In doubt, the answer is no."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress

import discord

from catsgame.delivery.errors import DISCORD_ERRORS
from catsgame.delivery.rest import Rest
from catsgame.interactions.notified_roles import is_private_thread
from catsgame.interactions.reply import Reply

# Only Discord knows who is in a private thread, and each takes a request.
MOST_THREADS_ASKED, ASKING_SECONDS = 5, 1


async def visible_channels(reply: Reply, rest: Rest, channel_ids: Iterable[int]) -> set[int]:
    """The channel that the user is in, and those of ``channel_ids`` that they can see."""
    visible, private = {reply.channel_id}, []
    guild, user = reply.interaction.client.get_guild(reply.guild_id), reply.interaction.user
    if not (guild and guild.me and isinstance(user, discord.Member)):
        return visible
    for channel_id in dict.fromkeys(channel_ids):
        channel = guild.get_channel_or_thread(channel_id)  # None for an archived thread
        parent = channel.parent if isinstance(channel, discord.Thread) else channel
        # Of a channel that the bot cannot view, Discord gives no real permissions.
        if channel_id in visible or not (parent and parent.permissions_for(guild.me).view_channel):
            continue
        if not (allowed := parent.permissions_for(user)).view_channel:
            continue
        if is_private_thread(channel) and not allowed.manage_threads:
            private.append(channel)
        else:
            visible.add(channel_id)

    async def add_if_member(thread: discord.Thread) -> None:
        with suppress(*DISCORD_ERRORS):  # among them the 404 for someone who is not in it
            await rest.look_up(thread.fetch_member(user.id), ASKING_SECONDS)
            visible.add(thread.id)

    await asyncio.gather(*map(add_if_member, private[:MOST_THREADS_ASKED]))
    return visible
