"""Putting names in the place of mentions, as a message goes out.

A mention that notifies nobody is a raw id to a reader whose app has not met that user. So screens
write mentions, and each becomes a name here, unless it notifies or the name cannot be had in time.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import TypeVar

from catsgame.discord_io.members import Members
from catsgame.discord_io.parts import Part, Screen

_MENTION = re.compile(r"<@(\d+)>")
Message = TypeVar("Message", Screen, str)


async def named(
    members: Members, guild_id: int, message: Message, notified: Collection[int | None] = ()
) -> Message:
    if isinstance(message, str):
        part = {"content": message}
        await _rename(members, guild_id, [part], notified)
        return part["content"]
    await _rename(members, guild_id, list(_texts(message.parts)), notified)
    return message


async def _rename(
    members: Members, guild_id: int, texts: list[Part], notified: Collection[int | None]
) -> None:
    users = {int(user) for part in texts for user in _MENTION.findall(part["content"])}
    names = await members.names(guild_id, users.difference(notified))
    for part in texts:
        part["content"] = _MENTION.sub(lambda at: names.get(int(at[1]), at[0]), part["content"])


def _texts(parts: Iterable[Part]) -> Iterator[Part]:
    for part in parts:
        if "content" in part:
            yield part
        elif "accessory" in part:
            yield from part["components"]
