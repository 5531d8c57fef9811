# gorgon only
"""The platform module describes Gorgon."""

import platform

assert platform.python_implementation() == "Gorgon"
assert platform.libc_ver() == ("", "")
assert "with" not in platform.platform()

with open("program", "wb") as file:
    file.write(b"\0GLIBC_2.17\0")
assert platform.libc_ver("program") == ("glibc", "2.17")
