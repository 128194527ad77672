"""gettext catalogues. English text is the key, and each ``<Discord locale>.po`` is a language."""

from __future__ import annotations

import gettext
import io
from functools import cache
from pathlib import Path

from babel import Locale
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

FOLDER = Path(__file__).parent


class Language:
    """Call it to translate: ``tr("{player} wins", player=name)``."""

    def __init__(self, code: str, catalogue: gettext.NullTranslations) -> None:
        self.code = code
        self.locale = Locale.parse(code, sep="-")
        self._catalogue = catalogue

    def __call__(self, text: str, /, **values: object) -> str:
        return self._catalogue.gettext(text).format_map(values)

    def plural(self, one: str, many: str, count: int, /, **values: object) -> str:
        return self._catalogue.ngettext(one, many, count).format(count=count, **values)

    @property
    def name(self) -> str:
        """What the language calls itself."""
        name = self.locale.language_name or self.code
        return name[0].upper() + name[1:]


def msgid(text: str) -> str:
    """Mark text for the catalogues where it is defined; it is translated where it is shown."""
    return text


ENGLISH = Language("en", gettext.NullTranslations())


@cache
def languages() -> dict[str, Language]:
    """Every language by its code. The first call reads the files."""
    return {"en": ENGLISH} | {path.stem: _load(path) for path in sorted(FOLDER.glob("*.po"))}


@cache
def language_for(locale: str) -> Language:
    """The closest language to a locale such as ``es-419`` or ``pt_BR``, or else English."""
    wanted = locale.replace("_", "-").lower()
    known = {code.lower(): language for code, language in languages().items()}
    relatives = (known[code] for code in known if code.split("-")[0] == wanted.split("-")[0])
    return known.get(wanted) or next(relatives, ENGLISH)


def _load(path: Path) -> Language:
    compiled = io.BytesIO()
    with path.open("rb") as source:
        write_mo(compiled, read_po(source))
    compiled.seek(0)
    return Language(path.stem, gettext.GNUTranslations(compiled))
