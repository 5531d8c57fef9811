"""Makes spawn the only start method, since Go cannot fork.

The other contexts still exist, because their locks and queues work within one process, and code uses them to probe
for semaphores.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _require_spawn(method: str | None) -> None:
    if method in ("fork", "forkserver"):
        raise ValueError(f"the {method!r} start method is not available in Gorgon; use 'spawn'")


def adjust(namespace: dict[str, Any]) -> None:
    context = namespace["context"]
    default = context._default_context
    set_any_start_method = context.DefaultContext.set_start_method

    def get_all_start_methods(self: object) -> list[str]:
        """Returns a list of the supported start methods, default first."""
        return ["spawn"]

    def set_start_method(self: object, method: str | None, force: bool = False) -> None:
        _require_spawn(method)
        set_any_start_method(self, method, force)

    default._default_context = context._concrete_contexts["spawn"]
    for function in get_all_start_methods, set_start_method:
        setattr(context.DefaultContext, function.__name__, function)
        namespace[function.__name__] = getattr(default, function.__name__)
    for process_class in context.ForkProcess, context.ForkServerProcess:
        process_class._Popen = staticmethod(lambda process: _require_spawn(process._start_method))
