package jit

import (
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
	"github.com/gorgon-py/gorgon/internal/ssa"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// callBound calls what is probably the built-in method of c, bound to some object.
func (b *builder) callBound(c *ops.CallCache, callee value, list []vm.Reg) {
	if c.Count != len(list)+1 || b.in().Failures > 0 {
		b.callAny(list)
		return
	}
	native := object.Unchecked[object.Builtin](c.Callee).Native
	bound := object.BuiltinType
	if c.Callee.Is(object.WrapperDescriptorType) {
		bound = object.MethodWrapperType
	}
	var receiver value
	if callee.virtual != 0 && b.knownShape(callee).Type == object.BuiltinType {
		parts := b.objects[callee.virtual-1].words
		b.require(parts[1], opaque(native).constant)
		receiver = parts[2]
	} else {
		w := b.exactly(callee, bound)
		b.guard(equal(b.loadFixed(ssa.Ref, field(w, unsafe.Offsetof(anyBuiltin.Native))), embed(b, native)))
		receiver = valueOf(b.present(b.loadFixed(ssa.Ref, field(w, unsafe.Offsetof(anyBuiltin.Self)))))
	}
	seen := [2]vm.Classes{vm.ClassOf(native.Owner), b.in().Seen[0]}
	b.callBuiltin(c, &arguments{b, append([]value{receiver}, b.gather(list)...), list, seen})
}

// arguments are those of a call of a built-in.
type arguments struct {
	b      *builder
	values []value
	regs   []vm.Reg // of all but a bound method's receiver
	seen   [2]vm.Classes
}

// classes returns what an argument is expected to be. Only two are recorded.
func (a *arguments) classes(i int) vm.Classes { return a.b.classes(a.values[i], a.seen[min(i, 1)]) }

// callBuiltin calls c's callee by the shortest way that there is.
func (b *builder) callBuiltin(c *ops.CallCache, a *arguments) {
	if intrinsic := intrinsics[c.Name]; intrinsic != nil && b.in().Keywords == nil && intrinsic(b, a) {
		return
	}
	args := a.values
	if keywords := b.in().Keywords; c.Callee == object.DictType.Value() && len(args) == len(namesIn(keywords)) {
		if d, ok := b.newDict(namesIn(keywords), args); ok {
			b.produce(d)
			return
		}
	}
	if b.in().Keywords == nil && (b.fuseWithCall("("+c.Name+")", args...) || b.callFrameless(c.Name, args, b.produce)) {
		return
	}
	fits := c.Kind == ops.CallDirect
	if fits && c.Receiver != nil && !c.Bound {
		typ := b.recordedType(args[0], a.seen[0])
		if typ == nil && len(b.in().Callees) > 1 && !isOfNumbers(c.Receiver.RootShape()) { // each callee has had its own type
			typ = c.Receiver
		}
		if fits = typ != nil && typ.StaticBase().IsSubtype(c.Receiver); fits && b.knownShape(args[0]) == nil && !b.assuming(b.hasType(b.ref(args[0]), typ)) {
			return
		}
	}
	if !fits && c.Kind == ops.CallGeneric {
		b.callAny(a.regs)
	} else if !fits {
		b.generic()
	} else if !b.callLeaf(c, a) {
		b.callDirect(c, args)
	}
}

// callDirect passes a built-in its arguments, with none of the handler's checks.
func (b *builder) callDirect(c *ops.CallCache, args []value) {
	b.callThen(args, func(words []*ssa.Value, resumed *ssa.Block) {
		b.callForResult(resumed, c.Direct, b.place(c, words)...)
	}, b.afterConsuming)
}

// callAny calls what is not expected to be a Python function.
func (b *builder) callAny(list []vm.Reg) {
	if len(list) > 3 || b.in().Keywords != nil {
		b.generic()
		return
	}
	args := append([]value{b.get(b.in().B)}, b.gather(list)...)
	for len(args) < 4 {
		args = append(args, dead.value)
	}
	b.callThen(args, func(words []*ssa.Value, resumed *ssa.Block) { b.callForResult(resumed, ops.CallFew, words...) }, b.afterConsuming)
}

// place returns the words for c's DirectFunc.
func (b *builder) place(c *ops.CallCache, args []*ssa.Value) []*ssa.Value {
	placed := make([]*ssa.Value, object.MaxDirect)
	for i, v := range c.Values {
		placed[i] = b.word(v)
	}
	for i, w := range args {
		placed[c.Places[i]] = w
	}
	return placed
}
