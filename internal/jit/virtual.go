package jit

import (
	"slices"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/sched"
	"github.com/gorgon-py/gorgon/internal/ssa"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// virtual is a new object that is not allocated until something else may see it.
type virtual struct {
	shape *object.Shape
	// prefix counts the words before the header. The last of them is the object's lock.
	prefix int
	// words holds the words from the header on. States share it, so it is never changed.
	words []value
	// keys is set for a dict that is not empty. The words after its header are its values.
	keys *object.KeyTemplate
}

// contents returns the words, with the shape in the first.
func (o *virtual) contents() []value {
	return append([]value{opaque(o.shape)}, o.words[1:]...)
}

// isLike reports whether two objects differ only in the values of their words.
func (o *virtual) isLike(other *virtual) bool {
	return o.shape == other.shape && o.keys == other.keys && len(o.words) == len(other.words)
}

// opaque returns a word of a virtual object that points to something other than a Python object.
func opaque[T any](p *T) value {
	return value{knowledge: knowledge{class: ssa.Ref}, known: true, constant: (*object.Header)(unsafe.Pointer(p)).Value()}
}

// newLock stands for the word of a virtual object that is its lock.
var newLock = opaque(new(object.Header))

// create returns a virtual object whose words after the header start with fields.
func (b *builder) create(shape *object.Shape, prefix, size int, fields ...value) value {
	words := slices.Repeat([]value{dead.value}, size)
	copy(words[1:], fields)
	// Paths that meet must not mistake each other's objects for their own.
	b.numObjects++
	b.objects = append(b.objects, make([]virtual, b.numObjects-len(b.objects))...)
	b.objects[b.numObjects-1] = virtual{shape: shape, prefix: prefix, words: words}
	v := something
	v.virtual = b.numObjects
	return v
}

func (b *builder) newTuple(items []value) value {
	if len(items) == 0 {
		return constantValue(object.EmptyTuple.Value())
	}
	return b.createTuple(object.TupleType, items)
}

func (b *builder) createTuple(typ *object.Type, items []value) value {
	count := constantValue(object.CountWord(len(items)))
	return b.create(typ.RootShape(), 0, tupleWords+len(items), append([]value{count}, items...)...)
}

const tupleWords = int(object.TupleItemsOffset / 8)

// tupleItems returns the items of a virtual or constant tuple.
func (b *builder) tupleItems(v value) ([]value, bool) {
	if v.virtual != 0 && b.classes(v, 0)&(vm.SeenTuple|vm.SeenNamedTuple) != 0 {
		return b.objects[v.virtual-1].words[tupleWords:], true
	}
	tuple, ok := object.ExactTuple(v.constant.OrNone())
	if !ok || tuple.Len() > vm.MaxPooledWords {
		return nil, false
	}
	items := make([]value, tuple.Len())
	for i, item := range tuple.Items() {
		items[i] = constantValue(item)
	}
	return items, true
}

// setWord changes a word of a virtual object.
func (s *state) setWord(id, index int, v value) {
	o := &s.objects[id-1]
	o.words = slices.Clone(o.words)
	o.words[index] = v
}

func (s *state) holdsVirtual() bool {
	return slices.ContainsFunc(s.frames, func(f *frame) bool {
		return f.kept.virtual != 0 || slices.ContainsFunc(f.regs, func(r slot) bool { return r.virtual != 0 })
	})
}

// reachable yields, in a fixed order, the virtual objects that s's frames can reach.
func (s *state) reachable() func(yield func(int) bool) {
	var found []int
	var reach func(v value)
	reach = func(v value) {
		if v.virtual != 0 && !slices.Contains(found, v.virtual) {
			found = append(found, v.virtual)
			for _, word := range s.objects[v.virtual-1].words {
				reach(word)
			}
		}
	}
	for _, f := range s.frames {
		reach(f.kept)
		for r := range f.regs {
			if f.regs[r].virtual != 0 {
				reach(f.regs[r].value)
			}
		}
	}
	return slices.Values(found)
}

// replaceVirtual puts v wherever the state refers to a virtual object.
func (s *state) replaceVirtual(id int, v value) {
	for _, f := range s.frames {
		if f.kept.virtual == id {
			f.kept = v
		}
		for r := range f.regs {
			if f.regs[r].virtual == id {
				f.regs[r].value = v
			}
		}
	}
	for other := range s.objects {
		for i, word := range s.objects[other].words {
			if word.virtual == id {
				s.setWord(other+1, i, v)
			}
		}
	}
}

func materialized(id int) expression { return expression{op: ssa.Store, aux: int64(id)} }

// current returns v, or the real object if v describes a virtual one that has since been allocated.
func (b *builder) current(v value) value {
	if v.virtual != 0 && b.lookUp(materialized(v.virtual)) != nil {
		return valueOf(b.materialize(v.virtual))
	}
	return v
}

// materialize allocates a virtual object, unless it has been already.
func (b *builder) materialize(id int) *ssa.Value {
	if w := b.lookUp(materialized(id)); w != nil { // the caller has held on to an old description
		return w
	}
	o := b.objects[id-1]
	if o.isComplex() {
		return b.becomeWhole(id, b.helpWithParts(boxComplex, parts{o.words[1].ssa, o.words[2].ssa}))
	} else if o.keys != nil {
		return b.materializeDict(id)
	}
	start := b.allocate(o.prefix + len(o.words))
	w := start
	if o.prefix > 0 {
		w = b.compute(ssa.Add, ssa.Ref, start, b.number(8*o.prefix))
		b.store(field(start, 0), b.number(0))
		b.store(field(w, object.AttrLockOffset), b.load(ssa.Int, b.ofThread(sched.StampOffset)))
	}
	b.becomeReal(id, w)
	for i, v := range b.objects[id-1].contents() {
		if v == newLock {
			b.store(field(w, 8*i), b.load(ssa.Int, b.ofThread(sched.StampOffset)))
		} else if !v.known || !v.constant.IsNil() {
			b.storeFresh(field(w, 8*i), b.ref(v))
		}
	}
	b.learnShape(w, o.shape)
	return w
}

// becomeWhole is becomeReal for an object that a helper has made and filled.
func (b *builder) becomeWhole(id int, w *ssa.Value) *ssa.Value {
	b.becomeReal(id, w)
	b.learnShape(w, b.objects[id-1].shape)
	return w
}

func (b *builder) becomeReal(id int, w *ssa.Value) {
	b.note(materialized(id), w)
	b.assume(b.hasTag(w, objectTag))
	b.replaceVirtual(id, valueOf(w))
}

// allocate takes a block from the thread's pool. All but its first word is zero.
func (b *builder) allocate(words int) *ssa.Value {
	words = evenWords(words)
	pool := b.ofThread(vm.ThreadPools + uintptr(8*words))
	first := b.load(ssa.Ref, pool)
	first = b.usually(b.isZero(first).not(), given(first), func() *ssa.Value { return b.help(vm.Refill, b.number(words)) })
	b.storeSeen(pool, b.load(ssa.Ref, field(first, 0)))
	return b.noteFresh(first)
}

// evenWords rounds a size as Go would, at least.
func evenWords(words int) int { return words + words&1 }
