"""Dates as people type them."""

import re
import warnings
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta

from kundun.api import InvalidArgument, timestamp

HOURS = {"h": 1, "hour": 1, "d": 24, "day": 24, "w": 168, "week": 168}
HOURS |= {"mo": 720, "month": 720, "y": 8760, "year": 8760}
DAYS_AHEAD = {"today": 0, "tomorrow": 1}
LONGEST_DATE = 100
FIX = "Give a date such as 2027-03-31 or 31 March 2027, or a span such as 12h, 30d, 2w, 6mo or 1y."


def expiry(text: str, now: datetime) -> str | None:
    """Return the timestamp for `--expires`, or None for never. A date lasts to its end in UTC."""
    words = " ".join(text.lower().split())
    if words in ("", "never", "none"):
        return None
    if words in DAYS_AHEAD:
        return _as_timestamp(now.date() + timedelta(days=DAYS_AHEAD[words]), text)
    span = re.fullmatch(r"(?:in |\+)?(\d{1,3}) ?([a-z]+?)s?", words)
    if span and span[2] in HOURS:
        return timestamp(now + timedelta(hours=int(span[1]) * HOURS[span[2]]))
    return moment(text)


def moment(text: str) -> str:
    """Return a written date or time as a timestamp. An ambiguous date is refused."""
    for parse in (date.fromisoformat, datetime.fromisoformat):
        with suppress(ValueError):
            return _as_timestamp(parse(text.strip()), text)
    return _as_timestamp(_spelt_out(text.strip()), text)


def _spelt_out(text: str) -> date:
    from dateutil import parser  # type: ignore[import-untyped]

    def read(default: datetime, day_first: bool) -> datetime:
        if len(text) > LONGEST_DATE:
            raise _no_date(text)
        try:
            with warnings.catch_warnings(action="error"):  # an unknown time zone
                parsed: datetime = parser.parse(text, default=default, dayfirst=day_first)
        except (ValueError, ArithmeticError, Warning):
            raise _no_date(text) from None
        return parsed

    # Whatever the text leaves out comes from the default, so two defaults show what that is.
    first, other = (read(datetime(2000 + 4 * n, 1 + 2 * n, 1 + n, n), False) for n in (0, 1))
    if first.date() != other.date():
        raise InvalidArgument(f"`{text}` lacks a day, a month or a year.", FIX)
    if not text[:4].isdigit() and (swapped := read(datetime.min, True).date()) != first.date():
        raise InvalidArgument(
            f"`{text}` could be {first.date()} or {swapped}.", "Write the one that you mean."
        )
    return first if first == other else first.date()


def _as_timestamp(when: date, text: str) -> str:
    if not isinstance(when, datetime):
        when = datetime.combine(when, time.max, UTC)
    try:
        return timestamp(when)
    except (ValueError, OverflowError, OSError):
        raise _no_date(text) from None


def _no_date(text: str) -> InvalidArgument:
    return InvalidArgument(f"`{text[:LONGEST_DATE]}` is not a date.", FIX)
