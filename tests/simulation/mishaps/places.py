"""What befalls one server: a ban, the removal of the bot, and lost channels and messages."""

import asyncio
from random import Random

from tests.fake_discord import ATTACH, BOT, SEND, SEND_IN_THREADS, VIEW, Place

from .. import terminal
from ..world import Server, World


async def removal(world: World, dice: Random, server: Server) -> None:
    """The bot is removed from the server"""
    remove(world, server)
    await asyncio.sleep(dice.uniform(30, 200))
    if dice.random() < 0.7:
        invite_back(world, server)


def remove(world: World, server: Server) -> None:
    for key in ("deaf", "removed"):
        world.record.spans[key, server.id].begin(world.record.now())
    world.fake.admin.remove_member(BOT, server.id)


def invite_back(world: World, server: Server) -> None:
    record = world.record
    record.tell(server.id, "The bot is invited back")
    world.invite_bot(server)
    for key in ("deaf", "removed"):
        record.spans[key, server.id].end(record.now())


async def server_ban(world: World, dice: Random, server: Server) -> None:
    """The host bans the server for a while"""
    await terminal.ban(world, "server", server.id)
    await asyncio.sleep(dice.uniform(20, 120))
    await terminal.unban(world, "server", server.id)


async def outage(world: World, dice: Random, server: Server) -> None:
    """Discord has an outage of this server"""
    with world.fake.admin.server_down(server.channels[0]), world.record.during(("deaf", server.id)):
        await asyncio.sleep(dice.uniform(10, 120))


async def deleted_channel(world: World, dice: Random, server: Server) -> None:
    """A channel is deleted, and another is made"""
    channel = server.channels.pop(dice.choice([0, -1, -1]))  # the last has the announcements
    for place in [channel, *_threads(world, server)]:
        if channel.channel_id in (place.channel_id, place.parent_id):
            _note_deletion(world, server, place)
    world.fake.admin.delete_channel(channel)
    world.add_channel(server)


async def deleted_thread(world: World, dice: Random, server: Server) -> None:
    """The newest thread is deleted"""
    for thread in _threads(world, server)[-1:]:
        _note_deletion(world, server, thread)
        world.fake.admin.delete_channel(thread)


async def deleted_message(world: World, dice: Random, server: Server) -> None:
    """A live board, a challenge or a card is deleted"""
    pending = world.pending[server.id].values()
    if public := [m for m in pending if not m.ephemeral and m.id in world.fake.messages]:
        world.fake.admin.delete_message(dice.choice(public))


async def lost_permission(world: World, dice: Random, server: Server) -> None:
    """The bot lacks a permission in a channel for a while"""
    channel, lost = (
        dice.choice(server.channels),
        dice.choice([VIEW, SEND | SEND_IN_THREADS, ATTACH]),
    )
    world.fake.admin.set_app_permissions(server.permissions & ~lost, channel)
    with world.record.during(("lacks", lost, channel.channel_id)):
        await asyncio.sleep(dice.uniform(30, 200))
    world.fake.admin.set_app_permissions(server.permissions, channel)


def _note_deletion(world: World, server: Server, place: Place) -> None:
    server.deleted.add(place.channel_id)
    world.record.spans["deaf", place.channel_id].begin(world.record.now())


def _threads(world: World, server: Server) -> list:
    return [p for p in world.fake.places.values() if p.guild_id == server.id and p.parent_id]


MISHAPS = (
    removal, server_ban, outage, deleted_channel, deleted_thread, deleted_message, lost_permission,
)  # fmt: skip
