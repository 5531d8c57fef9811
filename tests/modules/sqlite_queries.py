import gc
import os
import sqlite3
import tempfile
import warnings
from contextlib import closing

from support import raises

folder = tempfile.TemporaryDirectory()
os.chdir(folder.name)
warnings.simplefilter("ignore", ResourceWarning)
db = sqlite3.connect(":memory:", detect_types=sqlite3.PARSE_DECLTYPES | sqlite3.PARSE_COLNAMES)

values = [None, 0, -(2**63), 2**63 - 1, 1.5, 1e300, "", "é\0😀", "x" * 10_000, b"", b"\0\xff" * 5000]
assert [db.execute("select ?", (v,)).fetchone()[0] for v in values] == values
with raises(OverflowError, "Python int too large to convert to SQLite INTEGER"):
    db.execute("select ?", (2**63,))
with raises(sqlite3.ProgrammingError, "You can only execute one statement at a time."):
    db.execute("select 1; select 2")
with raises(UnicodeEncodeError):
    db.execute("select ?", ("\ud800",))

db.execute("create table points(id integer primary key, at pair unique)")
sqlite3.register_adapter(complex, lambda z: f"{z.real};{z.imag}")
sqlite3.register_converter("pair", lambda text: complex(*map(float, text.split(b";"))))
cursor = db.executemany("insert into points(at) values (:at)", ({"at": complex(i, -i)} for i in range(5)))
assert cursor.rowcount == 5 and db.in_transaction
assert db.execute('select at, \'1;2\' as "z [pair]" from points where id = 2').fetchall() == [(1 - 1j, 1 + 2j)]
try:
    with db:
        db.execute("insert into points values (1, null)")
except sqlite3.IntegrityError as error:
    print(error, error.sqlite_errorname)
assert db.execute("select count(*) from points").fetchone() == (0,)

db.row_factory = sqlite3.Row
row = db.execute("select 1 as a, 'x' as Bee").fetchone()
assert (row["A"], row["bee"], row[-1], row[:1], row.keys(), dict(row)) == (1, "x", "x", (1,), ["a", "Bee"], {"a": 1, "Bee": "x"})
db.row_factory = None

# A cached statement follows a change of its table.
db.execute("create table grows(a)")
for added in "bc":
    print([column[0] for column in db.execute("select * from grows").description])
    db.execute(f"alter table grows add {added}")


class Total:
    total = 0

    def step(self, n):
        self.total += n

    def inverse(self, n):
        self.total -= n

    def value(self):
        return self.total

    finalize = value


db.create_window_function("total_of", 1, Total)
db.create_function("nested", 1, lambda n: n and n + db.execute("select nested(?)", (n - 1,)).fetchone()[0])
db.create_collation("backwards", lambda a, b: (a < b) - (a > b))
numbers = "(select 1 as n union select 2 union select 3)"
assert db.execute(f"select total_of(n) over (order by n rows 1 preceding) from {numbers}").fetchall() == [(1,), (3,), (5,)]
assert db.execute(f"select total_of(n), nested(20) from {numbers}").fetchall() == [(6, 210)]
assert db.execute(f"select n from {numbers} order by cast(n as text) collate backwards").fetchmany(2) == [(3,), (2,)]
db.set_authorizer(lambda action, *details: sqlite3.SQLITE_DENY if action == sqlite3.SQLITE_DELETE else sqlite3.SQLITE_OK)
with raises(sqlite3.DatabaseError, "not authorized"):
    db.execute("delete from grows")
db.set_authorizer(None)
db.create_function("stop", 0, db.interrupt)
with raises(sqlite3.OperationalError, "interrupted"):
    db.execute("with recursive c(n) as (select 1 union all select n + 1 from c where stop() is null) select max(n) from c")

db.execute("insert into grows(a) values (zeroblob(10000))")
with db.blobopen("grows", "a", 1) as blob:
    blob.write(b"ab" * 4000)
    blob[9000:9004:2] = b"yz"
    assert (len(blob), blob[7998:8001], blob[9000:9003], blob.tell()) == (10000, b"ab\0", b"y\0z", 8000)
db.commit()
with closing(sqlite3.connect("copy.db")) as copy, closing(sqlite3.connect(":memory:")) as image:
    db.backup(copy, pages=1)
    image.deserialize(copy.serialize())
    assert list(image.iterdump()) == list(db.iterdump())
db.close()
with raises(sqlite3.ProgrammingError, "Cannot operate on a closed database."):
    cursor.fetchone()

# A cursor that is dropped with rows left blocks nothing, and keeps no old snapshot.
for journal in "delete", "wal":
    reader = sqlite3.connect(f"{journal}.db", autocommit=True)
    writer = sqlite3.connect(f"{journal}.db", autocommit=True, timeout=0)
    writer.executescript(f"pragma journal_mode = {journal}; create table t(n); insert into t values (1), (2), (3)")
    assert reader.execute("select n from t").fetchone() == (1,)
    writer.execute("update t set n = -n")
    assert reader.execute("select n from t").fetchone() == (-1,)
    reader.execute("vacuum")
    reader.execute("select n from t").fetchone()
    reader.execute("drop table t")
    reader.close()
    writer.close()

# So does a connection that is dropped in a transaction.
sqlite3.connect("copy.db").execute("delete from grows")
gc.collect()
with closing(sqlite3.connect("copy.db", timeout=0)) as db:
    assert db.execute("delete from grows").rowcount == 1
folder.cleanup()
