"""The lines that input() has read, and the files that keep them."""

import os

type _Path = str | bytes | os.PathLike[str] | os.PathLike[bytes]

lines: list[str] = []
_file_limit = -1


def add_history(string: str, /) -> None:
    """Add a line to the history."""
    lines.append(string)


def clear_history() -> None:
    """Forget all lines."""
    lines.clear()


def get_current_history_length() -> int:
    """Return the number of lines in the history."""
    return len(lines)


def get_history_item(index: int, /) -> str | None:
    """Return a line, counting from 1, or None."""
    return lines[index - 1] if 1 <= index <= len(lines) else None


def remove_history_item(pos: int, /) -> None:
    """Remove a line, counting from 0."""
    del lines[_existing(pos)]


def replace_history_item(pos: int, line: str, /) -> None:
    """Replace a line, counting from 0."""
    lines[_existing(pos)] = line


def get_history_length() -> int:
    """Return how many lines a history file keeps; a negative number means all."""
    return _file_limit


def set_history_length(length: int, /) -> None:
    """Set how many lines a history file keeps; a negative number means all."""
    global _file_limit
    _file_limit = length


def read_history_file(filename: _Path | None = None, /) -> None:
    """Add the lines of a file, by default ~/.history."""
    lines.extend(_read(_path(filename)))


def write_history_file(filename: _Path | None = None, /) -> None:
    """Replace a file, by default ~/.history, with the history."""
    _write(_path(filename), lines)


def append_history_file(nelements: int, filename: _Path | None = None, /) -> None:
    """Add the last lines of the history to a file that exists, by default ~/.history."""
    if nelements < 0:
        raise ValueError("nelements must be positive")
    path = _path(filename)
    with open(os.open(path, os.O_WRONLY | os.O_APPEND), "wb") as file:
        file.write(_encode(_last(nelements, lines)))
    if _file_limit >= 0:
        _write(path, _read(path))


def _existing(position: int) -> int:
    if position < 0:
        raise ValueError("History index cannot be negative")
    if position >= len(lines):
        raise ValueError(f"No history item at position {position}")
    return position


def _path(filename: _Path | None) -> _Path:
    return os.path.expanduser("~/.history") if filename is None else filename


def _last(count: int, entries: list[str]) -> list[str]:
    return entries if count < 0 else entries[max(len(entries) - count, 0) :]


def _encode(entries: list[str]) -> bytes:
    return os.fsencode("".join(entry + "\n" for entry in entries))


def _read(path: _Path) -> list[str]:
    with open(path, "rb") as file:
        return [os.fsdecode(line) for line in file.read().splitlines() if line]


def _write(path: _Path, entries: list[str]) -> None:
    data = _encode(_last(_file_limit, entries))
    # Only its owner may read a new file, since people type secrets.
    with open(path, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(data)
