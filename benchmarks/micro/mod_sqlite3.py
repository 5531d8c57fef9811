"""SQLite."""
import sqlite3

from harness import N

rows = [(i, f"name {i}", i / 4) for i in range(N)]


def create() -> sqlite3.Connection:
    made = sqlite3.connect(":memory:")
    made.executescript("create table t(id integer primary key, name, score); create table scratch(id, name, score)")
    made.executemany("insert into t values (?, ?, ?)", rows)
    made.commit()
    made.create_function("twice", 1, lambda n: 2 * n)
    return made


db = create()


def insert() -> None:
    db.executemany("insert into scratch values (?, ?, ?)", rows)
    db.rollback()


insert()
db.execute("select * from t").fetchall()
[db.execute("select name from t where id = ?", (i,)).fetchone() for i in range(N)]
db.execute("select sum(twice(id)) from t").fetchone()
db.execute("select id % 7, max(name) from t group by 1 order by 2").fetchall()
sqlite3.connect(":memory:").close()
