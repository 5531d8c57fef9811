package jit

import (
	"slices"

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

func (b *builder) buildMap() {
	var keys []object.Value
	var values []value
	for pair := range slices.Chunk(b.gather(b.in().List), 2) {
		keys, values = append(keys, pair[0].constant), append(values, pair[1])
	}
	if b.addToDisplay() {
		return
	} else if d, ok := b.newDict(keys, values); ok {
		b.produce(d)
	} else if len(b.in().List) <= vm.MaxOperands && b.in().Failures == 0 {
		b.handOver(b.gather(b.in().List))
		b.produceUnlessDeclined(b.help(dictOfOperands, b.number(len(b.in().List))), object.DictType)
	} else {
		b.generic()
	}
}

// addToDisplay translates the end of `{**other, key: value}` as a store, and reports whether this is one.
func (b *builder) addToDisplay() bool {
	f, in := b.top(), b.in()
	update := &f.Instrs[f.at+1]
	if len(in.List) != 2 || update.Op != vm.OpBytecode || bytecode.Op(update.B) != bytecode.DictUpdate || len(update.List) != 2 ||
		!f.takes(f.at+1, update.List[1], in.A) || in.Failures > 0 || !b.isSimpleKey(b.get(in.List[0]), in.Seen[0]) {
		return false
	}
	b.storeKey(b.exactly(b.get(update.List[0]), object.DictType), b.get(in.List[0]), in.List[1], in.Seen[0], func() { b.goTo(b.top().at + 2) })
	return true
}

func dictOfOperands(t *object.Thread, n int) object.Value {
	items, d := vm.Operands(t)[:n], object.NewDictSized(t, n/2)
	defer clear(items)
	for i := 0; i < n; i += 2 {
		if !d.SetSimple(t, items[i], items[i+1]) {
			return object.Nil
		}
	}
	return d.Value()
}

func (b *builder) buildSet() {
	if keys := b.gather(b.in().List); len(keys) > vm.MaxOperands || b.in().Failures > 0 {
		b.generic()
	} else if len(keys) != 1 || !b.fuseWithOperator("{}", keys[0]) {
		b.handOver(keys)
		b.produceUnlessDeclined(b.help(setOfOperands, b.number(len(keys))), object.SetType)
	}
}

func setOfOperands(t *object.Thread, n int) object.Value {
	keys, s := vm.Operands(t)[:n], object.NewSet(t)
	defer clear(keys)
	for _, key := range keys {
		if !s.AddSimple(t, key) {
			return object.Nil
		}
	}
	return s.Value()
}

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
	if extend == nil || in.Failures > 0 || in.N == 0 || in.N > vm.MaxOperands || !f.isBytecode(f.at+2, bytecode.CallIntrinsic1, in.A) ||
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
		joined = typed(b.present(b.help(tupleAroundOperands, b.word(object.EmptyTuple.Value()), b.number(len(first)), w)), object.TupleType)
	} else {
		return false
	}
	b.moveTo(f.at + 2)
	b.produce(joined)
	return true
}

// tupleAroundOperands joins two tuples with n operands between them.
func tupleAroundOperands(t *object.Thread, left *object.Tuple, n int, right *object.Tuple) object.Value {
	middle, length := vm.Operands(t)[:n], left.Len()+n+right.Len()
	defer clear(middle)
	switch {
	case length == right.Len():
		return right.Value()
	case length == left.Len():
		return left.Value()
	case length > maxScanned:
		return object.Nil
	}
	joined := object.MakeTuple(length)
	room := joined.Items()
	for _, part := range [...][]object.Value{left.Items(), middle, right.Items()} {
		room = object.PutValues(room, part)
	}
	return joined.Value()
}
