package array

import "github.com/gorgon-py/gorgon/internal/object"

func length(_ *object.Thread, v object.Value) (int, error) {
	a := arrayOf(v)
	return a.count(a.storage.Bytes()), nil
}

// offset returns where the item with index i starts in data, or -1. The index
// may count from the end.
func (a *array) offset(data []byte, i int) int {
	n := a.count(data)
	if i < 0 {
		i += n
	}
	if uint(i) >= uint(n) {
		return -1
	}
	return i * a.size()
}

// peek returns the item with index i, or Nil. It takes no lock.
func (a *array) peek(i int) (object.Value, error) {
	data := a.storage.Bytes()
	if offset := a.offset(data, i); offset >= 0 {
		return a.decode(data[offset:])
	}
	return object.Nil, nil
}

func indexOf(t *object.Thread, key object.Value) (int, error) {
	if !object.HasIndex(key) {
		return 0, object.TypeError.Errorf("array indices must be integers")
	}
	return object.Size(t, key, object.IndexError)
}

func getItem(t *object.Thread, v, key object.Value) (object.Value, error) {
	a := arrayOf(v)
	if s, ok := object.AsSlice(key); ok {
		return a.getSlice(t, s)
	}
	i, err := indexOf(t, key)
	if err != nil {
		return object.Nil, err
	}
	item, err := a.peek(i)
	if item.IsNil() && err == nil {
		err = object.IndexError.Errorf("array index out of range")
	}
	return item, err
}

// at returns the i'th item that a clipped span selects.
func (a *array) at(data []byte, span object.Span, i int) []byte {
	return data[(span.Start+i*span.Step)*a.size():][:a.size()]
}

func (a *array) getSlice(t *object.Thread, s *object.Slice) (object.Value, error) {
	span, err := s.Unpack(t)
	if err != nil {
		return object.Nil, err
	}
	result := newArray(t, arrayType, a.item, nil)
	data := a.lock(t)
	defer a.unlock(t)
	n := span.Clip(a.count(data))
	out := result.storage.LockedResize(n * a.size())
	if span.Step == 1 {
		copy(out, data[span.Start*a.size():])
		return result.Value(), nil
	}
	for i := range n {
		copy(out[i*a.size():], a.at(data, span, i))
	}
	return result.Value(), nil
}

func setItem(t *object.Thread, v, key, x object.Value) error {
	a := arrayOf(v)
	if s, ok := object.AsSlice(key); ok {
		return a.setSlice(t, s, x)
	}
	i, err := indexOf(t, key)
	var word uint64
	if err == nil && !x.IsNil() && a.offset(a.storage.Bytes(), i) >= 0 {
		word, err = a.encode(t, x)
	}
	if err != nil {
		return err
	}
	data := a.lock(t)
	switch offset := a.offset(data, i); {
	case offset < 0:
		err = object.IndexError.Errorf("array assignment index out of range")
	case x.IsNil():
		a.storage.LockedSplice(offset, offset+a.size(), nil)
	default:
		a.item.PutUint(data[offset:], word)
	}
	a.unlock(t)
	return err
}

// contentOf returns a copy of the items of v, which must be an array of a's
// kind. complaint is the error for any other type.
func (a *array) contentOf(t *object.Thread, v object.Value, complaint string) ([]byte, error) {
	other, ok := asArray(v)
	switch {
	case !ok:
		return nil, object.TypeError.Errorf(complaint, v.TypeName())
	case other.item != a.item:
		return nil, object.TypeError.Errorf("bad argument type for built-in operation")
	}
	return other.snapshot(t), nil
}

func (a *array) setSlice(t *object.Thread, s *object.Slice, x object.Value) error {
	span, err := s.Unpack(t)
	var items []byte
	if err == nil && !x.IsNil() {
		items, err = a.contentOf(t, x, `can only assign array (not "%s") to array slice`)
	}
	if err != nil {
		return err
	}
	data := a.lock(t)
	defer a.unlock(t)
	switch n := span.Clip(a.count(data)); {
	case span.Step == 1:
		a.storage.LockedSplice(span.Start*a.size(), (span.Start+n)*a.size(), items)
	case len(items) == 0:
		a.deleteEvery(data, span, n)
	case a.count(items) != n:
		return object.ValueError.Errorf("attempt to assign array of size %d to extended slice of size %d", a.count(items), n)
	default:
		for i := range n {
			copy(a.at(data, span, i), items[i*a.size():])
		}
	}
	return nil
}

// deleteEvery removes the n items of an extended slice. The caller holds the lock.
func (a *array) deleteEvery(data []byte, span object.Span, n int) {
	if n == 0 {
		return
	}
	if span.Step < 0 {
		span.Start, span.Step = span.Start+(n-1)*span.Step, -span.Step
	}
	kept := span.Start * a.size()
	for i := range n {
		from, to := (span.Start+i*span.Step+1)*a.size(), len(data)
		if i < n-1 {
			to = from + (span.Step-1)*a.size()
		}
		kept += copy(data[kept:], data[from:to])
	}
	a.storage.LockedResize(kept)
}

func concat(t *object.Thread, v, w object.Value) (object.Value, error) {
	a := arrayOf(v)
	items, err := a.contentOf(t, w, `can only append array (not "%s") to array`)
	if err != nil {
		return object.Nil, err
	}
	result, _ := duplicate(t, a)
	return result, arrayOf(result).appendBytes(t, items)
}

func inplaceConcat(t *object.Thread, v, w object.Value) (object.Value, error) {
	if !w.IsA(arrayType) {
		return object.Nil, object.TypeError.Errorf(`can only extend array with array (not "%s")`, w.TypeName())
	}
	_, err := extend(t, arrayOf(v), w)
	return v, err
}

func repeat(t *object.Thread, v object.Value, n int) (object.Value, error) {
	result, _ := duplicate(t, arrayOf(v))
	return inplaceRepeat(t, result, n)
}

func inplaceRepeat(t *object.Thread, v object.Value, n int) (object.Value, error) {
	a := arrayOf(v)
	filled := len(a.lock(t))
	defer a.unlock(t)
	if err := object.CheckAlloc(n, filled); err != nil {
		return object.Nil, err
	}
	for data := a.storage.LockedResize(filled * max(n, 0)); filled < len(data); {
		filled += copy(data[filled:], data[:filled])
	}
	return v, nil
}
