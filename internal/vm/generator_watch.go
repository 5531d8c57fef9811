package vm

import (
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
	is := func(in *instr, op bytecode.Op) bool { return in.opcode() == opBytecode && bytecode.Op(in.b) == op }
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
		t.WatchLifetime(g.Value())
	}
}
