"""Dates as people type them."""

import calendar
import re
from datetime import date

from phototagger.common.errors import UserError
from phototagger.ui.text import tr


def typed_period(text: str) -> tuple[date, date] | tuple[None, None]:
    """The first and the last day of a year, a month or a day. The year comes first, as 3/4 can be read two ways."""
    if not text.strip():
        return None, None
    try:
        if not (parts := re.fullmatch(r"(\d{4})(?:[-./ ](\d\d?)(?:[-./ ](\d\d?))?)?", text.strip())):
            raise ValueError
        year, month, day = parts.groups()
        first, last_month = date(int(year), int(month or 1), int(day or 1)), int(month or 12)
        return first, date(first.year, last_month, int(day or calendar.monthrange(first.year, last_month)[1]))
    except ValueError:
        raise UserError(tr("“{text}” is not a date. Type it as 2019, 2019-06 or 2019-06-30.", text=text)) from None
