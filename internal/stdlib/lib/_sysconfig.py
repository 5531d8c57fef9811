"""The settings of the build that sysconfig cannot find in a file."""


def config_vars() -> dict[str, int]:
    return {"Py_GIL_DISABLED": 1, "Py_DEBUG": 0}
