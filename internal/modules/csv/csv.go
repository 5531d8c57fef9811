// Package csv is the module _csv, the reader and writer behind csv.
package csv

import (
	"sync/atomic"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

const defaultFieldLimit = 128 << 10

var csvError = object.NewExceptionType("_csv.Error", object.ExceptionType)

// state belongs to one instance of the module.
type state struct {
	dialects   *object.Dict
	fieldLimit atomic.Int64
}

func init() {
	object.RegisterModule("_csv", func(t *object.Thread, m *object.Module) error {
		s := &state{dialects: object.NewSharedDict()}
		s.fieldLimit.Store(defaultFieldLimit)
		current.Get(t).Store(s)
		m.Add(t, csvError, dialectType, bind.Const("Reader", readerType), bind.Const("Writer", writerType),
			bind.Const("_dialects", s.dialects.Value()),
			bind.F3("reader(iterable, dialect=?, /, **fmtparams)", newReader).Doc("Return a reader of the rows in an iterable of lines."),
			bind.F3("writer(fileobj, dialect=?, /, **fmtparams)", newWriter).Doc("Return a writer of rows to a file."),
			bind.F3("register_dialect(name, dialect=?, /, **fmtparams)", s.register).Doc("Give a dialect a name."),
			bind.F1("unregister_dialect(name)", s.unregister).Doc("Forget a dialect's name."),
			bind.F1("get_dialect(name)", s.lookup).Doc("Return the dialect with a name."),
			bind.F0("list_dialects()", s.list).Doc("Return the names of all dialects."),
			bind.F1("field_size_limit(new_limit=?)", s.limit).Doc("Return the limit on a field's length, and set a new one if given."),
		)
		for q, name := range quotingNames {
			m.Add(t, bind.Const(name, q))
		}
		return nil
	})
}

// current is the state of the runtime's latest instance of the module.
var current = object.NewPerRuntime[atomic.Pointer[state]]()

func (s *state) register(t *object.Thread, name, base object.Value, options *object.Dict) (object.Value, error) {
	if !object.IsStr(name) {
		return object.Nil, object.TypeError.Errorf("dialect name must be a string")
	}
	d, err := dialectFor(t, base, options)
	if err != nil {
		return object.Nil, err
	}
	return object.None, s.dialects.Set(t, name, d.Value())
}

func known(d object.Value, err error) (object.Value, error) {
	if err == nil && d.IsNil() {
		err = csvError.Errorf("unknown dialect")
	}
	return d, err
}

func (s *state) unregister(t *object.Thread, name object.Value) (object.Value, error) {
	_, err := known(s.dialects.Delete(t, name))
	return object.None, err
}

func (s *state) lookup(t *object.Thread, name object.Value) (object.Value, error) {
	return known(s.dialects.Get(t, name))
}

func (s *state) list(t *object.Thread) (object.Value, error) {
	names := object.NewList(t)
	return names.Value(), names.Extend(t, s.dialects.Value())
}

func (s *state) limit(t *object.Thread, limit object.Value) (object.Value, error) {
	if limit.IsNil() {
		return object.Int64(s.fieldLimit.Load()), nil
	}
	if !limit.Is(object.IntType) {
		return object.Nil, object.TypeError.Errorf("limit must be an integer")
	}
	n, err := object.Size(t, limit, object.OverflowError)
	if err != nil {
		return object.Nil, err
	}
	return object.Int64(s.fieldLimit.Swap(int64(n))), nil
}
