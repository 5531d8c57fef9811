package sqlite3

import (
	"math"
	"strings"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/sqlite"
)

type cursor struct {
	object.Header
	query                              object.Ref[query]
	description, lastRowID, rowFactory object.Field
	rowCount, arraySize, watched       object.Word
}

// A query is what one call of Cursor.__init__ set up. Its connection's lock guards it.
type query struct {
	connection *connection
	session    *session   // of statement
	statement  *statement // on its next row, or nil
	converters []object.Value
	busy       bool
	closed     bool
}

var cursorType = object.NewType[cursor]("sqlite3.Cursor", object.ObjectType, object.Subclassable|object.WeakRefable|object.WatchesItself)

func init() {
	cursorType.Define(object.Spec{
		Doc:   "A cursor over the rows of SQLite statements.",
		Slots: object.Slots{Iter: object.Self, Next: cursorNext, Finalize: finalizeCursor, Traverse: traverseCursor},
		Members: func() []object.Member {
			return []object.Member{
				bind.New(bind.F3("Cursor($type, /, *args, **kwargs)", allocateCursor)),
				bind.Init(bind.F2("Cursor($self, connection, /)", initCursor)),
				bind.F1("close($self, /)", closeCursor),
				bind.F3("execute($self, sql, parameters=?, /)", cursorExecute),
				bind.F3("executemany($self, sql, seq_of_parameters, /)", cursorExecuteMany),
				bind.F2("executescript($self, sql_script, /)", cursorExecuteScript),
				bind.F1("fetchone($self, /)", func(t *object.Thread, c *cursor) (object.Value, error) {
					row, err := cursorNext(t, c.Value())
					return row.OrNone(), err
				}),
				bind.F2("fetchmany($self, /, size=?)", fetchMany),
				bind.F1("fetchall($self, /)", func(t *object.Thread, c *cursor) (object.Value, error) { return c.fetch(t, math.MaxInt) }),
				bind.F2("setinputsizes($self, sizes, /)", func(*object.Thread, *cursor, object.Value) (object.Value, error) { return object.None, nil }),
				bind.F3("setoutputsize($self, size, column=None, /)", func(_ *object.Thread, _ *cursor, _, _ object.Value) (object.Value, error) {
					return object.None, nil
				}),
				bind.ReadOnly("connection", (*cursor).connectionValue),
				bind.ReadOnly("description", func(c *cursor) object.Value { return c.description.Load() }),
				bind.ReadOnly("lastrowid", func(c *cursor) object.Value { return c.lastRowID.Load() }),
				bind.ReadOnly("rowcount", func(c *cursor) object.Value { return object.Int(c.rowCount.Load()) }),
				bind.GetSet("arraysize", func(_ *object.Thread, c *cursor) (object.Value, error) { return object.Int(c.arraySize.Load()), nil }, setArraySize),
				permanent("row_factory", func(c *cursor) *object.Field { return &c.rowFactory }),
			}
		},
	})
}

func (c *cursor) connectionValue() object.Value {
	if q := c.query.Load(); q != nil {
		return q.connection.Value()
	}
	return object.Nil
}

func traverseCursor(v object.Value, visit func(object.Value)) {
	c := object.Unchecked[cursor](v)
	visitAll(visit, c.connectionValue(), c.description.Load(), c.rowFactory.Load())
	if q := c.query.Load(); q != nil {
		visitAll(visit, q.converters...)
	}
}

func allocateCursor(t *object.Thread, cls *object.Type, _ *object.Tuple, _ *object.Dict) (object.Value, error) {
	v := object.Alloc(t, cls)
	if !object.SameSlot(&cls.Slots().Finalize, &cursorType.Slots().Finalize) {
		t.WatchLifetime(v)
	}
	return v, nil
}

func newPlainCursor(t *object.Thread, owner *connection) *cursor {
	c := object.New[cursor](t, cursorType)
	c.start(owner)
	return c
}

func (c *cursor) start(owner *connection) {
	c.rowCount.Store(-1)
	c.arraySize.Store(1)
	c.query.Store(&query{connection: owner})
}

func errRecursive() error { return programmingError.Errorf("Recursive use of cursors not allowed.") }

func initCursor(t *object.Thread, c *cursor, owner *connection) (object.Value, error) {
	if q := c.query.Load(); q != nil {
		if err := c.retire(t, q); err != nil {
			return object.Nil, err
		}
	}
	c.description.Store(object.Nil)
	c.lastRowID.Store(object.Nil)
	c.rowFactory.Store(object.Nil)
	c.start(owner)
	if s := owner.session.Load(); s != nil {
		return object.None, s.checkThread(t)
	}
	return object.None, nil
}

func (c *cursor) current() (*query, error) {
	if q := c.query.Load(); q != nil {
		return q, nil
	}
	return nil, programmingError.Errorf("Base Cursor.__init__ not called.")
}

// retire closes q.
func (c *cursor) retire(t *object.Thread, q *query) error {
	q.connection.lock.MustLock(t)
	defer q.connection.lock.Unlock(t)
	if q.busy {
		return errRecursive()
	}
	q.closed = true
	if s := q.session; s != nil {
		s.hold(t)
		defer s.leave(t)
		if s.usable() == nil {
			c.finish(t, q)
		}
	}
	return nil
}

func closeCursor(t *object.Thread, c *cursor) (object.Value, error) {
	q, err := c.current()
	if err != nil {
		return object.Nil, err
	}
	return q.connection.do(t, func(*session) error { return c.retire(t, q) })
}

func finalizeCursor(t *object.Thread, v object.Value) error {
	c := object.Unchecked[cursor](v)
	if q := c.query.Load(); q != nil {
		if s, err := q.connection.open(); err == nil {
			s.adopt(t, &orphan{cursor: c})
		}
	}
	return nil
}

// detach takes the statement from q.
func (c *cursor) detach(t *object.Thread, q *query) *statement {
	st := q.statement
	q.statement = nil
	q.connection.latest.CompareAndSwap(c, nil)
	if c.watched.Load() != 0 && c.Type() == cursorType {
		c.watched.Store(0)
		t.UnwatchLifetime(c.Value())
	}
	return st
}

// enter starts an operation, which leave must end.
func (c *cursor) enter(t *object.Thread) (*query, *session, error) {
	q, err := c.current()
	if err != nil {
		return nil, nil, err
	}
	s, err := q.connection.enter(t)
	if err != nil {
		return nil, nil, err
	}
	switch {
	case q.closed:
		err = programmingError.Errorf("Cannot operate on a closed cursor.")
	case q.busy:
		err = errRecursive()
	case q.session != s && q.statement != nil: // Connection.__init__ has closed the database that it was reading
		c.detach(t, q)
		err = errClosed()
	default:
		q.busy, q.session = true, s
		return q, s, nil
	}
	s.leave(t)
	return nil, nil, err
}

func (q *query) leave(t *object.Thread) {
	q.busy = false
	q.session.leave(t)
}

// finish drops the remaining rows.
func (c *cursor) finish(t *object.Thread, q *query) {
	if q.statement != nil {
		q.session.release(t, c.detach(t, q))
	}
}

// settle ends an operation that has stepped.
func (c *cursor) settle(t *object.Thread, q *query, err error) {
	if err != nil {
		c.rowCount.Store(-1)
	}
	if err != nil || !q.statement.running {
		c.finish(t, q)
	}
}

// prepare gives q a statement, and begins the transaction that it needs.
func (c *cursor) prepare(t *object.Thread, q *query, sql *object.Str, many bool) (err error) {
	c.finish(t, q)
	c.description.Store(object.Nil)
	if q.statement, err = q.session.take(t, sql); err != nil {
		return err
	} else if many && q.statement.ReadOnly() {
		return programmingError.Errorf("executemany() can only execute DML statements.")
	} else if !q.statement.modifies {
		c.rowCount.Store(-1)
		return nil
	}
	c.rowCount.Store(0)
	return q.connection.beginImplicitly(t, q.session)
}

func (c *cursor) step(t *object.Thread, q *query) (row bool, err error) {
	if err := q.session.usable(); err != nil {
		return false, err
	}
	if row, err = q.session.step(t, q.statement); err == nil && !row && q.statement.modifies {
		c.rowCount.Store(c.rowCount.Load() + q.session.db.Changes())
	}
	return row, err
}

func cursorExecute(t *object.Thread, c *cursor, sql *object.Str, parameters object.Value) (object.Value, error) {
	if q := c.query.Load(); q != nil {
		q.connection.dropStaleReaders(t, c)
	}
	q, _, err := c.enter(t)
	if err != nil {
		return object.Nil, err
	}
	defer q.leave(t)
	if parameters.IsNil() {
		parameters = object.EmptyTuple.Value()
	}
	err = c.execute(t, q, sql, parameters)
	if c.settle(t, q, err); q.statement != nil {
		q.connection.watchLatest(t)
		q.connection.latest.Store(c)
	}
	return c.Value(), err
}

func (c *cursor) execute(t *object.Thread, q *query, sql *object.Str, parameters object.Value) error {
	s := q.session
	if err := c.prepare(t, q, sql, false); err != nil {
		return err
	} else if err := s.bindAll(t, q.statement, parameters); err != nil {
		return err
	} else if _, err := c.step(t, q); err != nil {
		return err
	}
	description, err := s.describe(t, q.statement)
	if err != nil {
		return err
	}
	c.description.Store(description)
	c.lastRowID.Store(object.Int64(s.db.LastRowID()))
	q.converters = q.converters[:0]
	for i := 0; s.detect != 0 && q.statement.running && i < q.statement.Columns(); i++ {
		converter, err := converterFor(t, q.statement.Stmt, i, s.detect)
		if err != nil {
			return err
		}
		q.converters = append(q.converters, converter)
	}
	return nil
}

func cursorExecuteMany(t *object.Thread, c *cursor, sql *object.Str, rows object.Value) (object.Value, error) {
	q, _, err := c.enter(t)
	if err != nil {
		return object.Nil, err
	}
	defer q.leave(t)
	iterator, err := object.Iter(t, rows)
	if err == nil {
		err = c.prepare(t, q, sql, true)
	}
	for more := true; more && err == nil; {
		more, err = c.executeNext(t, q, iterator)
	}
	c.settle(t, q, err)
	return c.Value(), err
}

func (c *cursor) executeNext(t *object.Thread, q *query, iterator object.Value) (more bool, err error) {
	var parameters object.Value
	if closed := q.session.unlocked(t, func() {
		if err = t.Poll(); err == nil {
			parameters, err = object.Next(t, iterator)
		}
	}); err != nil {
		return false, err
	} else if closed != nil || parameters.IsNil() {
		return false, closed
	}
	err = q.session.bindAll(t, q.statement, parameters)
	for row := true; row && err == nil; {
		row, err = c.step(t, q)
	}
	return true, err
}

func cursorExecuteScript(t *object.Thread, c *cursor, script cText) (object.Value, error) {
	q, s, err := c.enter(t)
	if err != nil {
		return object.Nil, err
	}
	defer q.leave(t)
	if err = s.checkLength(string(script)); err == nil && q.connection.autocommit.Load() == legacyControl {
		err = s.end(t, "COMMIT")
	}
	if err == nil {
		err = s.exec(t, string(script))
	}
	return c.Value(), err
}

func cursorNext(t *object.Thread, v object.Value) (object.Value, error) {
	c := object.Unchecked[cursor](v)
	q, _, err := c.enter(t)
	if err != nil {
		return object.Nil, err
	}
	values, err := c.next(t, q)
	q.leave(t)
	if values == nil {
		return object.Nil, err
	}
	switch factory := c.rowFactory.Load(); {
	case factory.IsNilOrNone():
		return values.Value(), nil
	case factory == rowType.Value():
		return newRow(t, rowType, c, values)
	default:
		return object.Call(t, factory, v, values.Value())
	}
}

// next returns the current row, or nil, and steps so that the last row frees SQLite's locks.
func (c *cursor) next(t *object.Thread, q *query) (*object.Tuple, error) {
	if q.statement == nil {
		return nil, nil
	}
	row := object.MakeTuple(q.statement.Columns())
	textFactory := q.connection.textFactory.Load()
	var err error
	for i, items := 0, row.Items(); i < len(items); i++ {
		if items[i], err = q.column(t, i, textFactory); err != nil {
			return nil, err
		}
	}
	_, err = c.step(t, q)
	if c.settle(t, q, err); err != nil {
		return nil, err
	}
	return row, nil
}

func (q *query) column(t *object.Thread, i int, textFactory object.Value) (object.Value, error) {
	v := q.statement.Column(i)
	if i < len(q.converters) && !q.converters[i].IsNil() {
		if data := v.Bytes(); data != "" {
			return object.Call(t, q.converters[i], object.NewBytesFromString(data).Value())
		}
		return object.None, nil
	}
	if textFactory != object.StrType.Value() && v.Kind() == sqlite.Text {
		return object.Call(t, textFactory, object.NewBytesFromString(v.Text()).Value())
	}
	result, err := fromSQL(t, v)
	if err != nil && object.ErrorIs(err, object.UnicodeDecodeError) {
		message := "Could not decode to UTF-8 column '" + q.statement.ColumnName(i) + "' with text '" + v.Text() + "'"
		return object.Nil, operationalError.Errorf("%s", strings.ToValidUTF8(message[:min(len(message), 198)], "\ufffd"))
	}
	return result, err
}

func (c *cursor) fetch(t *object.Thread, limit int) (object.Value, error) {
	rows := object.NewList(t)
	defer t.Pop(t.Hold(rows.Value())) // where a memory limit sees it grow
	for range limit {
		row, err := cursorNext(t, c.Value())
		if err == nil {
			err = t.Poll()
		}
		if err != nil {
			return object.Nil, err
		} else if row.IsNil() {
			break
		}
		rows.Append(t, row)
	}
	return rows.Value(), nil
}

func rowLimit(t *object.Thread, v object.Value) (int, error) {
	n, err := object.Uint(t, v, 32)
	return int(n), err
}

func fetchMany(t *object.Thread, c *cursor, size object.Value) (_ object.Value, err error) {
	limit := c.arraySize.Load()
	if !size.IsNil() {
		if limit, err = rowLimit(t, size); err != nil {
			return object.Nil, err
		}
	}
	if _, err := c.current(); err != nil {
		return object.Nil, err
	}
	return c.fetch(t, limit)
}

func setArraySize(t *object.Thread, c *cursor, v object.Value) error {
	if v.IsNil() {
		return object.AttributeError.Errorf("attribute 'arraysize' of 'sqlite3.Cursor' objects cannot be deleted")
	}
	size, err := rowLimit(t, v)
	if err == nil {
		c.arraySize.Store(size)
	}
	return err
}
