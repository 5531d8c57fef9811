"""Codec look-up, error handlers and character maps."""

import codecs

from support import raises


def search(name):
    if name == "back_wards":
        return codecs.CodecInfo(
            lambda s, _="": (s[::-1].encode(), len(s)), lambda b, _="": (bytes(b)[::-1].decode(), len(b))
        )
    return None


codecs.register(search)
assert "abc".encode("Back_Wards") == b"cba"
assert str(b"abc", "back_wards") == "cba"
codecs.unregister(search)
with raises(LookupError, "unknown encoding: back_wards"):
    "abc".encode("back_wards")
with raises(LookupError, "'hex' is not a text encoding; use codecs.decode() to handle arbitrary codecs"):
    b"00".decode("hex")

codecs.register_error("span", lambda error: (f"<{error.start}:{error.end}>", error.end))
assert "aé€b".encode("ascii", "span") == b"a<1:3>b"
assert b"a\xe2\x82b".decode("utf-8", "span") == "a<1:3>b"
codecs.register_error("too far", lambda error: ("", 9))
with raises(IndexError, "position 9 from error handler out of bounds"):
    "é".encode("ascii", "too far")
with raises(LookupError, "unknown error handler name 'missing'"):
    b"\xff".decode("ascii", "missing")

for encoding in "utf-8 utf-8-sig utf-7 utf-16 utf-32-be latin-1 cp1252 cp437 koi8-r unicode-escape".split():
    for errors in "strict ignore replace backslashreplace xmlcharrefreplace namereplace surrogateescape".split():
        try:
            encoded = "aé€я😀\udc80".encode(encoding, errors)
            print(encoding, errors, encoded, ascii(encoded.decode(encoding, "replace")))
        except UnicodeError as error:
            print(encoding, errors, ascii(error))

decoder = codecs.getincrementaldecoder("utf-16")()
assert "".join(decoder.decode(bytes([byte])) for byte in "a😀".encode("utf-16")) == "a😀"
assert codecs.charmap_decode(b"\0\1\2", "replace", {0: "xy", 1: 0x20AC}) == ("xy€\ufffd", 3)
assert "bücher.example".encode("idna") == b"xn--bcher-kva.example"
assert codecs.replace_errors(UnicodeTranslateError("abc", 0, 2, "")) == ("\ufffd\ufffd", 2)
