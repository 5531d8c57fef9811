package array

import (
	"math"

	"github.com/gorgon-py/gorgon/internal/collection"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

func init() {
	collection.ArrayType = arrayType
	ops.AddFrameless("array.array.__getitem__", 2, ops.Frameless{Func: quickGet})
	ops.AddFrameless("array.array.__setitem__", 3, ops.Frameless{Func: quickSet, Advances: true})
	ops.AddFrameless("array.array.append", 2, ops.Frameless{Func: quickAppend, Writes: true})
}

func quickGet(_ *object.Thread, v, index, _, _ object.Value) object.Value {
	if !v.Is(arrayType) || !index.IsSmall() {
		return object.Nil
	}
	item, _ := arrayOf(v).peek(index.Small())
	return item
}

func quickSet(t *object.Thread, v, index, x, _ object.Value) object.Value {
	if a := arrayOf(v); v.Is(arrayType) && index.IsSmall() && t.MayWrite(&a.storage.Lock) {
		data := a.storage.Bytes()
		if word, ok := a.encodeImmediate(x); ok && a.offset(data, index.Small()) >= 0 {
			a.item.PutUint(data[a.offset(data, index.Small()):], word)
			return object.None
		}
	}
	return object.Nil
}

func quickAppend(t *object.Thread, v, x, _, _ object.Value) object.Value {
	if a := arrayOf(v); v.Is(arrayType) && t.MayWrite(&a.storage.Lock) {
		if word, ok := a.encodeImmediate(x); ok {
			a.insertWord(math.MaxInt, word)
			return object.None
		}
	}
	return object.Nil
}
