"""Installs the pip that lies inside Gorgon's executable, without the network."""

import os
import subprocess
import sys
import tempfile

from ensurepip import _wheel

__all__ = ["bootstrap", "version"]


def version() -> str:
    """Return the version of the pip that bootstrap() installs."""
    return _wheel.version()


def bootstrap(
    *,
    root: str | None = None,
    upgrade: bool = False,
    user: bool = False,
    altinstall: bool = False,
    default_pip: bool = False,
    verbosity: int = 0,
) -> None:
    """Install pip into this environment, or under root. Raise CalledProcessError if pip fails."""
    if altinstall and default_pip:
        raise ValueError("Cannot use altinstall and default_pip together")
    sys.audit("ensurepip.bootstrap", root)

    # The user's settings are for other installations. ENSUREPIP_OPTIONS tells pip which of its scripts to leave out.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PIP_")}
    environment["PIP_CONFIG_FILE"] = os.devnull
    if not default_pip:
        environment["ENSUREPIP_OPTIONS"] = "altinstall" if altinstall else "install"

    options = ["--no-index", "--no-cache-dir", "--disable-pip-version-check", *["--verbose"] * verbosity]
    if root:
        options.append(f"--root={root}")
    if upgrade:
        options.append("--upgrade")
    if user:
        options.append("--user")

    python = [sys.executable, "-I"] if sys.flags.isolated else [sys.executable]
    with tempfile.TemporaryDirectory() as folder:
        pip = os.path.join(_wheel.write(folder), "pip")  # a wheel of pip can run itself
        subprocess.run([*python, pip, "install", *options, "--find-links", folder, "pip"], env=environment, check=True)
