package jit

import (
	"slices"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ssa"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// Building dicts and sets, and the arguments of f(*args, **kwargs).

// handOver leaves values where a helper finds them with vm.TakeOperands.
func (b *builder) handOver(values []value) {
	words := make([]*ssa.Value, len(values))
	for i, v := range values { // boxing calls helpers too
		words[i] = b.ref(v)
	}
	for i, w := range words {
		b.access(ssa.StoreSeen, ssa.Void, b.ofThread(vm.ThreadOperands+uintptr(8*i)), w) // it may be repeated
	}
}

func (b *builder) emptyDict() value {
	d := b.create(object.DictType.RootShape(), 0, int(unsafe.Sizeof(anyDict)/8))
	b.setWord(d.virtual, int(unsafe.Offsetof(anyDict.Lock)/8), newLock)
	b.setWord(d.virtual, int(object.DictTableOffset/8), opaque(object.EmptyDictTable()))
	return d
}

// isEmptyDict reports whether v is a dict that nothing has seen, and so is still empty.
func (b *builder) isEmptyDict(v value) bool {
	return v.virtual != 0 && b.knownShape(v).Type == object.DictType
}

// newDict returns a dict of values under keys, and reports whether those are few, distinct and constant strs.
func (b *builder) newDict(keys []object.Value, values []value) (value, bool) {
	if len(keys) == 0 {
		return b.emptyDict(), true
	}
	names := make([]*object.Str, len(keys))
	for i, key := range keys {
		names[i], _ = object.ExactStr(key.OrNone())
	}
	if len(keys) > vm.MaxOperands || slices.Contains(names, nil) {
		return value{}, false
	}
	template := object.NewKeyTemplate(names)
	if template == nil {
		return value{}, false
	}
	b.handOver(values)
	return typed(b.help(dictFromOperands, embed(b, template)), object.DictType), true
}

func dictFromOperands(t *object.Thread, template *object.KeyTemplate) object.Value {
	values := vm.Operands(t)[:len(template.Keys())]
	d := template.NewDict(t, values)
	clear(values)
	return d.Value()
}

func (b *builder) buildMap() {
	var keys []object.Value
	var values []value
	for pair := range slices.Chunk(b.gather(b.in().List), 2) {
		keys, values = append(keys, pair[0].constant), append(values, pair[1])
	}
	if d, ok := b.newDict(keys, values); ok {
		b.produce(d)
	} else {
		b.generic()
	}
}

func (b *builder) buildSet() {
	if len(b.in().List) == 0 {
		b.produce(typed(b.help(newSet), object.SetType))
	} else {
		b.generic()
	}
}

func newSet(t *object.Thread) object.Value { return object.NewSet(t).Value() }

// grow adds the last operand to the first, a container that is being built, as its method of the name does.
func (b *builder) grow(method string) {
	list := b.in().List
	if !b.callFrameless(method, b.gather([]vm.Reg{list[0], list[len(list)-1]}), func(value) { b.next() }) {
		b.generic()
	}
}

// joinArguments translates the three instructions that make the tuple for f(x, *rest), and reports whether they come next.
func (b *builder) joinArguments() bool {
	f, in := b.top(), b.in()
	extend := f.following(bytecode.ListExtend, in.A)
	if extend == nil || in.Failures > 0 || in.N > vm.MaxOperands || !f.isBytecode(f.at+2, bytecode.CallIntrinsic1, in.A) ||
		f.Instrs[f.at+2].K != bytecode.IntrinsicListToTuple || len(extend.List) != 2 || extend.List[1] == in.A {
		return false
	}
	first, rest := b.gather(in.List), b.get(extend.List[1])
	var joined value
	if items, ok := b.tupleItems(rest); ok && b.classes(rest, 0) == vm.SeenTuple && tupleWords+len(first)+len(items) <= vm.MaxPooledWords {
		joined = b.newTuple(append(first, items...))
	} else if b.classes(rest, extend.Seen[1]) == vm.SeenTuple {
		w := b.exactly(rest, object.TupleType)
		b.handOver(first)
		joined = typed(b.help(tupleFromOperands, b.number(len(first)), w), object.TupleType)
	} else {
		return false
	}
	b.moveTo(f.at + 2)
	b.produce(joined)
	return true
}

func tupleFromOperands(t *object.Thread, n int, rest *object.Tuple) object.Value {
	first, joined := vm.Operands(t)[:n], object.MakeTuple(n+rest.Len())
	copy(joined.Items()[copy(joined.Items(), first):], rest.Items())
	clear(first)
	return joined.Value()
}
