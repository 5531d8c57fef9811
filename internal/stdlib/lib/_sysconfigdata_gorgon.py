"""The build configuration that sysconfig reports."""

build_time_vars: dict[str, str | int] = {}
