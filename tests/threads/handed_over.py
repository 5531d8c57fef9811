# gorgon only: objects that one thread made and others take over lose no update, and unpack as of one moment.
from support import in_parallel

THREADS, COUNT, ROUNDS = 4, 300, 30


class Account:
    def __init__(self):
        self.balance = 0


def update(accounts, rows, tables, ones, start):
    for i in range(start, start + COUNT):
        i %= COUNT
        accounts[i].balance += ones[i][:1][0]  # the slice can bring a handshake in mid-update
        rows[i][0] += 1
        tables[i]["n"] += 1
        rows[i].append(i)


def updates():
    accounts, rows, ones = [Account() for _ in range(COUNT)], [[0] for _ in range(COUNT)], [[1] for _ in range(COUNT)]
    tables = [{"n": 0} for _ in range(COUNT)]
    starts = range(0, COUNT, COUNT // THREADS)
    in_parallel(*[lambda start=start: update(accounts, rows, tables, ones, start) for start in starts])
    assert {account.balance for account in accounts} == {table["n"] for table in tables} == {THREADS}
    assert rows == [[THREADS] + [i] * THREADS for i in range(COUNT)]


def unpacking():
    rows = [[1, 2, 3, 4] for _ in range(COUNT)]
    seen = set()

    def read():
        for _ in range(5):
            for a, b, c, d in rows:
                seen.add((a, b, c, d))

    def write():
        for row in reversed(rows):
            row.reverse()

    in_parallel(read, write, read)
    assert seen <= {(1, 2, 3, 4), (4, 3, 2, 1)}, seen
    assert rows == [[4, 3, 2, 1]] * COUNT


for _ in range(ROUNDS):
    updates()
    unpacking()
