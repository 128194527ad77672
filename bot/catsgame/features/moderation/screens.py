"""The panel for one player, the overview before it, and the questions that it asks."""

from collections.abc import Iterator, Sequence

from discord import ButtonStyle, SelectOption

from catsgame.discord_io import words
from catsgame.discord_io.ids import Action, ButtonId
from catsgame.discord_io.parts import (
    Part,
    Screen,
    button,
    row,
    section,
    select,
    separator,
    small,
    text,
    user_select,
)
from catsgame.features.moderation.log import Deed, Entry
from catsgame.games.bars import Bar
from catsgame.games.game import ANONYMOUS, RESULTS, Ending, Game
from catsgame.runtime.languages import Language, msgid

DAY = 86_400
BAR_LENGTHS = {"1h": 3600, "1d": DAY, "7d": 7 * DAY, "30d": 30 * DAY, "lifted": None}
GAMES_PER_PAGE, ENTRIES_SHOWN, BARS_SHOWN = 5, 5, 20

_DEEDS = {
    Deed.BAR: msgid("{manager} barred {player}"),
    Deed.LIFT: msgid("{manager} lifted the bar on {player}"),
    Deed.RESET: msgid("{manager} reset the ratings of {player}"),
    Deed.VOID: msgid("{manager} voided a game of {player}"),
}


def overview_screen(tr: Language, barred: Sequence[Bar], entries: Sequence[Entry]) -> Screen:
    lines = [f"- {words.mention(bar.user)} · {_bar_end(tr, bar)}" for bar in barred[:BARS_SHOWN]]
    lines += ["…"] * (len(barred) > BARS_SHOWN)
    return Screen(
        text("### " + tr("Players")),
        user_select(ButtonId(Action.PLAYER, argument="pick"), tr("Choose a member")),
        text(f"**{tr('Barred')}**", *lines) if lines else text(small(tr("Nobody is barred."))),
        *_log(tr, entries),
    )


def player_screen(
    tr: Language,
    user: int,
    bar: Bar | None,
    games: Sequence[Game],
    page: int,
    entries: Sequence[Entry],
    news: str = "",
) -> Screen:
    """``games`` begin with this page's, and go on if there is another."""

    def own_id(argument: str, number: int = page) -> ButtonId:
        return ButtonId(Action.PLAYER, user, max(0, number), argument)

    state, lift = "", []
    if bar:
        state = f"{tr('Barred by {manager}', manager=_who(tr, bar.manager))} · {_bar_end(tr, bar)}"
        lift = [row(button(tr("Lift the bar"), own_id("ask.lift")))]
    lengths = (
        SelectOption(label=_bar_length(tr, seconds), value=key)
        for key, seconds in BAR_LENGTHS.items()
    )
    has_more = len(games) > GAMES_PER_PAGE
    pager = row(
        button("‹", own_id("show.newer", page - 1), disabled=not page),
        button("›", own_id("show.older", page + 1), disabled=not has_more),
    )
    return Screen(
        text(f"### {words.mention(user)}", news, state),
        *(lift or [select(own_id("ask.bar"), lengths, tr("Bar from playing…"))]),
        row(button(tr("Reset ratings"), own_id("ask.reset"))),
        separator(),
        text(f"**{tr('Recent games')}**", "" if games else tr("No finished games here yet.")),
        *(_game(tr, game, user, page) for game in games[:GAMES_PER_PAGE]),
        *[pager] * (page > 0 or has_more),
        *_log(tr, entries),
    )


def question_screen(tr: Language, user: int, page: int, deed: Deed, length: str = "") -> Screen:
    """For anything but a void. ``length`` is a bar's."""
    player = words.mention(user)
    if deed is Deed.BAR:
        question = tr("Bar {player} from playing in this server?", player=player)
        effect = tr("Their games in progress here stop, with no result.")
        effect, yes = f"{_bar_length(tr, BAR_LENGTHS[length])}. {effect}", tr("Bar them")
    elif deed is Deed.LIFT:
        question, yes = tr("Let {player} play again?", player=player), tr("Lift the bar")
        effect = ""
    else:
        question, yes = tr("Reset the ratings of {player}?", player=player), tr("Reset ratings")
        effect = tr(
            "They start afresh in every variant here, and keep their results. This can't be undone."
        )
    confirm = ButtonId(Action.PLAYER, user, page, f"{deed}.{length}")
    return _question(tr, question, effect, yes, confirm, user, page)


def void_screen(tr: Language, game: Game, user: int, page: int) -> Screen:
    effect = tr(
        "Its result and rating changes are taken back from both players. This can't be undone."
    )
    confirm = ButtonId(Action.VOID, game.id, page, f"yes.{user}")
    about = f"{words.summary(tr, game)}\n{effect}"
    return _question(tr, tr("Void this game?"), about, tr("Void it"), confirm, user, page)


def _question(
    tr: Language, question: str, effect: str, yes: str, confirm: ButtonId, user: int, page: int
) -> Screen:
    back = button(tr("Back"), ButtonId(Action.PLAYER, user, page, "show"))
    return Screen(
        text(f"**{question}**", effect), row(button(yes, confirm, ButtonStyle.danger), back)
    )


def _game(tr: Language, game: Game, user: int, page: int) -> Part:
    moves = tr.plural("{count} move", "{count} moves", len(game.moves))
    details = [
        words.relative_time(game.ended_at or 0),
        f"[{moves}]({words.link(game)})",
        tr("Voided") if game.ending is Ending.VOIDED else "",
    ]
    entry = text(words.summary(tr, game), small(" · ".join(filter(None, details))))
    if game.ending not in RESULTS or game.against_ai:
        return entry
    return section(entry, button(tr("Void"), ButtonId(Action.VOID, game.id, page, f"ask.{user}")))


def _log(tr: Language, entries: Sequence[Entry]) -> Iterator[Part]:
    lines = [
        tr(_DEEDS[entry.deed], manager=_who(tr, entry.manager), player=words.mention(entry.user))
        + f" · {words.relative_time(entry.done_at)}"
        for entry in entries
    ]
    if lines:
        yield from (separator(), text(f"**{tr('What managers have done')}**", small(*lines)))


def _bar_length(tr: Language, seconds: int | None) -> str:
    if not seconds:
        return tr("Until it is lifted")
    # Translators: {time} reads like "1 hour" or "1 week".
    return tr("For {time}", time=words.duration(tr, seconds))


def _bar_end(tr: Language, bar: Bar) -> str:
    if bar.ends_at:
        return tr("Ends {when}", when=words.relative_time(bar.ends_at))
    return tr("Until it is lifted")


def _who(tr: Language, manager: int) -> str:
    return tr("Anonymous") if manager == ANONYMOUS else words.mention(manager)
