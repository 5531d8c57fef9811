# gorgon only: each thread can run a profiler of its own, which sees only that thread.
import cProfile
import pstats
import threading

from support import in_parallel

barrier = threading.Barrier(3)


def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)


def profiled(n):
    with cProfile.Profile() as profiler:
        barrier.wait()
        fib(n)
        len("")
        barrier.wait()
    stats = {name: figures for (_, _, name), figures in pstats.Stats(profiler).stats.items()}
    assert "<built-in method builtins.len>" in stats
    primitive, total, inline, cumulative, _ = stats["fib"]
    assert 0 < inline <= cumulative * 1.001
    return primitive, total


assert in_parallel(lambda: profiled(5), lambda: profiled(10), lambda: profiled(12)) == [(1, 15), (1, 177), (1, 465)]
