"""Leaves out pythonapi, as PyPy does. Packages such as dill look for it to learn whether there is a C API."""


def adjust(namespace: dict[str, object]) -> None:
    del namespace["pythonapi"]
