package vm

import (
	"github.com/gorgon-py/gorgon/internal/lifetime"
	"github.com/gorgon-py/gorgon/internal/object"
)

func init() { lifetime.Frames = visitFrames }

func visitFrames(t *object.Thread, visit func(object.Value)) {
	visit(own(t).result)
	for f := own(t).frame; f != nil; f = f.back {
		f.clearDeadRegisters()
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
