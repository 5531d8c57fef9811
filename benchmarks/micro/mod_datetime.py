"""datetime and time."""
import time
from datetime import UTC, date, datetime, timedelta

from harness import N

moment, day, step = datetime(2024, 3, 12, 10, 30, 15), date(2024, 3, 12), timedelta(hours=5)
aware = moment.replace(tzinfo=UTC)
moments = [moment + step * (i * 7919 % 1009) for i in range(N)]

datetime(2024, 3, 12, 10, 30)
timedelta(days=1, seconds=30)
moment + step
moment - moment
step * 3
step.total_seconds()
day.weekday()
day.isocalendar()
moment.date()
moment.year
moment.replace(hour=0)
moment.isoformat()
str(day)
moment.strftime("%Y-%m-%d %H:%M:%S")
datetime.fromisoformat("2024-03-12T10:30:15+01:00")
datetime.strptime("12/03/2024 10:30", "%d/%m/%Y %H:%M")
datetime.fromtimestamp(1710239415, UTC)
aware.timestamp()
datetime.now() < moment
sorted(moments)
len({m.date() for m in moments})
time.monotonic() < 0
time.gmtime(1710239415)
