"""A size that the machine cannot grant raises MemoryError."""

import resource
import sys

from support import raises

if sys.platform == "linux":
    with open("/proc/self/statm") as statm:
        used = int(statm.read().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (used + (2 << 30), resource.getrlimit(resource.RLIMIT_AS)[1]))
    for make in bytes, bytearray, "x".__mul__, b"x".ljust:
        with raises(MemoryError):
            make(10**10)
