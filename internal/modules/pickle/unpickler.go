package pickle

import (
	"sync/atomic"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

type loadOptions struct {
	read, readLine   object.Value // Nil for loads
	buffers          object.Value // an iterator, or Nil
	encoding, errors string       // of Python 2's strings
	fixImports       bool
}

// newLoadOptions converts the arguments of load. file is Nil for loads.
func newLoadOptions(t *object.Thread, file object.Value, fixImports bool, encoding, errors string, buffers object.Value) (o loadOptions, err error) {
	o = loadOptions{encoding: encoding, errors: errors, fixImports: fixImports}
	if !file.IsNil() {
		if o.read, err = object.LookupAttr(t, file, object.Intern("read")); err == nil {
			o.readLine, err = object.LookupAttr(t, file, object.Intern("readline"))
		}
		if err == nil && (o.read.IsNil() || o.readLine.IsNil()) {
			err = object.TypeError.Errorf("file must have 'read' and 'readline' attributes")
		}
	}
	if err == nil && !buffers.IsNilOrNone() {
		o.buffers, err = object.Iter(t, buffers)
	}
	return o, err
}

type unpickler struct {
	object.Header
	busy     atomic.Bool
	options  object.Ref[loadOptions] // nil before __init__
	protocol object.Word             // of the latest pickle
	memo     *loadMemo
}

var unpicklerType = object.NewType[unpickler]("_pickle.Unpickler", object.ObjectType, object.Subclassable|object.HasDict)

func init() {
	unpicklerType.Define(object.Spec{Doc: "Reads pickles from a binary file.", Members: func() []object.Member {
		return []object.Member{
			bind.New(bind.Raw("Unpickler($type, /, *args, **kwargs)", newUnpickler)),
			bind.Init(bind.F6("Unpickler($self, /, file, *, fix_imports=True, encoding='ASCII', errors='strict', buffers=?)", initUnpickler)),
			bind.F1("load($self, /)", unpicklerLoad),
			bind.F3("find_class($self, module_name, global_name, /)", unpicklerFindClass),
			bind.F2("persistent_load($self, pid, /)", func(*object.Thread, *unpickler, object.Value) (object.Value, error) {
				return object.Nil, noPersistentLoad()
			}),
			memoAttribute("an UnpicklerMemoProxy", func(u *unpickler) memo { return u.memo }),
		}
	}})
}

func noPersistentLoad() error {
	return unpicklingError.Errorf("A load persistent id instruction was encountered, but no persistent_load function was specified.")
}

func newUnpickler(t *object.Thread, args []object.Value, _ *object.Tuple) (object.Value, error) {
	u := object.New[unpickler](t, object.Unchecked[object.Type](args[0]))
	u.memo = newLoadMemo(t)
	return u.Value(), nil
}

func initUnpickler(t *object.Thread, u *unpickler, file object.Value, fixImports bool, encoding, errors string, buffers object.Value) (object.Value, error) {
	if u.busy.Load() {
		return object.Nil, inUse("Unpickler")
	}
	options, err := newLoadOptions(t, file, fixImports, encoding, errors, buffers)
	if err != nil {
		return object.Nil, err
	}
	u.options.Store(&options)
	u.protocol.Store(0)
	u.memo.clear(t)
	return object.None, nil
}

func unpicklerLoad(t *object.Thread, u *unpickler) (object.Value, error) {
	options := u.options.Load()
	if options == nil {
		return object.Nil, unpicklingError.Errorf("Unpickler.__init__() was not called by %s.__init__()", u.Type().Name())
	}
	if u.busy.Swap(true) {
		return object.Nil, inUse("Unpickler")
	}
	defer u.busy.Store(false)
	u.protocol.Store(0)
	l := loader{t: t, loadOptions: *options, memo: u.memo, owner: u}
	return l.load()
}

func unpicklerFindClass(t *object.Thread, u *unpickler, module, name object.Value) (_ object.Value, err error) {
	l := loader{t: t, protocol: u.protocol.Load()}
	if options := u.options.Load(); options != nil {
		l.loadOptions = *options
	}
	var g global
	var ok bool
	if g.module, ok = object.AsStr(module); !ok {
		return object.Nil, object.TypeError.Errorf("module name must be a string")
	}
	if g.name, err = object.AttrName(name); err != nil {
		return object.Nil, err
	}
	return l.findClass(g)
}
