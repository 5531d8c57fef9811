package sqlite3

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	lib "modernc.org/sqlite/lib"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
	"github.com/gorgon-py/gorgon/internal/sqlite"
)

type connection struct {
	object.Header
	lock    object.ReentrantLock // of all its sessions
	session object.Ref[session]
	latest  object.Ref[cursor] // see abandoned.go
	// isolation is None, or the word that follows an implicit BEGIN.
	isolation, rowFactory, textFactory object.Field
	autocommit                         object.Word
}

var connectionType = object.NewType[connection]("sqlite3.Connection", object.ObjectType, object.Subclassable)

func init() {
	connectionType.Define(object.Spec{
		Doc:   "A connection to an SQLite database.",
		Slots: object.Slots{Call: checkStatement, Finalize: finalizeConnection, Traverse: traverseConnection},
		Members: func() []object.Member {
			return slices.Concat(connectionMethods(), transactionMembers(), connectionAttributes())
		},
	})
}

func connectionMethods() []object.Member {
	return []object.Member{
		bind.NewBlank(),
		guarded{
			bind.Init(bind.Many("Connection($self, /, database, timeout=5.0, detect_types=0, isolation_level='', check_same_thread=True, "+
				"factory=?, cached_statements=128, uri=False, *, autocommit=-1)", initConnection)),
			func(t *object.Thread, _ string, positional, _ int) error {
				return warnOfPositions(t, "_sqlite3.Connection", positional)
			},
		},
		bind.F1("close($self, /)", closeConnection),
		bind.F2("cursor($self, /, factory=?)", newCursor),
		bind.F3("execute($self, sql, parameters=?, /)", connectionExecute),
		bind.F3("executemany($self, sql, parameters, /)", func(t *object.Thread, c *connection, sql *object.Str, rows object.Value) (object.Value, error) {
			return c.withNewCursor(t, func(cur *cursor) (object.Value, error) { return cursorExecuteMany(t, cur, sql, rows) })
		}),
		bind.F2("executescript($self, sql_script, /)", func(t *object.Thread, c *connection, script cText) (object.Value, error) {
			return c.withNewCursor(t, func(cur *cursor) (object.Value, error) { return cursorExecuteScript(t, cur, script) })
		}),
		soonPositional(bind.F5("create_function($self, /, name, narg, func, *, deterministic=False)", createFunction), "name", "narg", "func"),
		soonPositional(bind.F4("create_aggregate($self, /, name, n_arg, aggregate_class)", createAggregate), "name", "n_arg", "aggregate_class"),
		bind.F4("create_window_function($self, name, num_params, aggregate_class, /)", createWindowFunction),
		bind.F3("create_collation($self, name, callback, /)", createCollation),
		soonPositional(bind.F2("set_authorizer($self, /, authorizer_callback)", setAuthorizer), "authorizer_callback"),
		soonPositional(bind.F3("set_progress_handler($self, /, progress_handler, n)", setProgressHandler), "progress_handler"),
		soonPositional(bind.F2("set_trace_callback($self, /, trace_callback)", setTraceCallback), "trace_callback"),
		bind.F1("interrupt($self, /)", interrupt),
		bind.F2("iterdump($self, /, *, filter=None)", iterateDump),
		bind.F3("setlimit($self, category, limit, /)", setLimit),
		bind.F2("getlimit($self, category, /)", func(t *object.Thread, c *connection, category int32) (object.Value, error) {
			return setLimit(t, c, category, -1)
		}),
		bind.F3("setconfig($self, op, enable=True, /)", setConfig),
		bind.F2("getconfig($self, op, /)", func(t *object.Thread, c *connection, option int32) (object.Value, error) {
			return c.configure(t, option, -1)
		}),
		bind.F2("serialize($self, /, *, name='main')", serialize),
		bind.F3("deserialize($self, data, /, *, name='main')", deserialize),
		bind.F6("backup($self, /, target, *, pages=-1, progress=None, name='main', sleep=0.25)", backUp),
		bind.F6("blobopen($self, table, column, rowid, /, *, readonly=False, name='main')", openBlob),
	}
}

func connectionAttributes() []object.Member {
	members := []object.Member{
		bind.ReadOnly("__text_signature__", func(*connection) object.Value { return object.NewStr("(sql, /)").Value() }),
		permanent("row_factory", func(c *connection) *object.Field { return &c.rowFactory }),
		permanent("text_factory", func(c *connection) *object.Field { return &c.textFactory }),
		bind.Getter("total_changes", func(t *object.Thread, c *connection) (object.Value, error) {
			return c.inspect(t, func(db *sqlite.Conn) object.Value { return object.Int64(db.TotalChanges()) })
		}),
	}
	for _, typ := range exceptionTypes {
		members = append(members, bind.ReadOnly(typ.ShortName().String(), func(*connection) object.Value { return typ.Value() }))
	}
	return members
}

// permanent declares an attribute that holds any value, and cannot be deleted.
func permanent[T any](name string, field func(T) *object.Field) bind.Attr {
	return bind.GetSet(name,
		func(_ *object.Thread, self T) (object.Value, error) { return field(self).Load().OrNone(), nil },
		func(_ *object.Thread, self T, v object.Value) error {
			if v.IsNil() {
				return object.AttributeError.Errorf("cannot delete %s attribute", name)
			}
			field(self).Store(v)
			return nil
		})
}

func traverseConnection(v object.Value, visit func(object.Value)) {
	c := object.Unchecked[connection](v)
	held := []object.Value{c.rowFactory.Load(), c.textFactory.Load()}
	if s := c.session.Load(); s != nil {
		held = append(append(held, s.authorizer, s.progress, s.tracer), s.numbered...)
	}
	if latest := c.latest.Load(); latest != nil {
		held = append(held, latest.Value())
	}
	visitAll(visit, held...)
}

func visitAll(visit func(object.Value), values ...object.Value) {
	for _, v := range values {
		if !v.IsNil() {
			visit(v)
		}
	}
}

// options are the arguments of Connection.
type options struct {
	path            string
	timeout         float64
	detect, cached  int32
	isolation       object.Value
	sameThread, uri bool
	autocommit      int
}

func parseOptions(t *object.Thread, args []object.Value) (o options, err error) {
	for _, parse := range []func(){
		func() { o.timeout, err = object.ToFloat(t, args[1]) },
		func() { o.detect, err = bind.Int32(t, args[2]) },
		func() { o.isolation, err = parseIsolation(args[3]) },
		func() { o.sameThread, err = object.Truth(t, args[4]) },
		func() { o.cached, err = bind.Int32(t, args[6]) },
		func() { o.uri, err = object.Truth(t, args[7]) },
		func() { o.autocommit, err = parseAutocommit(args[8]) },
		func() { err = object.Hooks.Audit(t, "sqlite3.connect", args[0]) },
		func() { o.path, err = oscall.Encode(t, args[0]) },
	} {
		if parse(); err != nil {
			break
		}
	}
	return o, err
}

func initConnection(t *object.Thread, args []object.Value) (object.Value, error) {
	if err := openDatabases.Get(t).MakeRoom(t); err != nil {
		return object.Nil, err
	}
	c := object.Unchecked[connection](args[0])
	o, err := parseOptions(t, args[1:])
	if err != nil {
		return object.Nil, err
	}
	c.lock.MustLock(t)
	defer c.lock.Unlock(t)
	if old := c.session.Load(); old != nil {
		c.close(t, old)
		c.session.Store(nil)
	}
	s, err := openSession(t, &c.lock, o)
	if err != nil {
		return object.Nil, err
	}
	c.isolation.Store(o.isolation)
	c.autocommit.Store(o.autocommit)
	c.rowFactory.Store(object.None)
	c.textFactory.Store(object.StrType.Value())
	c.session.Store(s)
	if err := object.Hooks.Audit(t, "sqlite3.connect/handle", c.Value()); err != nil || o.autocommit != manualControl {
		return object.None, err
	}
	return c.do(t, func(s *session) error { return s.exec(t, "BEGIN") })
}

func openSession(t *object.Thread, lock *object.ReentrantLock, o options) (*session, error) {
	s := &session{lock: lock, registry: registries.Get(t), detect: o.detect, cache: map[string]*statement{}, cacheSize: int(o.cached)}
	if o.sameThread {
		s.creator = t.Ident
	}
	if !strings.HasPrefix(o.path, ":") {
		oscall.FlushPath(t, host.Cwd, o.path)
	}
	var err error
	s.wait(t, func() { s.db, err = sqlite.Open(t.Runtime.Host, s, o.path, o.uri, duration(o.timeout)) })
	if err != nil {
		return nil, raise(t, err)
	}
	_, isCommand := t.Runtime.Host.(host.OS)
	s.inMemory, s.cancellable = s.db.InMemory(), !isCommand
	s.watchProgress(object.None, 0)
	if err := s.limitMemory(t); err != nil {
		s.db.Close()
		return nil, err
	}
	openDatabases.Get(t).Add(1)
	return s, nil
}

// limitMemory bounds what SQLite keeps outside Go's heap, where the runtime's measurements don't reach.
func (s *session) limitMemory(t *object.Thread) error {
	limit := t.Runtime.MaxAlloc
	if limit < math.MaxInt32 {
		s.db.Limit(lib.SQLITE_LIMIT_LENGTH, int32(limit))
	}
	if limit == object.MaxAlloc || !s.inMemory {
		return nil
	}
	return s.exec(t, "PRAGMA max_page_count = "+strconv.Itoa(limit/lib.SQLITE_DEFAULT_PAGE_SIZE))
}

func duration(seconds float64) time.Duration {
	return time.Duration(min(seconds, math.MaxInt32) * float64(time.Second))
}

func (c *connection) current() (*session, error) {
	if s := c.session.Load(); s != nil {
		return s, nil
	}
	return nil, programmingError.Errorf("Base Connection.__init__ not called.")
}

// enter starts an operation, which the session's leave must end.
func (c *connection) enter(t *object.Thread) (*session, error) {
	s, err := c.current()
	if err != nil {
		return nil, err
	}
	return s, s.enter(t)
}

// do runs an operation that returns None.
func (c *connection) do(t *object.Thread, operation func(*session) error) (object.Value, error) {
	s, err := c.enter(t)
	if err != nil {
		return object.Nil, err
	}
	defer s.leave(t)
	return object.None, operation(s)
}

// open returns the session to any thread, unless it is closed.
func (c *connection) open() (*session, error) {
	s, err := c.current()
	if err == nil && s.closed.Load() != 0 {
		return nil, errClosed()
	}
	return s, err
}

// inspect reads an attribute, which any thread may do.
func (c *connection) inspect(t *object.Thread, read func(*sqlite.Conn) object.Value) (object.Value, error) {
	c.lock.MustLock(t)
	defer c.lock.Unlock(t)
	s, err := c.open()
	if err != nil {
		return object.Nil, err
	}
	return read(s.db), nil
}

func closeConnection(t *object.Thread, c *connection) (object.Value, error) {
	s, err := c.current()
	if err == nil {
		err = s.checkThread(t)
	}
	if err != nil {
		return object.Nil, err
	}
	c.close(t, s)
	return object.None, nil
}

func (c *connection) close(t *object.Thread, s *session) {
	s.hold(t)
	defer s.leave(t)
	if s.usable() == nil && c.autocommit.Load() == manualControl {
		_ = s.end(t, "ROLLBACK") // only so that it is traced: closing rolls back too
	}
	s.closed.Store(1)
	c.latest.Store(nil)
}

func finalizeConnection(t *object.Thread, v object.Value) error {
	c := object.Unchecked[connection](v)
	// At shutdown, a daemon thread may have stopped with the lock.
	if s, err := c.open(); err == nil && c.lock.TryLock(t) {
		defer c.lock.Unlock(t)
		oscall.WarnUnclosed(t, v, "database in ")
		s.db.ReportStatements(false)
		c.close(t, s)
	}
	return nil
}

func newCursor(t *object.Thread, c *connection, factory object.Value) (object.Value, error) {
	s, err := c.open()
	if err == nil {
		err = s.checkThread(t)
	}
	if err != nil {
		return object.Nil, err
	}
	var cur *cursor
	if factory.IsNil() {
		cur = newPlainCursor(t, c)
	} else if made, err := object.Call(t, factory, c.Value()); err != nil {
		return object.Nil, err
	} else if cur, _ = object.Cast[cursor](made, cursorType); cur == nil {
		return object.Nil, object.TypeError.Errorf("factory must return a cursor, not %s", made.TypeName())
	}
	if rowFactory := c.rowFactory.Load(); !rowFactory.IsNone() {
		cur.rowFactory.Store(rowFactory)
	}
	return cur.Value(), nil
}

func (c *connection) withNewCursor(t *object.Thread, use func(*cursor) (object.Value, error)) (object.Value, error) {
	v, err := newCursor(t, c, object.Nil)
	if err != nil {
		return object.Nil, err
	}
	return use(object.Unchecked[cursor](v))
}

func connectionExecute(t *object.Thread, c *connection, sql *object.Str, parameters object.Value) (object.Value, error) {
	c.dropStaleReaders(t, nil)
	return c.withNewCursor(t, func(cur *cursor) (object.Value, error) { return cursorExecute(t, cur, sql, parameters) })
}

func interrupt(_ *object.Thread, c *connection) (object.Value, error) {
	s, err := c.open()
	if err != nil {
		return object.Nil, err
	}
	s.db.Interrupt()
	return object.None, nil
}

func iterateDump(t *object.Thread, c *connection, filter object.Value) (object.Value, error) {
	if _, err := c.open(); err != nil {
		return object.Nil, err
	}
	dump, err := object.ImportFrom(t, "sqlite3.dump", "_iterdump")
	if err != nil {
		return object.Nil, err
	}
	return object.CallKw(t, dump, []object.Value{c.Value(), filter}, object.StrTuple("filter"))
}

func setLimit(t *object.Thread, c *connection, category, limit int32) (object.Value, error) {
	s, err := c.enter(t)
	if err != nil {
		return object.Nil, err
	}
	defer s.leave(t)
	old := s.db.Limit(category, limit)
	if old < 0 {
		return object.Nil, programmingError.Errorf("'category' is out of bounds")
	}
	return object.Int(old), nil
}

func (c *connection) configure(t *object.Thread, option, value int32) (object.Value, error) {
	s, err := c.enter(t)
	if err != nil {
		return object.Nil, err
	}
	defer s.leave(t)
	if !slices.ContainsFunc(sqlite.Switches, func(known sqlite.Constant) bool { return known.Value == int(option) }) {
		return object.Nil, object.ValueError.Errorf("unknown config 'op': %d", option)
	}
	on, err := s.db.Switch(option, value)
	return object.Bool(on), raise(t, err)
}

func setConfig(t *object.Thread, c *connection, option int32, enable bool) (object.Value, error) {
	value := int32(0)
	if enable {
		value = 1
	}
	state, err := c.configure(t, option, value)
	if err == nil && state != object.Bool(enable) {
		err = operationalError.Errorf("Unable to set config")
	}
	return object.None, err
}
