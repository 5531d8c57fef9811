"""Two threads enter a cycle of imports at different modules, and both finish."""

import importlib
import pathlib
import sys
import threading
import types

from support import in_parallel

sys.modules["meeting"] = types.SimpleNamespace(both=threading.Barrier(2))
for name, other in ("left", "right"), ("right", "left"):
    pathlib.Path(f"{name}.py").write_text(f"import meeting\nmeeting.both.wait()\nimport {other}\ndone = True\n")
sys.path.insert(0, ".")
importlib.invalidate_caches()

in_parallel(lambda: __import__("left"), lambda: __import__("right"))
assert sys.modules["left"].done and sys.modules["right"].done
