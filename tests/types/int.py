import operator

from outcomes import outcome, show

# Values on both sides of the limits of immediate and of 64-bit ints.
EDGES = [0, 1, 2, 7, 2**31, 2**53 + 1, 2**61 - 1, 2**61, 2**62, 2**63 - 1, 2**63, 2**64, 3**90, 2**300]
EDGES += [-n for n in EDGES[1:]] + [True]

for name in "add sub mul floordiv mod truediv and_ or_ xor lt eq".split():
    for a in EDGES:
        print(name, a, [outcome(getattr(operator, name), a, b) for b in EDGES])
for a in EDGES:
    print(-a, abs(a), ~int(a), hash(a), float(a), a.bit_length(), a.bit_count(), round(a, -1), round(a, -19))
    print([(a << n, a >> n, a ** (n % 5)) for n in (0, 1, 2, 61, 63, 64, 200)], a >> 2**70)
    print([outcome(pow, a, e, m) for e in (0, 5, -1, 2**70) for m in (1, -7, 2**61 - 1, 2**89 - 1, 0)])
    print(f"{a:,} {a:#_x} {a:+030_b} {a:.3e}", outcome(divmod, a, -7), outcome(pow, a, -2))
    for order in "little", "big":
        assert int.from_bytes(a.to_bytes(40, order, signed=True), order, signed=True) == a
    print(outcome(lambda n: n.to_bytes(8, signed=True), a), outcome(a.to_bytes, 8))

assert (-1) ** (2**70 + 1) == -1
assert int(" -0x_ff ", 0) == -255
assert int("\u0663\u0664") == 34
assert True & True is True
assert type(True | 2) is int

show(
    r"""
int([])
int(1,2)
int(base=2)
int('1',1)
int('1',2**70)
int(x=1)
int(returning(__int__=1.0))
int(returning(__int__=True))
int(b'x')
int(bytearray(b'x'))
int(memoryview(b'x'))
int(inf)
int(nan)
int.__new__(bool,0)
bool(1,2)
bool(x=1)
~True
1//0
1%0
1/0
1.//0
1.%0
divmod(1.,0)
1j/0
0**-1
0.**-1
0j**-1
1<<-1
1<<2**70
1<<2**100
10**400/1
float(10**400)
pow(1,2,0)
pow(2,-1,4)
pow(1.,2,3)
pow(1j,2,3)
1e300**2
(1e300+1j)**2
abs(1.7e308+1.7e308j)
(256).to_bytes()
(-1).to_bytes()
(1).to_bytes(-1)
(1).to_bytes(1,'x')
(1).to_bytes(1,1)
(-1).to_bytes(0,signed=True)
int.from_bytes(1)
int.from_bytes('a')
int.from_bytes([256])
int.from_bytes(returning(__bytes__=1))
(1).__format__(1)
round(1,1.)
""",
    inf=float("inf"),
    nan=float("nan"),
)
print([bin(n) for n in (0, 1, 2, 255, 256, 0x1234567, 2**61 - 1, -5)])
