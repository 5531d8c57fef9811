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
	referent weak.Pointer[Header]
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
func (r *WeakRef) Referent() Value { return r.referent.Value().Value() }

// weakRefTable lists the weak references to each object. It holds them weakly
// too, so a callback is called only if its reference outlives the referent.
type weakRefTable struct {
	mu    sync.Mutex
	lists map[weak.Pointer[Header]]*weakRefList
}

type weakRefList struct {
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
	table, key := weakRefTables.Get(t), weak.Make((*Header)(v.p))
	if existing := table.shared(key, sharing); existing != nil {
		return existing
	}
	r := New[WeakRef](t, cls)
	r.referent, r.Callback = key, FieldOf(callback)

	table.mu.Lock()
	defer table.mu.Unlock()
	list := table.lists[key]
	if list == nil {
		list = table.addList(t.Runtime, v, key)
	}
	if sharing == Unshared {
		list.add(r)
	} else if existing := list.shared[sharing].Value(); existing != nil {
		return existing
	} else {
		list.shared[sharing] = weak.Make(r)
	}
	return r
}

func (table *weakRefTable) shared(key weak.Pointer[Header], sharing Sharing) *WeakRef {
	table.mu.Lock()
	defer table.mu.Unlock()
	if list := table.lists[key]; list != nil && sharing != Unshared {
		return list.shared[sharing].Value()
	}
	return nil
}

func (table *weakRefTable) addList(r *Runtime, v Value, key weak.Pointer[Header]) *weakRefList {
	if table.lists == nil {
		table.lists = map[weak.Pointer[Header]]*weakRefList{}
	}
	list := new(weakRefList)
	table.lists[key] = list
	// A cleanup is a root, so a strong pointer would keep the runtime alive through any object of its own.
	runtime.AddCleanup((*Header)(v.p), referentDied, death{weak.Make(r), key})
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
		if r := p.Value(); r != nil {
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

type death struct {
	runtime weak.Pointer[Runtime]
	key     weak.Pointer[Header]
}

func referentDied(d death) {
	r := d.runtime.Value()
	if r == nil {
		return
	}
	table := weakRefTables.Of(r)
	table.mu.Lock()
	refs := table.lists[d.key].live()
	delete(table.lists, d.key)
	table.mu.Unlock()
	for _, ref := range refs {
		if !ref.Callback.Load().IsNil() {
			r.Enqueue(ref.callBack)
		}
	}
}

func (r *WeakRef) callBack(t *Thread) {
	callback := r.Callback.Load()
	r.Callback.Store(Nil)
	if _, err := Call(t, callback, r.Value()); err != nil {
		Hooks.Unraisable(t, err, "Exception ignored while calling weakref callback "+SafeRepr(t, callback), Nil)
	}
}

// WeakRefsTo returns the weak references and proxies to v.
func WeakRefsTo(t *Thread, v Value) []*WeakRef {
	if !v.Type().Has(WeakRefable) {
		return nil
	}
	table, key := weakRefTables.Get(t), weak.Make((*Header)(v.p))
	table.mu.Lock()
	defer table.mu.Unlock()
	return table.lists[key].live()
}
