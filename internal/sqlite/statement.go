package sqlite

import (
	"math"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
)

// A Stmt is a compiled statement. One that held only comments does nothing.
type Stmt struct {
	c      *Conn
	handle uintptr
}

// Prepare compiles the first statement of sql, and returns the text after it.
func (c *Conn) Prepare(sql string) (s *Stmt, rest string, err error) {
	text, err := libc.CString(sql)
	if err != nil {
		return nil, "", errNoMemory
	}
	defer libc.Xfree(&c.tls, text)
	s, tail, err := c.prepare(text)
	if err != nil {
		return nil, "", err
	}
	return s, sql[tail-text:], nil
}

func (c *Conn) prepare(text uintptr) (s *Stmt, tail uintptr, err error) {
	out := c.tls.Alloc(16)
	defer c.pop(1)
	err = c.check(lib.Xsqlite3_prepare_v2(&c.tls, c.db, text, -1, out, out+8))
	c.forbidWorkers()
	s = &Stmt{c, *at[uintptr](out)}
	c.statements[s] = struct{}{}
	if err != nil {
		s.Close()
	}
	return s, *at[uintptr](out + 8), err
}

// Close frees s.
func (s *Stmt) Close() {
	handle := s.handle
	s.handle = 0
	delete(s.c.statements, s)
	lib.Xsqlite3_finalize(&s.c.tls, handle)
}

// Step runs s up to its next row. If there is none, it resets s.
func (s *Stmt) Step() (row bool, err error) {
	if s.handle == 0 {
		return false, nil
	}
	code := lib.Xsqlite3_step(&s.c.tls, s.handle)
	s.c.forbidWorkers()
	if code == lib.SQLITE_ROW {
		return true, nil
	} else if code != lib.SQLITE_DONE {
		err = s.c.check(code)
	}
	s.Reset()
	return false, err
}

// Reset abandons the remaining rows.
func (s *Stmt) Reset() { lib.Xsqlite3_reset(&s.c.tls, s.handle) }

// ReadOnly reports whether s leaves the database alone.
func (s *Stmt) ReadOnly() bool { return lib.Xsqlite3_stmt_readonly(&s.c.tls, s.handle) != 0 }

// Version changes when s is compiled again, which may change its columns.
func (s *Stmt) Version() int {
	return int(lib.Xsqlite3_stmt_status(&s.c.tls, s.handle, lib.SQLITE_STMTSTATUS_REPREPARE, 0))
}

// Parameters returns the placeholders as they are written. A bare ? is empty.
func (s *Stmt) Parameters() []string {
	names := make([]string, lib.Xsqlite3_bind_parameter_count(&s.c.tls, s.handle))
	for i := range names {
		names[i] = libc.GoString(lib.Xsqlite3_bind_parameter_name(&s.c.tls, s.handle, int32(i+1)))
	}
	return names
}

// Columns counts the columns of a row.
func (s *Stmt) Columns() int { return int(lib.Xsqlite3_column_count(&s.c.tls, s.handle)) }

// ColumnName is the heading of column i.
func (s *Stmt) ColumnName(i int) string {
	return cText(lib.Xsqlite3_column_name(&s.c.tls, s.handle, int32(i)))
}

// ColumnDeclaration is the type that column i has in its table, if it is in one.
func (s *Stmt) ColumnDeclaration(i int) string {
	return cText(lib.Xsqlite3_column_decltype(&s.c.tls, s.handle, int32(i)))
}

// Column returns column i of the current row.
func (s *Stmt) Column(i int) Value {
	return Value{&s.c.tls, lib.Xsqlite3_column_value(&s.c.tls, s.handle, int32(i))}
}

// A Kind is one of SQL's storage classes.
type Kind int32

// The kinds.
const (
	Integer Kind = lib.SQLITE_INTEGER
	Float   Kind = lib.SQLITE_FLOAT
	Text    Kind = lib.SQLITE_TEXT
	Bytes   Kind = lib.SQLITE_BLOB
	Null    Kind = lib.SQLITE_NULL
)

// A Value is a column or an argument that SQLite holds.
type Value struct {
	tls    *libc.TLS
	handle uintptr
}

// Kind says how v is stored.
func (v Value) Kind() Kind { return Kind(lib.Xsqlite3_value_type(v.tls, v.handle)) }

// Integer converts v.
func (v Value) Integer() int64 { return lib.Xsqlite3_value_int64(v.tls, v.handle) }

// Float converts v.
func (v Value) Float() float64 { return lib.Xsqlite3_value_double(v.tls, v.handle) }

// Text converts v. It may not be valid UTF-8.
func (v Value) Text() string { return v.contents(lib.Xsqlite3_value_text(v.tls, v.handle)) }

// Bytes converts v.
func (v Value) Bytes() string { return v.contents(lib.Xsqlite3_value_blob(v.tls, v.handle)) }

func (v Value) contents(p uintptr) string {
	if p == 0 {
		return ""
	}
	return cString(p, lib.Xsqlite3_value_bytes(v.tls, v.handle))
}

// A Datum is a value on its way to SQLite.
type Datum struct {
	Kind    Kind
	Integer int64
	Float   float64
	Data    string // of Text or Bytes; at most MaxData long
}

// MaxData is the size of the longest text that the interface can carry.
const MaxData = math.MaxInt32

// Bind sets the parameter at index i.
func (s *Stmt) Bind(i int, d *Datum) error {
	tls, place := &s.c.tls, int32(i+1)
	switch d.Kind {
	case Integer:
		return s.c.check(lib.Xsqlite3_bind_int64(tls, s.handle, place, d.Integer))
	case Float:
		return s.c.check(lib.Xsqlite3_bind_double(tls, s.handle, place, d.Float))
	case Null:
		return s.c.check(lib.Xsqlite3_bind_null(tls, s.handle, place))
	}
	p, destructor := s.c.lend(d.Data)
	if p == 0 {
		return errNoMemory
	} else if d.Kind == Text {
		return s.c.check(lib.Xsqlite3_bind_text(tls, s.handle, place, p, int32(len(d.Data)), destructor))
	}
	return s.c.check(lib.Xsqlite3_bind_blob(tls, s.handle, place, p, int32(len(d.Data)), destructor))
}
