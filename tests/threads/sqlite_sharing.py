# gorgon only: CPython does not survive closing a connection that is in use.
import sqlite3
from contextlib import suppress

from support import in_parallel, raises

db = sqlite3.connect(":memory:", check_same_thread=False)
db.execute("create table t(n)")
db.create_function("double", 1, lambda n: 2 * n)


def fill():
    for n in range(50):
        db.execute("insert into t values (double(?))", (n,))
        assert db.execute("select ?", (n,)).fetchall() == [(n,)]


in_parallel(fill, fill, fill, fill)
assert db.execute("select count(*), sum(n) from t").fetchone() == (200, 9800)

cursor, seen = db.execute("select rowid from t"), []
in_parallel(*[lambda: seen.extend(cursor.fetchall())] * 4)
assert sorted(seen) == [(n,) for n in range(1, 201)]

target = sqlite3.connect(":memory:", check_same_thread=False)
db.commit()
in_parallel(*[lambda: db.backup(target, pages=1, progress=lambda *_: None)] * 3)
assert target.execute("select count(*) from t").fetchone() == (200,)

# The statement that is being compiled refers to the table.
target.set_authorizer(lambda *_: target.set_authorizer(None) or target.execute("drop table t") and sqlite3.SQLITE_OK)
with raises(sqlite3.DatabaseError, "not authorized"):
    target.execute("select n from t")
target.close()


def read_until_closed():
    with suppress(sqlite3.ProgrammingError):
        for _ in range(50):
            assert len(db.execute("select double(n) from t").fetchall()) == 200


db.create_function("close", 0, db.close)
in_parallel(read_until_closed, read_until_closed, lambda: db.execute("select close()"))
