import io
import pickle
import struct
import zlib
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from support import raises

YEAR_2000 = 946684800


def zone(rule, changes=(), key=None):
    """Makes a zone that is at +01:00 and +02:00 by turns, and then follows a rule."""
    periods = struct.pack(">lbblbb", 3600, 0, 0, 7200, 1, 4) + b"WIN\0SUM\0"
    header = b"TZif2" + bytes(15) + struct.pack(">6l", 0, 0, 0, len(changes), 2, 8)
    kinds = bytes(1 - i % 2 for i in range(len(changes)))
    parts = [header + struct.pack(f">{len(changes)}{size}", *changes) + kinds + periods for size in "lq"]
    return ZoneInfo.from_file(io.BytesIO(b"".join(parts) + b"\n" + rule + b"\n"), key)


changes = [YEAR_2000 + days * 86400 for days in (10, 20, 30, 40)]
for rule in b"", b"WIN-1", b"WIN-1SUM,M3.5.0,M10.5.0/3", b"WIN-1SUM,M10.1.0,M4.1.0/3", b"SUM-2WIN-1,M10.5.0,M3.5.0/1":
    for tz in zone(rule), zone(rule, changes):
        seen = []
        for hour in range(0, 24 * 366):
            if hour % 24 < 4:
                local = datetime.fromtimestamp(YEAR_2000 + 3600 * hour + 1800, tz)
                wall = datetime(2000, 1, 1, tzinfo=tz) + timedelta(hours=hour)
                seen.append((local.isoformat(), local.fold, local.tzname(), wall.dst(), wall.replace(fold=1).utcoffset()))
        print(rule, time(tzinfo=tz).utcoffset(), zlib.crc32(repr(seen).encode()))

named = zone(b"", key="Some/Where")
assert (str(named), repr(named), named.key) == ("Some/Where", "zoneinfo.ZoneInfo(key='Some/Where')", "Some/Where")
with raises(pickle.PicklingError):
    pickle.dumps(named)
with raises(ValueError, "fromutc: dt.tzinfo is not self"):
    named.fromutc(datetime.now(UTC))
with raises(ZoneInfoNotFoundError):
    ZoneInfo("No/Where")
