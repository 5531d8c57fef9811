"""Time-based UUIDs differ, however many threads make them at once."""

import time
import uuid

from support import in_parallel

made = []
in_parallel(*[lambda: made.extend([uuid.uuid1() for _ in range(2000)])] * 4)
assert len(set(made)) == 8000
assert {(u.version, u.variant) for u in made} == {(1, uuid.RFC_4122)}
epoch = uuid.UUID("13814000-1dd2-11b2-8000-000000000000")
assert abs((made[0].time - epoch.time) / 10**7 - time.time()) < 3600
