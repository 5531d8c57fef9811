package object

import (
	"runtime"
	"slices"
	"sync"
	"weak"
)

// WeakRef is a weak reference or proxy.
type WeakRef struct {
	Header
	list Ref[weakRefList] // nil once cleared
	// Callback is Nil if there is none, or once it has been called.
	Callback Field
	// Hash is the referent's hash, or Nil until it is asked for.
	Hash Field
}

// WeakRefType is weakref.ref.
var WeakRefType = NewType[WeakRef]("weakref.ReferenceType", ObjectType, Subclassable)

// Weak returns a weak pointer to typ, faster than weak.Make does.
func (typ *Type) Weak() weak.Pointer[Type] {
	if typ.weakSelf.Load() == nil {
		typ.weakSelf.Store(new(weak.Make(typ)))
	}
	return *typ.weakSelf.Load()
}

// Referent returns what r refers to, or Nil if that is gone.
func (r *WeakRef) Referent() Value {
	if list := r.list.Load(); list != nil {
		return list.referent.Value().Value()
	}
	return Nil
}

// weakRefTable lists the weak references to each object, by its address. It holds
// them weakly too, so a callback is called only if its reference outlives the referent.
type weakRefTable struct {
	mu      sync.Mutex
	lists   map[uint64]*weakRefList
	runtime weak.Pointer[Runtime] // for the lists, as making one is slow
}

type weakRefList struct {
	// referent tells a list from a stale one for an earlier object at the address.
	referent weak.Pointer[Header]
	address  uint64
	// runtime is weak because a cleanup, which holds the list, is a root for Go.
	runtime weak.Pointer[Runtime]
	// shared holds the plain reference and the plain proxy, which have no callback.
	shared [2]weak.Pointer[WeakRef]
	others []weak.Pointer[WeakRef] // oldest first
}

// Sharing says whether a weak reference may stand for all others of its kind.
type Sharing int

// The kinds of sharing.
const (
	SharedRef Sharing = iota
	SharedProxy
	Unshared
)

var weakRefTables = NewPerRuntime[weakRefTable]()

// NewWeakRef returns an instance of cls that refers to v, whose type must be
// WeakRefable. callback may be Nil.
func NewWeakRef(t *Thread, cls *Type, v, callback Value, sharing Sharing) *WeakRef {
	table := weakRefTables.Get(t)
	table.mu.Lock()
	defer table.mu.Unlock()
	list := table.find(v)
	if list == nil {
		list = table.addList(t.Runtime, v)
	} else if sharing != Unshared {
		if existing := list.shared[sharing].Value(); existing != nil {
			return existing
		}
	}
	r := New[WeakRef](t, cls)
	r.list, r.Callback = RefOf(list), FieldOf(callback)
	if sharing == Unshared {
		list.add(r)
	} else {
		list.shared[sharing] = weak.Make(r)
	}
	return r
}

func (table *weakRefTable) find(v Value) *weakRefList {
	if list := table.lists[v.ID()]; list != nil && list.referent.Value() != nil {
		return list
	}
	return nil
}

func (table *weakRefTable) addList(r *Runtime, v Value) *weakRefList {
	if table.lists == nil {
		table.lists, table.runtime = map[uint64]*weakRefList{}, weak.Make(r)
	}
	if !v.Type().Has(WeaklyReferenced) {
		v.Type().SetFlags(WeaklyReferenced, true)
	}
	list := &weakRefList{referent: weak.Make((*Header)(v.p)), address: v.ID(), runtime: table.runtime}
	table.lists[list.address] = list
	runtime.AddCleanup((*Header)(v.p), (*weakRefList).referentDied, list)
	return list
}

func (list *weakRefList) add(r *WeakRef) {
	if len(list.others) == cap(list.others) {
		list.others = slices.DeleteFunc(list.others, func(p weak.Pointer[WeakRef]) bool { return p.Value() == nil })
		list.others = slices.Grow(list.others, len(list.others))
	}
	list.others = append(list.others, weak.Make(r))
}

// live returns the shared references, then the others, newest first.
func (list *weakRefList) live() (refs []*WeakRef) {
	if list == nil {
		return nil
	}
	keep := func(p weak.Pointer[WeakRef]) {
		if r := p.Value(); r != nil && r.list.Load() != nil {
			refs = append(refs, r)
		}
	}
	keep(list.shared[SharedRef])
	keep(list.shared[SharedProxy])
	for _, p := range slices.Backward(list.others) {
		keep(p)
	}
	return refs
}

// retire clears the references in list, and returns those that have a callback.
func (table *weakRefTable) retire(list *weakRefList) []*WeakRef {
	if table.lists[list.address] == list {
		delete(table.lists, list.address)
	}
	return slices.DeleteFunc(list.live(), func(r *WeakRef) bool {
		r.list.Store(nil)
		return r.Callback.Load().IsNil()
	})
}

func (list *weakRefList) referentDied() {
	r := list.runtime.Value()
	if r == nil {
		return
	}
	table := weakRefTables.Of(r)
	table.mu.Lock()
	refs := table.retire(list)
	table.mu.Unlock()
	for _, ref := range refs {
		r.Enqueue(ref.CallBack)
	}
}

// ClearWeakRefs kills the weak references to v, and returns those whose callbacks are due.
func ClearWeakRefs(t *Thread, v Value) []*WeakRef {
	table := weakRefTables.Get(t)
	table.mu.Lock()
	defer table.mu.Unlock()
	if list := table.lists[v.ID()]; list != nil {
		return table.retire(list)
	}
	return nil
}

// CallBack calls the callback of a reference that has been cleared.
func (r *WeakRef) CallBack(t *Thread) {
	held := t.Hold(r.Callback.Load())
	defer t.Pop(held)
	r.Callback.Store(Nil)
	if _, err := Call(t, held[0], r.Value()); err != nil {
		Hooks.Unraisable(t, err, "Exception ignored while calling weakref callback "+SafeRepr(t, held[0]), Nil)
	}
}

// WeakRefsTo returns the weak references and proxies to v.
func WeakRefsTo(t *Thread, v Value) []*WeakRef {
	table := weakRefTables.Get(t)
	table.mu.Lock()
	defer table.mu.Unlock()
	return table.find(v).live()
}

// EachWeakRef visits the runtime's weak references that are not cleared. visit must not make or clear any.
func EachWeakRef(t *Thread, visit func(r *WeakRef, referent Value)) {
	table := weakRefTables.Get(t)
	table.mu.Lock()
	defer table.mu.Unlock()
	for _, list := range table.lists {
		if referent := list.referent.Value(); referent != nil {
			for _, r := range list.live() {
				visit(r, referent.Value())
			}
		}
	}
}
