package monitor

import (
	"sync"
	"weak"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// NumTools is the number of tool identifiers in sys.monitoring.
const NumTools = 6

// Tool is one user of sys.monitoring.
type Tool struct {
	Name      object.Value // Nil while the identifier is free
	Callbacks [vm.NumEvents]object.Value
	Events    vm.EventSet
	local     map[weak.Pointer[object.Code]]vm.EventSet
	disabled  map[site]bool
}

// site is an event at one place in some code.
type site struct {
	code   weak.Pointer[object.Code]
	offset int
	kind   vm.EventKind
}

type tools struct {
	sync.RWMutex
	all              [NumTools]Tool
	disable, missing object.Value
}

var runtimeTools = object.NewPerRuntime[tools]()

// Markers returns sys.monitoring's DISABLE and MISSING.
func Markers(t *object.Thread) (disable, missing object.Value) {
	ts := runtimeTools.Get(t)
	ts.Lock()
	defer ts.Unlock()
	if ts.disable.IsNil() {
		ts.disable, ts.missing = object.Alloc(t, object.ObjectType), object.Alloc(t, object.ObjectType)
	}
	return ts.disable, ts.missing
}

// WithTools lets use read or change the runtime's tools. It must not run Python code.
func WithTools(t *object.Thread, use func(all *[NumTools]Tool)) {
	ts := runtimeTools.Get(t)
	ts.Lock()
	defer ts.Unlock()
	use(&ts.all)
	var wanted vm.EventSet
	for i := range ts.all {
		wanted |= ts.all[i].Events
		for code, events := range ts.all[i].local {
			if wanted |= events; code.Value() == nil {
				delete(ts.all[i].local, code)
			}
		}
	}
	vm.WatchRuntime(t.Runtime, implied(wanted))
}

// implied adds the events that come with others.
func implied(events vm.EventSet) vm.EventSet {
	if events.Has(vm.Call) {
		events |= vm.Events(vm.CReturn, vm.CRaise)
	}
	return events
}

// LocalEvents returns the events that the tool wants from one code object.
func (tool *Tool) LocalEvents(code *object.Code) vm.EventSet {
	if len(tool.local) == 0 {
		return 0
	}
	return tool.local[weak.Make(code)]
}

// SetLocalEvents sets them.
func (tool *Tool) SetLocalEvents(code *object.Code, events vm.EventSet) {
	if tool.local == nil {
		tool.local = map[weak.Pointer[object.Code]]vm.EventSet{}
	}
	if tool.local[weak.Make(code)] = events; events == 0 {
		delete(tool.local, weak.Make(code))
	}
}

// Restart undoes what callbacks have disabled.
func (tool *Tool) Restart() { tool.disabled = nil }

func siteOf(code *object.Code, e vm.Event) site {
	if e.Kind == vm.CReturn || e.Kind == vm.CRaise {
		e.Kind = vm.Call
	}
	return site{weak.Make(code), e.Offset, e.Kind}
}

// callback returns what the tool wants called for e, or Nil.
func (ts *tools) callback(id int, code *object.Code, e vm.Event) object.Value {
	ts.RLock()
	defer ts.RUnlock()
	tool := &ts.all[id]
	if tool.Callbacks[e.Kind].IsNil() || !implied(tool.Events|tool.LocalEvents(code)).Has(e.Kind) ||
		len(tool.disabled) > 0 && tool.disabled[siteOf(code, e)] {
		return object.Nil
	}
	return tool.Callbacks[e.Kind]
}

func (ts *tools) notify(t *object.Thread, f *vm.Frame, e vm.Event) error {
	for id := NumTools - 1; id >= 0; id-- {
		callback := ts.callback(id, f.Code(), e)
		if callback.IsNil() {
			continue
		}
		result, err := object.Call(t, callback, ts.arguments(f.Code(), e)...)
		if err == nil && result == ts.disable {
			err = ts.disableAt(id, f.Code(), e)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (ts *tools) arguments(code *object.Code, e vm.Event) []object.Value {
	args := []object.Value{code.Value(), object.Int(e.Offset)}
	switch e.Kind {
	case vm.PyStart, vm.PyResume, vm.Instruction:
		return args
	case vm.Line:
		return append(args[:1], object.Int(e.Target))
	case vm.Jump, vm.BranchLeft, vm.BranchRight:
		return append(args, object.Int(e.Target))
	case vm.Call, vm.CReturn, vm.CRaise:
		if e.First.IsNil() {
			e.First = ts.missing
		}
		return append(args, e.Value, e.First)
	}
	return append(args, e.Value)
}

// EventNames holds the names in sys.monitoring.events.
var EventNames = [vm.NumEvents]string{
	"PY_START", "PY_RESUME", "PY_RETURN", "PY_YIELD", "CALL", "LINE", "INSTRUCTION", "JUMP", "BRANCH_LEFT", "BRANCH_RIGHT",
	"STOP_ITERATION", "RAISE", "EXCEPTION_HANDLED", "PY_UNWIND", "PY_THROW", "RERAISE", "C_RETURN", "C_RAISE", "BRANCH",
}

func (ts *tools) disableAt(id int, code *object.Code, e vm.Event) error {
	ts.Lock()
	defer ts.Unlock()
	tool := &ts.all[id]
	if e.Kind > vm.StopIteration {
		tool.Callbacks[e.Kind] = object.Nil
		return object.ValueError.Errorf("Cannot disable %s events. Callback removed.", EventNames[e.Kind])
	}
	if tool.disabled == nil {
		tool.disabled = map[site]bool{}
	}
	tool.disabled[siteOf(code, e)] = true
	return nil
}
