# gorgon only
import importlib
import os
import shlex
import subprocess
import sys
import sysconfig
import tempfile

from support import raises

with tempfile.TemporaryDirectory() as folder:
    os.mkdir(f"{folder}/fast")
    for name in "alone.abi3.so", "fast/__init__.py", "fast/core.cpython-314-x86_64-linux-gnu.so", "both.py", "both.so":
        open(f"{folder}/{name}", "w").close()
    sys.path.insert(0, folder)

    why = "is a C extension, and Gorgon runs only pure-Python modules"
    with raises(ImportError, f"cannot import 'alone': '{folder}/alone.abi3.so' {why}") as caught:
        importlib.import_module("alone")
    assert (caught.exception.name, caught.exception.path) == ("alone", f"{folder}/alone.abi3.so")
    with raises(ImportError) as caught:
        from fast import core
    assert why in str(caught.exception) and "fast.core" not in sys.modules
    with raises(ModuleNotFoundError):
        import alon

    # A compiled twin doesn't hide the source beside it.
    import both

    assert both.__file__.endswith(".py")

# Build tools are given a compiler that says why it fails.
build = subprocess.run([*shlex.split(sysconfig.get_config_var("CC")), "-c", "x.c"], capture_output=True, text=True)
assert (build.returncode, build.stderr) == (1, "Gorgon cannot use C extensions, so it builds none\n")
