"""Dask's threaded scheduler."""

import dask
import dask.bag

dask.config.set(scheduler="threads", num_workers=4)

parts = [dask.delayed(sum)(range(n * 1000, (n + 1) * 1000)) for n in range(200)]
assert dask.delayed(sum)(parts).compute() == sum(range(200_000))

numbers = dask.bag.from_sequence(range(30_000), npartitions=16)
assert dict(numbers.map(lambda n: n * n % 3).frequencies()) == {0: 10_000, 1: 20_000}
assert dict(numbers.foldby(lambda n: n % 2, max)) == {0: 29_998, 1: 29_999}
print("ok")
