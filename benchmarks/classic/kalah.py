"""Games of Kalah played by a game-tree search with alpha-beta pruning."""
import random
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

CHUNKS = 8
SIZE = 16  # games per chunk
DEPTH = 4
STORE = 6  # each side has six pits and then its store
UNBOUNDED = 1000


class Position(NamedTuple):
    mine: list[int]
    theirs: list[int]

    def moves(self) -> list[int]:
        return [pit for pit in reversed(range(STORE)) if self.mine[pit]]

    def is_over(self) -> bool:
        return not any(self.mine[:STORE]) or not any(self.theirs[:STORE])


def sow(position: Position, pit: int) -> tuple[Position, bool]:
    """Return the position as the next mover sees it, and whether that is the same player."""
    ring = position.mine + position.theirs[:STORE]
    seeds, ring[pit] = ring[pit], 0
    for _ in range(seeds):
        pit = (pit + 1) % len(ring)
        ring[pit] += 1
    opposite = 2 * STORE - pit
    if pit < STORE and ring[pit] == 1 and ring[opposite]:
        ring[STORE] += ring[opposite] + 1
        ring[pit] = ring[opposite] = 0
    mine, theirs = ring[:STORE + 1], ring[STORE + 1:] + position.theirs[STORE:]
    return (Position(mine, theirs), True) if pit == STORE else (Position(theirs, mine), False)


def search(position: Position, depth: int, alpha: int, beta: int) -> tuple[int, int]:
    best = -1
    if position.is_over():
        return sum(position.mine) - sum(position.theirs), best
    if depth == 0:
        return position.mine[STORE] - position.theirs[STORE], best
    for pit in position.moves():
        after, again = sow(position, pit)
        score = search(after, depth - 1, alpha, beta)[0] if again else -search(after, depth - 1, -beta, -alpha)[0]
        if score > alpha:
            alpha, best = score, pit
            if alpha >= beta:
                break
    return alpha, best


def work(chunk: int) -> int:
    rng, record = random.Random(chunk), []
    for _ in range(SIZE):
        pits = [rng.randint(3, 6) for _ in range(STORE)]
        position = Position(pits + [0], pits + [0])
        while not position.is_over():
            score, pit = search(position, DEPTH, -UNBOUNDED, UNBOUNDED)
            record.append((score, pit))
            position, _ = sow(position, pit)
    return zlib.crc32(repr(record).encode())


def main() -> None:
    threads = int(sys.argv[1]) if len(sys.argv) > 1 else 1
    with ThreadPoolExecutor(threads) as pool:
        results = list(pool.map(work, range(CHUNKS)))
    print("kalah", *(f"{crc:08x}" for crc in results))


if __name__ == "__main__":
    main()
