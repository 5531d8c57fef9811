"""Counts primes on more and more threads, and shows how much sooner it finishes."""
import os
import time
from concurrent.futures import ThreadPoolExecutor

LIMIT = 1_600_000
CHUNK = 10_000


def is_prime(n: int) -> bool:
    divisor = 2
    while divisor * divisor <= n:
        if n % divisor == 0:
            return False
        divisor += 1
    return n > 1


def count_primes(start: int) -> int:
    return sum(is_prime(n) for n in range(start, start + CHUNK))


def main() -> None:
    cores = os.process_cpu_count() or 1
    times: list[float] = []
    for threads in sorted({1, min(2, cores), min(4, cores), cores}):
        started = time.perf_counter()
        with ThreadPoolExecutor(threads) as pool:
            primes = sum(pool.map(count_primes, range(0, LIMIT, CHUNK)))
        times.append(time.perf_counter() - started)
        print(f"threads: {threads:<3} primes: {primes}  time: {times[-1]:.2f} s  speed-up: {times[0] / times[-1]:.1f}x")


if __name__ == "__main__":
    main()
