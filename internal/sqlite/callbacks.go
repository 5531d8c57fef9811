package sqlite

import (
	"time"
	"unsafe"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
)

// A Handler gets a connection's callbacks, on the goroutine that is using it.
// Its user chooses the ids of functions and collations.
type Handler interface {
	Function(id int, event Event, call Call)
	Compare(id int, a, b string) int
	// Forget says that a function or collation is no longer in use.
	Forget(id int)
	// Authorize gets nil for a detail that the action lacks.
	Authorize(action int, details [4]*string) int32
	Progress() (abort bool)
	// Trace gets sql with its parameters filled in, unless that would be too long.
	Trace(sql string, expanded bool)
	// Sleep passes time while another connection holds a lock.
	Sleep(time.Duration)
}

// An Event is what SQLite wants of a function.
type Event int

// A scalar function gets only Scalar, an aggregate Step and Final, and a window function also Inverse and Current.
const (
	Scalar Event = iota
	Step
	Final
	Inverse
	Current
)

// A Call is one use of a function.
type Call struct {
	c             *Conn
	context, args uintptr
	// Count is the number of arguments.
	Count int
}

// Argument returns argument i.
func (call Call) Argument(i int) Value {
	return Value{&call.c.tls, *at[uintptr](call.args + uintptr(i)*unsafe.Sizeof(call.args))}
}

// Group returns a word, zero at first, that lasts for an aggregate's group of rows. It is nil if memory is short.
func (call Call) Group() *int {
	return at[int](lib.Xsqlite3_aggregate_context(&call.c.tls, call.context, int32(unsafe.Sizeof(0))))
}

// Return sets the result.
func (call Call) Return(d *Datum) {
	tls := &call.c.tls
	switch d.Kind {
	case Integer:
		lib.Xsqlite3_result_int64(tls, call.context, d.Integer)
	case Float:
		lib.Xsqlite3_result_double(tls, call.context, d.Float)
	case Null:
		lib.Xsqlite3_result_null(tls, call.context)
	default:
		switch p, destructor := call.c.lend(d.Data); {
		case p == 0:
			call.FailForMemory()
		case d.Kind == Text:
			lib.Xsqlite3_result_text(tls, call.context, p, int32(len(d.Data)), destructor)
		default:
			lib.Xsqlite3_result_blob(tls, call.context, p, int32(len(d.Data)), destructor)
		}
	}
}

// Fail ends the statement with an error.
func (call Call) Fail(message string) {
	lib.Xsqlite3_result_error(&call.c.tls, call.context, call.c.push(message), -1)
	call.c.pop(1)
}

// FailForMemory ends the statement for lack of memory.
func (call Call) FailForMemory() { lib.Xsqlite3_result_error_nomem(&call.c.tls, call.context) }

// FailForSize ends the statement, as a value is too big.
func (call Call) FailForSize() { lib.Xsqlite3_result_error_toobig(&call.c.tls, call.context) }

// A FunctionKind says which events a function gets.
type FunctionKind int

// The kinds of function. NoFunction removes one.
const (
	NoFunction FunctionKind = iota
	ScalarFunction
	DeterministicFunction
	AggregateFunction
	WindowFunction
)

// CreateFunction defines a function of arity arguments, or of any number for -1.
func (c *Conn) CreateFunction(name string, arity int32, kind FunctionKind, id int) error {
	text := c.push(name)
	defer c.pop(1)
	flags := int32(lib.SQLITE_UTF8)
	var scalar, step, final uintptr
	switch kind {
	case WindowFunction:
		return c.check(lib.Xsqlite3_create_window_function(&c.tls, c.db, text, arity, flags, uintptr(id),
			cFunction(onStep), cFunction(onFinal), cFunction(onCurrent), cFunction(onInverse), cFunction(onForget)))
	case AggregateFunction:
		step, final = cFunction(onStep), cFunction(onFinal)
	case DeterministicFunction:
		scalar, flags = cFunction(onScalar), flags|lib.SQLITE_DETERMINISTIC
	case ScalarFunction:
		scalar = cFunction(onScalar)
	}
	return c.check(lib.Xsqlite3_create_function_v2(&c.tls, c.db, text, arity, flags, uintptr(id), scalar, step, final, cFunction(onForget)))
}

// CreateCollation defines an order of texts, or removes it if id is 0.
func (c *Conn) CreateCollation(name string, id int) error {
	text := c.push(name)
	defer c.pop(1)
	err := c.check(lib.Xsqlite3_create_collation_v2(&c.tls, c.db, text, lib.SQLITE_UTF8, uintptr(id), when(id != 0, onCompare), cFunction(onForget)))
	if err != nil {
		c.handler.Forget(id) // as SQLite does for a function
	}
	return err
}

// ReportActions starts or stops the calls of Authorize.
func (c *Conn) ReportActions(on bool) {
	c.reportsActions = on
	lib.Xsqlite3_set_authorizer(&c.tls, c.db, when(on || c.confined, onAuthorize), 0)
}

// ReportProgress has Progress called after so many instructions, or never for 0.
func (c *Conn) ReportProgress(interval int32) {
	lib.Xsqlite3_progress_handler(&c.tls, c.db, interval, cFunction(onProgress), 0)
}

// ReportStatements starts or stops the calls of Trace.
func (c *Conn) ReportStatements(on bool) {
	lib.Xsqlite3_trace_v2(&c.tls, c.db, lib.SQLITE_TRACE_STMT, when(on, onTrace), 0)
}

func when[F any](on bool, f F) uintptr {
	if on {
		return cFunction(f)
	}
	return 0
}

func connOf(tls *libc.TLS) *Conn { return (*Conn)(unsafe.Pointer(tls)) }

func dispatch(tls *libc.TLS, event Event, context uintptr, count int32, args uintptr) {
	c := connOf(tls)
	c.handler.Function(int(lib.Xsqlite3_user_data(tls, context)), event, Call{c, context, args, int(count)})
}

func onScalar(tls *libc.TLS, context uintptr, n int32, args uintptr) {
	dispatch(tls, Scalar, context, n, args)
}
func onStep(tls *libc.TLS, context uintptr, n int32, args uintptr) {
	dispatch(tls, Step, context, n, args)
}
func onInverse(tls *libc.TLS, context uintptr, n int32, args uintptr) {
	dispatch(tls, Inverse, context, n, args)
}
func onFinal(tls *libc.TLS, context uintptr)   { dispatch(tls, Final, context, 0, 0) }
func onCurrent(tls *libc.TLS, context uintptr) { dispatch(tls, Current, context, 0, 0) }
func onForget(tls *libc.TLS, id uintptr)       { connOf(tls).handler.Forget(int(id)) }

func onCompare(tls *libc.TLS, id uintptr, sizeA int32, a uintptr, sizeB int32, b uintptr) int32 {
	return int32(connOf(tls).handler.Compare(int(id), cString(a, sizeA), cString(b, sizeB)))
}

func onAuthorize(tls *libc.TLS, _ uintptr, action int32, a, b, database, trigger uintptr) int32 {
	c := connOf(tls)
	if c.confined && escapes(action, a, b) {
		return lib.SQLITE_DENY
	} else if !c.reportsActions {
		return lib.SQLITE_OK
	}
	var details [4]*string
	for i, p := range [...]uintptr{a, b, database, trigger} {
		if p != 0 {
			details[i] = new(cText(p))
		}
	}
	return c.handler.Authorize(int(action), details)
}

func onProgress(tls *libc.TLS, _ uintptr) int32 { return libc.Bool32(connOf(tls).handler.Progress()) }

func onTrace(tls *libc.TLS, _ uint32, _, statement, _ uintptr) int32 {
	sql := lib.Xsqlite3_expanded_sql(tls, statement)
	defer lib.Xsqlite3_free(tls, sql)
	if sql == 0 {
		connOf(tls).handler.Trace(cText(lib.Xsqlite3_sql(tls, statement)), false)
	} else {
		connOf(tls).handler.Trace(cText(sql), true)
	}
	return 0
}

func onSleep(tls *libc.TLS, _ uintptr, microseconds int32) int32 {
	connOf(tls).handler.Sleep(time.Duration(microseconds) * time.Microsecond)
	return microseconds
}
