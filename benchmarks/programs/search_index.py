"""Index and rank documents: Counter, dicts of lists, sets, heapq, lru_cache, Unicode folding."""
import functools
import heapq
import itertools
import math
import random
import string
import sys
import unicodedata
import zlib
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor

DOCUMENTS = 900
QUERIES = 900

SYLLABLES = "ka lo mi ren tas vu \u00e9l dor pi sha ne \u00fcb or qui".split()
PUNCTUATION = str.maketrans("", "", string.punctuation)


@functools.lru_cache(maxsize=4096)
def stem(word: str) -> str:
    word = "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))
    for suffix in ("ing", "ed", "s"):
        if word.endswith(suffix) and len(word) > len(suffix) + 2:
            return word.removesuffix(suffix)
    return word


def terms(text: str) -> list[str]:
    return [stem(word) for word in text.casefold().translate(PUNCTUATION).split() if len(word) > 2]


class Index:
    def __init__(self) -> None:
        self.postings: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)
        self.pairs: defaultdict[tuple[str, str], set[int]] = defaultdict(set)
        self.lengths: list[int] = []

    def add(self, text: str) -> None:
        number, words = len(self.lengths), terms(text)
        self.lengths.append(len(words))
        for word, count in Counter(words).items():
            self.postings[word].append((number, count))
        for pair in itertools.pairwise(words):
            self.pairs[pair].add(number)

    def search(self, query: str) -> list[tuple[int, float]]:
        words = terms(query)
        scores: defaultdict[int, float] = defaultdict(float)
        for word in words:
            postings = self.postings.get(word, [])
            rarity = math.log(1 + len(self.lengths) / (1 + len(postings)))
            for number, count in postings:
                scores[number] += rarity * count / (count + self.lengths[number] / 50)
        phrases = set().union(*(self.pairs.get(pair, ()) for pair in itertools.pairwise(words)))
        for number in phrases & scores.keys():
            scores[number] *= 2
        return heapq.nlargest(5, scores.items(), key=lambda hit: (hit[1], -hit[0]))


def work(chunk: int) -> int:
    rng = random.Random(chunk)
    roots = ["".join(rng.choices(SYLLABLES, k=rng.randint(2, 3))) for _ in range(500)]
    vocabulary = [form for root in roots for form in (root, root.title() + "s,", root + "ing", root + "ed.")]
    weights = list(itertools.accumulate(1 / (rank + 20) for rank in range(len(vocabulary))))
    index = Index()
    for _ in range(DOCUMENTS):
        index.add(" ".join(rng.choices(vocabulary, cum_weights=weights, k=rng.randint(30, 120))))
    hits = [index.search(" ".join(rng.sample(vocabulary, 3))) for _ in range(QUERIES)]
    return zlib.crc32(" ".join(f"{number}:{score:.3f}" for best in hits for number, score in best).encode())


if __name__ == "__main__":
    with ThreadPoolExecutor(int(sys.argv[1]) if len(sys.argv) > 1 else 1) as pool:
        print("search_index", *(f"{crc:08x}" for crc in pool.map(work, range(8))))
