"""Methods and operators of str."""
from harness import N

words = [f"word{i * 7919 % 1000}" for i in range(N)]
text = " ".join(words)
twin = " ".join(words)
wide = text.replace("o", "\u00f6").replace("7", "\u4e03")
padded = f"  {text}\n"
lines = "\n".join(words)
digits = "1234567890"[:N] * (N // 10)
table = str.maketrans("wo", "WO", "1")


def concatenate(parts: list[str]) -> str:
    result = ""
    for part in parts:
        result += part
    return result


text.split()
text.split(" ")
text.rsplit(" ", 1)
wide.split()
lines.splitlines()
text.partition("9 ")
text.rpartition(" ")
" ".join(words)
"".join(w for w in words)
padded.strip()
padded.rstrip("\n")
text.lstrip("dorw")
text.lower()
text.upper()
wide.upper()
wide.casefold()
text.title()
text.capitalize()
text.swapcase()
text.replace("word", "w")
text.replace(" ", "_")
text.translate(table)
text.find("absent")
text.rfind("absent")
wide.find("absent")
text.index(words[-1])
text.count("d1")
text.count(" ")
"worm" in text
text.startswith("word")
text.endswith(("a", "b", "1"))
text.removeprefix("word")
digits.isdigit()
digits.isalnum()
text.islower()
text.isprintable()
text.isidentifier()
text.center(N * 10)
text.ljust(N * 10)
digits.zfill(N * 2)
lines.expandtabs()
text.encode()
text[3]
wide[N]
text[2:-2]
wide[2:-2]
text[::-1]
text + twin
"ab" * N
text == twin
text < twin
list(text)
[c for c in wide]
repr(text)
repr(wide)
concatenate(words)
