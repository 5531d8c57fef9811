package object

import (
	"slices"
	"weak"
)

// ClassLayout says what a class adds to the instances of its base.
type ClassLayout struct {
	Slots int   // how many __slots__
	Flags Flags // HasDict and WeakRefable
}

// NewHeapType makes a class with no MRO yet: SetAncestry completes it. base is
// the one of bases that decides the layout. dict becomes the namespace, and must
// come from NewSharedDict or SharedCopy.
func NewHeapType(t *Thread, meta *Type, name *Str, bases []*Type, base *Type, dict *Dict, added ClassLayout) *Type {
	typ := New[Type](t, meta)
	typ.root = Shape{Type: typ, kind: base.root.kind}
	typ.layout = base.layout
	typ.numSlots = base.numSlots + added.Slots
	typ.subclasses = new(subclassList)
	typ.SetNames(name, name)
	typ.dict.Store(dict)
	typ.ancestry.Store(&ancestry{base: base, bases: bases})
	flags := Heap | Subclassable | added.Flags | Flags(base.flags.Load())&inheritedFlags&^WatchesItself
	if typ.root.kind == kindType {
		flags &^= HasDict // a class's namespace is its __dict__
	}
	typ.flags.Store(uint32(flags))
	return typ
}

// SetAncestry sets a heap type's __base__, __bases__ and __mro__, and brings its
// slots and caches up to date. The caller does the same for its subclasses.
// base must have the layout that typ was made with. It reports false, and
// changes nothing, if typ would become its own ancestor.
func (typ *Type) SetAncestry(t *Thread, base *Type, bases, mro []*Type) bool {
	typeMu.Lock()
	defer typeMu.Unlock()
	if slices.Contains(bases, typ) || len(typ.subclasses.refs) > 0 && ancestorsThrough(bases)[typ] {
		return false
	}
	if typ.Type() != TypeType {
		typ.followAdopted(bases, mro)
	}
	old := typ.ancestry.Load()
	for _, b := range old.bases {
		if old.mro != nil && !slices.Contains(bases, b) {
			t.Runtime.subclassesOf(b).remove(typ)
		}
	}
	for _, b := range bases {
		if old.mro == nil || !slices.Contains(old.bases, b) {
			t.Runtime.subclassesOf(b).add(typ)
		}
	}
	typ.ancestry.Store(&ancestry{base: base, bases: bases, mro: mro})
	typ.forgetBindings()
	typ.slots.Store(nil)
	return true
}

// ancestorsThrough returns the set of bases, their bases and so on.
func ancestorsThrough(bases []*Type) map[*Type]bool {
	found := map[*Type]bool{}
	for pending := slices.Clone(bases); len(pending) > 0; pending = pending[1:] {
		if base := pending[0]; !found[base] {
			found[base] = true
			pending = append(pending, base.Bases()...)
		}
	}
	return found
}

// followAdopted has typ hear of changes to the classes that only a metaclass's mro method made its ancestors.
func (typ *Type) followAdopted(bases, mro []*Type) {
	natural := ancestorsThrough(bases)
	for _, ancestor := range mro {
		if ancestor != typ && ancestor.Has(Heap) && !natural[ancestor] {
			ancestor.adopters.remove(typ)
			ancestor.adopters.add(typ)
		}
	}
}

// SetAttr sets a name in a heap type's namespace, or deletes it if v is Nil, and
// brings the caches of the type and its subclasses up to date. It reports
// whether the name was there before.
func (typ *Type) SetAttr(t *Thread, name *Str, v Value) (existed bool) {
	plain := !v.IsNil() && isPlainValue(v)
	namespace := typ.lockNamespace(t)
	defer unlockNamespace(t, namespace)
	pos := namespace.Table().FindStr(name)
	if existed = pos >= 0; !v.IsNil() {
		namespace.setUnshared(name, v)
	} else if existed {
		namespace.removeAt(pos)
	}
	typ.nameChanged(name, v, plain)
	return existed
}

// SwapAttr is SetAttr for a number v, unless superseded reports true of the
// value that the class holds. Then it stores nothing and returns that value.
func (typ *Type) SwapAttr(t *Thread, name *Str, superseded func(current Value) bool, v Value) Value {
	plain := isPlainValue(v)
	namespace := typ.lockNamespace(t)
	defer unlockNamespace(t, namespace)
	if current := namespace.GetStr(name); superseded(current) {
		return current
	}
	namespace.setUnshared(name, v)
	typ.nameChanged(name, v, plain)
	return Nil
}

// lockNamespace takes typeMu last, as the dict's lock may need a handshake, which no thread that waits for typeMu can answer.
func (typ *Type) lockNamespace(t *Thread) *Dict {
	namespace := typ.Dict()
	t.Acquire(&namespace.Lock)
	typeMu.Lock()
	return namespace
}

func unlockNamespace(t *Thread, namespace *Dict) {
	typeMu.Unlock()
	t.Release(&namespace.Lock)
}

// Subclasses returns the live direct subclasses of typ in t's runtime, oldest first.
func (typ *Type) Subclasses(t *Thread) []*Type {
	var found []*Type
	if !typ.Has(Heap) {
		for _, static := range staticTypes {
			if slices.Contains(static.Bases(), typ) {
				found = append(found, static)
			}
		}
	}
	typeMu.Lock()
	defer typeMu.Unlock()
	for _, ref := range t.Runtime.subclassesOf(typ).refs {
		if sub := ref.Value(); sub != nil {
			found = append(found, sub)
		}
	}
	return found
}

type subclassList struct{ refs []weak.Pointer[Type] }

func (r *Runtime) subclassesOf(typ *Type) *subclassList {
	if typ.Has(Heap) {
		return typ.subclasses
	}
	if r.subclasses[typ] == nil {
		r.subclasses[typ] = new(subclassList)
	}
	return r.subclasses[typ]
}

func (l *subclassList) add(typ *Type) {
	if len(l.refs) == cap(l.refs) {
		l.remove(nil)
		l.refs = slices.Grow(l.refs, len(l.refs))
	}
	l.refs = append(l.refs, typ.Weak())
}

func (l *subclassList) remove(typ *Type) {
	l.refs = slices.DeleteFunc(l.refs, func(ref weak.Pointer[Type]) bool { return ref.Value() == typ })
}
