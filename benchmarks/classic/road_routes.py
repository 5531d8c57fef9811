"""Quickest routes through a street map, by Dijkstra's algorithm on a binary heap."""
import heapq
import random
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor

CHUNKS = 8
SIZE = 96  # routes per chunk
SIDE = 40

Junction = tuple[int, int]
Roads = dict[Junction, dict[Junction, int]]


def build_roads(rng: random.Random) -> Roads:
    roads: Roads = {(x, y): {} for x in range(SIDE) for y in range(SIDE)}
    for x, y in roads:
        for other in (x + 1, y), (x, y + 1):
            if other in roads:
                roads[x, y][other] = roads[other][x, y] = rng.randint(10, 120)
    return roads


def quickest(roads: Roads, start: Junction, goal: Junction) -> tuple[int, list[Junction]]:
    best = {start: 0}
    came_from: dict[Junction, Junction] = {}
    frontier = [(0, start)]
    while frontier:
        elapsed, here = heapq.heappop(frontier)
        if here == goal:
            break
        if elapsed > best[here]:
            continue
        for there, seconds in roads[here].items():
            arrival = elapsed + seconds
            if there not in best or arrival < best[there]:
                best[there] = arrival
                came_from[there] = here
                heapq.heappush(frontier, (arrival, there))
    route = [goal]
    while route[-1] != start:
        route.append(came_from[route[-1]])
    return best[goal], route[::-1]


def work(chunk: int) -> int:
    crc, rng = 0, random.Random(chunk)
    roads = build_roads(rng)
    junctions = list(roads)
    for _ in range(SIZE):
        start, goal = rng.sample(junctions, 2)
        crc = zlib.crc32(repr(quickest(roads, start, goal)).encode(), crc)
    return crc


def main() -> None:
    threads = int(sys.argv[1]) if len(sys.argv) > 1 else 1
    with ThreadPoolExecutor(threads) as pool:
        results = list(pool.map(work, range(CHUNKS)))
    print("road_routes", *(f"{crc:08x}" for crc in results))


if __name__ == "__main__":
    main()
