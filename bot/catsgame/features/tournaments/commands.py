"""``/ttt-admin tournament``, and the buttons that lead from it."""

from functools import partial

import discord
from discord import Interaction, app_commands
from discord.app_commands import Choice, Range

from catsgame.discord_io.access import require_allowed_channel, require_manager, require_may_post
from catsgame.discord_io.escaping import plain
from catsgame.discord_io.link import DISCORD_ERRORS, may_pass
from catsgame.discord_io.localising import localised
from catsgame.discord_io.menu import Menu
from catsgame.discord_io.reply import Reply
from catsgame.discord_io.words import duration
from catsgame.features.tournaments.herald import Herald
from catsgame.features.tournaments.service import Tournaments
from catsgame.features.tournaments.terms import DEFAULT_VARIANT, Format, Repeat, Terms
from catsgame.features.tournaments.tournament import Tournament
from catsgame.features.tournaments.words import REPEATS
from catsgame.games.refusals import Refusal, Why
from catsgame.games.servers import Servers
from catsgame.rules.time_controls import CLOCKS
from catsgame.runtime.languages import msgid
from catsgame.settings import GamesConfig

_FORMAT_CHOICES = {
    Format.ARENA: msgid("Arena: as many games as you can, in a set time"),
    Format.SWISS: msgid("Swiss: everyone plays every round"),
    Format.KNOCKOUT: msgid("Knockout: lose and you're out"),
}


class Creating:
    def __init__(
        self, tournaments: Tournaments, herald: Herald, servers: Servers, config: GamesConfig
    ) -> None:
        self._tournaments = tournaments
        self._herald = herald
        self._servers = servers
        self._config = config

    def add_to(self, menu: Menu) -> None:
        @menu.admin.command(
            description=localised(lambda tr: tr("Hold a tournament in this channel"))
        )
        @app_commands.describe(
            format=localised(lambda tr: tr("How players are paired")),
            variant=localised(lambda tr: tr("Which game to play")),
            clock=localised(lambda tr: tr("Time per move. 30 seconds unless you choose")),
            starts_in=localised(lambda tr: tr("Minutes until the start. 10 unless you choose")),
            rounds=localised(lambda tr: tr("A Swiss's rounds. 3 to 7 unless you choose")),
            minutes=localised(lambda tr: tr("An arena's minutes. 30 unless you choose")),
            name=localised(lambda tr: tr("What to call it")),
            repeat=localised(lambda tr: tr("Hold it again at the same time")),
        )
        @app_commands.choices(
            format=[_choice(words, key) for key, words in _FORMAT_CHOICES.items()],
            variant=menu.variant_choices,
            clock=[
                Choice(name=localised(partial(duration, seconds=seconds)), value=key)
                for key, seconds in CLOCKS.items()
            ],
            repeat=[_choice(words, key) for key, words in REPEATS.items()],
        )
        async def tournament(
            interaction: Interaction,
            format: str,
            variant: str | None = None,
            clock: str = "30s",
            starts_in: Range[int, 1, 20_160] = 10,
            rounds: Range[int, 1, 15] | None = None,
            minutes: Range[int, 1, 180] | None = None,
            name: Range[str, 1, 60] = "",
            repeat: str | None = None,
        ) -> None:
            async def create(reply: Reply) -> None:
                terms = Terms(
                    Format(format), variant or await self._default_variant(reply), CLOCKS[clock],
                    plain(name), rounds, minutes, Repeat(repeat) if repeat else None,
                    in_thread=_may_open_thread(interaction),
                )  # fmt: skip
                await self.create(reply, terms, 60 * starts_in)

            await menu.run(interaction, create, public=True)

    async def create(self, reply: Reply, terms: Terms, starts_in: float) -> None:
        require_manager(reply)
        terms.check()
        if terms.variant not in self._config.variants:
            raise Refusal(Why.VARIANT_OFF)
        require_allowed_channel(reply, await self._servers.settings(reply.guild_id))
        require_may_post(reply)
        if not reply.can_speak_first:
            raise Refusal(Why.CANNOT_HOLD_TOURNAMENT)
        made = await self._tournaments.create(reply.place, terms, starts_in)
        try:
            message_id = await reply.post(await self._herald.card(made.id))
        except DISCORD_ERRORS as error:
            if not may_pass(error):  # AutoMod may dislike its name, say
                await self._tournaments.change(made.id, Tournament.abandon)
            raise
        await self._tournaments.shown_in(made.id, message_id)

    async def _default_variant(self, reply: Reply) -> str:
        if DEFAULT_VARIANT in self._config.variants:
            return DEFAULT_VARIANT
        return await self._servers.default_variant(reply.guild_id)


def _choice(words: str, value: str) -> Choice[str]:
    return Choice(name=localised(lambda tr: tr(words)), value=str(value))


def _may_open_thread(interaction: Interaction) -> bool:
    allowed = interaction.app_permissions
    can_hold_one = isinstance(interaction.channel, discord.TextChannel)
    return can_hold_one and allowed.create_public_threads and allowed.send_messages_in_threads
