package pickle

import (
	"sync/atomic"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

type saveOptions struct {
	write          object.Value // Nil for dumps
	bufferCallback object.Value // or None
	protocol       int
	fixImports     bool
}

// newSaveOptions converts the arguments of dump. file is Nil for dumps.
func newSaveOptions(t *object.Thread, file, protocol object.Value, fixImports bool, bufferCallback object.Value) (o saveOptions, err error) {
	o = saveOptions{bufferCallback: bufferCallback, protocol: defaultProtocol}
	if !protocol.IsNone() {
		if o.protocol, err = object.Size(t, protocol, object.OverflowError); err != nil {
			return o, err
		}
	}
	if o.protocol < 0 {
		o.protocol = highestProtocol
	} else if o.protocol > highestProtocol {
		return o, object.ValueError.Errorf("pickle protocol must be <= %d", highestProtocol)
	}
	o.fixImports = fixImports && o.protocol < 3
	if !file.IsNil() {
		if o.write, err = object.LookupAttr(t, file, object.Intern("write")); err == nil && o.write.IsNil() {
			err = object.TypeError.Errorf("file must have a 'write' attribute")
		}
	}
	if err == nil && !bufferCallback.IsNone() && o.protocol < 5 {
		err = object.ValueError.Errorf("buffer_callback needs protocol >= 5")
	}
	return o, err
}

type pickler struct {
	object.Header
	busy    atomic.Bool
	options object.Ref[saveOptions] // nil before __init__
	memo    *saveMemo
}

var picklerType = object.NewType[pickler]("_pickle.Pickler", object.ObjectType, object.Subclassable|object.HasDict)

func init() {
	picklerType.Define(object.Spec{Doc: "Writes pickles to a binary file.", Members: func() []object.Member {
		return []object.Member{
			bind.New(bind.Raw("Pickler($type, /, *args, **kwargs)", newPickler)),
			bind.Init(bind.F5("Pickler($self, /, file, protocol=None, fix_imports=True, buffer_callback=None)", initPickler)),
			bind.F2("dump($self, obj, /)", picklerDump),
			bind.F2("persistent_id($self, obj, /)", func(*object.Thread, *pickler, object.Value) (object.Value, error) {
				return object.None, nil
			}),
			bind.F1("clear_memo($self, /)", func(t *object.Thread, p *pickler) (object.Value, error) {
				p.memo.clear(t)
				return object.None, nil
			}),
			memoAttribute("a PicklerMemoProxy", func(p *pickler) memo { return p.memo }),
			bind.Const("fast", 0),
			bind.ReadOnly("bin", func(p *pickler) object.Value {
				if o := p.options.Load(); o != nil {
					return object.Int(min(o.protocol, 1))
				}
				return object.Int(0)
			}),
		}
	}})
}

func newPickler(t *object.Thread, args []object.Value, _ *object.Tuple) (object.Value, error) {
	p := object.New[pickler](t, object.Unchecked[object.Type](args[0]))
	p.memo = newSaveMemo(t)
	return p.Value(), nil
}

func inUse(typeName string) error {
	return object.RuntimeError.Errorf("%s object is already used", typeName)
}

func initPickler(t *object.Thread, p *pickler, file, protocol object.Value, fixImports bool, bufferCallback object.Value) (object.Value, error) {
	if p.busy.Load() {
		return object.Nil, inUse("Pickler")
	}
	options, err := newSaveOptions(t, file, protocol, fixImports, bufferCallback)
	if err != nil {
		return object.Nil, err
	}
	p.options.Store(&options)
	p.memo.clear(t)
	return object.None, nil
}

func picklerDump(t *object.Thread, p *pickler, v object.Value) (object.Value, error) {
	options := p.options.Load()
	if options == nil {
		return object.Nil, picklingError.Errorf("Pickler.__init__() was not called by %s.__init__()", p.Type().Name())
	}
	if p.busy.Swap(true) {
		return object.Nil, inUse("Pickler")
	}
	defer p.busy.Store(false)
	s := saver{t: t, saveOptions: *options, memo: p.memo}
	if err := s.customize(p.Value()); err != nil {
		return object.Nil, err
	}
	return s.dump(v)
}

// customize reads the attributes through which a pickler changes how objects are saved.
func (s *saver) customize(self object.Value) (err error) {
	attribute := func(name string) (v object.Value) {
		if err == nil {
			v, err = override(s.t, self, picklerType, name)
		}
		return v
	}
	s.persistentID, s.reducerOverride, s.dispatchTable = attribute("persistent_id"), attribute("reducer_override"), attribute("dispatch_table")
	fast := attribute("fast")
	if err != nil {
		return err
	}
	isFast, err := object.Truth(s.t, fast.OrNone())
	if isFast {
		s.enclosing = map[object.Value]bool{}
	}
	return err
}
