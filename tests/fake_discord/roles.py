"""Giving and taking roles, by the rules of Discord's permission hierarchy."""

from .model import ADMINISTRATOR, BOT, MANAGE_ROLES, ApiError, Guild, Request


def give_or_take(guild: Guild, request: Request) -> None:
    user_id, role = int(request.params["user"]), guild.roles.get(int(request.params["role"]))
    if user_id not in guild.members:
        raise ApiError(404, 10007, "Unknown Member")
    if not role or role.id == guild.id:
        raise ApiError(404, 10011, "Unknown Role")
    own = [guild.roles[number] for number in (guild.id, *guild.roles_of(BOT))]
    may_manage = any(one.permissions & (MANAGE_ROLES | ADMINISTRATOR) for one in own)
    # Of two roles at one position, the older is the higher.
    is_higher = max((one.position, -one.id) for one in own) > (role.position, -role.id)
    if role.managed or not (may_manage and is_higher):
        raise ApiError(403, 50013, "Missing Permissions")
    held = guild.given.setdefault(user_id, set())
    (held.add if request.method == "PUT" else held.discard)(role.id)
