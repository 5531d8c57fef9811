"""random_programs FIRST END   prints a digest of each program's results, for the seeds from FIRST up to END
random_programs SEED        prints one program and its results
"""

import sys
import warnings
import zlib

from .runner import run
from .writer import write

warnings.simplefilter("ignore")
match [int(argument) for argument in sys.argv[1:]]:
    case [seed]:
        print(write(seed), run(write(seed)), sep="\n", flush=True)
    case [first, end]:
        for seed in range(first, end):
            print(seed, zlib.crc32(run(write(seed)).encode()), flush=True)
    case _:
        sys.exit(__doc__)
