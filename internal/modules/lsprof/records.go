package lsprof

import (
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// records is what a profiler has seen, guarded by its mutex.
type records struct {
	functions map[any]*function // by *object.Code or *object.Native
	order     []*function
	stacks    map[uint64][]activation // by thread
}

// tally counts the calls of a function, or those that one caller makes.
type tally struct {
	calls, recursive, active int
	total, inline            float64
}

type function struct {
	tally
	label     object.Value
	edges     map[*function]*edge
	edgeOrder []*edge
}

type edge struct {
	tally
	callee *function
}

type activation struct {
	function         *function
	edge             *edge // nil unless subcalls are recorded
	start, inCallees float64
}

func (c *tally) end(total, inline float64) {
	c.calls++
	c.inline += inline
	// The outermost call's time includes that of the recursive ones.
	if c.active--; c.active == 0 {
		c.total += total
	} else {
		c.recursive++
	}
}

func (c *tally) fields(label object.Value) []object.Value {
	return []object.Value{label, object.Int(c.calls), object.Int(c.recursive), object.Float(c.total), object.Float(c.inline)}
}

func (p *profiler) notify(t *object.Thread, f *vm.Frame, e vm.Event) {
	s := p.settings.Load()
	native := e.Kind == vm.Call || e.Kind == vm.CReturn || e.Kind == vm.CRaise
	if native && !s.builtins {
		return
	}
	now := p.now(t)
	p.mu.Lock(&t.Thread)
	defer p.mu.Unlock()
	switch e.Kind {
	case vm.PyStart, vm.PyResume, vm.PyThrow:
		p.enter(t.Ident, p.function(f.Code(), f.Code().Value), now, s.subcalls)
	case vm.Call:
		n := object.Unchecked[object.Builtin](e.Value).Native
		p.enter(t.Ident, p.function(n, func() object.Value { return object.NewStr(describe(n, e.Value)).Value() }), now, s.subcalls)
	default:
		p.leave(t.Ident, now)
	}
}

// describe labels a built-in as pstats shows it.
func describe(n *object.Native, callee object.Value) string {
	name := n.Name.String()
	if n.Owner != nil && n.Owner.Dict().GetStr(n.Name).OrNone().Is(object.MethodDescriptorType) {
		return "<method '" + name + "' of '" + n.Owner.Name() + "' objects>"
	}
	if n.Module != nil && object.Unchecked[object.Builtin](callee).Self.IsNil() {
		if module, ok := object.AsStr(object.OwnAttr(n.Module.Value(), object.Intern("__name__")).OrNone()); ok {
			name = module.String() + "." + name
		}
	}
	return "<built-in method " + name + ">"
}

func (r *records) function(key any, label func() object.Value) *function {
	if r.functions == nil {
		r.functions, r.stacks = map[any]*function{}, map[uint64][]activation{}
	}
	fn := r.functions[key]
	if fn == nil {
		fn = &function{label: label(), edges: map[*function]*edge{}}
		r.functions[key], r.order = fn, append(r.order, fn)
	}
	return fn
}

func (r *records) enter(thread uint64, fn *function, now float64, subcalls bool) {
	stack, a := r.stacks[thread], activation{function: fn, start: now}
	fn.active++
	if subcalls && len(stack) > 0 {
		caller := stack[len(stack)-1].function
		if a.edge = caller.edges[fn]; a.edge == nil {
			a.edge = &edge{callee: fn}
			caller.edges[fn], caller.edgeOrder = a.edge, append(caller.edgeOrder, a.edge)
		}
		a.edge.active++
	}
	r.stacks[thread] = append(stack, a)
}

// leave ends a thread's innermost call, and reports whether there was one.
func (r *records) leave(thread uint64, now float64) bool {
	stack := r.stacks[thread]
	if len(stack) == 0 {
		delete(r.stacks, thread)
		return false
	}
	a, stack := stack[len(stack)-1], stack[:len(stack)-1]
	total := now - a.start
	if len(stack) > 0 {
		stack[len(stack)-1].inCallees += total
	}
	a.function.end(total, total-a.inCallees)
	if a.edge != nil {
		a.edge.end(total, total-a.inCallees)
	}
	r.stacks[thread] = stack
	return true
}
