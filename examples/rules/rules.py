"""The rules of the server in main.go, which provides the module shop."""

import json
import re
from typing import NamedTuple, Protocol

import shop  # type: ignore[import-not-found]

BULK = 10


class Request(Protocol):
    method: str
    path: str
    query: dict[str, list[str]]


class Verdict(NamedTuple):
    status: int
    body: str


def decide(request: Request) -> Verdict:
    query = {name: values[0] for name, values in request.query.items()}
    match request.method, request.path:
        case "GET", "/orders":
            return quote(query.get("item", "widget"), query.get("quantity", "1"))
        case _, path if path.startswith("/admin"):
            return Verdict(403, "forbidden")
    return Verdict(404, "not found")


def quote(item: str, quantity: str) -> Verdict:
    price = shop.price(item)
    if not price or not re.fullmatch(r"[1-9][0-9]{0,3}", quantity):
        return Verdict(400, "name an item that exists, and a quantity from 1 to 9999")
    cents = price * int(quantity)
    if int(quantity) >= BULK:
        cents -= cents // 10
    return Verdict(200, json.dumps({"item": item, "cents": cents}))
