"""The preferences panel."""

from discord import SelectOption

from catsgame.discord_io.ids import Action, ButtonId
from catsgame.discord_io.parts import Part, Screen, select, separator, small, text
from catsgame.games.preferences import NoticeRoute, Preferences
from catsgame.runtime.languages import Language


def preferences_screen(tr: Language, chosen: Preferences, *, challenges: bool) -> Screen:
    def pick(name: str, title: str, note: str, labels: dict[str, str], now: str) -> list[Part]:
        options = (SelectOption(label=s, value=v, default=v == now) for v, s in labels.items())
        menu = select(ButtonId(Action.PREFER, argument=name), options)
        return [text(f"**{title}**", small(note)), menu]

    def switch(name: str, title: str, note: str, is_on: bool) -> list[Part]:
        return pick(name, title, note, {"on": tr("On"), "off": tr("Off")}, "on" if is_on else "off")

    routes: dict[str, str] = {
        NoticeRoute.CHANNEL: tr("In the game's channel"),
        NoticeRoute.DM: tr("By direct message"),
        NoticeRoute.OFF: tr("Off"),
    }
    about_notices = tr("When your time is running out, or it is your turn at a day a move.")
    if chosen.dms_closed:
        about_notices = tr("Discord refused my last direct message. Allow them, and choose again.")
    return Screen(
        text("### " + tr("Your preferences"), small(tr("They apply in every server, at once."))),
        separator(),
        *switch("challenges", tr("Challenges"), tr("Whether people may challenge you"), challenges),
        *pick(
            "notices",
            tr("Notices"),
            about_notices,
            routes,
            "" if chosen.dms_closed else chosen.notices,
        ),
        *switch(
            "cells",
            tr("Named cells"),
            tr("For screen readers: every free cell in your games has a label."),
            chosen.named_cells,
        ),
    )
