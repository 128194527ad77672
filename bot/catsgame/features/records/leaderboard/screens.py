"""A leaderboard: privately with its controls, or published for a channel."""

from collections.abc import Iterator, Sequence

from discord import SelectOption

from catsgame.discord_io.ids import Action, ButtonId
from catsgame.discord_io.parts import Part, Screen, button, row, select, small, text
from catsgame.discord_io.words import mention, variant_options
from catsgame.features.records.leaderboard.ranking import IDLE_DAYS, Page
from catsgame.features.records.screens import rating_text, score_text
from catsgame.features.records.seasons.season import Season
from catsgame.features.records.seasons.words import season_dates, season_name, season_span
from catsgame.features.records.standings import (
    ALL_TIME,
    ESTABLISHED_GAMES,
    ESTABLISHED_OPPONENTS,
    Standing,
)
from catsgame.runtime.languages import Language
from catsgame.variants.names import variant_name

PICK_SEASON, PICK_VARIANT = "season", "variant"  # the names of the selects
SEASONS_OFFERED = 24  # beside all time


def ranking_id(season: int, variant: str, page: int, control: str) -> ButtonId:
    """The first release had no seasons, and so nothing after the control's name."""
    argument = f"{variant}.{control}.{season}" if season else f"{variant}.{control}"
    return ButtonId(Action.RANKING, 0, page, argument)


def leaderboard_screen(
    tr: Language,
    page: Page,
    season: Season | None,
    own: tuple[int | None, Standing] | None,
    seasons: Sequence[Season],
    variants: Sequence[str],
) -> Screen:
    """``seasons`` and ``variants`` are those that the reader can turn to."""
    if not own:
        rank = tr("no rated games yet")
    elif own[0]:
        rank = _row(own[0], own[1])
    else:
        rank = tr("unranked after {days} days without a rated game", days=IDLE_DAYS)
    you = "\n" + tr("You: {rank}", rank=rank) if page.rows or own else ""
    shown = [standing for _, standing in [*page.rows, *filter(None, [own])]]
    table = text(*_table(tr, page, season), you, _legend(tr, shown))
    return Screen(table, *_controls(tr, page, seasons, variants))


def published_screen(tr: Language, page: Page, season: Season | None, user: int) -> Screen:
    legend = _legend(tr, [standing for _, standing in page.rows])
    credit = small(tr("Shared by {player}", player=mention(user)))
    return Screen(text(*_table(tr, page, season), legend, credit))


def table_choices(tr: Language, seasons: Sequence[Season]) -> dict[int, str]:
    """In plain text, by season."""
    named = {s.number: f"{season_name(tr, s.number)} · {season_dates(tr, s)}" for s in seasons}
    return {ALL_TIME: tr("All time"), **named}


def _table(tr: Language, page: Page, season: Season | None) -> Iterator[str]:
    yield "### " + tr("Leaderboard: {variant}", variant=variant_name(tr, page.variant))
    if season:
        yield small(f"{season_name(tr, season.number)} · {season_span(tr, season)}")
    yield from (_row(*ranked) for ranked in page.rows)
    if not page.rows:
        is_over = season and not season.is_running
        yield (
            tr("Nobody is on this table.")
            if is_over
            else tr("No rated games here yet. Challenge someone!")
        )


def _row(place: int, standing: Standing) -> str:
    rating = rating_text(standing.rating, standing.provisional)
    return f"`#{place}` {mention(standing.user_id)} {rating} · {score_text(standing.people)}"


def _legend(tr: Language, shown: Sequence[Standing]) -> str:
    note = tr(
        "? marks a provisional rating, listed last until {games} rated games against at least"
        " {opponents} opponents",
        games=ESTABLISHED_GAMES,
        opponents=ESTABLISHED_OPPONENTS,
    )
    is_needed = any(standing.provisional for standing in shown)
    return small(tr("Scores are wins–draws–losses"), note if is_needed else "") if shown else ""


def _controls(
    tr: Language, page: Page, seasons: Sequence[Season], variants: Sequence[str]
) -> Iterator[Part]:
    def own_id(control: str, number: int = 0) -> ButtonId:
        return ranking_id(page.season, page.variant, max(0, number), control)

    pager = [
        button("‹", own_id("back", page.number - 1), disabled=not page.number),
        button("›", own_id("next", page.number + 1), disabled=not page.has_more),
    ]
    publish = ButtonId(Action.PUBLISH, 0, page.number, own_id("page").argument)
    if page.rows:
        yield row(*pager * (page.number > 0 or page.has_more), button(tr("Publish"), publish))
    if seasons:
        options = (
            SelectOption(label=label, value=str(number), default=number == page.season)
            for number, label in table_choices(tr, seasons).items()
        )
        yield select(own_id(PICK_SEASON), options)
    if others := variant_options(tr, variants, page.variant):
        yield select(own_id(PICK_VARIANT), others, tr("Another variant"))
