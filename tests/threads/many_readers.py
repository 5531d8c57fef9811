"""Threads that wait on a descriptor need none of their own."""

import os
import resource
import time

from support import in_parallel

READERS = 200
r, w = os.pipe()
resource.setrlimit(resource.RLIMIT_NOFILE, (70, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
results = in_parallel(*[lambda: os.read(r, 1)] * READERS, lambda: time.sleep(0.05) or os.write(w, b"x" * READERS))
assert results == [b"x"] * READERS + [READERS]
