package vm

import (
	"sync"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/lifetime"
	"github.com/gorgon-py/gorgon/internal/object"
)

// watchNew sees to it that g, which the frame f has just made, is finalized if it needs to be.
func (g *Generator) watchNew(t *thread, f *Frame) {
	if g.Type() == AsyncGeneratorType || g.Type() == CoroutineType && (f.exit != exitToCaller || !f.back.awaitsResult()) {
		g.watch(t)
	}
}

// awaitsResult reports whether f awaits the result of its instruction, which then cannot go unawaited.
func (f *Frame) awaitsResult() bool {
	is := func(in *instr, op bytecode.Op) bool { return in.opcode() == OpBytecode && bytecode.Op(in.b) == op }
	return is(f.pc, bytecode.GetANext) || is(f.pc.next(), bytecode.GetAwaitable)
}

// ResultIsAwaited reports whether the calling frame will await what a built-in is about to return.
func ResultIsAwaited(t *object.Thread) bool {
	return own(t).frame != nil && own(t).frame.awaitsResult()
}

// watch has g finalized once it is unreachable. The caller has g to itself.
func (g *Generator) watch(t *thread) {
	if !g.watched {
		g.watched = true
		ownNursery.Get(&t.Thread).add(&t.Thread, g)
	}
}

// seemsWatched reports whether g has yet to finish, and must be finalized if it does not.
// It takes no lock, so it may be out of date for another thread's generator.
//
//go:norace
func (g *Generator) seemsWatched() bool { return g.watched && g.frame.fn != nil }

// nursery keeps a thread's recent generators alive in place of watching them.
// That costs more than most of them do, and nearly all soon finish.
type nursery struct {
	mu                     sync.Mutex
	coroutines, generators object.Nursery[unsafe.Pointer] // untyped, so that a search for garbage doesn't follow them
	listed                 bool
}

var (
	ownNursery = object.NewPerThread[nursery]()
	// nurseries lists those that may not be empty, whose threads may have ended.
	nurseries = object.NewPerRuntime[struct {
		sync.Mutex
		list []*nursery
	}]()
)

func init() {
	object.OnCollection(emptyNurseries)
	lifetime.VM.WatchGenerators = emptyNurseries
	lifetime.VM.HasYoungGenerators = func(r *object.Runtime) bool {
		all := nurseries.Of(r)
		all.Lock()
		defer all.Unlock()
		return len(all.list) > 0
	}
	lifetime.VM.AwaitsFinalizer = func(v object.Value) bool {
		return (v.Is(GeneratorType) || v.Is(AsyncGeneratorType)) && object.Unchecked[Generator](v).seemsWatched()
	}
}

func watchUnfinished(t *object.Thread, p unsafe.Pointer) {
	if g := (*Generator)(p); g.seemsWatched() {
		t.WatchLifetime(g.Value())
	}
}

func (n *nursery) add(t *object.Thread, g *Generator) {
	young, floor := &n.generators, 0
	if g.Type() == CoroutineType { // few are ever dropped, so holding them costs no memory
		young, floor = &n.coroutines, object.NurseryLimit
	}
	n.mu.Lock()
	if last := young.Newest(); last != nil && !(*Generator)(*last).seemsWatched() {
		*last = unsafe.Pointer(g)
	} else {
		young.Add(unsafe.Pointer(g), floor, func(old unsafe.Pointer) { watchUnfinished(t, old) })
	}
	listed := n.listed
	n.listed = true
	if n.mu.Unlock(); !listed {
		all := nurseries.Get(t)
		all.Lock()
		all.list = append(all.list, n)
		all.Unlock()
	}
}

func emptyNurseries(t *object.Thread) {
	all := nurseries.Get(t)
	all.Lock()
	defer all.Unlock()
	age := func(p unsafe.Pointer) { watchUnfinished(t, p) }
	for _, n := range all.list {
		n.mu.Lock()
		n.coroutines.Drain(age)
		n.generators.Drain(age)
		n.listed = false
		n.mu.Unlock()
	}
	all.list = nil
}
