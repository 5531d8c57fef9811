"""Settle shop orders: dataclasses, enums, logging, context managers, exceptions."""
import enum
import io
import logging
import random
import sys
import zlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

ORDERS = 9000


class Status(enum.Enum):
    NEW = enum.auto()
    PAID = enum.auto()
    REFUSED = enum.auto()


class Refusal(Exception):
    def __init__(self, reason: str, subject: str) -> None:
        super().__init__(f"{reason}: {subject}")
        self.reason = reason


@dataclass(frozen=True)
class Line:
    sku: str
    quantity: int
    cents: int

    @property
    def total(self) -> int:
        return self.quantity * self.cents


@dataclass
class Order:
    number: int
    customer: str
    lines: list[Line] = field(default_factory=list)
    status: Status = Status.NEW


@dataclass
class Shop:
    log: logging.Logger
    stock: dict[str, int]
    credit: dict[str, int]
    undo: list[tuple[dict[str, int], str, int]] = field(default_factory=list)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        try:
            yield
        except Refusal:
            for table, key, amount in reversed(self.undo):
                table[key] += amount
            raise
        finally:
            self.undo.clear()

    def take(self, table: dict[str, int], key: str, amount: int, reason: str) -> None:
        if table.get(key, 0) < amount:
            raise Refusal(reason, key)
        table[key] -= amount
        self.undo.append((table, key, amount))

    def settle(self, order: Order) -> Order:
        self.log.debug("settling %r", order)
        try:
            with self.transaction():
                for line in order.lines:
                    self.take(self.stock, line.sku, line.quantity, "out of stock")
                self.take(self.credit, order.customer, sum(line.total for line in order.lines), "no credit")
        except Refusal as refusal:
            self.log.warning("order %d refused (%s)", order.number, refusal)
            return replace(order, status=Status.REFUSED)
        if order.number % 5 == 0:
            self.log.info("order %d paid by %s", order.number, order.customer)
        return replace(order, status=Status.PAID)


def work(chunk: int) -> int:
    rng = random.Random(chunk)
    journal = io.StringIO()
    handler = logging.StreamHandler(journal)
    handler.setFormatter(logging.Formatter("%(levelname)-8s %(name)s.%(funcName)s: %(message)s"))
    log = logging.getLogger(f"shop{chunk}")
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    prices = {f"SKU-{n:04}": rng.randrange(100, 5000) for n in range(200)}
    skus, customers = list(prices), [f"customer{n}" for n in range(300)]
    shop = Shop(log, dict.fromkeys(skus, ORDERS // 36), dict.fromkeys(customers, ORDERS * 45))
    by_status: dict[Status, list[Order]] = {}
    for number in range(ORDERS):
        order = Order(number, rng.choice(customers))
        for sku in rng.choices(skus, k=rng.randint(1, 4)):
            order.lines.append(Line(sku, rng.randint(1, 3), prices[sku]))
        settled = shop.settle(order)
        by_status.setdefault(settled.status, []).append(settled)
    for status, orders in by_status.items():
        log.info("%s: %d, the last %r", status.name.lower(), len(orders), orders[-1])
    return zlib.crc32(journal.getvalue().encode())


if __name__ == "__main__":
    with ThreadPoolExecutor(int(sys.argv[1]) if len(sys.argv) > 1 else 1) as pool:
        print("order_ledger", *(f"{crc:08x}" for crc in pool.map(work, range(8))))
