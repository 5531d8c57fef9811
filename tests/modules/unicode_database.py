"""The unicodedata module, for both versions of Unicode."""

import unicodedata

from support import raises

PROPERTIES = "category bidirectional combining east_asian_width mirrored decomposition".split()
OPTIONAL = "name decimal digit numeric".split()

for database in unicodedata, unicodedata.ucd_3_2_0:
    print(database.unidata_version)
    for character in map(chr, [*range(0, 0x3400, 37), *range(0x3400, 0x110000, 4099)]):
        print(*(getattr(database, name)(character) for name in PROPERTIES), end=" ")
        print(*(getattr(database, name)(character, None) for name in OPTIONAL))

assert unicodedata.lookup("latin small letter a with grave") == "à"
assert unicodedata.lookup("TANGUT IDEOGRAPH-18D08") == "\U00018d08"
assert unicodedata.normalize("NFKC", "ﬁa\u0300") == "fià"
assert not unicodedata.is_normalized("NFD", "à")
with raises(KeyError):
    unicodedata.lookup("no such name")
with raises(ValueError, "not a digit"):
    unicodedata.digit("a")
with raises(ValueError, "invalid normalization form"):
    unicodedata.normalize("NFX", "a")
