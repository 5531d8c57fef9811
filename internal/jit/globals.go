package jit

import (
	"slices"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
	"github.com/gorgon-py/gorgon/internal/ssa"
	"github.com/gorgon-py/gorgon/internal/vm"
)

func (b *builder) hasTable(d *object.Dict, table *object.DictTable) *vm.Namespace {
	b.guard(equal(b.loadLayout(ssa.Ref, field(embed(b, d), object.DictTableOffset)), embed(b, table)))
	return b.native.NamespaceOf(d, table)
}

// globals returns those of the top frame, where the current instruction looks for its name.
func (b *builder) globals() *object.Dict {
	in, globals := b.in(), b.top().fn.Globals
	if b.relyOn(&b.sameGlobals); in.Op == vm.OpGetName || in.Op == vm.OpSetName {
		b.guard(equal(b.loadFixed(ssa.Ref, field(b.runningFrame(), vm.FrameLocals)), embed(b, globals)))
	}
	return globals
}

// findsByName reports whether the current instruction searches the globals, rather than know a place in them.
func (b *builder) findsByName() bool {
	return b.root.SearchesGlobals && b.top().fn.Globals.Value().Is(object.DictType)
}

// loadGlobal returns what the globals hold under a name that c is for. If they have lost it, that is Nil or an exit.
func (b *builder) loadGlobal(c *ops.GlobalCache, name *object.Str) *ssa.Value {
	if !b.findsByName() {
		b.hasTable(b.globals(), c.Table)
		return b.loadHeap(ssa.Ref, field(embed(b, c.Place), 0))
	}
	return b.found(b.searchGlobals(name))
}

func (b *builder) searchGlobals(name *object.Str) *ssa.Value {
	return b.lookUpKey(embed(b, b.globals()), constantValue(name.Value()), 0)
}

// lacksGlobal guards that no global hides the built-in that c has found.
func (b *builder) lacksGlobal(c *ops.GlobalCache) {
	if b.findsByName() {
		b.guard(equal(b.searchGlobals(b.in().Name), b.word(absent)))
		return
	}
	s, name := b.hasTable(b.globals(), c.Table), b.in().Name
	if !slices.Contains(s.Lacks, name) {
		s.Lacks = append(s.Lacks, name)
	}
	s.Used.Store(min(s.Used.Load(), c.Used)) // its absence is proved no further
	b.guard(equal(b.loadLayout(ssa.Int, field(embed(b, c.Table), object.TableUsedOffset)), b.loadFixed(ssa.Int, field(embed(b, &s.Used), 0))))
}

func (b *builder) getGlobal() {
	in, fn := b.in(), b.top().fn
	switch c := ops.PlanGlobal(fn, in.Name); {
	case in.Op == vm.OpGetGlobal && in.Global == ops.NoGlobal && fn.Globals.Value().Is(object.DictType):
		b.unreached()
	case c.Builtins != nil:
		b.lacksGlobal(c)
		b.relyOn(&b.sameBuiltins)
		b.hasTable(c.Builtins, c.BuiltinsTable)
		b.produce(b.speculate(field(embed(b, c.Place), 0), c.Place.Load()))
	case c != ops.NoGlobal || b.findsByName():
		b.produce(b.speculateOn(b.loadGlobal(c, in.Name), fn.Globals.GetStr(in.Name)))
	case in.Op == vm.OpGetName && in.Failures == 0:
		b.bail(vm.Guard) // the name may be bound by the time that this runs
	default:
		b.generic()
	}
}

func (b *builder) setGlobal() {
	in := b.in()
	if b.findsByName() {
		b.storeKey(embed(b, b.globals()), constantValue(in.Name.Value()), in.A, 0, b.next)
		return
	}
	c := ops.PlanGlobal(b.top().fn, in.Name)
	if c == ops.NoGlobal || c.Builtins != nil {
		b.generic()
		return
	}
	globals, p := b.globals(), field(embed(b, c.Place), 0)
	if b.hasTable(globals, c.Table); b.owns(field(embed(b, globals), unsafe.Offsetof(globals.Lock))) {
		b.present(b.loadHeap(ssa.Ref, p))
		b.storeHeap(p, b.ref(b.get(in.A)))
		b.next()
	}
}
