package jit

import (
	"encoding/binary"
	"strings"
	"sync"
	"unicode/utf8"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/numfmt"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
	"github.com/gorgon-py/gorgon/internal/ssa"
	"github.com/gorgon-py/gorgon/internal/text"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// characterAt produces s[index].
func (b *builder) characterAt(s, index *ssa.Value) {
	ascii := func() {
		b.produce(typed(b.asciiAt(s, b.within(index, b.sizeOf(s))), object.StrType))
	}
	if b.in().Failures == 0 {
		b.guard(b.isASCII(s))
		ascii()
	} else if b.when(b.isASCII(s), ascii) {
		b.produceUnlessDeclined(b.help(wideCharacter, s, index), object.StrType)
	}
}

func wideCharacter(_ *object.Thread, s *object.Str, i int) object.Value {
	if i < 0 {
		i += s.Len()
	}
	if uint(i) >= uint(s.Len()) {
		return object.Nil
	}
	return object.Char(s.At(i)).Value()
}

// byteArrayItem returns where the item of a bytearray lies. A store's memory never moves or shrinks.
func (b *builder) byteArrayItem(array *ssa.Value, index value) place {
	store := b.present(b.loadLayout(ssa.Ref, field(array, object.ByteArrayStoreOffset)))
	i := b.within(b.as(ssa.Int, index), b.loadLayout(ssa.Int, field(store, object.ByteStoreLengthOffset)))
	return field(b.loadFixed(ssa.Ref, field(store, object.ByteStoreDataOffset)), 0).sized(1).item(i)
}

// getByte translates the subscript of a bytearray by an int, and reports whether that is expected.
func (b *builder) getByte(typ *object.Type, array, index value) bool {
	if !b.indexesBytes(typ, index) {
		return false
	}
	b.produceNumber(b.smallInt(b.load(ssa.Int, b.byteArrayItem(b.exactly(array, typ), index))))
	return true
}

// setByte is getByte for a store.
func (b *builder) setByte(typ *object.Type, array, index, v value) bool {
	if !b.indexesBytes(typ, index) || b.classes(v, vm.SeenInt) != vm.SeenInt {
		return false
	}
	w, n := b.exactly(array, typ), b.as(ssa.Int, v)
	b.guard(below(n, b.number(1<<8)))
	if item := b.byteArrayItem(w, index); b.owns(field(w, unsafe.Offsetof(object.ByteArray{}.Lock))) {
		b.store(item, n)
		b.next()
	}
	return true
}

func (b *builder) indexesBytes(typ *object.Type, index value) bool {
	return typ == object.ByteArrayType && b.classes(index, b.in().Seen[1]) == vm.SeenInt && b.in().Failures == 0
}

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
			b.produce(typed(b.help(decimalStr, n), object.StrType))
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

// convertValue translates !s, !r or !a, which all give for a number what format does.
func (b *builder) convertValue() {
	in := b.in()
	seen := b.classes(b.get(in.List[0]), in.Seen[0])
	if in.K == bytecode.ConvertStr || seen == vm.SeenInt || seen == vm.SeenFloat {
		b.format()
	} else {
		b.generic()
	}
}

func decimalStr(_ *object.Thread, n int) object.Value { return object.DecimalStr(n).Value() }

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

// buildString joins the parts of an f-string.
func (b *builder) buildString() {
	parts := b.gather(b.in().List)
	if len(parts) > vm.MaxOperands {
		b.generic()
		return
	}
	b.handOver(parts)
	b.produceUnlessDeclined(b.help(joinOperands, b.number(len(parts))), object.StrType)
}

// joinOperands declines a large result, which a memory limit must see.
func joinOperands(t *object.Thread, n int) (joined object.Value) {
	parts := vm.Operands(t)[:n]
	if size, length, ok := object.MeasureParts(parts); ok && size < object.LargeAlloc {
		joined = object.JoinMeasured(parts, size, length).Value()
	}
	clear(parts)
	return joined
}

// concatenate translates x + y, together with the next instruction if that appends a third str.
func (b *builder) concatenate(x, y value) {
	f, first, second := b.top(), b.exactly(x, object.StrType), b.exactly(y, object.StrType)
	next := &f.Instrs[f.at+1]
	if vm.OpBinary <= next.Op && next.Op <= vm.OpDivFloat && f.takes(f.at+1, next.B, b.in().A) && next.C != next.B && b.in().Failures == 0 {
		third := constantValue(next.Const)
		if next.C != vm.NoReg {
			third = b.get(next.C)
		}
		if op, _ := next.Operator(); op == object.Add && third.bound && b.classes(third, next.Seen[1]) == vm.SeenStr {
			joined := b.present(b.help(concatenateThree, first, second, b.exactly(third, object.StrType)))
			b.moveTo(f.at + 1)
			b.produce(typed(joined, object.StrType))
			return
		}
	}
	b.produce(typed(b.present(b.help(concatenateTwo, first, second)), object.StrType))
}

func concatenateTwo(_ *object.Thread, x, y *object.Str) object.Value {
	if len(x.String())+len(y.String()) >= object.MaxAlloc/2 {
		return object.Nil
	}
	return x.Concat(y).Value()
}

func concatenateThree(_ *object.Thread, x, y, z *object.Str) object.Value {
	if len(x.String())+len(y.String())+len(z.String()) >= object.MaxAlloc/2 {
		return object.Nil
	}
	return x.ConcatTwo(y, z).Value()
}
