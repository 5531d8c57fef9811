"""Methods of dict."""
from harness import N

words = [f"key{i * 7919 % 10007}" for i in range(N)]
by_word = {w: i for i, w in enumerate(words)}
twin = dict(by_word)
by_int = {i * 31: i for i in range(N)}
by_pair = {(i, i % 7): i for i in range(N)}
items = list(by_word.items())


def group() -> dict[int, list[str]]:
    groups: dict[int, list[str]] = {}
    for word, i in items:
        groups.setdefault(i % 50, []).append(word)
    return groups


def pop_from_front() -> int:
    rest = by_word.copy()
    while rest:
        last = rest.pop(next(iter(rest)))
    return last


def pop_from_back() -> object:
    rest = by_word.copy()
    while rest:
        last = rest.popitem()
    return last


{"a": 1, "b": 2, "c": N}
dict(a=1, b=2)
dict(items)
dict(zip(words, words))
dict.fromkeys(words)
{w: i for w, i in items}
{i: i for i in range(N)}
by_word.copy()
by_word | twin
{**by_word, "more": 1}
twin.update(by_word)
by_word == twin
[by_word[w] for w in words]
[by_word.get(w, 0) for w in words]
[i in by_int for i in range(N)]
[by_pair[i, i % 7] for i in range(N)]
list(by_word)
list(by_word.items())
sum(by_word.values())
[v for k, v in by_word.items()]
by_word.keys() & twin.keys()
repr(by_word)
group()
pop_from_front()
pop_from_back()
