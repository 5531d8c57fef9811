"""_statistics and _hmac give the oracle's results, and decimals of any length are rounded correctly."""

import hmac
import random
import sys

import _hmac
import _statistics
from support import raises

for p in 1e-300, 1e-12, 0.01, 0.3, 0.5, 0.93, 1 - 1e-15:
    print(f"{_statistics._normal_dist_inv_cdf(p, 2.0, 3.0):.13e}")
with raises(ValueError):
    _statistics._normal_dist_inv_cdf(1.0, 0.0, 1.0)

assert _hmac.compute_sha256(b"key", b"text") == _hmac.new(b"key", b"text", "sha256").digest() == hmac.digest(b"key", b"text", "sha256")
with raises(_hmac.UnknownHashError):
    _hmac.compute_digest(b"", b"", "nothing")

assert float("1" + "0" * 20_000 + "e-20000") == eval("0." + "0" * 20_000 + "1e20001") == 1.0
assert float("9007199254740993" + "0" * 900 + "e-900") == 2**53
assert float("9007199254740993" + "0" * 900 + "1e-901") == 2**53 + 2
assert str(float("-" + "0" * 1000)) == "-0.0" and float("1" * 1000 + "e" + "9" * 30) == float("inf")
rng = random.Random(1)
for _ in range(50):
    digits, shift = "".join(rng.choices("0123456789", k=rng.randrange(700, 1500))), rng.randrange(-300, 300)
    assert float(f"{digits}e-{len(digits) + shift}") == int(digits) / 10 ** (len(digits) + shift)

try:
    sys.exit((3,))
except SystemExit as error:
    assert error.code == 3
