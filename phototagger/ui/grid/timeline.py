"""Photos month by month."""

from bisect import bisect_left, bisect_right
from datetime import datetime, timedelta
from operator import neg

from phototagger.ui.grid.layout import Section
from phototagger.ui.text import month_text

_EPOCH = datetime(1970, 1, 1)


def months(dates: list[int]) -> list[Section]:
    """From local times in seconds, sorted either way. One search a month, however many photos there are."""
    sections, start = [], 0
    while start < len(dates):
        month = (_EPOCH + timedelta(seconds=dates[start])).replace(day=1, hour=0, minute=0, second=0)
        if dates[0] > dates[-1]:
            end = bisect_right(dates, -_seconds(month), start, key=neg)
        else:
            end = bisect_left(dates, _seconds((month + timedelta(days=31)).replace(day=1)), start)
        sections.append(Section(end - start, month_text(month), f"{end - start:,}", str(month.year)))
        start = end
    return sections


def _seconds(moment: datetime) -> float:
    return (moment - _EPOCH).total_seconds()
