// Package archive reads marshalled code a piece at a time. Most of a module's functions
// are never called, so their constants and names are made on first use, and their
// bytecode and line tables stay where they lie.
package archive

import (
	"math"
	"slices"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/text"
	"github.com/gorgon-py/gorgon/internal/wire"
)

// Origin says where stored code comes from.
type Origin bool

// The origins.
const (
	Unknown Origin = false
	// Trusted code is just as this build's compiler made it.
	Trusted Origin = true
)

// Open returns the code that data holds, or nil if that is damaged or unlike a compiler's. data must never change.
func Open(t *object.Thread, data []byte, origin Origin) *object.Code {
	if len(data) == 0 || len(data) > math.MaxInt32 || data[0]&^wire.Shared != wire.TagCode {
		return nil
	}
	a := newArchive(data, origin)
	s := survey{Reader: wire.Reader{Data: data}, t: t, archive: a, traits: make([]traits, 0, cap(a.shared))}
	if s.value(); s.Err != nil {
		return nil
	}
	return object.Unchecked[object.Code](a.valueAt(0))
}

// An archive is stored code that has passed a survey, so reading it cannot fail.
type archive struct {
	object.CodeSource
	data   []byte
	origin Origin
	shared []int32        // where each value starts that a reference can name
	made   []object.Value // those values, or Nil
	spans  []span
	sets   map[int32]madeSet
	stub   stubParts
}

// A span locates a code object, and in it the constants and the two lists of names.
type span struct{ start, tables, afterTables, end int32 }

type madeSet struct {
	set *object.Set
	end int32
}

func newArchive(data []byte, origin Origin) *archive {
	// Typical sizes of the data for each, which save growing the lists.
	const perShared, perCode = 160, 600
	a := &archive{data: data, origin: origin, shared: make([]int32, 0, len(data)/perShared), spans: make([]span, 0, len(data)/perCode+1)}
	a.Fill, a.stub.archive = a.fill, a
	return a
}

func (a *archive) readerAt(at int32) wire.Reader { return wire.Reader{Data: a.data[at:]} }
func (a *archive) position(r *wire.Reader) int32 { return int32(len(a.data) - len(r.Data)) }

// spanAt returns the index of the span that starts at a position.
func (a *archive) spanAt(start int32) int {
	i, _ := slices.BinarySearchFunc(a.spans, start, func(s span, start int32) int { return int(s.start - start) })
	return i
}

// follow returns the tag of the next value, and a reader for the rest: r, or else elsewhere moved to what a reference names.
func (a *archive) follow(r, elsewhere *wire.Reader) (byte, *wire.Reader) {
	tag := r.Tag()
	if tag == wire.TagRef {
		*elsewhere = a.readerAt(a.shared[r.Int32()])
		tag, r = elsewhere.Tag(), elsewhere
	}
	return tag &^ wire.Shared, r
}

// sized reads the size that follows the tag of a str, a bytes or a tuple.
func sized(r *wire.Reader, tag byte) int {
	if tag == wire.TagShortASCII || tag == wire.TagShortASCIIInterned || tag == wire.TagSmallTuple {
		return r.SmallSize()
	}
	return r.Int32()
}

// content reads a str or a bytes in place.
func (a *archive) content(r *wire.Reader) []byte {
	var elsewhere wire.Reader
	tag, r := a.follow(r, &elsewhere)
	return r.Next(sized(r, tag))
}

func (a *archive) contentAt(at int32) []byte {
	r := a.readerAt(at)
	return a.content(&r)
}

func (a *archive) names(r *wire.Reader) []string {
	var elsewhere wire.Reader
	tag, r := a.follow(r, &elsewhere)
	names := make([]string, sized(r, tag))
	for i := range names {
		names[i] = text.View(a.content(r))
	}
	return names
}

func (a *archive) fill(span int) (constants *object.Tuple, names, localNames []string) {
	r := a.readerAt(a.spans[span].tables)
	return object.Unchecked[object.Tuple](a.value(&r)), a.names(&r), a.names(&r)
}

func (a *archive) valueAt(at int32) object.Value {
	r := a.readerAt(at)
	return a.value(&r)
}

func (a *archive) value(r *wire.Reader) object.Value {
	start, tag := a.position(r), r.Tag()
	if tag != wire.TagRef && tag&wire.Shared == 0 {
		return a.make(r, tag, start)
	}
	if len(a.made) < len(a.shared) {
		a.made = append(a.made, make([]object.Value, len(a.shared)-len(a.made))...)
	}
	if tag == wire.TagRef {
		number := r.Int32()
		if a.made[number].IsNil() {
			return a.valueAt(a.shared[number])
		}
		return a.made[number]
	}
	// A value that a reference has made already is made once more, which is the way past it.
	v := a.make(r, tag&^wire.Shared, start)
	number, _ := slices.BinarySearch(a.shared, start)
	if a.made[number].IsNil() {
		a.made[number] = v
	}
	return a.made[number]
}

func (a *archive) make(r *wire.Reader, tag byte, start int32) object.Value {
	switch tag {
	case wire.TagShortASCIIInterned, wire.TagASCIIInterned, wire.TagInterned:
		return object.Intern(text.View(r.Next(sized(r, tag)))).Value()
	case wire.TagShortASCII, wire.TagASCII:
		ascii := text.View(r.Next(sized(r, tag)))
		return object.NewStrLen(ascii, len(ascii)).Value()
	case wire.TagStr:
		return object.NewStrFromBytes(r.Next(r.Int32())).Value()
	case wire.TagBytes:
		return object.NewBytes(r.Next(r.Int32())).Value()
	case wire.TagSmallTuple, wire.TagTuple:
		return a.tuple(r, sized(r, tag)).Value()
	case wire.TagSlice:
		return object.NewSlice(a.value(r), a.value(r), a.value(r)).Value()
	case wire.TagFrozenSet:
		*r = a.readerAt(a.sets[start].end)
		return a.sets[start].set.Value()
	case wire.TagCode:
		span := a.spanAt(start)
		*r = a.readerAt(a.spans[span].end)
		return a.code(span).Value()
	}
	return Scalar(r, tag)
}

func (a *archive) tuple(r *wire.Reader, count int) *object.Tuple {
	tuple := object.MakeTuple(count)
	for i := range tuple.Items() {
		tuple.Items()[i] = a.value(r)
	}
	return tuple
}

func (a *archive) code(span int) *object.Code {
	a.stub.Reader, a.stub.span = a.readerAt(a.spans[span].start+1), span
	data := a.stub.Code(&a.stub)
	data.Trusted = a.origin == Trusted
	return object.NewDeferredCode(data, &a.CodeSource, span)
}

// stubParts implements wire.CodeParts, and passes over the tables.
type stubParts struct {
	wire.Reader
	archive *archive
	span    int
}

func (p *stubParts) Bytes() []byte { return p.archive.content(&p.Reader) }
func (p *stubParts) Name() string  { return text.View(p.Bytes()) }

func (p *stubParts) Tables() (names, localNames []string) {
	p.Reader = p.archive.readerAt(p.archive.spans[p.span].afterTables)
	return nil, nil
}
