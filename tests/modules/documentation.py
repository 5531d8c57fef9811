# gorgon only: the texts are Gorgon's own
import array
import datetime
import io
import math
import pathlib
import posix
import pydoc
import re
import socket
import sys
import time

for owner in str, bytes, bytearray, int, list, dict, math, time, posix, array.array, datetime.datetime, re.Pattern, io.BytesIO:
    assert owner.__doc__, owner
    for name in dir(owner):
        member = getattr(owner, name)
        assert name.startswith("_") or not callable(member) or member.__doc__, (owner, name)
assert "".strip.__doc__ == str.strip.__doc__ != str.lstrip.__doc__
assert socket.socket.recv.__doc__ and sys.exit.__doc__ and int.__add__.__doc__ == "Return self+value."

helper = pydoc.Helper()
for topic in *helper.keywords, *helper.topics:
    if (helper.keywords | helper.topics)[topic]:
        assert "https://docs.python.org/" in helper._gettopic(topic)[0], topic
assert "body" in pathlib.Path(pydoc.__file__).with_name("pydoc_data").joinpath("_pydoc.css").read_text()
