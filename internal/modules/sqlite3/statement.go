package sqlite3

import (
	"container/list"
	"strings"

	lib "modernc.org/sqlite/lib"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/sqlite"
)

// A statement is compiled SQL, which one cursor uses at a time.
type statement struct {
	*sqlite.Stmt
	sql        string
	parameters []string
	named      int // the index of the first parameter with a name, or -1
	keys       []object.Value
	modifies   bool // INSERT, UPDATE, DELETE or REPLACE

	description object.Value // as of version
	version     int

	entry          *list.Element // nil unless it is in the cache
	taken, running bool
}

var statementType = object.NewType[object.Header]("sqlite3.Statement", object.ObjectType, 0)

func init() { statementType.Define(object.Spec{}) }

// checkStatement is a call of a connection. It compiles SQL, and returns an object that has no use.
func checkStatement(t *object.Thread, v object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
	_, err := object.Unchecked[connection](v).do(t, func(s *session) error {
		if kw != nil {
			return object.TypeError.Errorf("sqlite3.Connection() takes no keyword arguments")
		} else if err := object.CheckArgCount("Connection", len(args), 1, 1); err != nil {
			return err
		}
		sql, ok := object.AsStr(args[0])
		if !ok {
			return bind.WrongType("argument 1", "str", args[0])
		}
		st, err := s.take(t, sql)
		if err == nil {
			s.release(t, st)
		}
		return err
	})
	return new(statementType.ObjectHeader()).Value(), err
}

// take returns a statement for sql, until release.
func (s *session) take(t *object.Thread, sql *object.Str) (*statement, error) {
	st := s.cache[sql.String()]
	if st != nil && !st.taken {
		s.recent.MoveToFront(st.entry)
		st.taken = true
		return st, nil
	}
	st, err := s.compile(t, sql)
	if err != nil {
		return nil, err
	}
	s.remember(t, st)
	return st, nil
}

func (s *session) remember(t *object.Thread, st *statement) {
	evicted := s.cache[st.sql]
	s.cache[st.sql], st.entry = st, s.recent.PushFront(st)
	if evicted == nil && len(s.cache) > s.cacheSize {
		evicted = s.recent.Back().Value.(*statement)
		delete(s.cache, evicted.sql)
	}
	if evicted != nil {
		s.recent.Remove(evicted.entry)
		if evicted.entry = nil; !evicted.taken {
			evicted.Close()
		}
	}
}

func (s *session) release(t *object.Thread, st *statement) {
	if st.running {
		s.wait(t, st.Reset)
		s.setRunning(st, false)
	}
	if st.taken = false; st.entry == nil {
		st.Close()
	}
}

func (s *session) setRunning(st *statement, running bool) {
	if running && !st.running {
		s.running++
	} else if st.running && !running {
		s.running--
	}
	st.running = running
}

// step reports whether st has another row.
func (s *session) step(t *object.Thread, st *statement) (row bool, err error) {
	if st.running {
		s.wait(t, func() { row, err = st.Step() })
		err = s.outcome(t, err)
	} else {
		err = s.try(t, func() (err error) { row, err = st.Step(); return err })
	}
	s.setRunning(st, row)
	return row, err
}

func (s *session) checkLength(sql string) error {
	if len(sql) > s.db.Limit(lib.SQLITE_LIMIT_SQL_LENGTH, -1) {
		return dataError.Errorf("query string is too large")
	}
	return nil
}

func (s *session) compile(t *object.Thread, text *object.Str) (*statement, error) {
	sql, err := encode(t, text)
	if err == nil {
		err = s.checkLength(sql)
	}
	if err != nil {
		return nil, err
	} else if strings.IndexByte(sql, 0) >= 0 {
		return nil, programmingError.Errorf("the query contains a null character")
	}
	st, rest := &statement{sql: sql, named: -1, taken: true}, ""
	if err := s.try(t, func() (err error) { st.Stmt, rest, err = s.db.Prepare(sql); return err }); err != nil {
		return nil, err
	}
	if skipComments(rest) != "" {
		st.Close()
		return nil, programmingError.Errorf("You can only execute one statement at a time.")
	}
	start := skipComments(sql)
	for _, verb := range [...]string{"insert", "update", "delete", "replace"} {
		st.modifies = st.modifies || strings.EqualFold(start[:min(len(start), len(verb))], verb)
	}
	st.parameters = st.Parameters()
	for i, name := range st.parameters {
		if st.named < 0 && name != "" && name[0] != '?' {
			st.named = i
		}
	}
	return st, nil
}

func skipComments(sql string) string {
	for {
		switch sql = strings.TrimLeft(sql, " \t\f\n\r"); {
		case strings.HasPrefix(sql, "--"):
			_, sql, _ = strings.Cut(sql, "\n")
		case strings.HasPrefix(sql, "/*"):
			_, sql, _ = strings.Cut(sql[2:], "*/")
		default:
			return sql
		}
	}
}

func (s *session) bindAll(t *object.Thread, st *statement, parameters object.Value) error {
	if tuple, ok := object.ExactTuple(parameters); ok {
		return s.bindSequence(t, st, tuple.Len(), func(i int) (object.Value, error) { return tuple.At(i), nil })
	} else if _, ok := object.AsDict(parameters); ok {
		return s.bindMapping(t, st, parameters)
	} else if !object.IsSequence(parameters) {
		return programmingError.Errorf("parameters are of unsupported type")
	}
	count, err := object.Len(t, parameters)
	if err != nil {
		return err
	}
	return s.bindSequence(t, st, count, func(i int) (object.Value, error) { return object.GetItem(t, parameters, object.Int(i)) })
}

func (s *session) bindSequence(t *object.Thread, st *statement, count int, item func(int) (object.Value, error)) error {
	if count != len(st.parameters) {
		return programmingError.Errorf("Incorrect number of bindings supplied. The current statement uses %d, and there are %d supplied.", len(st.parameters), count)
	} else if st.named >= 0 {
		return programmingError.Errorf("Binding %d ('%s') is a named parameter, but you supplied a sequence which requires nameless (qmark) placeholders.",
			st.named+1, st.parameters[st.named])
	}
	for i := range count {
		v, err := item(i)
		if err == nil {
			err = s.bind(t, st, i, v)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *session) bindMapping(t *object.Thread, st *statement, mapping object.Value) error {
	for i, name := range st.parameters {
		if name == "" {
			return programmingError.Errorf("Binding %d has no name, but you supplied a dictionary (which has only names).", i+1)
		} else if i == len(st.keys) {
			st.keys = append(st.keys, object.NewStr(name[1:]).Value())
		}
		v, err := object.GetItem(t, mapping, st.keys[i])
		if object.ErrorIs(err, object.KeyError) {
			return programmingError.Errorf("You did not supply a value for binding parameter :%s.", name[1:])
		} else if err == nil {
			err = s.bind(t, st, i, v)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *session) bind(t *object.Thread, st *statement, i int, v object.Value) (err error) {
	if !isBasic(v.Type()) || s.registry.adaptsBasics.Load() != 0 {
		if v, err = adapt(t, v, object.Nil, v); err != nil {
			return err
		}
	}
	var d sqlite.Datum
	if supported, err := toSQL(t, v, &d); err != nil {
		return err
	} else if !supported {
		return programmingError.Errorf("Error binding parameter %d: type '%s' is not supported", i+1, v.TypeName())
	}
	return raise(t, st.Bind(i, &d))
}

// describe returns a cursor's description.
func (s *session) describe(t *object.Thread, st *statement) (object.Value, error) {
	count := st.Columns()
	if count == 0 {
		return object.None, nil
	} else if !st.description.IsNil() && st.version == st.Version() {
		return st.description, nil
	}
	columns := make([]object.Value, count)
	for i := range columns {
		heading := st.ColumnName(i)
		if before, _, typed := strings.Cut(heading, "["); typed && s.detect&parseColumnNames != 0 {
			heading = strings.TrimSuffix(before, " ")
		}
		name, err := decode(t, heading)
		if err != nil {
			return object.Nil, err
		}
		columns[i] = object.NewTuple(name, object.None, object.None, object.None, object.None, object.None, object.None).Value()
	}
	st.description, st.version = object.NewTuple(columns...).Value(), st.Version()
	return st.description, nil
}
