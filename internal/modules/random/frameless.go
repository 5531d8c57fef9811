package random

import (
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

func init() {
	ops.AddFrameless("_random.Random.random", 1, ops.Frameless{Func: quickRandom, Advances: true})
	ops.AddFrameless("_random.Random.getrandbits", 2, ops.Frameless{Func: quickBits, Advances: true})
}

func quickRandom(t *object.Thread, v, _, _, _ object.Value) object.Value {
	if g := object.Unchecked[generator](v); generatorType.LaysOut(v) && t.MayWrite(&g.lock) {
		return object.Float(g.state.Float64())
	}
	return object.Nil
}

func quickBits(t *object.Thread, v, k, _, _ object.Value) object.Value {
	if g := object.Unchecked[generator](v); generatorType.LaysOut(v) && t.MayWrite(&g.lock) && uint(k.Small()) <= 64 {
		bits := g.state.Bits(uint(k.Small()))
		if bits <= object.MaxSmall {
			return object.SmallInt(int(bits))
		}
		return object.Uint64(bits)
	}
	return object.Nil
}
