# gorgon only
import multiprocessing

from support import raises

assert multiprocessing.get_all_start_methods() == ["spawn"]
with raises(ValueError, "the 'fork' start method is not available in Gorgon; use 'spawn'"):
    multiprocessing.set_start_method("fork")
with raises(ValueError, "the 'forkserver' start method is not available in Gorgon; use 'spawn'"):
    multiprocessing.get_context("forkserver").Process().start()
