"""codecs, binascii and unicodedata."""
import base64
import binascii
import unicodedata

from harness import N

plain = "plain text" * N
latin = "d\u00e9j\u00e0 vu, " * N
wide = "\u65e5\u672c\u8a9e text " * N
data = plain.encode()
encoded = {name: latin.encode(name) for name in ("utf-8", "latin-1", "utf-16", "cp1252")}
armored, hexed = base64.b64encode(data), binascii.hexlify(data)
decomposed = unicodedata.normalize("NFD", latin)

plain.encode("ascii")
wide.encode("utf-8")
wide.encode("utf-16")
wide.encode("ascii", "replace")
wide.encode("unicode_escape")
latin.encode("latin-1")
latin.encode("cp1252")
data.decode("ascii")
encoded["utf-8"].decode("utf-8")
encoded["latin-1"].decode("latin-1")
encoded["utf-16"].decode("utf-16")
encoded["cp1252"].decode("cp1252")
base64.b64encode(data)
base64.b64decode(armored)
binascii.hexlify(data)
binascii.unhexlify(hexed)
binascii.crc32(data)
unicodedata.normalize("NFD", latin)
unicodedata.normalize("NFC", decomposed)
unicodedata.normalize("NFKC", wide)
[unicodedata.category(c) for c in latin]
unicodedata.east_asian_width("\u65e5")
unicodedata.name("\u00e9")
unicodedata.lookup("GREEK SMALL LETTER ALPHA")
