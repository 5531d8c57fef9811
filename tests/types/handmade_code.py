# gorgon only: CPython trusts bytecode, and crashes on these.
"""Damaged and hand-made code gives an exception or runs, but never harms the runtime.

An argument sets the number of mutants of each function.
"""

import dis
import marshal
import random
import sys
import warnings
from types import CodeType, FunctionType

from support import raises

SAMPLES = """
def calls(a, b=2, *c):
    return max(a, *c, key=lambda x: x + b, **{"default": f"{a!r:>{b}}"}), t"{a}", [a, b][::-1]

def containers(a, b=(1, 2, 3)):
    first, *rest = b
    table = {x: [y for y in b if y < x] for x in rest}
    table[first] = {a, *b}
    table[first] |= {5}
    del first
    return table, any(x in table for x in b), "ab"[a:]

def handlers(a):
    try:
        with memoryview(b"a") as view:
            view[a]
    except* IndexError as error:
        a = error
    finally:
        a = None

def patterns(a):
    match [a, {"k": a}]:
        case [int(x) | str(x), {"k": 1, **rest}] if x:
            return x, rest

def definitions(a):
    class C[T: int](dict):
        size: int = a
        def get(self, key=a, *, other=1):
            return super().get(key)
    type Alias = C
    from sys import maxsize
    return C().get(), C.__annotations__, Alias.__value__

def generator(a):
    a += yield from (1, 2)
    yield a

async def coroutine(a):
    async def items():
        yield a
    return [x async for x in items()]
"""

OPS = [op for op in dis.opmap.values() if op <= dis.opmap["RESUME"]]
# These stay as they are, since a change could make an endless loop.
LOOPING = {dis.opmap[name] for name in ("JUMP_BACKWARD", "JUMP_BACKWARD_NO_INTERRUPT", "EXTENDED_ARG", "FOR_ITER", "SEND")}


def mutate(code, generator):
    inner = [i for i, value in enumerate(code.co_consts) if isinstance(value, CodeType)]
    constants = list(code.co_consts)
    if inner and generator.random() < 0.3:
        i = generator.choice(inner)
        constants[i] = mutate(constants[i], generator)
        return code.replace(co_consts=tuple(constants))
    data = bytearray(code.co_code)
    offsets = [i.offset for i in dis.get_instructions(code) if i.opcode not in LOOPING]
    at, other = generator.choice(offsets), generator.choice(offsets)
    match generator.randrange(6):
        case 0:
            data[at + 1] = generator.randrange(6)
        case 1:
            data[at : at + 2], data[other : other + 2] = data[other : other + 2], data[at : at + 2]
        case 2 if constants:
            constants[generator.randrange(len(constants))] = generator.choice([None, 1.5, (), ("a", 1), {}, code, []])
        case 3:
            return code.replace(co_flags=code.co_flags ^ 1 << generator.randrange(10))
        case _:
            data[at] = generator.choice([op for op in OPS if op not in LOOPING])
    return code.replace(co_code=bytes(data), co_consts=tuple(constants))


def run(function):
    result = function(1)
    if hasattr(result, "send"):
        for _ in range(5):
            repr(result.send(None))
    repr(result)


warnings.simplefilter("ignore")
samples = {}
exec(SAMPLES, {}, samples)
count = int(sys.argv[1]) if len(sys.argv) > 1 else 300
sys.unraisablehook = sys.displayhook = lambda _: None
for name, sample in samples.items():
    outcomes = set()
    for seed in range(count):
        try:
            code = mutate(sample.__code__, random.Random(seed))
            run(FunctionType(code, {}, name, sample.__defaults__))
        except Exception as error:
            outcomes.add(type(error))
    assert SystemError in outcomes and len(outcomes) > 2, (name, outcomes)

code = (lambda: None).__code__
with raises(SystemError):
    eval(code.replace(co_code=bytes([dis.opmap["PUSH_NULL"], 0, dis.opmap["RETURN_VALUE"], 0])))
with raises(SystemError):
    eval(code.replace(co_consts=()))

data, generator, refused = marshal.dumps(samples["definitions"].__code__), random.Random(0), 0
for _ in range(10 * count):
    damaged = bytearray(data)
    damaged[generator.randrange(len(data))] = generator.randrange(256)
    try:
        code = marshal.loads(damaged)
        repr(code), hash(code), list(code.co_positions()), list(code.co_lines()), code.replace()
    except Exception:
        refused += 1
assert refused > 0
