package array

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/wtf8"
)

func conversionMethods() []object.Member {
	return []object.Member{
		bind.F2("frombytes($self, buffer, /)", fromBytes),
		bind.F1("tobytes($self, /)", toBytes),
		bind.F2("fromlist($self, list, /)", fromList),
		bind.F1("tolist($self, /)", toList),
		bind.F2("fromunicode($self, ustr, /)", fromUnicode),
		bind.F1("tounicode($self, /)", toUnicode),
		bind.F3("fromfile($self, f, n, /)", fromFile),
		bind.F2("tofile($self, f, /)", toFile),
		bind.F1("byteswap($self, /)", func(t *object.Thread, a *array) (object.Value, error) {
			a.swapBytes(a.lock(t))
			a.unlock(t)
			return object.None, nil
		}),
	}
}

func (a *array) swapBytes(data []byte) {
	swapped := a.item
	swapped.BigEndian = true
	for item := range slices.Chunk(data, a.size()) {
		swapped.PutUint(item, a.item.Uint(item))
	}
}

func partialItem() error { return object.ValueError.Errorf("bytes length not a multiple of item size") }

func fromBytes(t *object.Thread, a *array, source object.Value) (object.Value, error) {
	b, err := object.GetBuffer(t, source, object.BufferSimple)
	if err != nil {
		return object.Nil, err
	}
	defer b.Close(t)
	data := b.Contiguous()
	switch {
	case b.ItemSize != 1:
		return object.Nil, object.TypeError.Errorf("a bytes-like object is required")
	case len(data)%a.size() != 0:
		return object.Nil, partialItem()
	case b.Memory == &a.storage:
		data = slices.Clone(data)
	}
	return object.None, a.appendBytes(t, data)
}

func toBytes(t *object.Thread, a *array) (object.Value, error) {
	defer a.unlock(t)
	return object.NewBytes(a.lock(t)).Value(), nil
}

// fromList adds all of the items or none.
func fromList(t *object.Thread, a *array, v object.Value) (object.Value, error) {
	list, ok := object.AsList(v)
	if !ok {
		return object.Nil, object.TypeError.Errorf("arg must be list")
	}
	items := list.Snapshot(t)
	data := make([]byte, len(items)*a.size())
	for i, item := range items {
		word, err := a.encode(t, item)
		if err != nil {
			return object.Nil, err
		}
		if list.Len() != len(items) {
			return object.Nil, object.RuntimeError.Errorf("list changed size during iteration")
		}
		a.item.PutUint(data[i*a.size():], word)
	}
	return object.None, a.appendBytes(t, data)
}

func toList(t *object.Thread, a *array) (result object.Value, err error) {
	data := a.lock(t)
	defer a.unlock(t)
	if a.count(data) > object.MaxItems {
		return object.Nil, object.NoMemory()
	}
	list, items := object.MakeList(t, a.count(data))
	if !a.isText() {
		object.UnpackItems(items, a.item, data, 0, a.size())
		return list.Value(), nil
	}
	for i := 0; i < len(items) && err == nil; i++ {
		items[i], err = a.decode(data[i*a.size():])
	}
	return list.Value(), err
}

func (a *array) requireText(method string) error {
	if a.isText() {
		return nil
	}
	return object.ValueError.Errorf("%s() may only be called on unicode type arrays ('u' or 'w')", method)
}

func (a *array) appendText(t *object.Thread, text *object.Str) error {
	data := make([]byte, 0, text.Len()*a.size())
	for _, r := range wtf8.Runes(text.String()) {
		data = binary.LittleEndian.AppendUint32(data, uint32(r))
	}
	return a.appendBytes(t, data)
}

func fromUnicode(t *object.Thread, a *array, text *object.Str) (object.Value, error) {
	if err := a.requireText("fromunicode"); err != nil {
		return object.Nil, err
	}
	return object.None, a.appendText(t, text)
}

func toUnicode(t *object.Thread, a *array) (object.Value, error) {
	if err := a.requireText("tounicode"); err != nil {
		return object.Nil, err
	}
	handler := "strict"
	if a.item.Code == 'u' {
		handler = "surrogatepass"
	}
	return decodeText(t, a.snapshot(t), "utf-32-le", handler)
}

func decodeText(t *object.Thread, data []byte, encoding, handler string) (object.Value, error) {
	text, err := object.Hooks.Decode(t, data, encoding, handler)
	if err != nil {
		return object.Nil, err
	}
	return text.Value(), nil
}

func fromFile(t *object.Thread, a *array, file object.Value, n int) (object.Value, error) {
	if n < 0 {
		return object.Nil, object.ValueError.Errorf("negative count")
	} else if n > math.MaxInt/a.size() {
		return object.Nil, object.NoMemory()
	}
	result, err := object.CallMethod(t, file, object.Intern("read"), object.Int(n*a.size()))
	if err != nil {
		return object.Nil, err
	}
	data, ok := object.AsBytes(result)
	if !ok {
		return object.Nil, object.TypeError.Errorf("read() didn't return bytes")
	}
	if _, err = fromBytes(t, a, result); err == nil && data.Len() != n*a.size() {
		err = object.EOFError.Errorf("read() didn't return enough bytes")
	}
	return object.None, err
}

func toFile(t *object.Thread, a *array, file object.Value) (object.Value, error) {
	const blockSize = 1 << 16
	for start, end := 0, len(a.storage.Bytes()); start < end; start += blockSize {
		data := a.lock(t)
		block := object.NewBytes(data[min(start, len(data)):min(start+blockSize, len(data))])
		a.unlock(t)
		if _, err := object.CallMethod(t, file, object.Intern("write"), block.Value()); err != nil {
			return object.Nil, err
		}
	}
	return object.None, nil
}
