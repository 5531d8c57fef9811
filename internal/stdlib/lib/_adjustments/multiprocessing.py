"""Makes spawn the only start method, since Go cannot fork."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn


class _Contexts(dict[str, object]):
    def __missing__(self, method: str) -> NoReturn:
        if method in ("fork", "forkserver"):
            raise ValueError(f"the {method!r} start method is not available in Gorgon; use 'spawn'")
        raise KeyError(method)


def adjust(namespace: dict[str, Any]) -> None:
    context = namespace["context"]
    spawn = context._concrete_contexts["spawn"]
    context._concrete_contexts = _Contexts(spawn=spawn)
    context._default_context._default_context = spawn
