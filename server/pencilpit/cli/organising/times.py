"""Reads a time as people type it: `17:00`, `friday 5pm`, `2030-06-01 9:00 UTC`, `in 2 hours`."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, available_timezones

from pencilpit_client import PencilpitError

_EXAMPLES = "try 17:00, 'friday 5pm', '2030-06-01 09:00 UTC' or 'in 2 hours'"
_UNITS = {
    timedelta(seconds=1): "s sec second",
    timedelta(minutes=1): "m min minute",
    timedelta(hours=1): "h hr hour",
    timedelta(days=1): "d day",
    timedelta(weeks=1): "w week",
}
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_AMOUNT = re.compile(r"(\d+(?:\.\d+)?|an? )\s*([a-z]+)[\s,]*(?:and )?")
_ZONE = re.compile(
    r"\s*(?:utc|gmt|(?<= )z|(?P<place>\b[a-z]+/[a-z_/-]+)"
    r"|(?:utc|gmt)?(?P<sign>[-+])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)$"
)
_CLOCK = re.compile(
    r"(?<![\d:])(?P<hour>\d\d?)(?::(?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.\d+)?)?"
    r"|(?:\.(?P<dotted>\d\d))?(?=\s*[ap]\.?m\b))\s*(?:(?P<half>[ap])\.?m\b\.?)?"
)


def read_time(typed: str, now: datetime, after: datetime | None = None) -> datetime:
    """With no zone it is this machine's, and with no full date the first such time from `after`."""
    text = " ".join(typed.lower().replace("\N{MINUS SIGN}", "-").split())
    try:
        if (lapse := _lapse(text)) is not None:
            return now + lapse
        return _on_the_calendar(text, now, after or now)
    except (ValueError, OverflowError) as error:
        raise PencilpitError(f"Cannot read {typed!r} as a time: {error}") from None


def in_words(instant: datetime) -> str:
    """In this machine's zone, so that a time that was misread is noticed."""
    local = instant.astimezone()
    clock = f"{local:%H:%M:%S}" if local.second else f"{local:%H:%M}"
    return f"{local:%a} {local.day} {local:%b %Y}, {clock} {local:%Z}"


def _lapse(text: str) -> timedelta | None:
    if text == "now":
        return timedelta()
    text = re.sub(r"^(in |\+ ?)| from now$", "", text)
    sizes = {word: size for size, words in _UNITS.items() for word in words.split()}
    parts = [(n, unit.removesuffix("s") or "s") for n, unit in _AMOUNT.findall(text)]
    if not parts or _AMOUNT.sub("", text) or any(unit not in sizes for _, unit in parts):
        return None
    return sum((sizes[unit] * (1 if n[0] == "a" else float(n)) for n, unit in parts), timedelta())


def _on_the_calendar(text: str, now: datetime, after: datetime) -> datetime:
    text = re.sub(r"(?<=\d)t(?=\d)", " ", text)
    text = re.sub(r"\b(noon|midday)\b", "12:00", text).replace("midnight", "24:00")
    if (clock := _CLOCK.search(text)) is None:
        raise ValueError(f"it has no time of day; {_EXAMPLES}")
    rest, zone = _zone(text[clock.end() :])
    lapse, today = _since_midnight(clock), now.astimezone(zone).date()
    days = _days(f"{text[: clock.start()]} {rest}", today, after.astimezone(zone).date())
    # A day's time is found before its zone is, so that it holds across a change of the clocks.
    times = [(datetime.combine(day, time(), zone) + lapse).astimezone(UTC) for day in days]
    return next((each for each in times if each > after), times[-1])


def _zone(text: str) -> tuple[str, tzinfo | None]:
    """The text without the zone that ends it. None is this machine's."""
    if (found := _ZONE.search(f" {text}")) is None or re.search(r"\d-\d+-\d+$", text):
        return text, None
    rest = f" {text}"[: found.start()]
    if found["place"]:
        names = {name.lower(): name for name in available_timezones()}
        if found["place"] not in names:
            raise ValueError(f"no zone is named {found['place']}; give its offset, such as +01:00")
        return rest, ZoneInfo(names[found["place"]])
    offset = timedelta(hours=int(found["hours"] or 0), minutes=int(found["minutes"] or 0))
    return rest, timezone(-offset if found["sign"] == "-" else offset)


def _since_midnight(clock: re.Match[str]) -> timedelta:
    hour, minute = int(clock["hour"]), int(clock["minute"] or clock["dotted"] or 0)
    second = int(clock["second"] or 0)
    is_hour = 1 <= hour <= 12 if clock["half"] else (hour, minute, second) <= (24, 0, 0)
    if not is_hour or max(minute, second) > 59:
        raise ValueError(f"no clock shows {clock[0].strip()}")
    if clock["half"]:
        hour = hour % 12 + 12 * (clock["half"] == "p")
    return timedelta(hours=hour, minutes=minute, seconds=second)


def _days(text: str, today: date, first: date) -> list[date]:
    """The days that it may mean, in order."""
    text = re.sub(r"(?<=\d)(st|nd|rd|th)\b|\b(at|on|of|the|this)\b|,", " ", text)
    words = [word.rstrip(".") for word in text.split()]
    if not words:
        return [first, first + timedelta(1)]
    if words in (["today"], ["tonight"], ["tomorrow"]):
        return [today + timedelta(words == ["tomorrow"])]
    names = (n for n, name in enumerate(_WEEKDAYS) if name.startswith(words[0]))
    if (weekday := next(names, None) if len(words[0]) >= 3 else None) is None:
        return _dates(" ".join(words), first.year)
    if len(words) == 1:
        return [first + timedelta((weekday - first.weekday()) % 7 + n) for n in (0, 7)]
    days = [day for day in _dates(" ".join(words[1:]), first.year) if day.weekday() == weekday]
    if not days:
        raise ValueError(f"that date is not a {_WEEKDAYS[weekday].title()}")
    return days


def _dates(text: str, year: int) -> list[date]:
    plain = " ".join(re.sub(r"[-/.]", " ", re.sub(r"\bsept\b", "sep", text)).split())
    forms = ("%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")
    days: list[date] = []
    for written in (plain, f"{plain} {year}", f"{plain} {year + 1}"):
        readings = set()
        for form in forms:
            with suppress(ValueError):
                readings.add(datetime.strptime(written, form).date())
        if len(readings) > 1:
            raise ValueError(f"{text} could be {' or '.join(map(str, sorted(readings)))}; type one")
        days += readings
    if not days:
        raise ValueError(f"{text!r} is not a date; {_EXAMPLES}")
    return days
