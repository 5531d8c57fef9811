package jit

import (
	"slices"
	"strings"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
	"github.com/gorgon-py/gorgon/internal/ssa"
	"github.com/gorgon-py/gorgon/internal/text"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// A leaf is a built-in that can serve as a helper, so that its caller needs no frame and
// forgets nothing. Given the right arguments it runs no Python code, never polls, takes
// no lock, and changes nothing if it fails.
type leaf struct {
	// takes holds the classes that its arguments may have.
	takes vm.Classes
	// most bounds the number of arguments, with the receiver.
	most int
	// gives is the type of its result, if that is known and is no number.
	gives *object.Type
}

var leaves = map[string]leaf{}

const strsAndInts = vm.SeenStr | vm.SeenInt

func init() {
	for names, l := range map[string]leaf{
		`math.trunc math.fmod math.radians math.degrees math.isnan math.isinf math.isfinite builtins.divmod`: {numbers, 2, nil},
		`builtins.chr`: {vm.SeenInt, 1, object.StrType},

		`str.isalnum str.isalpha str.isascii str.isdecimal str.isdigit str.isidentifier str.islower str.isnumeric str.isprintable
		str.isspace str.istitle str.isupper str.startswith str.endswith`: {strsAndInts, 4, object.BoolType},
		`str.lower str.upper str.casefold str.title str.capitalize str.swapcase str.strip str.lstrip str.rstrip
		str.removeprefix str.removesuffix`: {vm.SeenStr, 2, object.StrType},
		`str.split str.rsplit str.splitlines`:                   {strsAndInts, 3, object.ListType},
		`str.partition str.rpartition`:                          {vm.SeenStr, 2, object.TupleType},
		`str.find str.rfind str.index str.rindex str.count int`: {strsAndInts, 4, nil},
		`float`: {vm.SeenStr, 1, nil},
		`str`:   {numbers | vm.SeenStr, 1, object.StrType},
	} {
		for name := range strings.FieldsSeq(names) {
			leaves[name] = l
		}
	}
}

// callLeaf calls c's callee as a helper, and reports whether it can.
func (b *builder) callLeaf(c *ops.CallCache, a *arguments) bool {
	l, isLeaf := leaves[c.Name]
	if !isLeaf || len(a.values) > l.most || b.in().Failures > 0 || b.in().Keywords != nil {
		return false
	}
	expected := make([]vm.Classes, len(a.values))
	for i := range a.values {
		if expected[i] = l.expects(a, i); expected[i] == 0 {
			return false
		}
	}
	if side := affixSides[c.Name]; side != 0 && b.hasAffix(a, side) {
		return true
	}
	words := make([]*ssa.Value, len(a.values))
	for i, arg := range a.values {
		b.guardClasses(arg, expected[i])
		words[i] = b.ref(arg)
	}
	if c.Receiver == object.StrType && len(words) == 1 && (l.gives == object.BoolType || l.gives == object.StrType) &&
		!b.methodOfCharacter(c, words[0], l.gives) {
		return true
	}
	result := b.help(c.Direct, b.place(c, words)...)
	result.Aux = 3
	b.guard(b.isZero(b.secondResult()))
	b.present(result)
	if l.gives == object.BoolType {
		b.decide(equal(result, b.word(object.True)), b.produceBool)
	} else {
		b.produce(typed(result, l.gives))
	}
	return true
}

var affixSides = map[string]text.Sides{"str.startswith": text.Left, "str.endswith": text.Right}

// expects returns the classes that an argument is to be checked for, or 0 if it does not suit.
func (l leaf) expects(a *arguments, i int) vm.Classes {
	classes := a.classes(i)
	if i > 1 && a.b.classes(a.values[i], 0) == 0 { // it is not recorded, but those that come late are positions and counts
		classes = vm.SeenInt
	}
	switch {
	case a.values[i].known && l.takes&vm.SeenStr != 0 && isPlainConstant(a.values[i].constant):
		return vm.SeenSingleton // which needs no check
	case classes&^l.takes != 0 || classes&vm.SeenStr != 0 && classes != vm.SeenStr:
		return 0
	case classes&numbers != 0 && l.takes&numbers == numbers:
		return numbers
	}
	return classes
}

// isPlainConstant reports whether v is None or a tuple of strs.
func isPlainConstant(v object.Value) bool {
	if tuple, ok := object.ExactTuple(v.OrNone()); ok {
		return !slices.ContainsFunc(tuple.Items(), func(item object.Value) bool { return !item.Is(object.StrType) })
	}
	return v.IsNone()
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
