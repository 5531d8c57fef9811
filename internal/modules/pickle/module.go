// Package pickle is the _pickle module. The format is described by Python's pickletools.
package pickle

import (
	"sync"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

var (
	pickleError     = object.NewExceptionType("_pickle.PickleError", object.ExceptionType)
	picklingError   = object.NewExceptionType("_pickle.PicklingError", pickleError)
	unpicklingError = object.NewExceptionType("_pickle.UnpicklingError", pickleError)
)

// copyreg holds the tables of the module of that name.
type copyreg struct {
	dispatch, codes, names, cache *object.Dict
}

var copyregs = object.NewPerRuntime[object.Ref[copyreg]]()

func init() {
	object.RegisterModule("_pickle", func(t *object.Thread, m *object.Module) error {
		m.Add(t, pickleError, picklingError, unpicklingError, picklerType, unpicklerType, bufferType,
			bind.F5("dump(obj, file, protocol=None, *, fix_imports=True, buffer_callback=None)", dump),
			bind.F4("dumps(obj, protocol=None, *, fix_imports=True, buffer_callback=None)", dumps),
			bind.F5("load(file, *, fix_imports=True, encoding='ASCII', errors='strict', buffers=?)", load),
			bind.F5("loads(data, /, *, fix_imports=True, encoding='ASCII', errors='strict', buffers=?)", loads),
		)
		return importCopyreg(t)
	})
}

func importCopyreg(t *object.Thread) (err error) {
	table := func(name string) (d *object.Dict) {
		if err == nil {
			d, err = importDict(t, "copyreg", name)
		}
		return d
	}
	tables := &copyreg{table("dispatch_table"), table("_extension_registry"), table("_inverted_registry"), table("_extension_cache")}
	if err == nil {
		copyregs.Get(t).Store(tables)
	}
	return err
}

func importDict(t *object.Thread, module, name string) (*object.Dict, error) {
	v, err := object.ImportFrom(t, module, name)
	if err != nil {
		return nil, err
	}
	d, ok := object.ExactDict(v)
	if !ok {
		return nil, object.RuntimeError.Errorf("%s.%s should be a dict, not %s", module, name, v.TypeName())
	}
	return d, nil
}

// The memos that Python code never sees are used again, since growing one costs more than filling it.
var (
	idleSaveMemos = sync.Pool{New: func() any { return new(saveMemo) }}
	idleLoadMemos = sync.Pool{New: func() any { return new(loadMemo) }}
)

// largestIdleMemo is the most entries of a memo that is kept.
const largestIdleMemo = 1 << 18

// dump returns the pickle if file is Nil.
func dump(t *object.Thread, v, file, protocol object.Value, fixImports bool, bufferCallback object.Value) (result object.Value, err error) {
	s := saver{t: t, memo: idleSaveMemos.Get().(*saveMemo), private: true}
	s.memo.lock = t.NewLock()
	if s.saveOptions, err = newSaveOptions(t, file, protocol, fixImports, bufferCallback); err == nil {
		result, err = s.dump(v)
	}
	if s.memo.numbers.Len() <= largestIdleMemo {
		s.memo.numbers.Reset()
		s.memo.skipped = 0
		idleSaveMemos.Put(s.memo)
	}
	return result, err
}

func dumps(t *object.Thread, v, protocol object.Value, fixImports bool, bufferCallback object.Value) (object.Value, error) {
	return dump(t, v, object.Nil, protocol, fixImports, bufferCallback)
}

func load(t *object.Thread, file object.Value, fixImports bool, encoding, errors string, buffers object.Value) (_ object.Value, err error) {
	l := loader{t: t}
	if l.loadOptions, err = newLoadOptions(t, file, fixImports, encoding, errors, buffers); err != nil {
		return object.Nil, err
	}
	return l.loadPrivately()
}

func loads(t *object.Thread, data object.Value, fixImports bool, encoding, errors string, buffers object.Value) (_ object.Value, err error) {
	l := loader{t: t}
	if l.window, err = immutableBytes(t, data); err != nil {
		return object.Nil, err
	}
	if l.loadOptions, err = newLoadOptions(t, object.Nil, fixImports, encoding, errors, buffers); err != nil {
		return object.Nil, err
	}
	return l.loadPrivately()
}

func (l *loader) loadPrivately() (object.Value, error) {
	m := idleLoadMemos.Get().(*loadMemo)
	l.memo, m.lock = m, l.t.NewLock()
	v, err := l.load()
	if len(m.dense) <= largestIdleMemo {
		clear(m.dense)
		m.dense, m.sparse = m.dense[:0], nil
		idleLoadMemos.Put(m)
	}
	return v, err
}

// immutableBytes returns the content of a bytes-like object, copied if it could change.
func immutableBytes(t *object.Thread, v object.Value) ([]byte, error) {
	if b, ok := object.AsBytes(v); ok {
		return b.Bytes(), nil
	}
	data, err := object.BytesOf(t, v)
	return append([]byte(nil), data...), err
}

// override returns the attribute of self with the given name, or Nil if it is missing or is typ's own method.
func override(t *object.Thread, self object.Value, typ *object.Type, name string) (object.Value, error) {
	v, err := object.LookupAttr(t, self, object.Intern(name))
	if err != nil || v.IsNil() {
		return object.Nil, err
	}
	if method, ok := object.AsBuiltin(v); ok && method.Owner == typ && method.Self == self && method.Name.String() == name {
		return object.Nil, nil
	}
	return v, nil
}
