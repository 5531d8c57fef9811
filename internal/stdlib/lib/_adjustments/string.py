"""Lets threads use their first Template at once. The slower would try to compile the other's compiled pattern."""

import _thread

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def adjust(module: dict[str, Any]) -> None:
    lock = _thread.RLock()

    def get_pattern(descriptor: object, _template: object, cls: Any = None) -> object:
        if cls is None:
            return descriptor
        with lock:
            pattern = vars(cls).get("pattern", descriptor)
            return cls._compile_pattern() if pattern is descriptor else pattern

    type(module["_TemplatePattern"]).__get__ = get_pattern
