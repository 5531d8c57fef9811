"""A cellular automaton in which trees grow, lightning strikes and fire spreads."""
import random
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor

CHUNKS = 8
SIZE = 100  # generations per chunk
SIDE = 48
EMPTY, TREE, FIRE = range(3)
NEIGHBOURS = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]


class Forest:
    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.cells = [[TREE if rng.random() < 0.5 else EMPTY for _ in range(SIDE)] for _ in range(SIDE)]

    def fires_around(self, x: int, y: int) -> int:
        return sum(self.cells[(y + dy) % SIDE][(x + dx) % SIDE] == FIRE for dx, dy in NEIGHBOURS)

    def next_state(self, x: int, y: int) -> int:
        state = self.cells[y][x]
        if state == TREE:
            return FIRE if self.rng.random() < 0.0005 + 0.4 * self.fires_around(x, y) else TREE
        if state == EMPTY and self.rng.random() < 0.03:
            return TREE
        return EMPTY

    def advance(self) -> None:
        self.cells = [[self.next_state(x, y) for x in range(SIDE)] for y in range(SIDE)]


def work(chunk: int) -> int:
    forest, history = Forest(random.Random(chunk)), []
    for _ in range(SIZE):
        forest.advance()
        history.append(sum(row.count(FIRE) for row in forest.cells))
    return zlib.crc32(repr((history, forest.cells)).encode())


def main() -> None:
    threads = int(sys.argv[1]) if len(sys.argv) > 1 else 1
    with ThreadPoolExecutor(threads) as pool:
        results = list(pool.map(work, range(CHUNKS)))
    print("forest_fire", *(f"{crc:08x}" for crc in results))


if __name__ == "__main__":
    main()
