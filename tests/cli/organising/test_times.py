import time
from datetime import datetime

import pytest

from pencilpit.cli.organising.times import in_words, read_time
from pencilpit_client import PencilpitError

NOW = datetime.fromisoformat("2030-03-27T10:00Z")
"""A Wednesday, 11:00 in Paris, where the clocks go forward on the Sunday."""


@pytest.fixture(autouse=True)
def _in_paris():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
        time.tzset()
        yield
    time.tzset()


MEANINGS = {
    "03-27T10:00": ["now"],
    "03-27T11:30": ["in 90 minutes", "+1h30m", "1.5 hours", "in an hour and 30 mins", "5400s"],
    "03-27T16:00": ["17:00", " 5PM ", "5 p.m.", "today at 17:00:00", "wed 5.00pm", "16:00 UTC"],
    "03-27T23:00": ["midnight", "24:00", "tomorrow 12am", "0:00"],
    "03-28T08:00": ["9:00", "9am tomorrow", "Thursday, 09:00", "thurs 9 am"],
    "03-29T11:00": ["friday noon", "12pm on Fri", "29 March 12:00", "Mar 29th, 2030 at 12:00"],
    "04-03T07:00": ["wednesday 9am", "2030-04-03 09:00", "9:00 2030-04-03", "Wed 3 Apr 2030 9:00"],
    "04-13T07:00": ["13/04/2030 9:00", "4/13/2030 9am", "13.4.2030 09:00", "2030/04/13 9:00"],
    "06-01T09:00": [
        *("2030-06-01T09:00:00Z", "2030-06-01T11:00:00.000+02:00", "2030-06-01 04:00 -0500"),
        *("1 June 12:00 UTC+3", "june 1 5am America/New_York", "2030-06-01 9:00 gmt"),
    ],
}


@pytest.mark.parametrize(("typed", "meant"), [(t, m) for m, ts in MEANINGS.items() for t in ts])
def test_a_time_is_read_as_people_type_it(typed, meant):
    assert read_time(typed, NOW) == datetime.fromisoformat(f"2030-{meant}Z")


def test_a_date_that_has_passed_this_year_is_the_next_years():
    assert read_time("15 jan 9:00 utc", NOW) == datetime.fromisoformat("2031-01-15T09:00Z")


def test_a_closing_time_with_no_date_follows_the_start():
    start = read_time("friday 9am", NOW)
    assert in_words(read_time("5pm", NOW, start)) == "Fri 29 Mar 2030, 17:00 CET"


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("01/02/2031 9:00", "could be 2031-01-02 or 2031-02-01"),
        ("friday", "no time of day"),
        ("2030-06-01", "no time of day"),
        ("5", "no time of day"),
        ("", "no time of day"),
        ("25:00", "no clock shows 25:00"),
        ("13pm", "no clock shows 13pm"),
        ("30 feb 9:00", "not a date"),
        ("9:00 EST", "not a date"),
        ("next friday 9:00", "not a date"),
        ("monday 29 March 2030 9:00", "not a Monday"),
        ("9:00 Mars/Olympus", "no zone is named"),
        ("in 99999999999 weeks", "Cannot read"),
    ],
)
def test_a_time_that_is_unclear_is_refused_with_the_reason(typed, why):
    with pytest.raises(PencilpitError, match=why):
        read_time(typed, NOW)
