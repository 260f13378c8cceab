"""Words for the screen: translated, and with users' text kept as text.

`xgettext -ktr -ktrn:1,2` extracts the strings; a translation goes in locale/LANGUAGE/LC_MESSAGES/phototagger.mo.
"""

import gettext
import html
import os
from datetime import date, datetime
from pathlib import Path

from PySide6.QtCore import QDate, QLocale

_TRANSLATION = gettext.translation("phototagger", Path(__file__).with_name("locale"), fallback=True)


def tr(text: str, /, **values: object) -> str:
    return _TRANSLATION.gettext(text).format(**values)


def trn(one: str, many: str, n: int, /, **values: object) -> str:
    return _TRANSLATION.ngettext(one, many, n).format(n=f"{n:,}", **values)


def faces_text(count: int) -> str:
    return trn("{n} face", "{n} faces", count)


def dotted(*parts: str | None) -> str:
    return "  ·  ".join(filter(None, parts))


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is HTML, so it is always made so."""
    return text and f"<p style='white-space:pre-wrap'>{html.escape(text)}</p>"


def no_mnemonic(text: str) -> str:
    return text.replace("&", "&&")


def path_text(path: Path | str) -> str:
    return os.fsencode(path).decode(errors="replace")


def month_text(day: date) -> str:
    return f"{QLocale().standaloneMonthName(day.month)} {day.year}"


def day_text(day: date) -> str:
    return QLocale().toString(QDate(day.year, day.month, day.day), tr("d MMMM yyyy"))


def moment_text(moment: datetime) -> str:
    return f"{day_text(moment)}, {moment:%H:%M}"


def length_text(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes}:{rest:02}" if minutes < 60 else f"{minutes // 60}:{minutes % 60:02}:{rest:02}"
