"""The build configuration that sysconfig reports."""

import sys

_version = f"{sys.version_info.major}.{sys.version_info.minor}"
_abi = f"{sys.implementation.cache_tag}{sys.abiflags}-{sys.platform}"
# A package whose C parts are optional goes on without them when the compiler fails.
_no_compiler = "sh -c 'echo Gorgon cannot use C extensions, so it builds none >&2; exit 1'"

build_time_vars: dict[str, str | int] = {
    **dict.fromkeys(["AR", "CC", "CXX", "LDCXXSHARED", "LDSHARED"], _no_compiler),
    **dict.fromkeys(["ARFLAGS", "CCSHARED", "CFLAGS"], ""),
    "ABIFLAGS": sys.abiflags,
    "BINDIR": sys.executable.rpartition("/")[0],
    "EXE": "",
    "EXT_SUFFIX": f".{_abi}.so",
    "LDVERSION": _version + sys.abiflags,
    "MACHDEP": sys.platform,
    "Py_DEBUG": 0,
    "Py_ENABLE_SHARED": 0,
    "Py_GIL_DISABLED": 1,
    "Py_HASH_ALGORITHM": 0,
    "SHLIB_SUFFIX": ".so",
    "SIZEOF_LONG": 8,
    "SIZEOF_SIZE_T": 8,
    "SIZEOF_VOID_P": 8,
    "SOABI": _abi,
    "TZPATH": "/usr/share/zoneinfo:/usr/lib/zoneinfo:/usr/share/lib/zoneinfo:/etc/zoneinfo",
    "VERSION": _version,
    "WITH_DOC_STRINGS": 0,
    "exec_prefix": sys.base_exec_prefix,
    "prefix": sys.base_prefix,
}
