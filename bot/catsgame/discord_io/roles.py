"""Roles that the bot hands out as prizes. A prize must never be a way to gain power."""

import logging
from collections.abc import Awaitable

import discord

from catsgame.discord_io.link import DISCORD_ERRORS, Link, may_pass
from catsgame.discord_io.reply import Reply
from catsgame.games.refusals import Refusal, Why
from catsgame.runtime.jobs import TryAgain

log = logging.getLogger(__name__)

POWERS = discord.Permissions.elevated() | discord.Permissions(
    manage_nicknames=True, manage_events=True, mention_everyone=True, pin_messages=True,
    mute_members=True, deafen_members=True, move_members=True, view_audit_log=True,
)  # fmt: skip
REASON = "Tic-tac-toe season"  # for the server's audit log


def picked_role(reply: Reply) -> int | None:
    """The role that a manager picked as a prize, or None if they cleared it."""
    if not (picked := reply.picked_ids):
        return None
    guild, manager = reply.interaction.guild, reply.interaction.user
    role = guild.get_role(picked[0]) if guild else None
    if not (role and isinstance(manager, discord.Member)) or role.is_default() or role.managed:
        raise Refusal(Why.ROLE_NOT_GRANTABLE)
    if _has_powers(role):
        raise Refusal(Why.ROLE_HAS_POWERS)
    is_owner = manager.id == role.guild.owner_id
    if not (is_owner or (manager.guild_permissions.manage_roles and manager.top_role > role)):
        raise Refusal(Why.ROLE_NOT_YOURS)
    if not role.guild.me.guild_permissions.manage_roles:
        raise Refusal(Why.CANNOT_MANAGE_ROLES)
    if not role.is_assignable():
        raise Refusal(Why.ROLE_TOO_HIGH)
    return role.id


class Roles:
    """What Discord forbids is logged and dropped. Trouble that may pass raises TryAgain."""

    def __init__(self, client: discord.Client, link: Link) -> None:
        self._client = client
        self._link = link

    async def give(self, guild_id: int, user: int, role_id: int) -> None:
        guild = self._client.get_guild(guild_id)
        if (guild and guild.unavailable) or not (guild or self._client.is_ready()):
            raise TryAgain
        if not (guild and (role := guild.get_role(role_id))):
            return
        if _has_powers(role):
            log.warning(
                "Server %s: role %s has gained powers, so it is no prize", guild_id, role_id
            )
            return
        await self._ask(
            guild_id, self._client.http.add_role(guild_id, user, role_id, reason=REASON)
        )

    async def take(self, guild_id: int, user: int, role_id: int) -> bool:
        """Whether they are now without it."""
        taking = self._client.http.remove_role(guild_id, user, role_id, reason=REASON)
        return await self._ask(guild_id, taking)

    async def _ask(self, guild_id: int, request: Awaitable[None]) -> bool:
        try:
            await request
        except discord.NotFound:
            pass  # the member has left, or the role is gone
        except DISCORD_ERRORS as error:
            self._link.failed(f"A change of roles in server {guild_id}", error)
            if may_pass(error):
                raise TryAgain from error
            return False
        return True


def _has_powers(role: discord.Role) -> bool:
    """In the whole server, or in any one channel."""
    granted = [channel.overwrites_for(role).pair()[0] for channel in role.guild.channels]
    return any(allowed.value & POWERS.value for allowed in (role.permissions, *granted))
