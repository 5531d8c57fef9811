package jit

import (
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ssa"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// Code with loops is inlined only if it changes nothing that existed before it began. Then it
// never needs frames: every exit leads to before it, and the interpreter does it all again.

// A pureRegion is such code, while it is being translated.
type pureRegion struct {
	failed, interrupted *ssa.Exit
	fresh               map[*ssa.Value]bool // the memory that it has allocated
}

// purely runs translate, which inlines code and returns the paths that leave it. It reports whether that code is pure.
func (b *builder) purely(code *object.Code, translate func() []returnPath) (paths []returnPath, ok bool) {
	if b.pure != nil {
		return translate(), true
	}
	where := site{b.frames[0].at, code}
	if b.final || b.crowded || b.block.Cold || b.in().Failures >= widenAfter || b.notInlined[where] {
		return nil, false
	}
	defer b.checkpoint(where, b.clone())()
	defer func() { b.pure = nil }()
	b.pure = &pureRegion{b.newExit(vm.Guard), b.newExit(vm.Interrupted), map[*ssa.Value]bool{}}
	b.exit, b.fallback, b.repeatable, b.hasInnerLoops = nil, nil, 0, true
	return translate(), true
}

func (r *pureRegion) exitFor(cause vm.Cause) *ssa.Exit {
	if cause == vm.Interrupted {
		return r.interrupted
	}
	return r.failed
}

// leavePureRegion ends a path that needs a frame. Unless that is rare, the code is not worth inlining.
func (b *builder) leavePureRegion() {
	if !b.block.Cold {
		panic(needsFrame{})
	}
	b.bail(vm.Guard)
}

// noteFresh records that the code has just allocated w.
func (b *builder) noteFresh(w *ssa.Value) *ssa.Value {
	if b.pure != nil {
		b.pure.fresh[w] = true
	}
	return w
}

// isFresh reports whether w points into memory that the pure region has allocated.
func (b *builder) isFresh(w *ssa.Value) bool {
	return b.pure != nil && (b.pure.fresh[w] || w.Op == ssa.Add && w.Args[1].Op == ssa.Const && b.isFresh(w.Args[0]))
}

// noteEffect precedes a change that must not be made twice.
func (b *builder) noteEffect() {
	if b.repeatable = 0; b.pure != nil {
		panic(needsFrame{})
	}
}

// noteStore is noteEffect for a store through a pointer.
func (b *builder) noteStore(base *ssa.Value) {
	if b.repeatable = 0; base != b.threadValue && !b.isFresh(base) {
		b.noteEffect()
	}
}
