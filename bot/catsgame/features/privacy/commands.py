"""``/ttt forget``."""

from discord import Interaction

from catsgame.discord_io.admission import Cost
from catsgame.discord_io.ids import Action, ButtonId
from catsgame.discord_io.localising import localised
from catsgame.discord_io.menu import Menu
from catsgame.discord_io.parts import Screen, text
from catsgame.discord_io.publisher import Publisher
from catsgame.discord_io.reply import Reply
from catsgame.features.privacy.erasure import Erasure
from catsgame.features.privacy.screens import forget_screen, forgotten_screen


class Privacy:
    def __init__(self, erasure: Erasure, publisher: Publisher) -> None:
        self._erasure = erasure
        self._publisher = publisher

    def add_to(self, menu: Menu) -> None:
        @menu.ttt.command(
            description=localised(lambda tr: tr("Erase everything this bot holds about you"))
        )
        async def forget(interaction: Interaction) -> None:
            await menu.run(interaction, self.ask)

        menu.button(Action.FORGET, self.forget, Cost.FULL)

    async def ask(self, reply: Reply) -> None:
        is_barred = await self._erasure.keeps_a_bar(reply.user)
        await reply.show_privately(forget_screen(reply.language, is_barred=is_barred))

    async def forget(self, reply: Reply, button: ButtonId) -> None:
        tr = reply.language
        if button.argument != "yes":
            return await reply.update(Screen(text(tr("Nothing was erased."))))
        for game in await self._erasure.erase(reply.user, reply.guild_id):
            self._publisher.show_erased(game)
        is_barred = await self._erasure.keeps_a_bar(reply.user)
        return await reply.update(forgotten_screen(tr, is_barred=is_barred))
