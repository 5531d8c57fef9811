"""Reads key bindings in the syntax of readline's init files."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

_KEY_NAMES = {"tab": r"\t", "space": " ", "spc": " ", "esc": r"\e", "escape": r"\e", "ret": r"\r", "return": r"\r"}
_MODIFIERS = {"c": r"\C-", "control": r"\C-", "m": r"\M-", "meta": r"\M-"}
# The editor sees these keys by name, not as the bytes that a terminal sends.
_SEQUENCES = {r"\C-i": r"\t"} | {
    rf"\e{introducer}{final}": rf"\<{name}>"
    for introducer in "[O"
    for final, name in zip("ABCDHF", ("up", "down", "right", "left", "home", "end"))
}


def parse(lines: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Yield each key, as the editor spells it, with the name of its command.

    Variables, macros and conditional sections are passed over.
    """
    depth = 0
    for line in map(str.strip, lines):
        if line.startswith("$"):
            depth = max(depth + line.startswith("$if") - line.startswith("$endif"), 0)
        elif depth == 0 and not line.startswith(("#", "set ")):
            key, _, command = line.rpartition(":")
            if key and (words := command.split()) and words[0][0].isalpha():
                yield _spell(key.strip()), words[0].lower()


def _spell(key: str) -> str:
    if key.startswith('"'):
        key = key[1:-1]
    else:
        *modifiers, name = key.lower().split("-")
        key = "".join(_MODIFIERS.get(modifier, modifier) for modifier in modifiers) + _KEY_NAMES.get(name, name)
    return _SEQUENCES.get(key, key)
