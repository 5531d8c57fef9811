# gorgon only: one round of random operations on each kind of shared object crashes and corrupts nothing.
from stress.rounds import all_makers, run

kinds = len(all_makers())
assert run(range(kinds), threads=4) == kinds
