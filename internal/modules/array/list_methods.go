package array

import (
	"math"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/binfmt"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/scratch"
)

func listMethods() []object.Member {
	return []object.Member{
		bind.F2("append($self, v, /)", func(t *object.Thread, a *array, v object.Value) (object.Value, error) {
			return insert(t, a, math.MaxInt, v)
		}),
		bind.F3("insert($self, i, v, /)", insert),
		bind.F2("extend($self, bb, /)", extend),
		bind.F2("pop($self, i=-1, /)", pop),
		bind.F2("remove($self, v, /)", remove),
		bind.F1("clear($self, /)", func(t *object.Thread, a *array) (object.Value, error) {
			_, err := inplaceRepeat(t, a.Value(), 0)
			return object.None, err
		}),
		bind.F1("reverse($self, /)", reverse),
		bind.F2("count($self, v, /)", count),
		bind.F4("index($self, v, start=0, stop=sys.maxsize, /)", index),
	}
}

func insert(t *object.Thread, a *array, i int, v object.Value) (object.Value, error) {
	word, err := a.encode(t, v)
	if err != nil {
		return object.Nil, err
	}
	a.lock(t)
	a.insertWord(i, word)
	a.unlock(t)
	return object.None, nil
}

// insertWord inserts an encoded item. The caller holds the lock.
func (a *array) insertWord(i int, word uint64) {
	var item [8]byte
	a.item.PutUint(item[:], word)
	n := a.count(a.storage.Bytes())
	if i < 0 {
		i = max(i+n, 0)
	}
	offset := min(i, n) * a.size()
	a.storage.LockedSplice(offset, offset, item[:a.size()])
}

// appendImmediates appends all of the items if they are immediate numbers that fit, and reports whether it has.
func (a *array) appendImmediates(t *object.Thread, items []object.Value) (bool, error) {
	data := scratch.Bytes.BorrowSized(len(items) * a.size())
	defer data.Return()
	for i, item := range items {
		word, ok := a.encodeImmediate(item)
		if !ok {
			return false, nil
		}
		a.item.PutUint(data.Items[i*a.size():], word)
	}
	return true, a.appendBytes(t, data.Items)
}

func (a *array) appendEach(t *object.Thread, iterable object.Value) error {
	if items, ok := object.StableItems(t, iterable); ok {
		if done, err := a.appendImmediates(t, items); done {
			return err
		}
	}
	defer t.Pop(t.Hold(a.Value())) // where a memory limit sees it grow
	return object.Each(t, iterable, func(v object.Value) error {
		_, err := insert(t, a, math.MaxInt, v)
		return err
	})
}

func extend(t *object.Thread, a *array, iterable object.Value) (object.Value, error) {
	other, isArray := asArray(iterable)
	switch {
	case !isArray:
		return object.None, a.appendEach(t, iterable)
	case other.item != a.item:
		return object.Nil, object.TypeError.Errorf("can only extend with array of same kind")
	}
	return object.None, a.appendBytes(t, other.snapshot(t))
}

func pop(t *object.Thread, a *array, i int) (object.Value, error) {
	data := a.lock(t)
	defer a.unlock(t)
	offset := a.offset(data, i)
	if len(data) == 0 {
		return object.Nil, object.IndexError.Errorf("pop from empty array")
	} else if offset < 0 {
		return object.Nil, object.IndexError.Errorf("pop index out of range")
	}
	item, err := a.decode(data[offset:])
	if err == nil {
		a.storage.LockedSplice(offset, offset+a.size(), nil)
	}
	return item, err
}

// reverse moves whole items, since readers take no lock.
func reverse(t *object.Thread, a *array) (object.Value, error) {
	data := a.lock(t)
	for i, j := 0, len(data)-a.size(); i < j; i, j = i+a.size(), j-a.size() {
		first := a.item.Uint(data[i:])
		a.item.PutUint(data[i:], a.item.Uint(data[j:]))
		a.item.PutUint(data[j:], first)
	}
	a.unlock(t)
	return object.None, nil
}

// find returns the first index from start to stop whose item equals x, or -1.
func (a *array) find(t *object.Thread, x object.Value, start, stop int) (int, error) {
	if word, ok := a.encodeImmediate(x); ok && a.item.Kind != binfmt.Float {
		return a.findWord(word, start, stop), nil
	}
	for i := start; i < stop; i++ {
		item, err := a.peek(i)
		if item.IsNil() || err != nil {
			return -1, err
		}
		if equal, err := object.Equal(t, item, x); equal || err != nil {
			return i, err
		}
	}
	return -1, nil
}

// findWord is find for an encoded integer.
func (a *array) findWord(word uint64, start, stop int) int {
	data := a.storage.Bytes()
	word &= math.MaxUint64 >> (64 - 8*a.size())
	for i := start; i < min(stop, a.count(data)); i++ {
		if a.item.Uint(data[i*a.size():]) == word {
			return i
		}
	}
	return -1
}

func contains(t *object.Thread, v, x object.Value) (bool, error) {
	i, err := arrayOf(v).find(t, x, 0, math.MaxInt)
	return i >= 0, err
}

func count(t *object.Thread, a *array, x object.Value) (object.Value, error) {
	for n, start := 0, 0; ; n++ {
		i, err := a.find(t, x, start, math.MaxInt)
		if i < 0 || err != nil {
			return object.Int(n), err
		}
		start = i + 1
	}
}

func index(t *object.Thread, a *array, x, start, stop object.Value) (object.Value, error) {
	span, err := object.NewSlice(start, stop, object.None).Unpack(t)
	if err != nil {
		return object.Nil, err
	}
	span.Clip(a.count(a.storage.Bytes()))
	i, err := a.find(t, x, span.Start, span.Stop)
	if i < 0 && err == nil {
		err = object.ValueError.Errorf("array.index(x): x not in array")
	}
	return object.Int(i), err
}

func remove(t *object.Thread, a *array, x object.Value) (object.Value, error) {
	i, err := a.find(t, x, 0, math.MaxInt)
	if err != nil {
		return object.Nil, err
	}
	if i < 0 {
		return object.Nil, object.ValueError.Errorf("array.remove(x): x not in array")
	}
	return object.None, a.setSlice(t, object.NewSlice(object.Int(i), object.Int(i+1), object.None), object.Nil)
}
