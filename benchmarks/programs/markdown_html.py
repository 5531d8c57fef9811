"""Render a Markdown subset as HTML: regular expressions, string methods, html, textwrap."""
import html
import random
import re
import sys
import textwrap
import zlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

DOCUMENTS = 55

WORDS = """the a thread value of and reads writes queue when every caf\u00e9 result is kept until <b> R&D done first
module returns lock free na\u00efve server request with from that small large table""".split()
HEADING = re.compile(r"(#{1,6})\s+(.*?)\s*#*$")
ITEM = re.compile(r"\s*(?:[-*]|\d+\.)\s+(.*)")
SPANS = [
    (re.compile(r"`([^`]+)`"), r"<code>\1</code>"),
    (re.compile(r"\*\*(.+?)\*\*"), r"<strong>\1</strong>"),
    (re.compile(r"(?<!\w)_(.+?)_(?!\w)"), r"<em>\1</em>"),
    (re.compile(r"\[([^\]]*)\]\(([^)\s]+)\)"), r'<a href="\2">\1</a>'),
]


def sentence(rng: random.Random) -> str:
    words = rng.choices(WORDS, k=rng.randint(5, 14))
    at = rng.randrange(len(words))
    words[at] = rng.choice(["{}", "`{}`", "**{}**", "_{}_", "[{}](/docs/page)"]).format(words[at])
    return " ".join(words).capitalize() + "."


def compose(rng: random.Random) -> str:
    blocks = []
    for section in range(12):
        blocks.append(f"{'#' * (section % 3 + 1)} {sentence(rng)[:-1]}")
        blocks.append(textwrap.fill(" ".join(sentence(rng) for _ in range(5)), 72))
        blocks.append("\n".join(f"- {sentence(rng)}" for _ in range(3)))
        blocks.append("\n".join("| " + " | ".join(rng.choices(WORDS, k=4)) + " |" for _ in range(3)))
    return "\n\n".join(blocks)


def inline(text: str) -> str:
    text = html.escape(text, quote=False)
    for pattern, replacement in SPANS:
        text = pattern.sub(replacement, text)
    return text


def render(source: str) -> Iterator[str]:
    for block in source.split("\n\n"):
        lines = block.strip().splitlines()
        if heading := HEADING.match(lines[0]):
            level, title = len(heading[1]), heading[2]
            anchor = re.sub(r"[^a-z0-9]+", "-", title.lower()).strip("-")
            yield f'<h{level} id="{anchor}">{inline(title)}</h{level}>'
        elif lines[0].startswith("|"):
            table = "<table>"
            for line in lines:
                cells = [cell.strip() for cell in line.strip("|").split("|")]
                table += "<tr>" + "".join(f"<td>{inline(cell)}</td>" for cell in cells) + "</tr>"
            yield table + "</table>"
        elif ITEM.match(lines[0]):
            yield "<ul>%s</ul>" % "".join(f"<li>{inline(m[1])}</li>" for m in map(ITEM.match, lines) if m)
        else:
            yield "<p>{}</p>".format(inline(" ".join(lines)))


def work(chunk: int) -> int:
    rng = random.Random(chunk)
    crc = 0
    for _ in range(DOCUMENTS):
        crc = zlib.crc32("\n".join(render(compose(rng))).encode(), crc)
    return crc


if __name__ == "__main__":
    with ThreadPoolExecutor(int(sys.argv[1]) if len(sys.argv) > 1 else 1) as pool:
        print("markdown_html", *(f"{crc:08x}" for crc in pool.map(work, range(8))))
