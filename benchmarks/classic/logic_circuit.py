"""An accumulator built of logic gates, simulated by propagating changes along its wires."""
import random
import sys
import zlib
from abc import ABC, abstractmethod
from collections import deque
from concurrent.futures import ThreadPoolExecutor

CHUNKS = 8
SIZE = 2250  # additions per chunk
BITS = 32


class Wire:
    def __init__(self) -> None:
        self.high = False
        self.readers: list[Gate] = []


class Gate(ABC):
    def __init__(self, a: Wire, b: Wire) -> None:
        self.a, self.b, self.output = a, b, Wire()
        a.readers.append(self)
        b.readers.append(self)

    @abstractmethod
    def level(self) -> bool:
        """Return what the output should be, given the inputs."""


class And(Gate):
    def level(self) -> bool:
        return self.a.high and self.b.high


class Or(Gate):
    def level(self) -> bool:
        return self.a.high or self.b.high


class Xor(Gate):
    def level(self) -> bool:
        return self.a.high != self.b.high


class Simulator:
    def __init__(self) -> None:
        self.pending: deque[Gate] = deque()
        self.changes = 0

    def drive(self, wire: Wire, high: bool) -> None:
        if wire.high != high:
            wire.high = high
            self.changes += 1
            self.pending.extend(wire.readers)

    def load(self, bus: list[Wire], value: int) -> None:
        for bit, wire in enumerate(bus):
            self.drive(wire, bool(value >> bit & 1))
        while self.pending:
            gate = self.pending.popleft()
            self.drive(gate.output, gate.level())


def build_adder(left: list[Wire], right: list[Wire]) -> list[Wire]:
    carry, outputs = Wire(), []
    for a, b in zip(left, right):
        half = Xor(a, b).output
        outputs.append(Xor(half, carry).output)
        carry = Or(And(a, b).output, And(half, carry).output).output
    return outputs


def work(chunk: int) -> int:
    rng, simulator, total = random.Random(chunk), Simulator(), 0
    left, right = [Wire() for _ in range(BITS)], [Wire() for _ in range(BITS)]
    outputs = build_adder(left, right)
    for _ in range(SIZE):
        simulator.load(left, total)
        simulator.load(right, rng.getrandbits(BITS))
        total = sum(1 << bit for bit, wire in enumerate(outputs) if wire.high)
    return zlib.crc32(repr((total, simulator.changes)).encode())


def main() -> None:
    threads = int(sys.argv[1]) if len(sys.argv) > 1 else 1
    with ThreadPoolExecutor(threads) as pool:
        results = list(pool.map(work, range(CHUNKS)))
    print("logic_circuit", *(f"{crc:08x}" for crc in results))


if __name__ == "__main__":
    main()
