"""What every screen is made of."""

from __future__ import annotations

import io
from dataclasses import dataclass

import discord
from discord import ButtonStyle, ui

Item = ui.Item[ui.LayoutView]
Button = ui.Button[ui.LayoutView]
Row = ui.ActionRow[ui.LayoutView]


@dataclass(frozen=True, slots=True)
class Picture:
    name: str
    data: bytes
    alt_text: str

    def item(self) -> Item:
        media = discord.MediaGalleryItem(f"attachment://{self.name}", description=self.alt_text)
        return ui.MediaGallery(media)


class Screen:
    """One message's content."""

    def __init__(
        self, *items: Item, colour: int | None = None, picture: Picture | None = None
    ) -> None:
        self.view = ui.LayoutView(timeout=None).add_item(ui.Container(*items, accent_colour=colour))
        self.view.stop()  # discord.py sends a stopped view, but does not keep it
        self.picture = picture

    def files(self) -> list[discord.File]:
        if not self.picture:
            return []
        return [discord.File(io.BytesIO(self.picture.data), self.picture.name)]


def text(*lines: str) -> Item:
    return ui.TextDisplay("\n".join(filter(None, lines)))


def small(*lines: str) -> str:
    """Small print. Empty lines are left out."""
    return "\n".join(f"-# {line}" for line in lines if line)


def code_block(content: str) -> Item:
    return text(f"```\n{content}\n```")


def button(
    label: str,
    custom_id: object,
    style: ButtonStyle = ButtonStyle.secondary,
    *,
    disabled: bool = False,
) -> Button:
    return Button(label=label, custom_id=str(custom_id), style=style, disabled=disabled)


def select(
    custom_id: object, options: list[discord.SelectOption], placeholder: str | None = None
) -> Item:
    return Row(ui.Select(custom_id=str(custom_id), options=options, placeholder=placeholder))
