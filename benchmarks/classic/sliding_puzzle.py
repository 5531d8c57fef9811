"""The fifteen puzzle, solved by iterative deepening with a Manhattan-distance bound."""
import random
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor

CHUNKS = 8
SIZE = 450  # puzzles per chunk
SIDE = 4
CELLS = range(SIDE * SIDE)


def distance(a: int, b: int) -> int:
    return abs(a // SIDE - b // SIDE) + abs(a % SIDE - b % SIDE)


ADJACENT = [[b for b in CELLS if distance(a, b) == 1] for a in CELLS]


class Puzzle:
    def __init__(self) -> None:
        self.tiles = list(CELLS)
        self.blank = 0
        self.estimate = 0

    def slide(self, source: int) -> None:
        tile = self.tiles[source]
        self.estimate += distance(self.blank, tile) - distance(source, tile)
        self.tiles[self.blank], self.tiles[source] = tile, 0
        self.blank = source

    def scramble(self, rng: random.Random, moves: int) -> None:
        previous = -1
        for _ in range(moves):
            source = rng.choice([cell for cell in ADJACENT[self.blank] if cell != previous])
            previous = self.blank
            self.slide(source)

    def search(self, budget: int, previous: int, path: list[int]) -> bool:
        if self.estimate > budget:
            return False
        if self.estimate == 0:
            return True
        blank = self.blank
        for source in ADJACENT[blank]:
            if source != previous:
                path.append(source)
                self.slide(source)
                if self.search(budget - 1, blank, path):
                    return True
                self.slide(blank)
                path.pop()
        return False

    def solve(self) -> list[int]:
        path: list[int] = []
        budget = self.estimate
        while not self.search(budget, -1, path):
            budget += 2  # every solution's length has the parity of the estimate
        return path


def work(chunk: int) -> int:
    crc, rng = 0, random.Random(chunk)
    for _ in range(SIZE):
        puzzle = Puzzle()
        puzzle.scramble(rng, 20)
        crc = zlib.crc32(bytes(puzzle.solve()), crc)
    return crc


def main() -> None:
    threads = int(sys.argv[1]) if len(sys.argv) > 1 else 1
    with ThreadPoolExecutor(threads) as pool:
        results = list(pool.map(work, range(CHUNKS)))
    print("sliding_puzzle", *(f"{crc:08x}" for crc in results))


if __name__ == "__main__":
    main()
