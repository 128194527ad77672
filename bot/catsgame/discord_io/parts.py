"""What every screen is made of: Discord's components, as the JSON that it documents.

discord.py has a class for each, but building a board from those took a fifth of a press's CPU.
"""

import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import discord
from discord import AllowedMentions, ButtonStyle, ComponentType, SelectOption

Part = dict[str, Any]

_ROW, _BUTTON = ComponentType.action_row.value, ComponentType.button.value
_TEXT = ComponentType.text_display.value
NO_MENTIONS = AllowedMentions.none()


def mentioning(*users: int) -> AllowedMentions:
    return AllowedMentions(
        everyone=False, roles=False, users=[*map(discord.Object, users)], replied_user=False
    )


@dataclass(frozen=True, slots=True)
class Picture:
    name: str
    data: bytes
    alt_text: str

    def part(self) -> Part:
        item = {"media": {"url": f"attachment://{self.name}"}, "description": self.alt_text}
        return {"type": ComponentType.media_gallery.value, "items": [item]}


class Screen(discord.ui.LayoutView):
    """One message's content."""

    def __init__(
        self, *parts: Part, colour: int | None = None, picture: Picture | None = None
    ) -> None:
        super().__init__(timeout=None)
        self.stop()  # discord.py sends a stopped view, but does not keep it
        self.picture = picture
        self.parts = list(parts)
        self.strangers: dict[int, set[int]] = {}  # people it names from other servers, by server
        self._colour = colour

    def as_new(self, ping: int | None = None) -> dict[str, Any]:
        """The arguments for sending it. With a ``ping``, it may hold only text and rows."""
        if not ping:
            return {"view": self, "files": self._files(), "allowed_mentions": NO_MENTIONS}
        # A phone shows a blank notification for a mention in a container, so this goes without.
        words = "\n".join(part["content"] for part in self.parts if "content" in part)
        rows = _Rows(*(part for part in self.parts if "content" not in part))
        return {"content": words, "view": rows, "allowed_mentions": mentioning(ping)}

    def as_edit(self) -> dict[str, Any]:
        return {
            "content": None,  # which a message that was sent with a ping must lose
            "view": self,
            "attachments": self._files(),
            "allowed_mentions": NO_MENTIONS,
        }

    def to_components(self) -> list[Part]:
        kind = ComponentType.container.value
        return [{"type": kind, "accent_color": self._colour, "components": self.parts}]

    def has_components_v2(self) -> bool:
        return True

    def _files(self) -> list[discord.File]:
        if not self.picture:
            return []
        return [discord.File(io.BytesIO(self.picture.data), self.picture.name)]


class _Rows(Screen):
    """Controls under plain ``content``."""

    def to_components(self) -> list[Part]:
        return self.parts

    def has_components_v2(self) -> bool:
        return False


def text(*lines: str) -> Part:
    """Empty lines are left out."""
    return {"type": _TEXT, "content": "\n".join(filter(None, lines))}


def small(*lines: str) -> str:
    return "\n".join(f"-# {line}" for line in lines if line)


def code_block(content: str) -> Part:
    return text(f"```\n{content}\n```")


def separator() -> Part:
    return {"type": ComponentType.separator.value}


def section(words: Part, accessory: Part) -> Part:
    return {"type": ComponentType.section.value, "components": [words], "accessory": accessory}


def row(*controls: Part) -> Part:
    return {"type": _ROW, "components": list(controls)}


def button(
    label: str,
    custom_id: object,
    style: ButtonStyle = ButtonStyle.secondary,
    *,
    disabled: bool = False,
    emoji: str | None = None,
) -> Part:
    """An ``emoji`` takes the label's place."""
    made: Part = {
        "type": _BUTTON,
        "custom_id": str(custom_id),
        "style": style.value,
    }
    if emoji:
        made["emoji"] = discord.PartialEmoji.from_str(emoji).to_dict()
    else:
        made["label"] = label
    if disabled:
        made["disabled"] = True
    return made


def select(
    custom_id: object, options: Iterable[SelectOption], placeholder: str | None = None
) -> Part:
    menu: Part = {
        "type": ComponentType.string_select.value,
        "custom_id": str(custom_id),
        "options": [option.to_dict() for option in options],
        "required": False,
    }
    return row(menu | {"placeholder": placeholder} if placeholder else menu)


def user_select(custom_id: object, placeholder: str) -> Part:
    return select_row(discord.ui.UserSelect(custom_id=str(custom_id), placeholder=placeholder))


def posting_channel_select(custom_id: object, chosen: int | None, placeholder: str) -> Part:
    """For one channel that the bot is to post in, or none."""
    menu: discord.ui.Item[Screen] = discord.ui.ChannelSelect(
        custom_id=str(custom_id),
        channel_types=[discord.ChannelType.text, discord.ChannelType.news],
        placeholder=placeholder,
        default_values=[discord.Object(chosen)] if chosen else [],
        min_values=0,
    )
    return select_row(menu)


def select_row(menu: discord.ui.Item[Screen]) -> Part:
    # discord.py calls some selects required, which means something only in a modal.
    return row(menu.to_component_dict() | {"required": False})


def custom_ids(parts: Iterable[Part]) -> Iterator[str]:
    for part in parts:
        if "custom_id" in part:
            yield part["custom_id"]
        yield from custom_ids(part.get("components", ()))
        yield from custom_ids([part["accessory"]] if "accessory" in part else ())


def ids_on(message: discord.Message) -> set[str]:
    found, components = set(), list(message.components)
    while components:
        component = components.pop()
        components += getattr(component, "children", ())
        components += filter(None, [getattr(component, "accessory", None)])
        if custom_id := getattr(component, "custom_id", None):
            found.add(custom_id)
    return found
