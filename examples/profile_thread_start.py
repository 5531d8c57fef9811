"""Shows where Thread.start spends its time: waiting for the new thread to say that it runs."""
import cProfile
import pstats
from threading import Thread

threads = [Thread(target=int) for _ in range(1000)]
with cProfile.Profile() as profile:
    for thread in threads:
        thread.start()
for thread in threads:
    thread.join()
pstats.Stats(profile).strip_dirs().sort_stats("cumulative").print_stats(6)
