"""Names Gorgon, where the module takes any unknown implementation for CPython."""


def python_implementation() -> str:
    """Return the name of the Python implementation."""
    return "Gorgon"


def adjust(namespace: dict[str, object]) -> None:
    namespace["python_implementation"] = python_implementation
