"""Gravity between the stars of a small cluster, integrated by the leapfrog method."""
import math
import random
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

CHUNKS = 8
SIZE = 1350  # time steps per chunk
SOFTENING = 0.5  # keeps close encounters from amplifying rounding errors


@dataclass
class Star:
    mass: float
    x: float
    y: float
    z: float
    vx: float = 0.0
    vy: float = 0.0
    vz: float = 0.0

    def drift(self, dt: float) -> None:
        self.x += self.vx * dt
        self.y += self.vy * dt
        self.z += self.vz * dt

    def kick(self, dx: float, dy: float, dz: float, scale: float) -> None:
        self.vx += dx * scale
        self.vy += dy * scale
        self.vz += dz * scale


def step(stars: list[Star], dt: float) -> None:
    for star in stars:
        star.drift(dt / 2)
    for i, a in enumerate(stars):
        for b in stars[:i]:
            dx, dy, dz = b.x - a.x, b.y - a.y, b.z - a.z
            squared = dx * dx + dy * dy + dz * dz + SOFTENING
            pull = dt / (squared * math.sqrt(squared))
            a.kick(dx, dy, dz, pull * b.mass)
            b.kick(dx, dy, dz, -pull * a.mass)
    for star in stars:
        star.drift(dt / 2)


def work(chunk: int) -> int:
    rng = random.Random(chunk)
    stars = [Star(rng.uniform(0.2, 2), rng.uniform(-5, 5), rng.uniform(-5, 5), rng.uniform(-1, 1)) for _ in range(20)]
    for _ in range(SIZE):
        step(stars, 0.005)
    return zlib.crc32(repr([round(c * 1000) for star in stars for c in (star.x, star.y, star.z)]).encode())


def main() -> None:
    threads = int(sys.argv[1]) if len(sys.argv) > 1 else 1
    with ThreadPoolExecutor(threads) as pool:
        results = list(pool.map(work, range(CHUNKS)))
    print("star_cluster", *(f"{crc:08x}" for crc in results))


if __name__ == "__main__":
    main()
