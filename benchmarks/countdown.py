"""Two long countdowns: one after the other on one thread, side by side on two."""
import sys
from concurrent.futures import ThreadPoolExecutor

START = 100_000_000


def countdown(n: int) -> int:
    while n > 0:
        n -= 1
    return n


def main() -> None:
    threads = int(sys.argv[1]) if len(sys.argv) > 1 else 1
    with ThreadPoolExecutor(threads) as pool:
        print("countdown", *pool.map(countdown, [START, START]))


if __name__ == "__main__":
    main()
