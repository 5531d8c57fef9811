"""What `python -m asyncio` imports before it opens its prompt. Gorgon cannot look into another process."""

from typing import NamedTuple


class FrameInfo(NamedTuple):
    filename: str
    lineno: int
    funcname: str


class RemoteUnwinder:
    def __init__(self, pid: int, **options: bool) -> None:
        raise RuntimeError("Gorgon cannot inspect another process")
