package object

import (
	"path"
	"reflect"
	"sync"
	"unsafe"
)

// A Scale adds up the memory of objects, each piece once. Other threads are stopped.
type Scale struct {
	Total int64
	// seen has a bit for each word of the pages that have been met.
	seen     map[uintptr]*pageBits
	lastPage uintptr
	lastBits *pageBits
	pending  []weighed
}

const pageSize = 1 << 16

type pageBits [pageSize / 8 / 64]uint64

type weighed struct {
	p    unsafe.Pointer
	plan *weighing
}

// first reports whether p is new to s.
func (s *Scale) first(p unsafe.Pointer) bool {
	if page := uintptr(p) / pageSize; page != s.lastPage || s.lastBits == nil {
		if s.seen == nil {
			s.seen = map[uintptr]*pageBits{}
		}
		if s.lastPage, s.lastBits = page, s.seen[page]; s.lastBits == nil {
			s.lastBits = new(pageBits)
			s.seen[page] = s.lastBits
		}
	}
	word := uintptr(p) % pageSize / 8
	bits, bit := &s.lastBits[word/64], uint64(1)<<(word%64)
	fresh := *bits&bit == 0
	*bits |= bit
	return fresh
}

// Add counts v and the Go memory that it owns, but not the objects that it
// refers to. It reports whether v is an object that is new to s.
func (s *Scale) Add(v Value) bool {
	if !v.IsObject() || !s.first(v.p) {
		return false
	}
	shape := v.Shape()
	typ := shape.Type
	if shape.kind == kindType && !(*Type)(v.p).Has(Heap) {
		return false
	}
	size := int(typ.layout.goType.Size()) + typ.prefixSize() + typ.numSlots*int(wordSize)
	switch shape.kind {
	case kindPlain:
		words, _ := shape.Size()
		size = max(size, words*int(wordSize))
	case kindStr:
		size += len((*Str)(v.p).s)
	case kindBytes:
		size += len((*Bytes)(v.p).s)
	case kindTuple:
		size += (*Tuple)(v.p).Len() * int(wordSize)
	case kindList:
		size += ((*List)(v.p).Capacity() + storeWords) * int(wordSize)
	case kindDict:
		size += (*Dict)(v.p).StorageSize()
	default:
		s.weigh(v.p, weighingOf(typ.layout.goType))
	}
	const granule = 16 // of Go's allocator, on average
	s.Total += int64(size+granule-1) &^ (granule - 1)
	return true
}

// AddThread counts t's value stack.
func (s *Scale) AddThread(t *Thread) {
	for c := t.chunk; c != nil; c = c.prev {
		s.Total += int64(len(c.words)) * int64(wordSize)
	}
}

// A weighing lists where a Go struct refers to memory of its own.
type weighing struct {
	size  int64
	parts []part
}

// A part is a slice or string with items of a size, or else a pointer.
type part struct {
	offset   uintptr
	isString bool
	itemSize int64
	target   reflect.Type
}

var weighings sync.Map // reflect.Type → *weighing

func weighingOf(typ reflect.Type) *weighing {
	if known, ok := weighings.Load(typ); ok {
		return known.(*weighing)
	}
	w := &weighing{size: int64(typ.Size())}
	w.addParts(typ, 0)
	weighings.Store(typ, w)
	return w
}

func (w *weighing) addParts(typ reflect.Type, offset uintptr) {
	switch target := pointerTarget(typ); {
	case target != nil:
		if !isShared(target) && !beginsWithHeader(target) && isWeighed(target) {
			w.parts = append(w.parts, part{offset: offset, target: target})
		}
	case typ.Kind() == reflect.Slice:
		w.parts = append(w.parts, part{offset: offset, itemSize: int64(typ.Elem().Size())})
	case typ.Kind() == reflect.String:
		w.parts = append(w.parts, part{offset: offset, itemSize: 1, isString: true})
	case typ.Kind() == reflect.Struct && isWeighed(typ):
		for field := range typ.Fields() {
			w.addParts(field.Type, offset+field.Offset)
		}
	}
}

// isWeighed leaves out the structs that lead to what the whole process shares.
func isWeighed(typ reflect.Type) bool {
	switch path.Base(typ.PkgPath()) {
	case "sched", "host", "sandbox", "signals", "sync", "reflect", "abi", "time", "os", "x509":
		return false
	}
	return true
}

// weigh follows only single pointers and reads only lengths, which a blocked
// thread that is changing its buffers cannot make unsafe.
//
//go:norace
//go:nocheckptr
func (s *Scale) weigh(p unsafe.Pointer, w *weighing) {
	for {
		for _, part := range w.parts {
			at := unsafe.Add(p, part.offset)
			switch to := *(*unsafe.Pointer)(at); {
			case to == nil || !s.first(to):
			case part.target != nil:
				next := weighingOf(part.target)
				s.Total += next.size
				s.pending = append(s.pending, weighed{to, next})
			case part.isString:
				s.Total += int64(len(*(*string)(at)))
			default:
				s.Total += int64(cap(*(*[]byte)(at))) * part.itemSize
			}
		}
		if len(s.pending) == 0 {
			return
		}
		last := s.pending[len(s.pending)-1]
		p, w, s.pending = last.p, last.plan, s.pending[:len(s.pending)-1]
	}
}
