package vm

import (
	"github.com/gorgon-py/gorgon/internal/lifetime"
	"github.com/gorgon-py/gorgon/internal/object"
)

func init() { lifetime.Frames = visitFrames }

func visitFrames(t *object.Thread, visit func(object.Value)) {
	visit(own(t).result)
	for f := own(t).frame; f != nil; f = f.back {
		// A call polls after it has stored its result, which its origin does not count as live.
		result := object.Nil
		if a := int(f.pc.a); a >= f.unit.firstTemp && a < f.unit.size && !f.isLive(a) {
			result = f.regs.get(f.pc.a)
		}
		if f.clearDeadRegisters(); !result.IsNil() {
			f.regs.set(f.pc.a, result)
			visit(result)
		}
		if f.isGenerator() {
			visit(f.generator().Value())
		} else {
			f.traverse(visit)
		}
		visit(f.kept)
		if f.object != nil {
			visit(f.object.Value())
		}
	}
}
