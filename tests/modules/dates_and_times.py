"""Prints what the datetime module makes of seeded dates, times, lengths and ISO 8601 text."""

import os
import pickle
import random
import time as clock
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo

from support import raises

rng = random.Random(6)


def show(*functions):
    for function in functions:
        try:
            print(repr(function()))
        except (ValueError, OverflowError, TypeError, ZeroDivisionError) as error:
            print(type(error).__name__)


class Summer(tzinfo):
    def dst(self, moment):
        return timedelta(hours=1 if moment and 4 <= moment.month <= 9 else 0)

    def utcoffset(self, moment):
        return timedelta(hours=-3) + self.dst(moment)

    def tzname(self, moment):
        return "100%"

    def __repr__(self):
        return "Summer()"


ZONES = [None, UTC, timezone(timedelta(seconds=-3601, microseconds=5)), timezone(timedelta(hours=9), "East"), Summer()]


def length():
    names = rng.sample(["days", "seconds", "microseconds", "milliseconds", "minutes", "hours", "weeks"], 2)
    return timedelta(**{name: rng.choice([0, 0.5, -2.5, rng.randint(-(10**8), 10**8), rng.random()]) for name in names})


def moment():
    day = date.fromordinal(rng.randint(800, 3_650_000))
    fields = rng.randrange(24), rng.randrange(60), rng.choice([0, 59]), rng.choice([0, 1000, 999_999])
    return datetime.combine(day, time(*fields, rng.choice(ZONES), fold=rng.randrange(2)))


def exercise(a, b, x, y, factor):
    show(lambda: (x, str(x), x.total_seconds(), -x, abs(x), x < y), lambda: x + y, lambda: divmod(x, y), lambda: x / y)
    show(lambda: x * factor, lambda: x / factor, lambda: x // factor)
    show(lambda: a + x, lambda: a.date() - x, lambda: a - b, lambda: a < b, lambda: a.timetz() <= b.timetz())
    show(a.timetz, a.isocalendar, a.ctime, a.timetuple, a.utctimetuple, a.timestamp, lambda: a.astimezone(b.tzinfo))
    print(a, a.isoformat("é", "milliseconds"), f"{a:%Y %G %C %F %j %H:%M %f %z %:z %Z %%}", pickle.dumps(a.date()))
    assert datetime.fromisoformat(a.isoformat()) == a == pickle.loads(pickle.dumps(a))
    assert date.fromisocalendar(*a.isocalendar()) == a.date()
    assert a.tzinfo is None or hash(a) == hash(a.astimezone(UTC))


os.environ["TZ"] = "EST5EDT,M3.2.0,M11.1.0"
clock.tzset()
for _ in range(300):
    exercise(
        moment().replace(year=rng.randint(1971, 9000), day=28), moment(), length(), length(), rng.choice([0, -3, 0.3])
    )

# The hours that are skipped and repeated.
for start in datetime(2021, 3, 14, 1), datetime(2021, 11, 7, 0):
    for minutes in range(0, 180, 30):
        for fold in 0, 1:
            local = (start + timedelta(minutes=minutes)).replace(fold=fold)
            print(local.timestamp(), local.astimezone(), repr(datetime.fromtimestamp(local.timestamp() + 0.25)))

for day in "2024-02-29 20240229 2020-W53 2020-W53-7 2020W53 2020W537 2021-W53-1 2023-02-29 2024-0229".split():
    for rest in ["", "T12", " 1230", "-12:30:45,1234567Z", "T123045.5-0130", "T24:00", "T12:3045", "T12:30:45 +01:00"]:
        show(lambda text=day + rest: datetime.fromisoformat(text))

with raises(ValueError, "day 29 must be in range 1..28 for month 2 in year 2023"):
    date(2023, 2, 29)
with raises(OverflowError, "date value out of range"):
    date.max + timedelta(1)
