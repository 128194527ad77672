"""Who may start games and post where. A move is never held to these rules."""

from dataclasses import replace

import discord

from catsgame.games.game import Place
from catsgame.games.refusals import Refusal, Why
from catsgame.games.servers import Servers, ServerSettings
from catsgame.interactions.reply import Reply
from catsgame.interactions.words import relative_time


def without_deleted(server: ServerSettings, guild: discord.Guild | None) -> ServerSettings:
    """Drop channels and roles that are gone, so that they cannot lock everybody out."""
    if not guild or not guild.channels:  # not loaded, so there is no telling
        return server
    channels = tuple(filter(guild.get_channel, server.channels))
    roles = tuple(filter(guild.get_role, server.roles))
    return replace(server, channels=channels, roles=roles)


async def require_not_banned(reply: Reply, servers: Servers) -> None:
    if ban := await servers.ban_on(reply.guild_id, reply.user, reply.arrived):
        if ban.ends_at:
            raise Refusal(Why.BANNED_UNTIL, when=relative_time(ban.ends_at))
        raise Refusal(Why.BANNED)


async def require_may_play(reply: Reply, servers: Servers, place: Place | None = None) -> None:
    """Refuse a user who may not play in this channel or, if one is given, in ``place``."""
    await require_not_banned(reply, servers)
    server = await servers.settings(reply.guild_id)
    if not (server.channels or server.roles):
        return
    server = without_deleted(server, reply.interaction.guild)
    if not place or place.channel_id == reply.channel_id:
        require_allowed_channel(reply, server)
    elif not is_allowed_channel(reply.interaction.client, server, place):
        raise Refusal(Why.CHANNEL_NOT_ALLOWED, listing=[f"<#{n}>" for n in server.channels])
    member = await _member_with_roles(reply) if server.roles else None
    if member and {role.id for role in member.roles}.isdisjoint(server.roles):
        raise Refusal(Why.ROLE_NOT_ALLOWED, listing=[f"<@&{n}>" for n in server.roles])


def require_allowed_channel(reply: Reply, server: ServerSettings) -> None:
    allowed = without_deleted(server, reply.interaction.guild).channels
    channel = reply.interaction.channel
    channel_id = channel.parent_id if isinstance(channel, discord.Thread) else reply.channel_id
    if allowed and channel_id not in allowed:
        raise Refusal(Why.CHANNEL_NOT_ALLOWED, listing=[f"<#{n}>" for n in allowed])


def is_allowed_channel(client: discord.Client, server: ServerSettings, place: Place) -> bool:
    """Whether games may be played in a place, when there is no press to go by."""
    allowed = without_deleted(server, client.get_guild(place.guild_id)).channels
    if not (channel := client.get_channel(place.channel_id)):
        return True  # an archived thread, say, of which there is no telling
    channel_id = channel.parent_id if isinstance(channel, discord.Thread) else channel.id
    return not allowed or channel_id in allowed


def require_may_post(reply: Reply) -> None:
    """Refuse a muted member, for whom buttons work too, and who must not post through them."""
    if not (reply.user_may_send or reply.forced_private):
        raise Refusal(Why.CANNOT_SEND)


def can_post_in(reply: Reply, channel_id: int) -> bool:
    """Whether the bot could speak first in a channel of this server."""
    guild = reply.interaction.guild
    if not (guild and guild.me and (channel := guild.get_channel(channel_id))):
        return False
    allowed = channel.permissions_for(guild.me)
    return (
        isinstance(channel, discord.TextChannel) and allowed.view_channel and allowed.send_messages
    )


def picked_channel(reply: Reply) -> int | None:
    """The channel that a manager picked for the bot to post in, or None if they cleared it."""
    if not (picked := reply.picked_ids):
        return None
    if not can_post_in(reply, picked[0]):
        raise Refusal(Why.CANNOT_POST_THERE, channel=f"<#{picked[0]}>")
    return picked[0]


def is_manager(reply: Reply) -> bool:
    allowed = reply.interaction.permissions
    return bool(reply.guild_id) and (allowed.manage_guild or allowed.administrator)


def require_manager(reply: Reply) -> None:
    if not reply.guild_id:
        raise Refusal(Why.SERVERS_ONLY)
    if not is_manager(reply):
        raise Refusal(Why.NOT_A_MANAGER)


async def has_role(reply: Reply, role_id: int) -> bool:
    member = await _member_with_roles(reply)
    return bool(member and member.get_role(role_id))


async def _member_with_roles(reply: Reply) -> discord.Member | None:
    """The user as a member. None if the bot has left, so that the rules can't be changed."""
    member = reply.interaction.user
    if isinstance(member, discord.Member) and member.guild.channels:
        return member
    try:  # discord.py hides the roles of a server that it has not loaded
        guild = await reply.look_up(
            reply.interaction.client.fetch_guild(reply.guild_id, with_counts=False)
        )
        return await reply.look_up(guild.fetch_member(reply.user))
    except (discord.NotFound, discord.Forbidden):
        return None
