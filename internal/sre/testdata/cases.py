"""Print random patterns' code with what CPython matches, as JSON lines."""

import json
import random
import re
from re import _compiler, _parser

rng = random.Random(1)
ATOMS = [*"aaabbcAé€ .", r"\n", r"\w", r"\W", r"\d", r"\s", "[ab]", "[^a]", "[a-cé]", "[^é\\n]", "[acEsé€ж]", "k", "ab",
         "abab", "aabbc"]
ANCHORS = ["^", "$", r"\b", r"\B", r"\A", r"\Z", "", "(?<=a)", "(?<!b.)", "(?<=é)"]
REPEATS = ["*", "+", "?", "{2}", "{0,2}", "{1,3}", "{2,}", "{1,20}"]
FLAGS = [0, 0, 0, re.I, re.M, re.S, re.A, re.I | re.A]


def item(depth):
    roll = rng.random()
    if roll < 0.12:
        return rng.choice(ANCHORS)
    if roll < 0.17:
        return rng.choice([r"\1", r"\1", r"\2", "(?(1)a|b)", "(?(1)c)"])
    if roll < 0.5 and depth:
        text = rng.choice(["(", "(", "(", "(?:", "(?:", "(?>", "(?=", "(?!"]) + expression(depth - 1) + ")"
    else:
        text = rng.choice(ATOMS)
    if rng.random() < 0.45:
        text += rng.choice(REPEATS) + rng.choice(["", "", "", "?", "+"])
    return text


def expression(depth):
    return "|".join("".join(item(depth) for _ in range(rng.randint(1, 3))) for _ in range(rng.choice([1, 1, 2, 3])))


def offset(text, index):
    return len(text[:index].encode()) if index >= 0 else -1


def describe(match):
    if not match:
        return []
    return [match.lastindex or -1] + [offset(match.string, i) for span in match.regs for i in span]


def trial(pattern):
    # Long subjects fill vectors, but nested repeats would take too long on them.
    longest = 8 if "(" in pattern.pattern else 40
    alphabet = rng.choice(["ab", "a" * 20 + "b", "aabbc A1\n", "aabéÉ€ ж\u212a"])
    text = "".join(rng.choices(alphabet, k=rng.randint(0, longest)))
    pos = rng.choice([0, 0, rng.randint(0, len(text))])
    return {
        "Text": text,
        "Pos": offset(text, pos),
        "Match": describe(pattern.match(text, pos)),
        "FullMatch": describe(pattern.fullmatch(text, pos)),
        "All": [describe(match) for match in pattern.finditer(text, pos)],
    }


for _ in range(2500):
    source, flags = expression(rng.randint(0, 2)), rng.choice(FLAGS)
    try:
        pattern = re.compile(source, flags)
        trials = [trial(pattern) for _ in range(5)]
    except (re.error, SystemError):
        continue
    code = [int(word) for word in _compiler._code(_parser.parse(source, flags), flags)]
    print(json.dumps({"Source": repr(pattern), "Code": code, "Groups": pattern.groups, "Trials": trials}))
