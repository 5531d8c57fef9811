package marshal

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/gorgon-py/gorgon/internal/archive"
	"github.com/gorgon-py/gorgon/internal/collection"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/wire"
)

// The versions of the format that added something.
const (
	withBinaryFloats = 2
	withReferences   = 3
	withSlices       = 5
)

type writer struct {
	wire.Writer
	t          *thread
	allowCode  bool
	depth      int
	numbers    collection.Numbering // of the objects written so far
	starts     []int                // of those objects
	references []int                // where their numbers have been written
	// unfinished holds the open values that a reader cannot make before their parts.
	unfinished []value
	err        error
}

// idleWriters holds writers for their buffers, which cost more to grow than to fill.
var idleWriters = sync.Pool{New: func() any { return new(writer) }}

func newWriter(t *thread, version int, allowCode bool) *writer {
	w := idleWriters.Get().(*writer)
	w.Version, w.t, w.allowCode = version, t, allowCode
	return w
}

// release ends the use of w and of its Buf.
func (w *writer) release() {
	const largestKept = 4 << 20
	if cap(w.Buf) <= largestKept {
		w.numbers.Reset()
		*w = writer{Writer: wire.Writer{Buf: w.Buf[:0]}, numbers: w.numbers, starts: w.starts[:0], references: w.references[:0]}
		idleWriters.Put(w)
	}
}

func (w *writer) fail(err error) {
	if w.err == nil {
		w.err = err
	}
}

func (w *writer) refuse() { w.fail(object.ValueError.Errorf("unmarshallable object")) }

func (w *writer) value(v value) {
	if w.depth >= maxDepth {
		w.fail(object.ValueError.Errorf("object too deeply nested to marshal"))
	}
	if w.fail(w.t.CheckStop()); len(w.Buf) > w.t.Runtime.MaxAlloc {
		w.fail(object.NoMemory())
	}
	if w.err != nil {
		return
	} else if !v.IsObject() {
		w.object(v)
		return
	}
	if tag, ok := archive.SingletonTag(v); ok {
		w.Tag(tag)
		return
	}
	if number, seen := w.numbers.Find(v); seen {
		if slices.Contains(w.unfinished, v) {
			w.fail(object.ValueError.Errorf("cannot marshal recursion %s objects", v.TypeName()))
		}
		w.references = append(w.references, len(w.Buf)+1)
		w.Counted(wire.TagRef, number)
		return
	}
	if w.Version >= withReferences {
		w.numbers.Set(v, len(w.starts))
		w.starts = append(w.starts, len(w.Buf))
	}
	outer := len(w.unfinished)
	if v.Is(object.CodeType) || v.Is(object.SliceType) || v.Is(object.FrozenSetType) {
		w.unfinished = append(w.unfinished, v)
	}
	w.depth++
	w.object(v)
	w.depth--
	w.unfinished = w.unfinished[:outer]
}

// numberShared marks the objects that references name, and numbers only those, which saves a reader the most work.
func (w *writer) numberShared() {
	for _, at := range w.references {
		w.Buf[w.starts[binary.LittleEndian.Uint32(w.Buf[at:])]] |= wire.Shared
	}
	numbers, next := w.starts, 0
	for i, start := range w.starts {
		if numbers[i] = next; w.Buf[start]&wire.Shared != 0 {
			next++
		}
	}
	for _, at := range w.references {
		binary.LittleEndian.PutUint32(w.Buf[at:], uint32(numbers[binary.LittleEndian.Uint32(w.Buf[at:])]))
	}
}

// fits refuses a size that the format cannot hold.
func (w *writer) fits(size int) bool {
	if size > math.MaxInt32 {
		w.refuse()
	}
	return w.err == nil
}

func (w *writer) object(v value) {
	switch v.Type() {
	case object.StrType:
		if s := object.Unchecked[object.Str](v); w.fits(len(s.String())) {
			w.Str(s.String(), s.IsInterned())
		}
	case object.IntType:
		if n, ok := object.AsInt64(v); ok {
			w.Int(n)
		} else {
			w.BigInt(object.BigOf(v))
		}
	case object.FloatType:
		f, _ := object.AsFloat(v)
		w.floats(wire.TagFloat, wire.TagTextFloat, f)
	case object.ComplexType:
		z := object.Unchecked[object.Complex](v).Number
		w.floats(wire.TagComplex, wire.TagTextComplex, real(z), imag(z))
	case object.TupleType:
		items := object.Unchecked[object.Tuple](v).Items()
		w.Tuple(len(items))
		w.values(items...)
	case object.ListType:
		items := object.Unchecked[object.List](v).Snapshot(w.t)
		w.Counted(wire.TagList, len(items))
		w.values(items...)
	case object.DictType:
		w.Tag(wire.TagDict)
		for key, item := range object.Unchecked[object.Dict](v).All {
			w.values(key, item)
		}
		w.Tag(wire.TagNull)
	case object.SetType:
		w.set(wire.TagSet, v)
	case object.FrozenSetType:
		w.set(wire.TagFrozenSet, v)
	case object.SliceType:
		w.slice(object.Unchecked[object.Slice](v))
	case object.CodeType:
		w.code(object.Unchecked[object.Code](v))
	default:
		if data, err := object.BytesOf(w.t, v); err != nil {
			w.refuse()
		} else if w.fits(len(data)) {
			w.Bytes(data)
		}
	}
}

func (w *writer) values(items ...value) {
	for _, item := range items {
		w.value(item)
	}
}

func (w *writer) floats(binaryTag, textTag byte, parts ...float64) {
	if w.Version >= withBinaryFloats {
		w.Floats(binaryTag, parts...)
		return
	}
	texts := make([]string, len(parts))
	for i, f := range parts {
		texts[i] = strings.ToLower(strings.TrimPrefix(strconv.FormatFloat(f, 'g', 17, 64), "+"))
	}
	w.Short(textTag, texts...)
}

// set orders the members by their encodings, so that hashes do not affect the output.
func (w *writer) set(tag byte, v value) {
	members, err := object.Collect(w.t, v)
	w.fail(err)
	encodings := make(map[value][]byte, len(members))
	for _, m := range members {
		alone := newWriter(w.t, w.Version, w.allowCode)
		if alone.depth = w.depth; len(members) > 1 && w.err == nil {
			alone.value(m)
		}
		encodings[m] = slices.Clone(alone.Buf)
		w.fail(alone.err)
		alone.release()
	}
	w.Counted(tag, len(members))
	w.values(slices.SortedFunc(slices.Values(members), func(a, b value) int { return bytes.Compare(encodings[a], encodings[b]) })...)
}

func (w *writer) slice(s *object.Slice) {
	if w.Version < withSlices {
		w.refuse()
	}
	w.Tag(wire.TagSlice)
	w.values(s.Start, s.Stop, s.Step)
}

func (w *writer) code(c *object.Code) {
	if !w.allowCode {
		w.fail(object.ValueError.Errorf("marshalling code objects is disallowed"))
	}
	w.Code(&c.Complete().Code, func() { w.value(c.Constants.Value()) }, func(name string) { w.value(object.Intern(name).Value()) })
}
