package marshal

import (
	"strconv"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/archive"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/wire"
	"github.com/gorgon-py/gorgon/internal/wtf8"
)

// reader builds values. After a failure it makes None of everything.
type reader struct {
	wire.Reader
	t         *thread
	allowCode bool
	depth     int
	// shared holds the values that a reference can name, or Nil for one that is
	// immutable and not complete yet.
	shared []value
}

func read(t *thread, source wire.Reader, allowCode bool) (value, error) {
	r := &reader{Reader: source, t: t, allowCode: allowCode}
	v := r.item("object")
	switch err := r.Err.(type) {
	case wire.Truncated:
		return object.Nil, object.EOFError.Errorf("%v", err)
	case wire.Damaged:
		return object.Nil, object.ValueError.Errorf("%v", err)
	}
	return v, r.Err
}

// check records the error of a call, and returns its result or None.
func (r *reader) check(v value, err error) value {
	if err != nil {
		r.Fail(err)
		return object.None
	}
	return v
}

// item reads a value for a container.
func (r *reader) item(container string) value {
	v := r.value()
	if v.IsNil() {
		return r.check(v, object.TypeError.Errorf("NULL object in marshal data for %s", container))
	}
	return v
}

// value returns Nil for the mark that ends a dict.
func (r *reader) value() value {
	tag := r.Tag()
	if r.depth >= maxDepth {
		r.Fail(object.ValueError.Errorf("recursion limit exceeded"))
	}
	if r.Err != nil {
		return object.None
	}
	if v, ok := r.unnumbered(tag &^ wire.Shared); ok {
		return v
	}
	number := -1
	if tag&wire.Shared != 0 {
		number, r.shared = len(r.shared), append(r.shared, object.Nil)
	}
	r.depth++
	v := r.share(number, r.numbered(tag&^wire.Shared, number))
	r.depth--
	return v
}

func (r *reader) share(number int, v value) value {
	if number >= 0 {
		r.shared[number] = v
	}
	return v
}

// unnumbered reads the values that references never name.
func (r *reader) unnumbered(tag byte) (value, bool) {
	switch tag {
	case wire.TagRef:
		if n := r.Int32(); 0 <= n && n < len(r.shared) && !r.shared[n].IsNil() {
			return r.shared[n], true
		}
		return r.check(object.Nil, wire.Damaged("invalid reference")), true
	case wire.TagNull:
		return object.Nil, true
	}
	v := archive.Singleton(tag)
	return v, !v.IsNil()
}

func (r *reader) numbered(tag byte, number int) value {
	switch tag {
	case wire.TagShortASCII, wire.TagShortASCIIInterned:
		return r.str(r.SmallSize(), "latin-1", tag == wire.TagShortASCIIInterned)
	case wire.TagASCII, wire.TagASCIIInterned:
		return r.str(r.Size("string"), "latin-1", tag == wire.TagASCIIInterned)
	case wire.TagStr, wire.TagInterned:
		return r.str(r.Size("string"), "utf-8", tag == wire.TagInterned)
	case wire.TagBytes:
		return object.NewBytes(r.Next(r.Size("bytes object"))).Value()
	case wire.TagSmallTuple:
		return r.tuple(r.SmallSize(), number)
	case wire.TagTuple:
		return r.tuple(r.Size("tuple"), number)
	case wire.TagCode:
		return r.code()
	case wire.TagTextFloat:
		return object.Float(r.textFloat())
	case wire.TagTextComplex:
		return object.NewComplex(complex(r.textFloat(), r.textFloat()))
	case wire.TagList:
		return r.list(number)
	case wire.TagDict:
		return r.dict(number)
	case wire.TagSet:
		return r.set(object.SetType, number)
	case wire.TagFrozenSet:
		return r.set(object.FrozenSetType, -1)
	case wire.TagSlice:
		return object.NewSlice(r.item("slice"), r.item("slice"), r.item("slice")).Value()
	}
	if v := archive.Scalar(&r.Reader, tag); !v.IsNil() {
		return v
	}
	return r.check(object.Nil, wire.Damaged("unknown type code"))
}

func (r *reader) str(size int, encoding string, intern bool) value {
	data := r.Next(size)
	text := unsafe.String(unsafe.SliceData(data), len(data))
	if !wtf8.IsASCII(text) {
		s, err := object.Hooks.Decode(r.t, data, encoding, "surrogatepass")
		if err != nil {
			return r.check(object.Nil, err)
		}
		text = s.String()
	}
	if intern {
		return object.Intern(text).Value()
	}
	return object.NewDistinctStr(text).Value()
}

func (r *reader) textFloat() float64 {
	text := string(r.Next(r.SmallSize()))
	f, err := strconv.ParseFloat(text, 64)
	if err != nil && f == 0 {
		r.Fail(object.ValueError.Errorf("could not convert string to float: %q", text))
	}
	return f
}

// maxUnseenItems is the longest tuple that is allocated before its items have been
// read, which a cycle through it requires.
const maxUnseenItems = 1024

func (r *reader) tuple(count, number int) value {
	if count > maxUnseenItems {
		list := object.NewList(r.t)
		r.fill(list, count, "tuple")
		return list.Tuple(r.t).Value()
	}
	tuple := object.MakeTuple(count)
	items := tuple.Items()
	for i := range items {
		items[i] = object.None
	}
	r.share(number, tuple.Value())
	for i := range items {
		items[i] = r.item("tuple")
	}
	return tuple.Value()
}

func (r *reader) list(number int) value {
	list := object.NewList(r.t)
	r.share(number, list.Value())
	r.fill(list, r.Size("list"), "list")
	return list.Value()
}

// fill appends values one by one, so that a false count allocates nothing.
func (r *reader) fill(list *object.List, count int, container string) {
	for ; count > 0 && r.Err == nil; count-- {
		list.Append(r.t, r.item(container))
	}
}

func (r *reader) dict(number int) value {
	dict := object.NewDict(r.t)
	r.share(number, dict.Value())
	for r.Err == nil {
		key := r.value()
		if key.IsNil() {
			break
		}
		r.check(object.Nil, dict.Set(r.t, key, r.item("dict")))
	}
	return dict.Value()
}

func (r *reader) set(typ *object.Type, number int) value {
	set := object.NewSetOf(r.t, typ)
	r.share(number, set.Value())
	for count := r.Size("set"); count > 0 && r.Err == nil; count-- {
		r.check(object.Nil, set.Add(r.t, r.item("set")))
	}
	return set.Value()
}

func (r *reader) code() value {
	if !r.allowCode {
		return r.check(object.Nil, object.ValueError.Errorf("unmarshalling code objects is disallowed"))
	}
	parts := codeParts{reader: r}
	data := r.Code(&parts)
	if err := data.Validate(); err != nil {
		r.Fail(object.ValueError.Errorf("code: %v", err))
	}
	if r.Err != nil {
		return object.None
	}
	return object.NewCode(data, parts.constants).Value()
}

// codeParts implements wire.CodeParts.
type codeParts struct {
	*reader
	constants *object.Tuple
}

// part converts a value in a code object, or fails and returns empty.
func part[T any](r *reader, v value, as func(value) (*T, bool), empty *T) *T {
	if p, ok := as(v); ok {
		return p
	}
	r.Fail(wire.Damaged("code object has a part of the wrong type"))
	return empty
}

func (p *codeParts) Bytes() []byte {
	return part(p.reader, p.item("code"), object.AsBytes, object.EmptyBytes).Bytes()
}

func (p *codeParts) Name() string { return p.name(p.item("code")) }

func (p *codeParts) name(v value) string {
	return part(p.reader, v, object.AsStr, object.EmptyStr).String()
}

func (p *codeParts) Tables() (names, localNames []string) {
	p.constants = p.nextTuple()
	return p.names(), p.names()
}

func (p *codeParts) nextTuple() *object.Tuple {
	return part(p.reader, p.item("code"), object.AsTuple, object.EmptyTuple)
}

func (p *codeParts) names() []string {
	items := p.nextTuple().Items()
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = p.name(item)
	}
	return names
}
