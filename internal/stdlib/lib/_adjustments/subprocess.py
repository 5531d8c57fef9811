"""Passes -X gil and -X jit on to the interpreters that multiprocessing starts."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def adjust(namespace: dict[str, Any]) -> None:
    options = [f"-X{name}={value}" for name in ("gil", "jit") if isinstance(value := sys._xoptions.get(name), str)]
    other_options = namespace["_args_from_interpreter_flags"]
    namespace["_args_from_interpreter_flags"] = lambda: other_options() + options
