import argparse
import itertools
import random
import time

from .rounds import run

parser = argparse.ArgumentParser(prog="stress")
parser.add_argument("--seconds", type=float, default=60)
parser.add_argument("--threads", type=int, default=8)
parser.add_argument("--seed", type=int, default=random.randrange(10**9), help="of the first round")
options = parser.parse_args()

deadline = time.monotonic() + options.seconds
print("seed", options.seed, flush=True)
seeds = itertools.takewhile(lambda _: time.monotonic() < deadline, itertools.count(options.seed))
print(run(seeds, options.threads), "rounds, no fault")
