// Package sqlite3 is the module _sqlite3, under the library's sqlite3.
package sqlite3

import (
	"errors"
	"slices"
	"strings"

	lib "modernc.org/sqlite/lib"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/sqlite"
)

// The bits of detect_types.
const (
	parseDeclarations = 1
	parseColumnNames  = 2
)

var (
	baseError         = object.NewExceptionType("sqlite3.Error", object.ExceptionType)
	warning           = object.NewExceptionType("sqlite3.Warning", object.ExceptionType)
	interfaceError    = object.NewExceptionType("sqlite3.InterfaceError", baseError)
	databaseError     = object.NewExceptionType("sqlite3.DatabaseError", baseError)
	internalError     = object.NewExceptionType("sqlite3.InternalError", databaseError)
	operationalError  = object.NewExceptionType("sqlite3.OperationalError", databaseError)
	programmingError  = object.NewExceptionType("sqlite3.ProgrammingError", databaseError)
	integrityError    = object.NewExceptionType("sqlite3.IntegrityError", databaseError)
	dataError         = object.NewExceptionType("sqlite3.DataError", databaseError)
	notSupportedError = object.NewExceptionType("sqlite3.NotSupportedError", databaseError)

	exceptionTypes = []*object.Type{
		baseError, warning, interfaceError, databaseError, internalError,
		operationalError, programmingError, integrityError, dataError, notSupportedError,
	}
)

// registry is a runtime's adapters, converters and settings.
type registry struct {
	adapters, converters object.Ref[object.Dict]
	// adaptsBasics is set once a type that SQLite stores directly has an adapter.
	adaptsBasics, showsTracebacks object.Word
}

var registries = object.NewPerRuntime[registry]()

func init() {
	object.RegisterModule("_sqlite3", func(t *object.Thread, m *object.Module) error {
		r := registries.Get(t)
		r.adapters.CompareAndSwap(nil, object.NewSharedDict())
		r.converters.CompareAndSwap(nil, object.NewSharedDict())
		m.Add(t, connectionType, cursorType, rowType, blobType, protocolType,
			bind.Raw("connect(database, timeout=5.0, detect_types=0, isolation_level='', check_same_thread=True, factory=?, cached_statements=128, uri=False, *, autocommit=-1)", connect).
				Doc("Open a connection to an SQLite database, or to one in memory for \":memory:\"."),
			bind.F3("adapt(obj, proto=?, alt=?, /)", adapt),
			bind.F1("complete_statement(statement)", func(t *object.Thread, sql cText) (object.Value, error) {
				return object.Bool(sqlite.IsComplete(string(sql))), nil
			}),
			bind.F1("enable_callback_tracebacks(enable, /)", func(t *object.Thread, enable int32) (object.Value, error) {
				registries.Get(t).showsTracebacks.Store(int(enable))
				return object.None, nil
			}),
			bind.F2("register_adapter(type, adapter, /)", registerAdapter),
			bind.F2("register_converter(typename, converter, /)", registerConverter),
			bind.Const("adapters", r.adapters.Load().Value()), bind.Const("converters", r.converters.Load().Value()),
			bind.Const("sqlite_version", sqlite.Version), bind.Const("threadsafety", 3),
			bind.Const("PARSE_DECLTYPES", parseDeclarations), bind.Const("PARSE_COLNAMES", parseColumnNames),
			bind.Const("LEGACY_TRANSACTION_CONTROL", legacyControl))
		for _, typ := range exceptionTypes {
			m.Add(t, typ)
		}
		for _, c := range slices.Concat(sqlite.ResultCodes, sqlite.Options, sqlite.Switches) {
			m.Set(t, c.Name, object.Int(c.Value))
		}
		return nil
	})
}

func connect(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	const factoryPosition = 5
	factory := connectionType.Value()
	positional, keywords := object.SplitArgs(args, kw)
	if err := warnOfPositions(t, "sqlite3.connect", len(positional)); err != nil {
		return object.Nil, err
	}
	if len(positional) > factoryPosition {
		factory = positional[factoryPosition]
	}
	for i, v := range keywords {
		if name, _ := object.AsStr(kw.At(i)); name.String() == "factory" {
			factory = v
		}
	}
	return object.CallKw(t, factory, args, kw)
}

func warnOfPositions(t *object.Thread, function string, count int) error {
	if count <= 1 || count > 8 {
		return nil
	}
	return object.Warn(t, object.DeprecationWarning, "Passing more than 1 positional argument to %s() is deprecated. "+
		"Parameters 'timeout', 'detect_types', 'isolation_level', 'check_same_thread', 'factory', 'cached_statements' and 'uri' "+
		"will become keyword-only parameters in Python 3.15.", function)
}

// guarded is a method that checks how it is called before its arguments are parsed.
type guarded struct {
	bind.Def
	check func(t *object.Thread, method string, positional, keywords int) error
}

func (g guarded) Build(owner *object.Type, m *object.Module) (string, object.Value) {
	name, v := g.Def.Build(owner, m)
	builtin, _ := object.AsBuiltin(v)
	prepare := builtin.Prepare
	builtin.Prepare = func(n *object.Native) *object.Entry {
		unguarded := prepare(n)
		return &object.Entry{Signature: unguarded.Signature, Call: func(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
			positional, keywords := object.SplitArgs(args, kw)
			if err := g.check(t, name, len(positional)-1, len(keywords)); err != nil {
				return object.Nil, err
			}
			return unguarded.Call(t, args, kw)
		}}
	}
	return name, v
}

// soonPositional deprecates passing a method's first parameters by keyword.
func soonPositional(method bind.Def, parameters ...string) object.Member {
	last := len(parameters) - 1
	list, plural := "'"+parameters[last]+"'", object.Plural(len(parameters))
	if last > 0 {
		list = "'" + strings.Join(parameters[:last], "', '") + "' and " + list
	}
	return guarded{method, func(t *object.Thread, name string, positional, keywords int) error {
		if positional > last || keywords == 0 {
			return nil
		}
		return object.Warn(t, object.DeprecationWarning, "Passing keyword argument%s %s to _sqlite3.Connection.%s() is deprecated. "+
			"Parameter%s %s will become positional-only in Python 3.15.", plural, list, name, plural, list)
	}}
}

// raise turns SQLite's errors into Python's, and leaves others alone.
func raise(t *object.Thread, err error) error {
	if err == nil {
		return nil
	}
	failure, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return err
	} else if failure.Primary() == lib.SQLITE_NOMEM {
		return object.NoMemory()
	}
	name := "unknown"
	if i := slices.IndexFunc(sqlite.ResultCodes, func(c sqlite.Constant) bool { return c.Value == failure.Code }); i >= 0 {
		name = sqlite.ResultCodes[i].Name
	}
	err = classOf(failure).Errorf("%s", strings.ToValidUTF8(failure.Message, "\ufffd"))
	e := object.AsError(err).Value()
	object.SetOwnAttr(t, e, object.Intern("sqlite_errorcode"), object.Int(failure.Code))
	object.SetOwnAttr(t, e, object.Intern("sqlite_errorname"), object.NewStr(name).Value())
	return err
}

func classOf(failure *sqlite.Error) *object.Type {
	switch failure.Primary() {
	case lib.SQLITE_INTERNAL, lib.SQLITE_NOTFOUND:
		return internalError
	case lib.SQLITE_ERROR, lib.SQLITE_PERM, lib.SQLITE_ABORT, lib.SQLITE_BUSY, lib.SQLITE_LOCKED, lib.SQLITE_READONLY, lib.SQLITE_INTERRUPT,
		lib.SQLITE_IOERR, lib.SQLITE_FULL, lib.SQLITE_CANTOPEN, lib.SQLITE_PROTOCOL, lib.SQLITE_EMPTY, lib.SQLITE_SCHEMA:
		return operationalError
	case lib.SQLITE_TOOBIG:
		return dataError
	case lib.SQLITE_CONSTRAINT, lib.SQLITE_MISMATCH:
		return integrityError
	case lib.SQLITE_MISUSE, lib.SQLITE_RANGE:
		return interfaceError
	}
	return databaseError
}
