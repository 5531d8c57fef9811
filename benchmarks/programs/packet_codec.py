"""Frame, corrupt and parse a binary protocol: struct, bytearray, memoryview, IntEnum, 64-bit hashes."""
import base64
import enum
import io
import random
import struct
import sys
import zlib
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

PACKETS = 15000

MAGIC = b"\xc0\xde"
HEADER = struct.Struct(">2sBHI")


class Kind(enum.IntEnum):
    READING = 1
    COUNTERS = 2
    NOTE = 3


class Packet(NamedTuple):
    kind: Kind
    body: bytes


def fnv1a(data: bytes) -> int:
    state = 0xCBF29CE484222325
    for byte in data:
        state = ((state ^ byte) * 0x100000001B3) & 0xFFFFFFFFFFFFFFFF
    return state


def varints(numbers: list[int]) -> bytes:
    out = bytearray()
    for number in numbers:
        while number > 0x7F:
            out.append(number & 0x7F | 0x80)
            number >>= 7
        out.append(number)
    return bytes(out)


def read_varints(data: bytes) -> Iterator[int]:
    number = shift = 0
    for byte in data:
        number |= (byte & 0x7F) << shift
        shift += 7
        if byte < 0x80:
            yield number
            number = shift = 0


def transmit(rng: random.Random) -> io.BytesIO:
    wire = io.BytesIO()
    for serial in range(PACKETS):
        kind = Kind(serial % 3 + 1)
        match kind:
            case Kind.READING:
                body = struct.pack("<Iff", serial, rng.random(), rng.random())
            case Kind.COUNTERS:
                body = varints([rng.getrandbits(bits) for bits in (6, 12, 20, 31, 40)])
            case Kind.NOTE:
                body = f"sensor-{serial % 97}=".encode() + base64.b64encode(rng.randbytes(12))
        wire.write(HEADER.pack(MAGIC, kind, len(body), zlib.crc32(body)))
        wire.write(body[::-1] if serial % 50 == 0 else body)
    wire.seek(0)
    return wire


def receive(wire: io.BytesIO, totals: Counter[str]) -> Iterator[Packet]:
    pending = bytearray()
    while segment := wire.read(1400):
        pending += segment
        while len(pending) >= HEADER.size:
            magic, kind, length, checksum = HEADER.unpack_from(pending)
            end = HEADER.size + length
            if len(pending) < end:
                break
            with memoryview(pending) as view:
                body = bytes(view[HEADER.size:end])
            del pending[:end]
            if magic == MAGIC and zlib.crc32(body) == checksum:
                yield Packet(Kind(kind), body)
            else:
                totals["corrupt"] += 1


def work(chunk: int) -> int:
    totals = Counter[str]()
    for kind, body in receive(transmit(random.Random(chunk)), totals):
        totals[kind.name] += 1
        if kind is Kind.READING:
            _, low, high = struct.unpack("<Iff", body)
            totals["rising"] += high > low
        elif kind is Kind.COUNTERS:
            totals["sum"] += sum(read_varints(body))
        else:
            name, _, payload = body.partition(b"=")
            totals[f"shard{fnv1a(name) % 16}"] += int.from_bytes(base64.b64decode(payload)[:2])
    return zlib.crc32(repr(sorted(totals.items())).encode())


if __name__ == "__main__":
    with ThreadPoolExecutor(int(sys.argv[1]) if len(sys.argv) > 1 else 1) as pool:
        print("packet_codec", *(f"{crc:08x}" for crc in pool.map(work, range(8))))
