"""``/ttt-admin season``. Manage Server is checked on every press, since a panel can outlive it."""

from dataclasses import replace

from discord import Interaction

from catsgame.discord_io.access import can_post_in, picked_channel, require_manager
from catsgame.discord_io.admission import Cost
from catsgame.discord_io.ids import Action, ButtonId
from catsgame.discord_io.localising import localised
from catsgame.discord_io.menu import Menu
from catsgame.discord_io.parts import Screen
from catsgame.discord_io.reply import Reply
from catsgame.discord_io.roles import picked_role
from catsgame.features.records.seasons import table
from catsgame.features.records.seasons.calendar import Calendar
from catsgame.features.records.seasons.screens import end_screen, panel_screen
from catsgame.features.records.seasons.season import MONTHLY, OFF, QUARTERLY, Plan
from catsgame.games.refusals import Refusal, Why
from catsgame.runtime.database.base import Connection


class Seasons:
    def __init__(self, reader: Connection, calendar: Calendar) -> None:
        self._reader = reader
        self._calendar = calendar

    def add_to(self, menu: Menu) -> None:
        @menu.admin.command(
            description=localised(lambda tr: tr("Monthly or quarterly seasons, and their champion"))
        )
        async def season(interaction: Interaction) -> None:
            await menu.run(interaction, self.open)

        menu.button(Action.SEASON, self.press, Cost.FULL)

    async def open(self, reply: Reply) -> None:
        require_manager(reply)
        await reply.show_privately(await self._panel(reply))

    async def press(self, reply: Reply, button: ButtonId) -> None:
        require_manager(reply)
        tr, news = reply.language, ""
        if button.argument == "askend":
            plan = await table.plan(self._reader, reply.guild_id)
            return await reply.update(end_screen(tr, button.turn, plan))
        try:
            if button.argument == "end":
                await self._calendar.end_now(reply.guild_id, button.turn)
                news = tr("Season {number} has ended.", number=button.turn)
            elif button.argument != "back":
                await self._calendar.change_plan(
                    reply.guild_id, lambda old: _changed(reply, button.argument, old)
                )
        finally:  # after a refusal too, or the select would go on showing the refused value
            await reply.update(await self._panel(reply, news))
        return None

    async def _panel(self, reply: Reply, news: str = "") -> Screen:
        plan = await table.plan(self._reader, reply.guild_id)
        if (guild := reply.interaction.guild) and guild.channels:  # or else there is no telling
            plan = replace(
                plan,
                channel_id=plan.channel_id if guild.get_channel(plan.channel_id or 0) else None,
                role_id=plan.role_id if guild.get_role(plan.role_id or 0) else None,
            )
        if plan.channel_id and not can_post_in(reply, plan.channel_id):
            warning = reply.language(
                "I can no longer post in {channel}.", channel=f"<#{plan.channel_id}>"
            )
            news = f"{news} {warning}".strip()
        running = await table.running(self._reader, reply.guild_id)
        return panel_screen(reply.language, plan, running, news)


def _changed(reply: Reply, setting: str, old: Plan) -> Plan:
    plan = replace(old, locale=reply.place.locale)
    if setting == "channel":
        return replace(plan, channel_id=picked_channel(reply))
    if setting == "role":
        return replace(plan, role_id=picked_role(reply))
    if setting != "months" or reply.picked_ids not in ([OFF], [MONTHLY], [QUARTERLY]):
        raise Refusal(Why.UNKNOWN_BUTTON)
    if old.months == OFF and not old.channel_id and can_post_in(reply, reply.channel_id):
        plan = replace(plan, channel_id=reply.channel_id)  # the panel shows it, to be changed
    return replace(plan, months=reply.picked_ids[0])
