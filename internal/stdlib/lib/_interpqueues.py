"""The operations behind the queues of concurrent.interpreters.

An item is a copy, so it outlives the interpreter that has put it, and is never unbound.
"""

import _family
from _family import QueueError as QueueError
from _family import QueueNotFoundError as QueueNotFoundError

from _parcels import pack, unpack

_Empty: type[Exception] = QueueError
_Full: type[Exception] = QueueError


def _register_heap_types(queuetype: type, emptyerror: type[Exception], fullerror: type[Exception]) -> None:
    global _Empty, _Full
    _Empty, _Full = emptyerror, fullerror


def create(maxsize: int, unboundop: int = -1, fallback: int = -1) -> int:
    return _family.create_queue(maxsize, unboundop)


def list_all() -> list[tuple[int, int, int]]:
    return [(qid, *get_queue_defaults(qid)) for qid in _family.queue_ids()]


def bind(qid: int) -> None:
    _family.hold_queue(qid, 1)


def release(qid: int) -> None:
    _family.hold_queue(qid, -1)


def get_count(qid: int) -> int:
    return _family.describe_queue(qid)[0]


def get_maxsize(qid: int) -> int:
    return _family.describe_queue(qid)[1]


def get_queue_defaults(qid: int) -> tuple[int, int]:
    return _family.describe_queue(qid)[2], -1


def is_full(qid: int) -> bool:
    count, limit, _ = _family.describe_queue(qid)
    return 0 < limit <= count


def put(qid: int, obj: object, unboundop: int = -1, fallback: int = -1) -> None:
    if is_full(qid) or not _family.put(qid, pack(obj)):
        raise _Full(f"queue {qid} is full")


def get(qid: int) -> tuple[object, None]:
    if (data := _family.get(qid)) is None:
        raise _Empty(f"queue {qid} is empty")
    return unpack(data), None
