"""Threads share a pattern while it becomes machine code, and the strs of the words that they cut."""

import json
import re

from support import in_parallel

PAIR = re.compile(r"(?P<key>\w+)=(?:(\d+)|(.*?));")


def cut_and_match(seed):
    for n in range(600):
        words = [f"k{(seed + n * i) % 97}" for i in range(5)]
        assert " ".join(words).split() == words
        line = "".join(f"{word}={n};é=v{n};" for word in words)
        assert PAIR.findall(line) == [found for word in words for found in ((word, str(n), ""), ("é", "", f"v{n}"))]
        assert json.loads(json.dumps(dict.fromkeys(words, n))) == dict.fromkeys(words, n)


in_parallel(*[lambda seed=seed: cut_and_match(seed) for seed in range(4)])
