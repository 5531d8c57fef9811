import importlib
import importlib.resources
import importlib.util
import inspect
import json.decoder
import os
import pkgutil
import sys

from support import raises

# Library modules have sources, and their packages can be listed.
assert inspect.getsource(json.decoder.JSONDecodeError).startswith("class JSONDecodeError(ValueError):")
assert json.decoder.__file__.endswith("/json/decoder.py") and json.decoder.__package__ == "json"
assert json.__path__ == [os.path.dirname(json.__file__)]
print([module.name for module in pkgutil.iter_modules(json.__path__)])
assert b"JSONDecodeError" in pkgutil.get_data("json", "decoder.py")
assert "JSONDecodeError" in importlib.resources.files("json").joinpath("decoder.py").read_text()
assert importlib.util.find_spec("json.missing") is None
assert importlib.reload(json) is json
assert repr(sys) == "<module 'sys' (built-in)>"

os.makedirs("tree/branch")
for path, text in {
    "tree/__init__.py": "",
    "tree/leaf.py": "value = 1",
    "tree/branch/twig.py": "from .. import leaf\nfrom ..leaf import value",
    "tree/too_far.py": "from ... import anything",
    "colorsys.py": "hides_the_library = True",
}.items():
    with open(path, "w") as file:
        file.write(text)
sys.path.insert(0, os.getcwd())

import colorsys
import tree.branch.twig

assert colorsys.hides_the_library and tree.branch.twig.value == 1
assert __import__("tree.leaf") is tree and __import__("tree.leaf", fromlist=["value"]) is tree.leaf
with raises(ImportError, "attempted relative import beyond top-level package"):
    import tree.too_far
with raises(ImportError, "attempted relative import with no known parent package"):
    from . import anything
with raises(ModuleNotFoundError, "No module named 'tree.leaf.x'; 'tree.leaf' is not a package"):
    import tree.leaf.x
with raises(ValueError, "Empty module name"):
    __import__("")
sys.modules["blocked"] = None
with raises(ModuleNotFoundError, "import of blocked halted; None in sys.modules"):
    import blocked

# An import leaves no lock behind, so no callback of one runs at a later collection.
import _frozen_importlib
import gc

called = []
sys.setprofile(lambda frame, event, _: event == "call" and called.append(frame.f_code.co_filename))
gc.collect()
sys.setprofile(None)
assert not _frozen_importlib._module_locks and not [name for name in called if "importlib" in name]
