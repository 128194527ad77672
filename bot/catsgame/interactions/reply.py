"""Answering one interaction in time, whatever has happened to it so far."""

from __future__ import annotations

import asyncio
import io
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from contextlib import suppress
from typing import Any, TypeVar

import discord
from discord import InteractionType

from catsgame.delivery import undocumented
from catsgame.delivery.errors import DISCORD_ERRORS, may_pass
from catsgame.delivery.looks import Draw, Looks
from catsgame.delivery.members import Members
from catsgame.delivery.naming import Message, named
from catsgame.delivery.rest import Rest
from catsgame.delivery.screen import NO_MENTIONS, Screen, Send, ids_on, mentioning
from catsgame.games.game import Place
from catsgame.games.refusals import Refusal, Why
from catsgame.interactions.ids import MAX_ID
from catsgame.runtime.languages import language_for

T = TypeVar("T")

ALREADY_ACKNOWLEDGED = 40060


class Reply:
    """One interaction's answers. ``public`` is for a command that everyone will probably see."""

    def __init__(
        self,
        interaction: discord.Interaction,
        arrived: float,
        members: Members,
        rest: Rest,
        looks: Looks,
        on_acknowledged: Callable[[], None],
        on_first_refused: Callable[[int], None],
        *,
        public: bool = False,
    ) -> None:
        self.interaction = interaction
        self.arrived = arrived
        self.user = interaction.user.id
        self.guild_id = interaction.guild_id or 0
        self.channel_id = interaction.channel_id or 0
        self.language = language_for(str(interaction.locale))
        self._allowed = interaction.app_permissions
        self.can_attach = self._allowed.attach_files
        # Whether the bot itself is here, so that it can edit without a token.
        self._is_member = (
            interaction.is_guild_integration()
            if self.guild_id
            else not interaction.context.private_channel
        )
        # The message that ``update`` edits: the one pressed, until another screen is sent.
        self.shown_id = interaction.message.id if interaction.message else None
        self.first_answers = 0  # how many have been tried, of which Discord takes one
        self.updated_at_once = False  # the latest update was the first answer
        self.shown_in_followup = False
        self.posted_by_edit = False  # in the place of "thinking…", which notifies nobody
        self.patience: float | None = None  # the seconds for which each request is waited for
        self._members = members
        self._rest = rest
        self._looks = looks
        self._on_acknowledged = on_acknowledged
        self._on_first_refused = on_first_refused  # given the error's code
        self._public = public
        self._acknowledged = False
        self._placeholder = False  # Discord is showing "thinking…"
        self._may_be_deferred = False  # a command's deferral was sent, and not answered
        self._lock = asyncio.Lock()  # deferring and answering must not race

    @property
    def place(self) -> Place:
        interaction = self.interaction
        locale = str(interaction.guild_locale or interaction.locale)
        return Place(self.guild_id, self.channel_id, locale, self._is_member, self.can_attach)

    @property
    def user_may_send(self) -> bool:
        """Whether this user could post a message here themselves."""
        return not self.guild_id or self._may_send(self.interaction.permissions)

    @property
    def forced_private(self) -> bool:
        """Where the app is only a user's, a server can keep its replies from everyone else."""
        if not self.guild_id or self._is_member:
            return False
        return not (self.user_may_send and self.interaction.permissions.use_external_apps)

    @property
    def can_speak_first(self) -> bool:
        """Whether the bot could post here with no press to answer."""
        if not self.guild_id or not self._is_member:
            return self._is_member
        return self._allowed.view_channel and self._may_send(self._allowed)

    @property
    def can_edit_later(self) -> bool:
        """Whether the bot could edit a message here with no press to answer."""
        return self._is_member and (not self.guild_id or self._allowed.view_channel)

    @property
    def most_file_bytes(self) -> int:
        return self.interaction.filesize_limit

    @property
    def is_on_private_message(self) -> bool:
        return bool(self.interaction.message and self.interaction.message.flags.ephemeral)

    @property
    def picked_user(self) -> tuple[int, bool] | None:
        """The id of whoever was picked in a user select, and whether that is a bot."""
        data: Any = self.interaction.data
        users = data.get("resolved", {}).get("users", {}).values()
        return next(((int(user["id"]), user.get("bot", False)) for user in users), None)

    @property
    def values(self) -> list[str]:
        """What was picked in a select."""
        data: Any = self.interaction.data
        return list(data.get("values", ()))

    @property
    def picked_ids(self) -> list[int]:
        """What was picked in a select of channels or roles."""
        if not all(n.isascii() and n.isdigit() and int(n) <= MAX_ID for n in self.values):
            raise Refusal(Why.UNKNOWN_BUTTON)
        return list(map(int, self.values))

    @property
    def typed(self) -> str | None:
        """What is in the field of a ``text_form``. None if this is not a form."""
        data: Any = self.interaction.data
        fields = (one["component"] for one in data.get("components", ()) if "component" in one)
        return next((field.get("value") or "" for field in fields), None)

    def custom_ids(self, part: str) -> set[str]:
        """The ids on the pressed message that hold this text."""
        message = self.interaction.message
        return {one for one in ids_on(message) if part in one} if message else set()

    async def take_over(self) -> None:
        """Go on from whatever answer a host's own code has given: none, a deferral or a message."""
        response = self.interaction.response
        self._acknowledged = response.is_done()
        if response.type is discord.InteractionResponseType.deferred_channel_message:
            await self._look_for_placeholder()

    async def defer(self) -> None:
        """Buy time, unless the answer has gone out. For a press, that may be the whole answer."""
        async with self._lock:
            if not self._acknowledged:
                is_command = self.interaction.type is InteractionType.application_command
                private = is_command and not self._public
                deferring = self.interaction.response.defer(ephemeral=private)
                try:
                    took = await self._acknowledge(deferring)
                except DISCORD_ERRORS as error:
                    self._may_be_deferred |= is_command and may_pass(error)
                    raise
                # Or else an earlier answer arrived, though we never heard that it had.
                self._placeholder |= is_command and (bool(took) or self.first_answers == 1)

    async def is_left_waiting(self) -> bool:
        """Whether nothing else will make up for an answer that may not have arrived."""
        if self.interaction.type is InteractionType.application_command:
            await self._try_to_defer()
            return self._placeholder or not self._acknowledged
        return not self.can_edit_later  # or else the reconciler redraws the board

    async def ask(self, request: Awaitable[T]) -> T:
        """Make a request of Discord for this answer."""
        return await self._rest.run(request, self.patience)

    async def look_up(self, request: Coroutine[Any, Any, T]) -> T:
        """Ask Discord something that needs the bot's token, for this answer."""
        return await self._rest.look_up(request, self.patience)

    async def draw(self, draw: Draw, send: Send) -> None:
        """Send a screen in the reader's language and the server's look."""
        look = await self._looks.of(self.guild_id, self.language, self.can_attach)
        await self._looks.send(self.guild_id, look, draw, send)

    async def draw_picture(self, screen: Callable[..., Awaitable[Screen]], send: Send) -> None:
        """Send a screen that only needs to be told ``can_attach``."""
        await self.draw(lambda look: screen(can_attach=look.pictures), send)

    async def tell(self, words: str) -> None:
        """Say something to this user alone."""
        words = await self._named(words)
        await self._send(lambda: {"content": words, "allowed_mentions": NO_MENTIONS}, private=True)

    async def send_files(self, words: str, files: Mapping[str, bytes]) -> None:
        """Send files, by name, to this user alone."""

        def content() -> dict[str, Any]:
            opened = [discord.File(io.BytesIO(data), name) for name, data in files.items()]
            return {"content": words, "files": opened, "allowed_mentions": NO_MENTIONS}

        await self._send(content, private=True)

    async def show_privately(self, screen: Screen) -> None:
        self.shown_id = await self._send((await self._named(screen)).as_new, private=True)

    async def ask_beside(self, screen: Screen) -> int:
        """Show a private screen and return its id. ``update`` keeps to the pressed message."""
        await self._try_to_defer()
        screen = await self._named(screen)
        message = await self.ask(
            self.interaction.followup.send(**screen.as_new(), ephemeral=True, wait=True)
        )
        return int(message.id)

    async def open_form(self, form: discord.ui.Modal) -> None:
        """Show a form, which Discord takes only as the first answer."""
        async with self._lock:
            if self._acknowledged:
                raise Refusal(Why.BUSY)
            await self._acknowledge(self.interaction.response.send_modal(form))

    async def post(self, screen: Screen, ping: int | None = None) -> int:
        """Show a screen to the channel, and return its message id."""
        screen = await self._named(screen, ping)
        self.shown_id = await self._send(lambda: screen.as_new(ping), private=False)
        return self.shown_id

    async def notify(self, user: int, words: str) -> None:
        """Follow a post with a line that notifies someone."""
        words = await self._named(words, user)
        await self.ask(self.interaction.followup.send(words, allowed_mentions=mentioning(user)))

    async def update(self, screen: Screen) -> None:
        """Replace the screen last shown or, before any, the message that was pressed."""
        screen, self.updated_at_once = await self._named(screen), False
        async with self._lock:
            # If something got through earlier, it need not have been this screen.
            if not self._acknowledged and await self._acknowledge(
                undocumented.update_message(self.interaction, **screen.as_edit())
            ):
                self.updated_at_once = True
                return
            if self.shown_in_followup and self.shown_id:
                await self.ask(
                    self.interaction.followup.edit_message(self.shown_id, **screen.as_edit())
                )
            else:
                await self.ask(self.interaction.edit_original_response(**screen.as_edit()))

    async def _try_to_defer(self) -> None:
        """Defer, and go on if that may have arrived. The next request will tell."""
        try:
            await self.defer()
        except DISCORD_ERRORS as error:
            if not may_pass(error):
                raise

    async def _look_for_placeholder(self) -> None:
        """Ask Discord whether it is showing "thinking…", and to whom."""
        with suppress(discord.NotFound):
            flags = (await self.ask(self.interaction.original_response())).flags
            self._placeholder, self._public = flags.loading, not flags.ephemeral

    async def _named(self, message: Message, notified: int | None = None) -> Message:
        return await named(self._members, self.guild_id, message, [notified])

    async def _send(self, content: Callable[[], dict[str, Any]], *, private: bool) -> int:
        """Send a new message. ``content`` is made for each request, as sending closes a file."""
        interaction = self.interaction
        async with self._lock:
            if not self._acknowledged:
                sending = interaction.response.send_message(**content(), ephemeral=private)
                response = await self._acknowledge(sending)
                if response and response.message_id:
                    return response.message_id
                if response or self.first_answers == 1:  # or else it was an earlier one
                    return (await self.ask(interaction.original_response())).id
            fields = content()
            if self._placeholder and private != self._public:
                fields["attachments"] = fields.pop("files", [])
                message_id = (
                    await self._rest.send(interaction.edit_original_response(**fields))
                ).id
                self._placeholder, self.posted_by_edit = False, True
                return message_id
            if self._placeholder:  # it has the wrong audience, which cannot be changed
                await self.ask(interaction.delete_original_response())
                self._placeholder = False
            message = await self._rest.send(
                interaction.followup.send(**fields, ephemeral=private, wait=True)
            )
            self.shown_in_followup |= "view" in fields
            return int(message.id)

    async def _acknowledge(self, request: Awaitable[T]) -> T | None:
        """Make the first answer. None if Discord had taken one already."""
        self.first_answers += 1
        response: T | None
        try:
            response = await self.ask(request)
        except discord.HTTPException as error:
            if self.first_answers == 1:
                self._on_first_refused(error.code)
            # discord.py retries a 5xx, and the first attempt may have worked after all.
            if error.code != ALREADY_ACKNOWLEDGED:
                raise
            response = None
            if self._may_be_deferred:  # a follow-up would fill it in, for whoever can see it
                await self._look_for_placeholder()
        self._acknowledged = True
        self._on_acknowledged()
        return response

    def _may_send(self, allowed: discord.Permissions) -> bool:
        in_thread = isinstance(self.interaction.channel, discord.Thread)
        return allowed.send_messages_in_threads if in_thread else allowed.send_messages
