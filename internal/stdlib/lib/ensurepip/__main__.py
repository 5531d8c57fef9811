"""The command line of ensurepip."""

import argparse
import subprocess
import sys

import ensurepip


def main() -> None:
    parser = argparse.ArgumentParser(description=ensurepip.__doc__)
    add = parser.add_argument
    add("--version", action="version", version=f"pip {ensurepip.version()}", help="print pip's version and exit")
    add("-v", "--verbose", action="count", default=0, dest="verbosity", help="say more; may be repeated")
    add("-U", "--upgrade", action="store_true", help="replace an older pip")
    add("--user", action="store_true", help="install into the user's site-packages")
    add("--root", help="install as if this folder were /")
    scripts = parser.add_mutually_exclusive_group()
    scripts.add_argument("--altinstall", action="store_true", help="leave out the pip3 script")
    scripts.add_argument("--default-pip", action="store_true", help="add the pip script")
    try:
        ensurepip.bootstrap(**vars(parser.parse_args()))
    except subprocess.CalledProcessError as error:
        sys.exit(error.returncode)  # pip has said why


if __name__ == "__main__":
    main()
