"""The managers' panel for seasons, and a season's podium."""

from collections.abc import Sequence

import discord
from discord import ButtonStyle, SelectOption, ui

from catsgame.discord_io.ids import Action, ButtonId
from catsgame.discord_io.parts import (
    Screen,
    button,
    posting_channel_select,
    row,
    select,
    select_row,
    separator,
    small,
    text,
)
from catsgame.discord_io.words import mention, relative_time
from catsgame.features.records.leaderboard.screens import ranking_id
from catsgame.features.records.seasons.season import MONTHLY, OFF, QUARTERLY, Plan, Season, Title
from catsgame.features.records.seasons.words import MEDALS, season_dates, season_name, season_span
from catsgame.runtime.languages import Language
from catsgame.variants import VARIANTS
from catsgame.variants.names import variant_name

GOLD = 0xF0B232
OTHER_WINNERS = 3  # named in each variant but the main one


def panel_screen(tr: Language, plan: Plan, running: Season | None, news: str = "") -> Screen:
    if running:
        state = f"**{season_name(tr, running.number)}** · {season_span(tr, running)}"
        note = "" if plan.months else tr("No season follows this one.")
    else:
        state = tr("Each season has a fresh leaderboard, beside the all-time one.")
        note = tr("Seasons end with the month or the quarter, at midnight UTC.")
    lengths = {OFF: tr("Off"), MONTHLY: tr("Monthly"), QUARTERLY: tr("Quarterly")}
    options = (
        SelectOption(label=label, value=str(months), default=months == plan.months)
        for months, label in lengths.items()
    )
    role: ui.Item[Screen] = ui.RoleSelect(
        custom_id=_id("role"),
        placeholder=tr("None"),
        default_values=[discord.Object(plan.role_id)] if plan.role_id else [],
        min_values=0,
    )
    unposted = tr("Without one, the podium isn't posted.")
    whose = tr("It goes to the winner of the season's most played variant.")
    end = [row(button(tr("End this season now"), _id("askend", running.number)))] if running else []
    return Screen(
        text("### " + tr("Seasons"), news, state, small(note)),
        select(_id("months"), options),
        separator(),
        text(f"**{tr('Channel for the podium')}**", small("" if plan.channel_id else unposted)),
        posting_channel_select(_id("channel"), plan.channel_id, tr("None")),
        text(f"**{tr('Role for the champion')}**", small(whose)),
        select_row(role),
        *end,
    )


def end_screen(tr: Language, number: int, plan: Plan) -> Screen:
    question = tr("End season {number} now?", number=number)
    effect = tr("Its table is closed and its titles are given. This can't be undone.")
    return Screen(
        text(f"**{question}**", effect, tr("The next one starts at once.") if plan.months else ""),
        row(
            button(tr("End it"), _id("end", number), ButtonStyle.danger),
            button(tr("Back"), _id("back")),
        ),
    )


def podium_screen(
    tr: Language, season: Season, titles: Sequence[Title], following: Season | None
) -> Screen:
    main = season.main_variant
    assert main
    podium = [f"{MEDALS[t.place]} {mention(t.user_id)}" for t in titles if t.variant == main]
    others = []
    for variant in VARIANTS:
        winners = [mention(t.user_id) for t in titles if t.variant == variant and t.place == 1]
        if winners and variant != main:
            names = ", ".join(winners[:OTHER_WINNERS]) + ", …" * (len(winners) > OTHER_WINNERS)
            others.append(f"{MEDALS[1]} {names} · {variant_name(tr, variant)}")
    heading = "### " + tr("Season {number} is over", number=season.number)
    parts = [
        text(heading, small(season_dates(tr, season)), f"**{variant_name(tr, main)}**", *podium)
    ]
    if others:
        parts.append(text(f"**{tr('Other variants')}**", *others))
    if following:
        # Translators: {when} reads like "in 30 days".
        begun = tr(
            "Season {number} has begun, and ends {when}.",
            number=following.number,
            when=relative_time(following.ends_at),
        )
        parts.append(text(small(begun)))
    table = button(tr("Full table"), ranking_id(season.number, main, 0, "open"))
    return Screen(*parts, row(table), colour=GOLD)


def _id(argument: str, number: int = 0) -> str:
    return str(ButtonId(Action.SEASON, 0, number, argument))
