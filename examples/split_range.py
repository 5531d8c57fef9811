"""Sums the squares in one range, split over 1 to 10 threads."""
from timing import on_threads, timed

LIMIT = 20_000_000


def sum_of_squares(threads: int) -> int:
    parts = [0] * threads

    def work(index: int) -> None:
        total = 0
        for n in range(LIMIT * index // threads, LIMIT * (index + 1) // threads):
            total += n * n % 7
        parts[index] = total

    on_threads(threads, work)
    return sum(parts)


results = set()
for count in range(1, 11):
    with timed(f"threads: {count}"):
        results.add(sum_of_squares(count))
print("sum:", *results)
