import os
import random
import time

from support import raises

rng = random.Random(2)
layout = " ".join("%" + c for c in "a A b B c C d D e F g G H I j k l m M p r R S T u U V w W x X y Y z Z % -d _m ^a 5j".split())
for rule in "UTC0", "EST5EDT,M3.2.0,M11.1.0", "AEST-10AEDT,M10.1.0,M4.1.0/3", "IST-5:30":
    os.environ["TZ"] = rule
    time.tzset()
    print(time.tzname, time.timezone, time.altzone, time.daylight)
    for _ in range(40):
        instant = rng.randrange(10**8, 4 * 10**9)
        local = time.localtime(instant)
        assert time.mktime(local) == instant
        print(tuple(local), time.strftime(layout, local), time.ctime(instant))

assert time.gmtime(-0.5)[:6] == (1969, 12, 31, 23, 59, 59)
assert time.strptime("2024-02-29", "%Y-%m-%d").tm_yday == 60
with raises(ValueError, "month out of range"):
    time.asctime((2000, 13, 1, 0, 0, 0, 0, 1, 0))
with raises(OverflowError, "timestamp out of range for platform time_t"):
    time.gmtime(1e200)
with raises(ValueError, "sleep length must be non-negative"):
    time.sleep(-1)
