// Package sqlite gives Go types to the C interface of SQLite, as modernc.org
// translates it. A [host.Host] decides which files it may open.
//
// A connection and its statements and blobs take one caller at a time, except
// for [Conn.Interrupt]. Text and bytes that SQLite returns are borrowed until
// the next call.
package sqlite

//go:generate go run ./gen

import (
	"math"
	"sync"
	"time"
	"unsafe"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"

	"github.com/gorgon-py/gorgon/internal/host"
)

// Version is that of SQLite.
const Version = lib.SQLITE_VERSION

// An Error is a failure that SQLite reports.
type Error struct {
	Code    int // extended
	Message string
}

func (e *Error) Error() string { return e.Message }

// Primary returns the code without its extension.
func (e *Error) Primary() int { return e.Code & 0xff }

var errNoMemory = &Error{lib.SQLITE_NOMEM, "out of memory"}

// A Conn is a connection to a database.
type Conn struct {
	// SQLite passes tls to every callback, which finds its connection at the same address.
	tls                      libc.TLS
	db                       uintptr
	closing                  sync.Mutex // keeps db open for Interrupt
	handler                  Handler
	host                     host.Host
	confined, reportsActions bool
	scratch                  uintptr // scratchSize bytes
	results                  uintptr // resultsSize bytes, for what SQLite returns through pointers

	statements map[*Stmt]struct{}
	blobs      map[*Blob]struct{}
}

const (
	scratchSize = 4096
	resultsSize = 64
)

// Open connects to the database at path, which may be a URI if uri is set.
func Open(h host.Host, handler Handler, path string, uri bool, busyTimeout time.Duration) (*Conn, error) {
	if h.Confined() && !staysConfined(path) {
		return nil, &Error{lib.SQLITE_CANTOPEN, "unable to open database file"}
	}
	c := &Conn{tls: *libc.NewTLS(), handler: handler, host: h, confined: h.Confined(), statements: map[*Stmt]struct{}{}, blobs: map[*Blob]struct{}{}}
	c.scratch, c.results = c.tls.Alloc(scratchSize), c.tls.Alloc(resultsSize)
	flags := int32(lib.SQLITE_OPEN_READWRITE | lib.SQLITE_OPEN_CREATE | lib.SQLITE_OPEN_NOMUTEX)
	if uri {
		flags |= lib.SQLITE_OPEN_URI
	}
	name := c.push(path)
	code := lib.Xsqlite3_open_v2(&c.tls, name, c.results, flags, fileSystem())
	c.pop(1)
	c.db = *at[uintptr](c.results)
	err := c.check(code)
	if err == nil && c.confined {
		err = c.Exec("PRAGMA temp_store = MEMORY", func(error) bool { return false })
		c.ReportActions(false)
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	lib.Xsqlite3_busy_timeout(&c.tls, c.db, int32(min(busyTimeout.Milliseconds(), math.MaxInt32)))
	return c, nil
}

// Close ends c with its statements and blobs, and rolls back its transaction.
func (c *Conn) Close() {
	for s := range c.statements {
		s.Close()
	}
	for b := range c.blobs {
		_ = b.Close()
	}
	c.closing.Lock()
	db := c.db
	c.db = 0
	c.closing.Unlock()
	lib.Xsqlite3_close_v2(&c.tls, db)
	c.pop(2)
	c.tls.Close()
}

// Interrupt makes the running statements fail. Any goroutine may call it.
func (c *Conn) Interrupt() {
	c.closing.Lock()
	defer c.closing.Unlock()
	if c.db != 0 {
		withTLS(func(tls *libc.TLS) { lib.Xsqlite3_interrupt(tls, c.db) })
	}
}

func (c *Conn) check(code int32) error {
	if code == lib.SQLITE_OK {
		return nil
	} else if lib.Xsqlite3_errcode(&c.tls, c.db) != code&0xff {
		return c.describe(code)
	}
	return c.lastError()
}

func (c *Conn) describe(code int32) error {
	return &Error{int(code), libc.GoString(lib.Xsqlite3_errstr(&c.tls, code))}
}

func (c *Conn) lastError() error {
	return &Error{int(lib.Xsqlite3_extended_errcode(&c.tls, c.db)), libc.GoString(lib.Xsqlite3_errmsg(&c.tls, c.db))}
}

// InTransaction reports whether a transaction is open.
func (c *Conn) InTransaction() bool { return lib.Xsqlite3_get_autocommit(&c.tls, c.db) == 0 }

// InMemory reports whether the main database has no file.
func (c *Conn) InMemory() bool { return cText(lib.Xsqlite3_db_filename(&c.tls, c.db, 0)) == "" }

// Changes counts the rows that the last statement changed.
func (c *Conn) Changes() int { return int(lib.Xsqlite3_changes64(&c.tls, c.db)) }

// TotalChanges counts the rows that c has changed.
func (c *Conn) TotalChanges() int64 { return lib.Xsqlite3_total_changes64(&c.tls, c.db) }

// LastRowID identifies the row that was inserted last.
func (c *Conn) LastRowID() int64 { return lib.Xsqlite3_last_insert_rowid(&c.tls, c.db) }

// Limit sets a limit unless value is negative. It returns the old one, or -1 for an unknown category.
func (c *Conn) Limit(category, value int32) int {
	defer c.forbidWorkers()
	return int(lib.Xsqlite3_limit(&c.tls, c.db, category, value))
}

// forbidWorkers follows whatever may have allowed helper threads, whose callbacks would have no connection.
func (c *Conn) forbidWorkers() { lib.Xsqlite3_limit(&c.tls, c.db, lib.SQLITE_LIMIT_WORKER_THREADS, 0) }

// Switch turns one of [Switches] off or on for 0 or 1, and returns its state.
func (c *Conn) Switch(option, value int32) (on bool, err error) {
	err = c.check(lib.Xsqlite3_db_config(&c.tls, c.db, option, libc.VaList(c.scratch, value, c.results)))
	return *at[int32](c.results) != 0, err
}

// Exec runs a script, and drops the rows that it yields.
// A statement that fails is tried once more if retry says so.
func (c *Conn) Exec(script string, retry func(error) bool) error {
	text, err := libc.CString(script)
	if err != nil {
		return errNoMemory
	}
	defer libc.Xfree(&c.tls, text)
	for rest := text; *at[byte](rest) != 0; {
		tail, err := c.execFirst(rest)
		if err != nil && retry(err) {
			tail, err = c.execFirst(rest)
		}
		if err != nil {
			return err
		}
		rest = tail
	}
	return nil
}

func (c *Conn) execFirst(text uintptr) (tail uintptr, err error) {
	s, tail, err := c.prepare(text)
	if err != nil {
		return 0, err
	}
	defer s.Close()
	for more := true; more; {
		more, err = s.Step()
	}
	return tail, err
}

// Serialize returns the bytes of a database's file.
func (c *Conn) Serialize(schema string) (data []byte, ok bool) {
	name := c.push(schema)
	defer c.pop(1)
	size := c.tls.Alloc(8) // not c.results, as the authorizer may use the connection meanwhile
	defer c.pop(1)
	image := lib.Xsqlite3_serialize(&c.tls, c.db, name, size, 0)
	defer lib.Xsqlite3_free(&c.tls, image)
	if image == 0 {
		return nil, false
	}
	return append(data, cBytes(image, int(*at[int64](size)))...), true
}

// Deserialize replaces a database by one in memory that holds data.
func (c *Conn) Deserialize(schema string, data []byte) error {
	// SQLite itself would swap the pages under a running statement.
	for s := range c.statements {
		if lib.Xsqlite3_stmt_busy(&c.tls, s.handle) != 0 {
			return c.describe(lib.SQLITE_BUSY)
		}
	}
	if len(c.blobs) > 0 {
		return c.describe(lib.SQLITE_BUSY)
	}
	image := lib.Xsqlite3_malloc64(&c.tls, uint64(len(data)))
	if image == 0 {
		return errNoMemory
	}
	copy(cBytes(image, len(data)), data)
	name := c.push(schema)
	defer c.pop(1)
	size := int64(len(data))
	return c.check(lib.Xsqlite3_deserialize(&c.tls, c.db, name, image, size, size, lib.SQLITE_DESERIALIZE_FREEONCLOSE|lib.SQLITE_DESERIALIZE_RESIZEABLE))
}

// IsComplete reports whether sql ends with a whole statement.
func IsComplete(sql string) (complete bool) {
	withTLS(func(tls *libc.TLS) {
		complete = lib.Xsqlite3_complete(tls, pushText(tls, sql)) != 0
		tls.Free(0)
	})
	return complete
}

func withTLS(use func(*libc.TLS)) {
	tls := libc.NewTLS()
	defer tls.Close()
	use(tls)
}

// push copies text to C's stack, until pop.
func (c *Conn) push(text string) uintptr { return pushText(&c.tls, text) }

func (c *Conn) pop(n int) {
	for range n {
		c.tls.Free(0)
	}
}

func pushText(tls *libc.TLS, text string) uintptr {
	p := tls.Alloc(len(text) + 1)
	room := cBytes(p, len(text)+1)
	room[copy(room, text)] = 0
	return p
}

// lend copies data to C's memory, for a call that takes a pointer, a size and a destructor.
func (c *Conn) lend(data string) (p uintptr, destructor uintptr) {
	p, destructor = c.scratch, lib.SQLITE_TRANSIENT
	if len(data) > scratchSize {
		if p, destructor = lib.Xsqlite3_malloc64(&c.tls, uint64(len(data))), cFunction(lib.Xsqlite3_free); p == 0 {
			return 0, 0
		}
	}
	copy(cBytes(p, len(data)), data)
	return p, destructor
}

// at views C's memory, which Go's collector neither moves nor frees.
func at[T any](p uintptr) *T { return *(**T)(unsafe.Pointer(&p)) }

func cBytes(p uintptr, n int) []byte { return unsafe.Slice(at[byte](p), n) }

func cString(p uintptr, n int32) string { return unsafe.String(at[byte](p), n) }

// cText borrows text that ends with NUL. A null pointer is empty.
func cText(p uintptr) string {
	n := int32(0)
	for p != 0 && *at[byte](p + uintptr(n)) != 0 {
		n++
	}
	return cString(p, n)
}

// cFunction returns C's pointer to a function that is no closure.
func cFunction[F any](f F) uintptr { return *(*uintptr)(unsafe.Pointer(&f)) }

func goFunction[F any](p uintptr) F { return *(*F)(unsafe.Pointer(&p)) }
