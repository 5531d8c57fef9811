"""Packs the embedded pip, which is an installed copy, back into a wheel."""

import _bundled_pip
import base64
import hashlib
import os
import zipfile

_LEFT_BY_INSTALLER = (".dist-info/INSTALLER", ".dist-info/RECORD", ".dist-info/REQUESTED")
_WINDOWS_LAUNCHER = ".exe.gz"


def version() -> str:
    metadata = next(name for name in _bundled_pip.names() if name.endswith(".dist-info/METADATA"))
    return metadata.removeprefix("pip-").removesuffix(".dist-info/METADATA")


def write(folder: str) -> str:
    """Write the wheel into a folder, and return its path."""
    release = f"pip-{version()}"
    path = os.path.join(folder, f"{release}-py3-none-any.whl")
    record_name = f"{release}.dist-info/RECORD"
    record = [f"{record_name},,\n"]
    with zipfile.ZipFile(path, "w") as wheel:
        for name in _bundled_pip.names():
            if name.startswith("pip") and not name.endswith((*_LEFT_BY_INSTALLER, _WINDOWS_LAUNCHER)):
                data = _bundled_pip.read(name)
                wheel.writestr(zipfile.ZipInfo(name), data)
                digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
                record.append(f"{name},sha256={digest},{len(data)}\n")
        wheel.writestr(zipfile.ZipInfo(record_name), "".join(record))
    return path
