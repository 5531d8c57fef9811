package jit

import (
	"encoding/binary"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/numfmt"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
	"github.com/gorgon-py/gorgon/internal/ssa"
	"github.com/gorgon-py/gorgon/internal/text"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// maxInlineText is the longest constant that machine code compares itself.
const maxInlineText = 24

func (b *builder) sizeOf(s *ssa.Value) *ssa.Value {
	return b.loadFixed(ssa.Int, field(s, object.StrSizeOffset))
}

// shortText returns the text of v if it is a short constant str.
func shortText(v value) (_ string, ok bool) {
	if s, ok := object.ExactStr(v.constant.OrNone()); ok && len(s.String()) <= maxInlineText {
		return s.String(), true
	}
	return "", false
}

// holdsText tests whether s, which is long enough, has the text at an offset.
func (b *builder) holdsText(s, offset *ssa.Value, want string) condition {
	width, differs := 1, b.number(0)
	for width < 8 && 2*width <= len(want) {
		width *= 2
	}
	data := b.loadFixed(ssa.Ref, field(s, object.StrDataOffset))
	for i := 0; i < len(want); i += width {
		i = min(i, len(want)-width) // the last piece overlaps the one before it
		var piece [8]byte
		copy(piece[:], want[i:i+width])
		got := b.load(ssa.Int, field(data, i).sized(uint8(width)).item(offset))
		if got.Scale = 1; i == 0 && len(want) == width {
			return equal(got, b.constant(ssa.Int, binary.LittleEndian.Uint64(piece[:])))
		}
		differs = b.integer(ssa.Or, b.integer(ssa.Xor, got, b.constant(ssa.Int, binary.LittleEndian.Uint64(piece[:]))), differs)
	}
	return b.isZero(differs)
}

// isText decides whether two strs are equal if one is a short constant, and reports whether one is.
func (b *builder) isText(x, y value, then outcome) bool {
	want, ok := shortText(y)
	if !ok {
		if want, ok = shortText(x); !ok {
			return false
		}
		x = y
	}
	s := b.exactly(x, object.StrType)
	if b.when(equal(b.sizeOf(s), b.number(len(want))).not(), func() { then(false) }) {
		b.decide(b.holdsText(s, nil, want), then)
	}
	return true
}

// hasAffix translates startswith or endswith of a short constant, and reports whether it is one.
func (b *builder) hasAffix(a *arguments, side text.Sides) bool {
	if len(a.values) != 2 {
		return false
	}
	affix, ok := shortText(a.values[1])
	if !ok || a.classes(0) != vm.SeenStr {
		return false
	}
	s, size := b.exactly(a.values[0], object.StrType), b.number(len(affix))
	if b.when(condition{ssa.Lt, b.sizeOf(s), size}, func() { b.produceBool(false) }) {
		var offset *ssa.Value
		if side == text.Right {
			offset = b.integer(ssa.Sub, b.sizeOf(s), size)
		}
		b.decide(b.holdsText(s, offset, affix), b.produceBool)
	}
	return true
}

func (b *builder) produceBool(truth bool) { b.produce(constantValue(object.Bool(truth))) }

// A charTable holds the result of something for each ASCII character.
type charTable [utf8.RuneSelf]object.Value

// ifCharacter runs the body with the entry for s if that is one ASCII character. It reports whether it may not be.
func (b *builder) ifCharacter(s *ssa.Value, table *charTable, body func(entry *ssa.Value)) bool {
	return b.when(equal(b.sizeOf(s), b.number(1)), func() {
		body(b.loadFixed(ssa.Ref, field(embed(b, table), 0).item(b.byteAt(s, b.number(0)))))
	})
}

// inText decides `s in container` for a character and a constant str. It reports whether other cases remain.
func (b *builder) inText(s *ssa.Value, container value, then outcome) bool {
	members, ok := object.ExactStr(container.constant.OrNone())
	if !ok {
		return true
	}
	table := new(charTable)
	for c := range table {
		table[c] = object.Bool(strings.IndexByte(members.String(), byte(c)) >= 0)
	}
	return b.ifCharacter(s, table, func(entry *ssa.Value) { b.decide(equal(entry, b.word(object.True)), then) })
}

// methodTables holds the charTable of each method of str that takes no argument, by name.
var methodTables sync.Map

// methodOfCharacter looks up the result of such a method. It reports whether other cases remain.
func (b *builder) methodOfCharacter(c *ops.CallCache, s *ssa.Value, gives *object.Type) bool {
	table, known := methodTables.Load(c.Name)
	if !known {
		results := new(charTable)
		for r := range results {
			results[r], _ = c.Direct(nil, object.Char(rune(r)).Value(), c.Values[1], c.Values[2], c.Values[3])
		}
		table, _ = methodTables.LoadOrStore(c.Name, results)
	}
	return b.ifCharacter(s, table.(*charTable), func(entry *ssa.Value) {
		if gives == object.BoolType {
			b.decide(equal(entry, b.word(object.True)), b.produceBool)
		} else {
			b.produce(typed(entry, gives))
		}
	})
}

// format translates a value in an f-string that has no specification.
func (b *builder) format() {
	in := b.in()
	v := b.get(in.List[0])
	seen := b.classes(v, in.Seen[0])
	number := func() {
		n := b.as(ssa.Int, b.get(in.List[0]))
		if in.K == vm.LeavesInts && bytecode.Op(in.B) == bytecode.FormatSimple {
			b.produce(b.fitting(n))
		} else {
			b.produce(typed(b.help(decimalOf, n), object.StrType))
		}
	}
	switch {
	case seen == vm.SeenInt && (v.class == ssa.Int || in.Failures == 0):
		number()
	case seen == vm.SeenFloat:
		b.produceUnlessDeclined(b.help(formatScalar, b.ref(v), embed(b, plainFloat)), object.StrType)
	case seen&vm.SeenInt == 0 || b.when(b.hasTag(b.ref(v), intTag), number):
		b.byClass(v, seen&^vm.SeenInt, vm.SeenStr, func(*object.Type) { b.produce(b.get(in.List[0])) })
	}
}

// convert translates !s, !r or !a, which all give for a number what format does.
func (b *builder) convert() {
	in := b.in()
	switch v := b.get(in.List[0]); {
	case in.K == bytecode.ConvertStr || b.classes(v, in.Seen[0])&^numbers == 0 && in.Failures == 0 && b.classes(v, in.Seen[0]) != numbers:
		b.format()
	default:
		b.generic()
	}
}

func decimalOf(_ *object.Thread, n int) object.Value { return object.DecimalStr(n).Value() }

// A parsedSpec is a format specification for each kind of scalar. One that the kind refuses is nil.
type parsedSpec struct{ ofInt, ofFloat, ofStr *numfmt.Spec }

var plainFloat = &parsedSpec{ofFloat: &numfmt.Spec{Fill: " ", Width: -1, Precision: -1}}

func parseSpec(source string, defaultType rune, defaultAlign byte) *numfmt.Spec {
	const largest = 1000
	spec := new(numfmt.Spec)
	if spec.Parse(source, "", defaultType, defaultAlign) != nil || max(spec.Width, spec.Precision) > largest {
		return nil
	}
	return spec
}

// formatWithSpec parses a constant specification once.
func (b *builder) formatWithSpec() {
	in := b.in()
	v := b.get(in.List[0])
	source, ok := shortText(b.get(in.List[1]))
	if seen := b.classes(v, in.Seen[0]); !ok || source == "" || seen&^(numbers|vm.SeenStr) != 0 {
		b.generic()
		return
	}
	spec := &parsedSpec{parseSpec(source, 'd', '>'), parseSpec(source, 0, '>'), parseSpec(source, 's', '<')}
	b.produceUnlessDeclined(b.help(formatScalar, b.ref(v), embed(b, spec)), object.StrType)
}

func formatScalar(t *object.Thread, v object.Value, parsed *parsedSpec) object.Value {
	var spec *numfmt.Spec
	switch {
	case v.IsSmall():
		spec = parsed.ofInt
	case v.Is(object.FloatType):
		spec = parsed.ofFloat
	case v.Is(object.StrType):
		spec = parsed.ofStr
	}
	if spec != nil {
		if out, err := object.AppendScalar(t, make([]byte, 0, 64), v, spec); err == nil {
			return object.NewStrFromBytes(out).Value()
		}
	}
	return object.Nil
}

// buildString joins the parts of an f-string. As a helper takes only four words, more go through a buffer.
func (b *builder) buildString() {
	const mostParts = 20
	list := b.in().List
	if len(list) > mostParts {
		b.generic()
		return
	}
	words := func(regs []vm.Reg) []*ssa.Value {
		four := []*ssa.Value{b.word(object.Nil), b.word(object.Nil), b.word(object.Nil), b.word(object.Nil)}
		for i, r := range regs {
			four[i] = b.ref(b.get(r))
		}
		return four
	}
	if len(list) <= 4 {
		b.produceUnlessDeclined(b.help(joinFew, words(list)...), object.StrType)
		return
	}
	for b.help(beginParts, words(list[:4])...); len(list) > 8; list = list[4:] {
		b.help(addParts, words(list[4:8])...)
	}
	b.produceUnlessDeclined(b.help(finishParts, words(list[4:])...), object.StrType)
}

// joinShort declines a large result, which a memory limit must see.
func joinShort(parts []object.Value) object.Value {
	size, length, ok := object.MeasureParts(parts)
	if !ok || size >= object.LargeAlloc {
		return object.Nil
	}
	return object.JoinMeasured(parts, size, length).Value()
}

// partsOf returns the values before the first that is Nil.
func partsOf(four *[4]object.Value) []object.Value {
	n := len(four)
	for n > 0 && four[n-1].IsNil() {
		n--
	}
	return four[:n]
}

func joinFew(_ *object.Thread, w, x, y, z object.Value) object.Value {
	return joinShort(partsOf(&[...]object.Value{w, x, y, z}))
}

// pendingParts holds the parts that each thread has been given so far.
var pendingParts = object.NewPerThread[[]object.Value]()

func beginParts(t *object.Thread, w, x, y, z object.Value) object.Value {
	parts := pendingParts.Get(t)
	*parts = append((*parts)[:0], w, x, y, z)
	return object.Nil
}

func addParts(t *object.Thread, w, x, y, z object.Value) object.Value {
	parts := pendingParts.Get(t)
	*parts = append(*parts, w, x, y, z)
	return object.Nil
}

func finishParts(t *object.Thread, w, x, y, z object.Value) object.Value {
	parts := pendingParts.Get(t)
	*parts = append(*parts, partsOf(&[...]object.Value{w, x, y, z})...)
	joined := joinShort(*parts)
	clear(*parts)
	return joined
}
