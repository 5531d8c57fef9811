"""Every public standard module imports, except those that docs/differences.md says are missing."""

import importlib
import os
import pathlib
import pkgutil
import re
import sys
import warnings

# Importing these opens a browser or prints a poem.
EAGER = {"antigravity", "this"}
OF_OTHER_SYSTEMS = {
    "msvcrt", "nt", "winreg", "winsound", "asyncio.windows_events", "asyncio.windows_utils", "encodings.mbcs",
    "encodings.oem", "multiprocessing.popen_spawn_win32",
}  # fmt: skip


def failures(names):
    for name in names:
        if name in EAGER | OF_OTHER_SYSTEMS or name.rpartition(".")[2].startswith("_"):
            continue
        try:
            module = importlib.import_module(name)
        except ImportError:
            yield name
        else:
            yield from failures(info.name for info in pkgutil.iter_modules(getattr(module, "__path__", []), name + "."))


public = sorted(name for name in sys.stdlib_module_names if not name.startswith("_") and name != "gorgon")
print(public)
if sys.implementation.name == "gorgon":
    warnings.simplefilter("ignore", DeprecationWarning)
    page = pathlib.Path(os.path.dirname(__file__), "../../docs/differences.md").read_text()
    table = page.partition("## Missing modules")[2].partition("\n## ")[0]
    documented = {name for row in re.findall(r"(?m)^\|([^|]*)", table) for name in re.findall(r"`(.+?)`", row)}
    assert set(failures(public)) == documented, sorted(set(failures(public)) ^ documented)
