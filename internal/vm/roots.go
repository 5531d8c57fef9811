package vm

import (
	"strings"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/lifetime"
	"github.com/gorgon-py/gorgon/internal/object"
)

func init() { lifetime.Frames, lifetime.VM.Place = visitFrames, currentPlace }

func currentPlace(t *object.Thread) uintptr {
	f, library := own(t).frame, t.Runtime.Config.LibraryDir
	return pick(library != "" && strings.HasPrefix(f.Code().Filename, library), 0, uintptr(unsafe.Pointer(f.pc)))
}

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
