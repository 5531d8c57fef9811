package object

import (
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"weak"
)

// Type is a Python type. A static type is written in Go, immutable and shared
// by all runtimes; a heap type is made by a class statement.
type Type struct {
	Header
	// root is the shape of instances that keep no attributes inline.
	root  Shape
	slots Ref[Slots]
	flags atomic.Uint32

	names     Ref[typeNames]
	ancestry  Ref[ancestry]
	dict      Ref[Dict]
	bindings  Ref[bindingTable]
	ownClaim  Ref[Binding] // see ClaimsOwnClass
	layout    *layout
	numSlots  int        // of __slots__, the bases' included
	inline    Ref[Shape] // the shape that new instances start with, if it is not root
	numShapes int        // guarded by typeMu
	weakSelf  Ref[weak.Pointer[Type]]

	spec       *definition   // static types only
	subclasses *subclassList // heap types only; guarded by typeMu
	adopters   subclassList  // see followAdopted; guarded by typeMu
	unasked    unaskedNames  // guarded by typeMu

	// SlotNames holds the names in this class's own __slots__, or nil.
	SlotNames *Tuple
	// Construction is for the inline caches that call too many classes to keep their own.
	Construction Ref[struct{}]
}

// typeMu orders all changes to types, their caches and their shapes. Nothing
// that can block or run Python code happens under it.
var typeMu sync.Mutex

type typeNames struct {
	full           string // as in error messages
	name, qualName *Str   // nil for static types
}

type ancestry struct {
	base  *Type
	bases []*Type
	mro   []*Type
	// The same as tuples, made on demand.
	basesTuple, mroTuple Ref[Tuple]
}

// Flags describe a type.
type Flags uint32

const (
	// Subclassable types can be bases of Python classes.
	Subclassable Flags = 1 << iota
	// HasDict gives instances a __dict__.
	HasDict
	// WeakRefable instances can be weakly referenced.
	WeakRefable
	// MatchSelf, MatchSequence and MatchMapping say how instances match patterns.
	MatchSelf
	MatchSequence
	MatchMapping
	// MappingOnly marks a static type whose subscripts are not positions, so that
	// having GetItem does not make it iterable.
	MappingOnly
	// WatchesItself keeps New from calling WatchLifetime.
	WatchesItself
	// VariableSize types cannot be given non-empty __slots__.
	VariableSize
	// NoNew types do not inherit __new__, so Python code cannot create instances.
	// A static type whose base is object has it unless it defines __new__.
	NoNew
	// Heap marks the types that class statements make.
	Heap
	// Abstract types have abstract methods.
	Abstract
	// WeaklyReferenced is set once there has been a weak reference to an instance.
	WeaklyReferenced

	inheritedFlags = HasDict | WeakRefable | MatchSelf | MatchSequence | MatchMapping | WatchesItself | VariableSize
)

// Has reports whether typ has any of the flags.
func (typ *Type) Has(f Flags) bool { return Flags(typ.flags.Load())&f != 0 }

// SetFlags turns flags on or off. Only the Match flags may change
// once a type has instances.
func (typ *Type) SetFlags(f Flags, on bool) {
	if on {
		typ.flags.Or(uint32(f))
	} else {
		typ.flags.And(^uint32(f))
	}
}

// CollectionKind returns which of MatchSequence and MatchMapping typ has, or 0.
func (typ *Type) CollectionKind() Flags {
	return Flags(typ.flags.Load()) & (MatchSequence | MatchMapping)
}

// SetAbstract sets whether a heap type has abstract methods. Caches that make
// its instances hold its bindings, so those go stale.
func (typ *Type) SetAbstract(abstract bool) {
	typeMu.Lock()
	defer typeMu.Unlock()
	if typ.Has(Abstract) != abstract {
		typ.SetFlags(Abstract, abstract)
		typ.forgetBindings()
	}
}

// Name returns the name that error messages use: "int", "collections.deque", "Point".
func (typ *Type) Name() string { return typ.names.Load().full }

// ShortName returns __name__.
func (typ *Type) ShortName() *Str {
	n := typ.names.Load()
	if n.name != nil {
		return n.name
	}
	return Intern(n.full[strings.LastIndexByte(n.full, '.')+1:])
}

// QualName returns __qualname__.
func (typ *Type) QualName() *Str {
	if q := typ.names.Load().qualName; q != nil {
		return q
	}
	return typ.ShortName()
}

// ModuleName returns __module__, or Nil.
func (typ *Type) ModuleName() Value {
	if typ.Has(Heap) {
		return typ.Dict().GetStr(nameModule)
	}
	if dot := strings.LastIndexByte(typ.Name(), '.'); dot >= 0 {
		return Intern(typ.Name()[:dot]).Value()
	}
	return nameBuiltins.Value()
}

// FullName returns "module.qualname", without the modules builtins and __main__.
func (typ *Type) FullName() string {
	if module, ok := AsStr(typ.ModuleName().OrNone()); ok && module.s != "builtins" && module.s != "__main__" {
		return module.s + "." + typ.QualName().s
	}
	return typ.QualName().s
}

// SetNames renames a heap type.
func (typ *Type) SetNames(name, qualName *Str) { typ.names.Store(&typeNames{name.s, name, qualName}) }

// Base returns __base__, which decides the layout; nil for object.
func (typ *Type) Base() *Type { return typ.ancestry.Load().base }

// Bases returns __bases__. The slice must not be changed.
func (typ *Type) Bases() []*Type { return typ.ancestry.Load().bases }

// MRO returns __mro__, which is nil while a class is being made. The slice must not be changed.
func (typ *Type) MRO() []*Type { return typ.ancestry.Load().mro }

// BasesTuple is Bases as a tuple.
func (typ *Type) BasesTuple() *Tuple {
	a := typ.ancestry.Load()
	return cachedTuple(&a.basesTuple, a.bases)
}

// KeepBasesTuple makes BasesTuple return bases, which may be of a subclass of tuple, if that lists typ's bases.
func (typ *Type) KeepBasesTuple(bases *Tuple) {
	a := typ.ancestry.Load()
	if slices.EqualFunc(a.bases, bases.Items(), func(base *Type, v Value) bool { return base.Value() == v }) {
		a.basesTuple.Store(bases)
	}
}

// MROTuple is MRO as a tuple.
func (typ *Type) MROTuple() *Tuple {
	a := typ.ancestry.Load()
	return cachedTuple(&a.mroTuple, a.mro)
}

func cachedTuple(cache *Ref[Tuple], types []*Type) *Tuple {
	if cache.Load() == nil {
		cache.CompareAndSwap(nil, TypeTuple(types))
	}
	return cache.Load()
}

// IsSubtype reports whether typ is other or derives from it.
func (typ *Type) IsSubtype(other *Type) bool { return typ == other || typ.derivesFrom(other) }

func (typ *Type) derivesFrom(other *Type) bool {
	if mro := typ.MRO(); mro != nil {
		return slices.Contains(mro, other)
	}
	return typ.Base().IsSubtype(other)
}

// Dict returns the type's namespace. Write to it only through SetAttr, or before SetAncestry.
func (typ *Type) Dict() *Dict {
	if d := typ.dict.Load(); d != nil {
		return d
	}
	typ.dict.CompareAndSwap(nil, typ.buildStaticDict())
	return typ.dict.Load()
}

// Doc returns a static type's documentation.
func (typ *Type) Doc() string {
	if typ.spec == nil {
		return ""
	}
	return typ.spec.Doc
}

// ObjectHeader returns the header for an instance of typ made as a Go composite
// literal, which is the fastest way. typ must be static and without HasDict.
func (typ *Type) ObjectHeader() Header { return staticHeader(&typ.root) }

// NumSlots returns how many __slots__ instances have, the bases' included.
func (typ *Type) NumSlots() int { return typ.numSlots }

// GoType returns the struct that typ's instances begin with.
func (typ *Type) GoType() reflect.Type { return typ.layout.goType }

// SolidBase returns the nearest of typ and its bases that adds to the layout of
// instances: a Go struct, exception fields or __slots__.
func (typ *Type) SolidBase() *Type {
	for base := typ.Base(); base != nil && base.layout == typ.layout && base.numSlots == typ.numSlots; base = typ.Base() {
		typ = base
	}
	return typ
}

// AsType returns v if it is a type.
func AsType(v Value) (*Type, bool) {
	if v.hasKind(kindType) {
		return (*Type)(v.p), true
	}
	return nil, false
}

// TypeTuple returns types as a tuple.
func TypeTuple(types []*Type) *Tuple {
	tuple := MakeTuple(len(types))
	for i, typ := range types {
		tuple.Items()[i] = typ.Value()
	}
	return tuple
}
