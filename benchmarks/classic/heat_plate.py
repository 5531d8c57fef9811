"""Heat diffusing through an uneven plate with cold edges, by finite differences."""
import random
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor

CHUNKS = 8
SIZE = 400  # time steps per chunk
SIDE = 50

Grid = list[list[float]]


def diffuse(heat: Grid, conductivity: Grid) -> Grid:
    result = [row[:] for row in heat]
    for y in range(1, SIDE - 1):
        above, row, below = heat[y - 1:y + 2]
        for x in range(1, SIDE - 1):
            flow = above[x] + below[x] + row[x - 1] + row[x + 1] - 4 * row[x]
            result[y][x] += conductivity[y][x] * flow
    return result


def work(chunk: int) -> int:
    rng = random.Random(chunk)
    conductivity = [[rng.uniform(0.05, 0.24) for _ in range(SIDE)] for _ in range(SIDE)]
    heaters = [(rng.randrange(1, SIDE - 1), rng.randrange(1, SIDE - 1)) for _ in range(12)]
    heat = [[20.0] * SIDE for _ in range(SIDE)]
    for _ in range(SIZE):
        for x, y in heaters:
            if heat[y][x] < 90:
                heat[y][x] += 15
        heat = diffuse(heat, conductivity)
    return zlib.crc32(repr([[round(cell * 100) for cell in row] for row in heat]).encode())


def main() -> None:
    threads = int(sys.argv[1]) if len(sys.argv) > 1 else 1
    with ThreadPoolExecutor(threads) as pool:
        results = list(pool.map(work, range(CHUNKS)))
    print("heat_plate", *(f"{crc:08x}" for crc in results))


if __name__ == "__main__":
    main()
