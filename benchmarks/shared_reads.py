"""Threads that only read one object, one dict and one list."""
import sys
from concurrent.futures import ThreadPoolExecutor

JOBS = 8
READS_PER_JOB = 20_000_000


class Settings:
    def __init__(self) -> None:
        self.scale = 3
        self.offset = 7


settings = Settings()
names = [f"item{i}" for i in range(256)]
prices = {name: i * i for i, name in enumerate(names)}


def total(start: int) -> int:
    result = 0
    for i in range(start, start + READS_PER_JOB):
        result += prices[names[i & 255]] * settings.scale + settings.offset
    return result


def main() -> None:
    threads = int(sys.argv[1]) if len(sys.argv) > 1 else 1
    with ThreadPoolExecutor(threads) as pool:
        print("shared_reads", sum(pool.map(total, range(JOBS))))


if __name__ == "__main__":
    main()
