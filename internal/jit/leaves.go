package jit

import (
	"strings"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
	"github.com/gorgon-py/gorgon/internal/ssa"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// A leaf is a built-in that can serve as a helper, so that its caller needs no frame and
// forgets nothing. Given the right arguments it runs no Python code, never polls, takes
// no lock but its receiver's, and changes nothing if it fails.
type leaf struct {
	// takes holds the classes that its arguments, other than a receiver that has a lock, must have. 0 allows any.
	takes vm.Classes
	// most bounds the number of arguments, with the receiver.
	most int
}

var leaves = map[string]leaf{}

func init() {
	for names, l := range map[string]leaf{
		`math.floor math.ceil math.trunc math.fabs math.sin math.cos math.tan math.asin math.acos math.atan math.atan2 math.exp
		math.log2 math.log10 math.tanh math.pow math.fmod math.copysign math.radians math.degrees math.isnan math.isinf math.isfinite
		builtins.divmod`: {numbers, 2},
		`int.bit_length int.bit_count builtins.chr`: {vm.SeenInt, 1},
		`str.isalnum str.isalpha str.isascii str.isdecimal str.isdigit str.isidentifier str.islower str.isspace str.isupper
		str.startswith str.endswith`: {vm.SeenStr, 2},
		`_random.Random.random list.pop collections.deque.pop collections.deque.popleft`: {0, 1},
		`collections.deque.append collections.deque.appendleft`:                          {0, 2},
		`_random.Random.getrandbits`:                                                     {vm.SeenInt, 2},
	} {
		for name := range strings.FieldsSeq(names) {
			leaves[name] = l
		}
	}
}

// callLeaf calls c's callee as a helper, and reports whether it can.
func (b *builder) callLeaf(c *ops.CallCache, a *arguments) bool {
	l, isLeaf := leaves[c.Name]
	lock, locks := ops.Locks[c.Receiver]
	if !isLeaf || len(a.values) > l.most || b.in().Failures > 0 {
		return false
	}
	checked := a.values
	if locks {
		checked = checked[1:]
	}
	for i := range checked {
		if classes := a.classes(len(a.values) - len(checked) + i); l.takes != 0 && (classes == 0 || classes&^l.takes != 0) {
			return false
		}
	}
	for _, arg := range checked {
		b.guardClasses(arg, l.takes)
	}
	if locks && !b.owns(field(b.ref(a.values[0]), lock)) {
		return true
	}
	words := make([]*ssa.Value, len(a.values))
	for i, arg := range a.values {
		words[i] = b.ref(arg)
	}
	result := b.help(c.Direct, b.place(c, words)...)
	result.Aux = 3
	b.guard(b.isZero(b.secondResult()))
	if b.present(result); locks {
		b.layoutChanged()
	}
	b.produce(valueOf(result))
	return true
}

// guardClasses guards that v is a str, an immediate int or any immediate number, as classes says.
func (b *builder) guardClasses(v value, classes vm.Classes) {
	switch classes {
	case vm.SeenStr:
		b.exactly(v, object.StrType)
	case vm.SeenInt:
		b.as(ssa.Int, v)
	case numbers:
		if v.class == ssa.Ref {
			b.guard(b.hasTag(b.ref(v), objectTag).not())
		}
	}
}
