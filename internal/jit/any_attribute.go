package jit

import (
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
	"github.com/gorgon-py/gorgon/internal/ssa"
)

// Attributes and classes of objects, at an instruction that has seen too many shapes to tell apart.

var anyShortcut ops.Shortcut

// byShortcut returns the result of use, given a new table's shortcut for w and the place
// that it leads to, or else that of a helper which takes the table, w and more.
func (b *builder) byShortcut(subject object.Value, w *ssa.Value, use func(shortcut *ssa.Value, p place, missed *ssa.Block) *ssa.Value, helper any, more ...*ssa.Value) *ssa.Value {
	table, shape := embed(b, ops.NewShortcuts(subject)), b.anyShape(w)
	done, missed := b.f.NewBlock(b.block.Cold), b.f.NewBlock(true)
	slot := b.integer(ssa.Shr, b.integer(ssa.Mul, shape, b.number(ops.ShortcutFactor)), b.number(ops.ShortcutShift))
	shortcut := b.load(ssa.Int, field(table, unsafe.Offsetof(ops.Shortcuts{}.Slots)).item(slot))
	word := func(offset uintptr) *ssa.Value { return b.load(ssa.Int, field(shortcut, offset)) }
	b.leaveUnless(equal(word(unsafe.Offsetof(anyShortcut.Shape)), shape), missed)
	b.leaveUnless(b.isZero(b.load(ssa.Int, field(word(unsafe.Offsetof(anyShortcut.Binding)), object.BindingStaleOffset).sized(4))), missed)
	address := b.integer(ssa.Add, b.integer(ssa.And, w, word(unsafe.Offsetof(anyShortcut.Mask))), word(unsafe.Offsetof(anyShortcut.Offset)))
	result := use(shortcut, field(address, 0), missed)
	b.block.End(b.f.NewValue(ssa.Jump, ssa.Void, result), done)

	b.block = b.f.Place(missed)
	result = b.help(helper, append([]*ssa.Value{table, w}, more...)...)
	b.block.End(b.f.NewValue(ssa.Jump, ssa.Void, result), done)
	b.block = b.f.Place(done)
	return b.f.AddParam(done, ssa.Ref)
}

// findInAny runs then with what a helper finds for v.
func (b *builder) findInAny(helper any, subject object.Value, v value, then func(found value)) {
	found := b.byShortcut(subject, b.ref(v), func(_ *ssa.Value, p place, _ *ssa.Block) *ssa.Value { return b.load(ssa.Ref, p) }, helper)
	if b.assumingOfAny(b.isZero(found).not()) {
		then(valueOf(found))
	}
}

// assumingOfAny is assuming, but spares a frame that can take the generic way an exit.
func (b *builder) assumingOfAny(c condition) bool {
	if b.inlined() {
		return b.assuming(c)
	}
	return b.when(c.not(), b.generic)
}

func (b *builder) attributeOfAny() {
	switch in := b.in(); {
	case in.Attrs.HasKind(ops.AttrGeneric) && in.Failures < widenAfter:
		b.generic()
	case in.N == 0 && in.Attrs.HasOnly(ops.AttrProperty):
		b.findInAny(ops.FindGetter, in.Name.Value(), b.get(in.B), func(getter value) { b.callUnknown(getter, []value{b.get(in.B)}) })
	case in.N == 0:
		b.findInAny(ops.FindAttr, in.Name.Value(), b.get(in.B), b.produce)
	case in.Attrs.HasKind(ops.AttrMethod) || in.Attrs.HasKind(ops.AttrInDict):
		b.findInAny(ops.FindMethod, in.Name.Value(), b.get(in.B), func(method value) {
			b.set(in.C, b.get(in.B))
			b.produce(method)
		})
	default:
		b.generic()
	}
}

func (b *builder) setAttributeOfAny() {
	in := b.in()
	if !in.Attrs.HasKind(ops.AttrInline) {
		b.generic()
		return
	}
	x := b.ref(b.get(in.A))
	w := b.ref(b.get(in.B))
	repeatable := b.repeatable
	stored := b.byShortcut(in.Name.Value(), w, func(shortcut *ssa.Value, p place, missed *ssa.Block) *ssa.Value {
		b.leaveUnless(b.isOwned(field(w, object.AttrLockOffset)), missed)
		then := b.load(ssa.Int, field(shortcut, unsafe.Offsetof(anyShortcut.Then)))
		b.storeSeen(p, x)
		b.store(field(w, 0), then)
		return x
	}, ops.StoreAttr, x)
	b.repeatable = repeatable // nothing is stored on the path that gives up
	if b.assumingOfAny(b.isZero(stored).not()) {
		b.layoutChanged()
		b.next()
	}
}

// isInstanceOfAny translates isinstance, and reports whether it can: the classes, which are constants, must have no metaclass.
func (b *builder) isInstanceOfAny(v value, classes []value, then func(value)) bool {
	choices := object.MakeTuple(len(classes))
	for i, class := range classes {
		if !class.constant.Is(object.TypeType) {
			return false
		}
		choices.Items()[i] = class.constant
	}
	b.findInAny(ops.FindIsInstance, choices.Value(), v, func(is value) { then(typed(is.ssa, object.BoolType)) })
	return true
}
