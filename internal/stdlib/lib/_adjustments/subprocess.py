"""Passes -X gil on to the interpreters that multiprocessing starts."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def adjust(namespace: dict[str, Any]) -> None:
    if policy := sys._xoptions.get("gil"):
        other_options = namespace["_args_from_interpreter_flags"]
        namespace["_args_from_interpreter_flags"] = lambda: [*other_options(), "-X", f"gil={policy}"]
