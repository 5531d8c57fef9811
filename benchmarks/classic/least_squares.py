"""Linear regression by matrix multiplication and LU decomposition with pivoting."""
import random
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor

CHUNKS = 8
SIZE = 25  # regressions per chunk
SAMPLES, FEATURES = 60, 36

Matrix = list[list[float]]


def dot(left: list[float], right: list[float]) -> float:
    return sum(a * b for a, b in zip(left, right))


def transpose(matrix: Matrix) -> Matrix:
    return [list(column) for column in zip(*matrix)]


def multiply(left: Matrix, right: Matrix) -> Matrix:
    columns = transpose(right)
    return [[dot(row, column) for column in columns] for row in left]


def decompose(matrix: Matrix) -> tuple[Matrix, list[int]]:
    n = len(matrix)
    lu, order = [row[:] for row in matrix], list(range(n))
    for k in range(n):
        pivot = max(range(k, n), key=lambda i: abs(lu[i][k]))
        lu[k], lu[pivot] = lu[pivot], lu[k]
        order[k], order[pivot] = order[pivot], order[k]
        for i in range(k + 1, n):
            lu[i][k] /= lu[k][k]
            for j in range(k + 1, n):
                lu[i][j] -= lu[i][k] * lu[k][j]
    return lu, order


def solve(matrix: Matrix, targets: list[float]) -> list[float]:
    lu, order = decompose(matrix)
    x = [targets[i] for i in order]
    for i, row in enumerate(lu):
        x[i] -= dot(row[:i], x[:i])
    for i in reversed(range(len(x))):
        x[i] = (x[i] - dot(lu[i][i + 1:], x[i + 1:])) / lu[i][i]
    return x


def work(chunk: int) -> int:
    crc, rng = 0, random.Random(chunk)
    for _ in range(SIZE):
        samples = [[rng.uniform(-1, 1) for _ in range(FEATURES)] for _ in range(SAMPLES)]
        observed = [rng.uniform(0, 50) for _ in samples]
        features = transpose(samples)
        weights = solve(multiply(features, samples), [dot(feature, observed) for feature in features])
        crc = zlib.crc32(repr([round(weight * 1000) for weight in weights]).encode(), crc)
    return crc


def main() -> None:
    threads = int(sys.argv[1]) if len(sys.argv) > 1 else 1
    with ThreadPoolExecutor(threads) as pool:
        results = list(pool.map(work, range(CHUNKS)))
    print("least_squares", *(f"{crc:08x}" for crc in results))


if __name__ == "__main__":
    main()
