"""The question that comes before erasing, and the answer after it."""

from discord import ButtonStyle

from catsgame.discord_io.ids import Action, ButtonId
from catsgame.discord_io.parts import Screen, button, row, text
from catsgame.runtime.languages import Language


def forget_screen(tr: Language, *, is_barred: bool = False) -> Screen:
    warning = tr(
        "This erases your ratings, records and preferences in every server, and ends your live"
        " games: a rated one counts as resigned. Your opponents keep their results, against an"
        " anonymous player. It can't be undone."
    )
    reset = tr("Your preferences are reset too, so challenges and notices come back on.")
    return Screen(
        text("### " + tr("Erase your data?"), warning, reset, _kept(tr) * is_barred),
        row(
            button(
                tr("Erase everything"), ButtonId(Action.FORGET, argument="yes"), ButtonStyle.danger
            ),
            button(tr("Keep my data"), ButtonId(Action.FORGET, argument="no")),
        ),
    )


def forgotten_screen(tr: Language, *, is_barred: bool) -> Screen:
    if is_barred:
        return Screen(text(tr("Done."), _kept(tr)))
    return Screen(text(tr("Done. I no longer hold anything about you.")))


def _kept(tr: Language) -> str:
    return tr("I keep only that a server has barred you from playing, for as long as that lasts.")
