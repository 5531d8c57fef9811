package object

import (
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"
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
		return list.referent.get().Value()
	}
	return Nil
}

// A fading pointer is strong at first, which costs nothing, and weak once it has
// faded. A search for garbage follows neither.
type fading[T any] struct {
	strong unsafe.Pointer
	weak   weak.Pointer[T]
}

func fadingTo[T any](p *T) fading[T] { return fading[T]{strong: unsafe.Pointer(p)} }

func (f *fading[T]) get() *T {
	if p := atomic.LoadPointer(&f.strong); p != nil {
		return (*T)(p)
	}
	return f.weak.Value()
}

func (f *fading[T]) fade() {
	if f.strong != nil {
		f.weak = weak.Make((*T)(f.strong))
		atomic.StorePointer(&f.strong, nil)
	}
}

// weakRefTable lists the weak references to each object, by its address. It holds
// them weakly too, so a callback is called only if its reference outlives the referent.
type weakRefTable struct {
	mu    sync.Mutex
	lists addressMap[*weakRefList]
	young Nursery[*weakRefList]
	// faded holds the lists whose referents Go may free, which sweep looks for.
	faded []*weakRefList
}

type weakRefList struct {
	// referent tells a list from a stale one for an earlier object at the address.
	referent fading[Header]
	address  uintptr
	// shared holds the plain reference and the plain proxy. They keep nothing alive,
	// so they fade only when somebody asks for a collection.
	shared [2]fading[WeakRef]
	others []fading[WeakRef] // oldest first
	// retired is set once the references are cleared, and spared if a sweep has left that to a finalizer.
	retired, spared bool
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
	hasNews := list == nil || sharing == Unshared
	if list == nil {
		list = table.addList(v)
	} else if sharing != Unshared {
		if existing := list.shared[sharing].get(); existing != nil {
			return existing
		}
	}
	var r *WeakRef
	if cls == WeakRefType {
		r = NewWords[WeakRef]()
		r.Header = cls.ObjectHeader()
	} else {
		r = New[WeakRef](t, cls)
	}
	r.list, r.Callback = RefOf(list), FieldOf(callback)
	if sharing == Unshared {
		list.add(r)
	} else {
		list.shared[sharing] = fadingTo(r)
	}
	if hasNews {
		table.young.Add(list, 0, table.fade)
	}
	return r
}

func (table *weakRefTable) find(v Value) *weakRefList {
	if list := table.lists.get(uintptr(v.p)); list != nil && list.referent.get() != nil {
		return list
	}
	return nil
}

func (table *weakRefTable) addList(v Value) *weakRefList {
	if !v.Type().Has(WeaklyReferenced) {
		v.Type().SetFlags(WeaklyReferenced, true)
	}
	list := &weakRefList{referent: fadingTo((*Header)(v.p)), address: uintptr(v.p)}
	table.lists.set(list.address, list)
	return list
}

// fade lets go of a list's referent, and of the references that may lead to other objects.
func (table *weakRefTable) fade(list *weakRefList) {
	if list.retired {
		return
	}
	if list.referent.strong != nil {
		list.referent.fade()
		table.faded = append(table.faded, list)
	}
	for i := len(list.others) - 1; i >= 0 && list.others[i].strong != nil; i-- {
		list.others[i].fade()
	}
}

func (list *weakRefList) add(r *WeakRef) {
	if n := len(list.others); n > 0 && n == cap(list.others) {
		list.others = slices.DeleteFunc(list.others, func(p fading[WeakRef]) bool { return p.get() == nil })
		list.others = slices.Grow(list.others, len(list.others))
	}
	list.others = append(list.others, fadingTo(r))
}

// live yields the shared references, then the others, newest first. list may be nil.
func (list *weakRefList) live(yield func(*WeakRef) bool) {
	if list == nil {
		return
	}
	offer := func(p *fading[WeakRef]) bool {
		r := p.get()
		return r == nil || r.list.Load() == nil || yield(r)
	}
	more := offer(&list.shared[SharedRef]) && offer(&list.shared[SharedProxy])
	for i := len(list.others) - 1; more && i >= 0; i-- {
		more = offer(&list.others[i])
	}
}

// retire clears the references in list, and appends those that have a callback to due.
func (table *weakRefTable) retire(list *weakRefList, due []*WeakRef) []*WeakRef {
	if table.lists.get(list.address) == list {
		table.lists.remove(list.address)
	}
	for r := range list.live {
		if r.list.Store(nil); !r.Callback.Load().IsNil() {
			due = append(due, r)
		}
	}
	list.retired, list.shared, list.others = true, [2]fading[WeakRef]{}, nil
	return due
}

// sweep retires the lists of the objects that Go has found dead. Asking after each
// collection costs less than a cleanup for each object would.
func (table *weakRefTable) sweep(r *Runtime) (due []*WeakRef) {
	table.mu.Lock()
	defer table.mu.Unlock()
	table.faded = slices.DeleteFunc(table.faded, func(list *weakRefList) bool {
		switch {
		case list.retired, list.referent.get() != nil:
		case len(list.others) > 0 && !list.spared && r.watches(list.address):
			list.spared = true // __del__ comes before the callbacks
		default:
			due = table.retire(list, due)
		}
		return list.retired
	})
	return due
}

// fadeAll empties the nursery. If thorough is set, the shared references fade too.
func (table *weakRefTable) fadeAll(thorough bool) {
	table.mu.Lock()
	defer table.mu.Unlock()
	if table.young.Drain(table.fade); thorough {
		for _, list := range slices.Backward(table.faded) {
			list.shared[SharedRef].fade()
			list.shared[SharedProxy].fade()
		}
	}
}

// ClearWeakRefs kills the weak references to v, and returns those whose callbacks are due.
func ClearWeakRefs(t *Thread, v Value) []*WeakRef {
	table := weakRefTables.Get(t)
	table.mu.Lock()
	defer table.mu.Unlock()
	if list := table.lists.get(uintptr(v.p)); list != nil {
		return table.retire(list, nil)
	}
	return nil
}

// CallBack calls the callback of a reference that has been cleared.
func (r *WeakRef) CallBack(t *Thread) {
	held := t.Hold(r.Callback.Load())
	defer t.Pop(held)
	r.Callback.Store(Nil)
	t.Runtime.finalizers.throttle.noteDeath(t)
	if _, err := Call(t, held[0], r.Value()); err != nil {
		Hooks.Unraisable(t, err, "Exception ignored while calling weakref callback "+SafeRepr(t, held[0]), Nil)
	}
}

// WeakRefsTo returns the weak references and proxies to v.
func WeakRefsTo(t *Thread, v Value) []*WeakRef {
	table := weakRefTables.Get(t)
	table.mu.Lock()
	defer table.mu.Unlock()
	return slices.Collect(table.find(v).live)
}

// EachWeakRef visits the runtime's weak references that are not cleared. visit must not make or clear any.
func EachWeakRef(t *Thread, visit func(r *WeakRef, referent Value)) {
	table := weakRefTables.Get(t)
	table.mu.Lock()
	defer table.mu.Unlock()
	for _, list := range table.lists.all {
		if referent := list.referent.get(); referent != nil {
			for r := range list.live {
				visit(r, referent.Value())
			}
		}
	}
}

// HasWeakRefs reports whether WeakRefsTo would return any.
func HasWeakRefs(t *Thread, v Value) bool {
	table := weakRefTables.Get(t)
	table.mu.Lock()
	defer table.mu.Unlock()
	for range table.find(v).live {
		return true
	}
	return false
}
