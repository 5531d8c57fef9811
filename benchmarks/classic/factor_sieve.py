"""A sieve of smallest prime factors, used to find divisor sums and amicable pairs."""
import math
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor

CHUNKS = 8
SIZE = 160000  # numbers sieved in the first chunk


def smallest_factors(limit: int) -> list[int]:
    factors = list(range(limit))
    for n in range(2, math.isqrt(limit) + 1):
        if factors[n] == n:
            for multiple in range(n * n, limit, n):
                if factors[multiple] == multiple:
                    factors[multiple] = n
    return factors


def divisor_sum(n: int, factors: list[int]) -> int:
    total = 1
    while n > 1:
        prime, series = factors[n], 1
        while n % prime == 0:
            n //= prime
            series = series * prime + 1
        total *= series
    return total


def work(chunk: int) -> int:
    limit = SIZE + 100 * chunk
    factors = smallest_factors(limit)
    proper = [divisor_sum(n, factors) - n for n in range(limit)]
    amicable = [(n, m) for n, m in enumerate(proper) if 1 < n < m < limit and proper[m] == n]
    abundant = sum(1 for n in range(1, limit) if proper[n] > n)
    return zlib.crc32(repr((amicable, abundant, sum(proper))).encode())


def main() -> None:
    threads = int(sys.argv[1]) if len(sys.argv) > 1 else 1
    with ThreadPoolExecutor(threads) as pool:
        results = list(pool.map(work, range(CHUNKS)))
    print("factor_sieve", *(f"{crc:08x}" for crc in results))


if __name__ == "__main__":
    main()
