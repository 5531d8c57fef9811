package vm

import (
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/object"
)

// A generator that machine code makes for one loop, `yield from`, `await` or built-in is
// referred to by a single register. Once it has finished, its memory goes back to the
// thread's pool, unless something has had the chance to take another reference.

// expose notes that v may get references that the VM does not know of.
func expose(v object.Value) {
	if g, ok := AsGenerator(v.OrNone()); ok && g.poolWords != 0 {
		g.poolWords = 0
	}
}

// Reuse puts g's memory in t's pool if it can. It returns None, for the caller to put in place of its reference.
func Reuse(ot *object.Thread, g *Generator) object.Value {
	if words := g.poolWords; words != 0 && g.frame.fn == nil && !g.watched {
		pool := &own(ot).pools[words]
		*g = Generator{}
		*(*unsafe.Pointer)(unsafe.Pointer(g)), *pool = *pool, unsafe.Pointer(g)
	}
	return object.None
}
