package vm

import (
	"sync"

	"github.com/gorgon-py/gorgon/internal/bytecode"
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
	if g.watched {
		return
	}
	if g.watched = true; g.Type() == CoroutineType {
		t.nursery().add(&t.Thread, g)
	} else {
		t.WatchLifetime(g.Value())
	}
}

// nursery keeps a thread's recent coroutines alive in place of watching them. A
// finalizer costs more than most coroutines do, and nearly all soon finish.
type nursery struct {
	mu         sync.Mutex
	young, old []*Generator
}

// nurserySize is how many coroutines make a generation.
const nurserySize = 8192

var (
	ownNursery = object.NewPerThread[*nursery]()
	nurseries  = object.NewPerRuntime[struct {
		sync.Mutex
		byThread map[*object.Thread]*nursery
	}]()
)

func init() {
	object.OnCollection(func(t *object.Thread) { emptyNurseries(t, true) })
}

func (t *thread) nursery() *nursery {
	own := ownNursery.Get(&t.Thread)
	if *own == nil {
		emptyNurseries(&t.Thread, false)
		all := nurseries.Get(&t.Thread)
		all.Lock()
		defer all.Unlock()
		if all.byThread == nil {
			all.byThread = map[*object.Thread]*nursery{}
		}
		*own = new(nursery)
		all.byThread[&t.Thread] = *own
	}
	return *own
}

func (n *nursery) add(t *object.Thread, g *Generator) {
	var aged []*Generator
	n.mu.Lock()
	if n.young = append(n.young, g); len(n.young) == nurserySize {
		aged, n.old, n.young = n.old, n.young, make([]*Generator, 0, nurserySize)
	}
	n.mu.Unlock()
	watchUnfinished(t, aged)
}

func watchUnfinished(t *object.Thread, coroutines []*Generator) {
	for _, g := range coroutines {
		if !g.Finished(t) {
			t.WatchLifetime(g.Value())
		}
	}
}

// emptyNurseries lets go of the coroutines of the threads that have ended, and of
// the others' if asked to.
func emptyNurseries(t *object.Thread, ofLiveThreads bool) {
	var released []*Generator
	all, live := nurseries.Get(t), map[*object.Thread]bool{}
	all.Lock()
	if len(all.byThread) > 0 {
		for _, other := range t.Runtime.Threads() {
			live[other] = true
		}
	}
	for owner, n := range all.byThread {
		if !live[owner] {
			delete(all.byThread, owner)
		} else if !ofLiveThreads {
			continue
		}
		n.mu.Lock()
		released = append(append(released, n.old...), n.young...)
		n.old, n.young = nil, nil
		n.mu.Unlock()
	}
	all.Unlock()
	watchUnfinished(t, released)
}
