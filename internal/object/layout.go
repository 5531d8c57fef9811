package object

import (
	"reflect"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/blocks"
)

// kind names the core layouts, so that testing for one, subclasses included, takes one load.
type kind uint8

const (
	kindOther kind = iota
	kindPlain
	kindInt
	kindFloat
	kindStr
	kindBytes
	kindTuple
	kindList
	kindDict
	kindType
	kindModule
	kindException
)

// layout describes the Go struct behind instances. A struct begins with its base's.
type layout struct {
	goType reflect.Type
	chain  []*layout // the bases' layouts, then this one
	fields []string  // of an exception
	traced Ref[tracer]
	// plain and prefixed allocate the struct; the second with a prefix before it.
	plain, prefixed blocks.Kind
}

// prefix lies just before an object that has a __dict__ or __slots__. A plain
// instance has only the words of it that it needs, and keeps its slots and
// inline attributes after its header.
type prefix struct {
	slots *Field // the first of numSlots
	dict  Ref[Dict]
	lock  Lock
}

const prefixSize = int(unsafe.Sizeof(prefix{}))

func newLayout[T any](base *layout) *layout {
	l := &layout{goType: reflect.TypeFor[T](), plain: blocks.KindOf[T](), prefixed: blocks.KindOf[prefixed[T]]()}
	return l.extending(base)
}

type prefixed[T any] struct {
	prefix
	object T
}

func (l *layout) extending(base *layout) *layout {
	l.chain = nil
	if base != nil {
		l.chain = append(l.chain, base.chain...)
	}
	l.chain = append(l.chain, l)
	return l
}

func (l *layout) extends(base *layout) bool {
	depth := len(base.chain) - 1
	return l == base || depth < len(l.chain) && l.chain[depth] == base
}

// prefixSize returns how many bytes of an instance's allocation precede it.
func (typ *Type) prefixSize() int {
	switch hasDict := typ.Has(HasDict); {
	case !hasDict && typ.numSlots == 0:
		return 0
	case typ.root.kind != kindPlain:
		return prefixSize
	case hasDict:
		return 2 * int(wordSize)
	}
	return int(wordSize)
}

// AttrLock returns the lock that guards writes to the attributes and slots of v, which must have some.
func AttrLock(v Value) *Lock { return (*Lock)(unsafe.Add(v.p, -int(wordSize))) }

func dictRef(v Value) *Ref[Dict] { return (*Ref[Dict])(unsafe.Add(v.p, -2*int(wordSize))) }

// New allocates an instance of cls, whose struct must begin with a T. All
// fields but the header are zero. t may be nil for a static type.
func New[T any](t *Thread, cls *Type) *T {
	return (*T)(Alloc(t, cls).p)
}

// NewPlain is a faster New for a static type without HasDict or a finalizer.
func NewPlain[T any](typ *Type) *T {
	p := typ.layout.plain.New()
	*(*uintptr)(p) = uintptr(unsafe.Pointer(&typ.root)) // a static type is never freed, so this needs no barrier
	return (*T)(p)
}

// Alloc is New for any layout. Tuples come from NewTupleOf instead.
func Alloc(t *Thread, cls *Type) Value {
	var v Value
	switch {
	case cls.root.kind == kindPlain:
		v = NewInstance(t, cls.InstanceShape())
	case cls.prefixSize() == 0:
		v = Value{cls.layout.plain.New()}
		*(*Header)(v.p) = cls.ObjectHeader()
	default:
		v = Value{unsafe.Add(cls.layout.prefixed.New(), prefixSize)}
		cls.initPrefixed(t, v)
	}
	cls.watch(t, v)
	return v
}

func (typ *Type) initPrefixed(t *Thread, v Value) {
	p := (*prefix)(unsafe.Add(v.p, -prefixSize))
	if t != nil {
		p.lock = t.NewLock()
	}
	if typ.numSlots > 0 {
		p.slots = (*Field)(allocWords(typ.numSlots))
	}
	*(*Header)(v.p) = staticHeader(&typ.root)
}

func (typ *Type) watch(t *Thread, v Value) {
	if t != nil && typ.Slots().Finalize != nil && !typ.Has(WatchesItself) {
		t.WatchLifetime(v)
	}
}

// Cast returns v as a *T if it is an instance of typ or of a subclass. T must
// be typ's struct.
func Cast[T any](v Value, typ *Type) (*T, bool) {
	if v.Is(typ) || typ.Accepts(v) {
		return (*T)(v.p), true
	}
	return nil, false
}

// Unchecked returns v as a *T. It is for slots, whose receiver is known to fit.
//
//go:nocheckptr
func Unchecked[T any](v Value) *T { return (*T)(v.p) }

// LaysOut reports whether v has typ's very struct. For a type that has its own, that is a quicker Accepts.
func (typ *Type) LaysOut(v Value) bool {
	return v.IsObject() && v.ObjectShape().Type.layout == typ.layout
}

// Accepts reports whether v is an instance of typ, or of a subclass, that has typ's layout.
func (typ *Type) Accepts(v Value) bool {
	actual := v.Type()
	return actual == typ || actual.layout.extends(typ.layout) && actual.numSlots >= typ.numSlots && actual.derivesFrom(typ)
}

// HasStruct reports whether typ's instances begin with the given Go struct.
func (typ *Type) HasStruct(goType reflect.Type) bool {
	for _, l := range typ.layout.chain {
		if l.goType == goType {
			return true
		}
	}
	return false
}

// SameLayout reports whether an instance of typ can become one of other.
func (typ *Type) SameLayout(other *Type) bool {
	return typ.layout == other.layout && typ.numSlots == other.numSlots && typ.Has(HasDict) == other.Has(HasDict)
}
