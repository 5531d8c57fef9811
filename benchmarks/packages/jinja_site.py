"""Compile and render the pages of a shop with Jinja2: inheritance, macros, filters and escaping."""
import random
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor

from jinja2 import DictLoader, Environment

SITES = 8
PAGES = 40

TEMPLATES = {
    "base.html": """<html><head><title>{% block title %}{{ shop|title }}{% endblock %}</title></head>
<body><nav>{% for kind in kinds %}<a href="/{{ kind|urlencode }}">{{ kind|capitalize }}</a>
{{- " | " if not loop.last }}{% endfor %}</nav>{% block content %}{% endblock %}</body></html>""",
    "parts.html": """{% macro price(cents, unit="EUR") %}{{ "%.2f"|format(cents / 100) }} {{ unit }}{% endmacro %}
{% macro row(item, stripe) %}<tr class="{{ stripe }}"><td>{{ item.name|truncate(18) }}</td>
<td>{{ price(item.cents) }}</td><td>{{ item.tags|sort|join(", ")|default("none", true) }}</td>
{% if item.stock is even %}<td>{{ item.stock }}</td>{% else %}<td>ask</td>{% endif %}</tr>{% endmacro %}""",
    "list.html": """{% extends "base.html" %}{% from "parts.html" import price, row %}
{% block title %}{{ super() }}: page {{ page }}{% endblock %}
{% block content %}{% for kind, group in items|groupby("kind") %}<h2>{{ kind }}</h2><table>
{% for item in group|sort(attribute="cents") %}{{ row(item, loop.cycle("odd", "even")) }}{% endfor %}
</table><p>{{ price(group|sum(attribute="cents")) }}, {{ group|selectattr("stock")|list|length }} in stock</p>
{% endfor %}{% endblock %}""",
}
KINDS = ["tools & parts", "books", "garden", "toys"]


def work(site: int) -> int:
    rng, crc = random.Random(site), 0
    page = Environment(loader=DictLoader(TEMPLATES), autoescape=True).get_template("list.html")
    for number in range(PAGES):
        items = [{"name": f"<item> number {rng.randrange(10**9)}", "kind": rng.choice(KINDS),
                  "cents": rng.randrange(9999), "stock": rng.randrange(5), "tags": rng.sample(KINDS, i % 3)}
                 for i in range(40)]
        crc = zlib.crc32(page.render(shop=f"shop {site}", kinds=KINDS, page=number, items=items).encode(), crc)
    return crc


with ThreadPoolExecutor(int(sys.argv[1])) as pool:
    print("jinja_site", *(f"{crc:08x}" for crc in pool.map(work, range(SITES))))
