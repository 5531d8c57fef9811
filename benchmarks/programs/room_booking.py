"""Book meeting rooms across time zones: datetime, bisect, groupby, a formatted report."""
import bisect
import random
import sys
import zlib
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, timezone
from itertools import groupby
from operator import attrgetter

REQUESTS = 9000

ZONES = [timezone(timedelta(minutes=minutes)) for minutes in (0, 60, -300, 330, 540)]
OPENING = datetime(2025, 1, 6, tzinfo=UTC)


@dataclass(slots=True)
class Booking:
    start: datetime
    end: datetime
    team: str


class Clash(Exception):
    pass


class Room:
    def __init__(self, name: str) -> None:
        self.name = name
        self.bookings: list[Booking] = []

    def book(self, wanted: Booking) -> None:
        at = bisect.bisect(self.bookings, wanted.start, key=attrgetter("start"))
        for other in self.bookings[max(at - 1, 0):at + 1]:
            if other.start < wanted.end and wanted.start < other.end:
                raise Clash(other.team)
        self.bookings.insert(at, wanted)


def request(rng: random.Random) -> str:
    start = OPENING + timedelta(days=rng.randrange(300), hours=rng.randrange(8, 18), minutes=15 * rng.randrange(4))
    return f"{start.astimezone(rng.choice(ZONES)).isoformat()};{rng.choice((30, 45, 60, 120))};team{rng.randrange(12)}"


def parse(line: str) -> Booking:
    when, minutes, team = line.split(";")
    start = datetime.fromisoformat(when).astimezone(UTC)
    while start.weekday() >= 5:
        start += timedelta(days=1)
    return Booking(start, start + timedelta(minutes=int(minutes)), team)


def report(room: Room) -> list[str]:
    lines = [room.name.center(40, "=")]
    for day, bookings in groupby(room.bookings, lambda booking: booking.start.date()):
        used = timedelta()
        for booking in bookings:
            used += booking.end - booking.start
            lines.append(f"  {booking.start:%H:%M}-{booking.end:%H:%M} {booking.team:>8}")
        lines.append(f"{day:%a %d %b} (week {day.isocalendar().week}): {used}, {used / timedelta(hours=10):.0%}")
    return lines


def work(chunk: int) -> int:
    rng = random.Random(chunk)
    rooms = [Room(name) for name in ("Attic", "Library", "Garden", "Cellar")]
    lost: defaultdict[tuple[str, int], int] = defaultdict(int)
    for _ in range(REQUESTS):
        wanted = parse(request(rng))
        for room in rooms:
            try:
                room.book(wanted)
            except Clash:
                continue
            break
        else:
            lost[wanted.team, wanted.start.month] += 1
    lines = [line for room in rooms for line in report(room)]
    return zlib.crc32("\n".join([*lines, str(sorted(lost.items()))]).encode())


if __name__ == "__main__":
    with ThreadPoolExecutor(int(sys.argv[1]) if len(sys.argv) > 1 else 1) as pool:
        print("room_booking", *(f"{crc:08x}" for crc in pool.map(work, range(8))))
