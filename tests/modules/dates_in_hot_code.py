"""The short ways through datetime and decimal give what the general ones do, in code that runs often."""

import random
import zlib
from datetime import UTC, date, datetime, timedelta, timezone
from decimal import ROUND_FLOOR, ROUND_HALF_UP, Decimal, Inexact, localcontext

rng = random.Random(5)
zones = [None, UTC, timezone(timedelta(hours=5, minutes=30)), timezone(timedelta(seconds=-3601))]


def attempt(function, *args):
    try:
        return function(*args)
    except (ArithmeticError, TypeError, ValueError) as error:
        return type(error).__name__


def report(name, results):
    print(name, zlib.crc32(repr(results).encode()))


def moment():
    start = rng.choice([datetime.min, datetime(2024, 2, 27), datetime(9999, 12, 25)])
    return (start + timedelta(seconds=rng.uniform(0, 6 * 86400))).replace(tzinfo=rng.choice(zones))


def calendar(a, b, step):
    return (
        a.year, a.month, a.day, a.hour, a.minute, a.second, a.weekday(), a.isocalendar(), a.date() - b.date(), a == b,
        a.date() < b.date(), step.total_seconds(), step.days, step.seconds, str(step), step / 7, step + step - step,
        f"{a:%Y %y %m %d %j %F %H %I %p %M %S %f %T %a %A %b %B %% %z}",
    )  # fmt: skip


operations = [
    lambda a, b, step: a + step, lambda a, b, step: a - step, lambda a, b, step: a - b, lambda a, b, step: a <= b,
    lambda a, b, step: a.date() + step, lambda a, b, step: a.date() - step, calendar,
    lambda a, b, step: a.tzinfo and b.tzinfo and a.astimezone(b.tzinfo),
    lambda a, b, step: datetime.fromtimestamp(step.total_seconds() * 3e5, b.tzinfo or UTC),
]  # fmt: skip
cases = [(moment(), moment(), timedelta(hours=rng.uniform(-200, 200), microseconds=rng.randrange(9) / 2)) for _ in range(3000)]
for number, operation in enumerate(operations):
    report(f"operation {number}", [attempt(operation, *case) for case in cases])
report("sorted", sorted(a for a, _, _ in cases if a.tzinfo))

formats = ["%Y-%m-%d %H:%M:%S", "%d/%b/%Y:%H:%M:%S %z", "%y%m%d%H%M", "%Y-%m-%dT%H:%M:%S.%f%z", "%Y %d %m%f%S"]
parsed = []
for a, _, _ in cases:
    form = rng.choice(formats)
    text = list(a.strftime(form))
    if rng.random() < 0.5:
        text[rng.randrange(len(text))] = rng.choice(["", "0", "6", "9", " ", "Z", ":"])
    parsed += [attempt(cls.strptime, "".join(text), form) for cls in (datetime, date)]
report("strptime", parsed)


def number():
    return Decimal(rng.randint(-1, 1) * rng.randrange(10 ** rng.randrange(1, 22))).scaleb(rng.randint(-12, 8))


def arithmetic(x, y):
    return x + y, x - y, x * y, x + 3, x < y, x == y, x >= 0, x.quantize(Decimal("0.01"), ROUND_HALF_UP), x / y


pairs = [(number(), number()) for _ in range(3000)]
for settings in {}, {"prec": 5, "rounding": ROUND_FLOOR}, {"prec": 50}, {"traps": [Inexact]}:
    with localcontext(**settings) as context:
        report("decimal", [attempt(arithmetic, x, y) for x, y in pairs])
        print(sorted(signal.__name__ for signal, met in context.flags.items() if met))
report("sorted", [sorted(x for x, _ in pairs), sorted(Decimal(rng.randint(-99, 99)) / 4 for _ in range(500))])
