"""Time zones. Needs the system's database."""
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from harness import N

paris = ZoneInfo("Europe/Paris")
stamps = [i * 2_000_003 for i in range(N)]
local = [datetime.fromtimestamp(stamp, paris) for stamp in stamps]

[datetime.fromtimestamp(stamp, paris) for stamp in stamps]
[moment.utcoffset() for moment in local]
[moment.astimezone(UTC) for moment in local]
ZoneInfo("Europe/Paris").key
ZoneInfo.no_cache("Europe/Paris").key
