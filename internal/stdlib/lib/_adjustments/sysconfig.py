"""Reports Gorgon's configuration in place of the pinned CPython's."""


def adjust(namespace: dict[str, object]) -> None:
    namespace["_get_sysconfigdata_name"] = lambda: "_sysconfigdata_gorgon"
