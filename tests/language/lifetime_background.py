# gorgon only
"""Cycles with finalizers are found without a call of gc.collect."""

finalized = []


class Looped:
    def __init__(self):
        self.me = self

    def __del__(self):
        finalized.append(True)


Looped()
while not finalized:
    garbage = [bytes(4096) for _ in range(256)]
