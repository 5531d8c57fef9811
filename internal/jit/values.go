package jit

import (
	"math"
	"slices"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ssa"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// value is a Python value, as far as the compiler knows it. It is a constant,
// a virtual object, an SSA value, or else still only in its register.
type value struct {
	knowledge
	known    bool
	constant object.Value // Nil, if known, is an unbound variable
	virtual  int          // 1 + the index in the state's objects, or 0
	ssa      *ssa.Value   // of the class that the knowledge names
	// choices lists functions that it is likely to be.
	choices *[]object.Value
	walk    *walk // if set, it is that and no object
}

// knowledge is what stays true of a value when it is read from its register again.
type knowledge struct {
	typ   *object.Type // its exact type, if that is a built-in one and no number
	class ssa.Class    // Int or Float for a number that is unboxed, or is immediate in its register; else Ref
	bound bool         // it is not Nil
}

var (
	anything  = value{knowledge: knowledge{class: ssa.Ref}}
	something = value{knowledge: knowledge{class: ssa.Ref, bound: true}}
)

func constantValue(v object.Value) value {
	out := value{knowledge: knowledge{class: ssa.Ref, bound: !v.IsNil()}, known: true, constant: v}
	switch {
	case v.IsNil():
	case v.IsSmall():
		out.class = ssa.Int
	case !v.IsObject():
		out.class = ssa.Float
	case !v.Type().Has(object.Heap) && vm.ClassOf(v.Type())&numbers == 0 && v.Type() != object.ModuleType:
		out.typ = v.Type()
	}
	return out
}

// valueOf wraps an unboxed number, or a word that is not Nil.
func valueOf(v *ssa.Value) value {
	if v.Op == ssa.Const && v.Class == ssa.Int && object.MinSmall <= v.Aux && v.Aux <= object.MaxSmall {
		return constantValue(object.SmallInt(int(v.Aux)))
	}
	return value{knowledge: knowledge{class: v.Class, bound: true}, ssa: v}
}

func typed(v *ssa.Value, typ *object.Type) value {
	out := valueOf(v)
	out.typ = typ
	return out
}

func (v value) inRegisterOnly() bool { return !v.known && v.virtual == 0 && v.ssa == nil }

const (
	numbers      = vm.SeenInt | vm.SeenFloat
	boxedNumbers = vm.SeenBigInt | vm.SeenBoxedFloat
)

// classes returns what v is if that is certain, or else seen.
func (b *builder) classes(v value, seen vm.Classes) vm.Classes {
	switch {
	case v.class == ssa.Int:
		return vm.SeenInt
	case v.class == ssa.Float:
		return vm.SeenFloat
	case v.typ != nil:
		return vm.ClassOf(v.typ)
	}
	if shape := b.knownShape(v); shape != nil {
		if class := vm.ClassOf(shape.Type); class&numbers == 0 {
			return class
		}
		return vm.SeenOther
	}
	return seen &^ vm.SeenBothInts
}

// learn replaces what the frames hold as the word w by a better description.
func (b *builder) learn(w *ssa.Value, better value) {
	for _, f := range b.frames {
		for r := range f.regs {
			if f.regs[r].ssa == w {
				f.regs[r].value = better
			}
		}
	}
}

// ref returns v as a word, boxing or allocating it if need be.
func (b *builder) ref(v value) *ssa.Value {
	switch {
	case v.walk != nil:
		panic(needsFrame{})
	case v.known:
		return b.word(v.constant)
	case v.virtual != 0:
		return b.materialize(v.virtual)
	case v.class == ssa.Ref:
		return v.ssa
	case b.boxes[v.ssa] != nil:
		return b.boxes[v.ssa]
	}
	return b.available(expression{op: ssa.Helper, a: v.ssa}, func() *ssa.Value { return b.box(v.ssa) })
}

func (b *builder) box(n *ssa.Value) *ssa.Value {
	if n.Class == ssa.Float {
		biased := b.integer(ssa.Add, b.compute(ssa.Cast, ssa.Int, n), b.number(object.FloatBias))
		w := b.compute(ssa.Rotate, ssa.Ref, biased, b.number(2))
		return b.usually(b.fitsTag(w, floatTag), given(w), func() *ssa.Value { return b.help(boxFloat, b.compute(ssa.Cast, ssa.Int, n)) })
	}
	w := b.compute(ssa.Add, ssa.Ref, n, b.number(object.IntBias))
	if b.small[n] {
		b.immediate[w] = true
		return w
	}
	return b.usually(b.fitsTag(w, intTag), given(w), func() *ssa.Value { return b.help(boxInt, n) })
}

// unbox returns the number in a word that has been checked.
func (b *builder) unbox(w *ssa.Value, class ssa.Class) (n *ssa.Value) {
	if class == ssa.Int {
		n = b.smallInt(b.compute(ssa.Sub, ssa.Int, w, b.number(object.IntBias)))
	} else {
		bits := b.integer(ssa.Sub, b.integer(ssa.Rotate, w, b.number(62)), b.number(object.FloatBias))
		n = b.compute(ssa.Cast, ssa.Float, bits)
	}
	b.boxes[n] = w
	return n
}

// fitting guards that n fits an immediate int.
func (b *builder) fitting(n *ssa.Value) value {
	if !b.small[n] {
		b.guard(b.fitsTag(b.plus(n, object.IntBias), intTag))
	}
	return valueOf(n)
}

// smallInt notes that n fits an immediate int.
func (b *builder) smallInt(n *ssa.Value) *ssa.Value {
	b.small[n] = true
	return n
}

// as returns v unboxed. It must be an immediate int or float, as class says.
func (b *builder) as(class ssa.Class, v value) *ssa.Value {
	switch {
	case v.known && v.class == ssa.Int && class == ssa.Int:
		return b.smallInt(b.number(v.constant.Small()))
	case v.known && v.class == ssa.Float && class == ssa.Float:
		return b.fraction(object.WordFloat(v.constant.Word()))
	case v.class == class:
		return v.ssa
	case class == ssa.Int && b.unsigned[v.ssa] != nil:
		return b.natural(b.unsigned[v.ssa])
	case v.ssa == nil || v.class != ssa.Ref:
		b.guard(b.isZero(b.number(1)))
		return b.constant(class, 0)
	}
	b.guard(b.hasTag(v.ssa, map[ssa.Class]int{ssa.Int: intTag, ssa.Float: floatTag}[class]))
	n := b.unbox(v.ssa, class)
	b.learn(v.ssa, valueOf(n))
	return n
}

// asFloat returns a number of the classes seen as a float. If exact is set, an int must convert exactly.
func (b *builder) asFloat(v value, seen vm.Classes, exact bool) *ssa.Value {
	convert := func(n *ssa.Value) *ssa.Value {
		if exact {
			b.guard(below(b.plus(n, 1<<53), b.number(1<<54)))
		}
		if n.Op == ssa.Const {
			return b.fraction(float64(n.Aux))
		}
		return b.compute(ssa.IntToFloat, ssa.Float, n)
	}
	switch b.classes(v, seen) {
	case vm.SeenFloat:
		return b.as(ssa.Float, v)
	case vm.SeenInt:
		return convert(b.as(ssa.Int, v))
	}
	w := b.ref(v)
	b.currentExit()
	return b.available(expression{op: ssa.IntToFloat, a: w, aux: map[bool]int64{true: 1}[exact]}, func() *ssa.Value {
		return b.either(b.hasTag(w, floatTag), false, func() *ssa.Value { return b.unbox(w, ssa.Float) }, func() *ssa.Value {
			b.guard(b.hasTag(w, intTag))
			return convert(b.unbox(w, ssa.Int))
		})
	})
}

func (b *builder) absFloat(f *ssa.Value) *ssa.Value {
	return b.compute(ssa.Cast, ssa.Float, b.integer(ssa.And, b.compute(ssa.Cast, ssa.Int, f), b.number(math.MaxInt64)))
}

// knownShape returns v's shape if no test is needed to learn it, or nil.
func (b *builder) knownShape(v value) *object.Shape {
	switch {
	case v.virtual != 0:
		return b.objects[v.virtual-1].shape
	case v.class == ssa.Int:
		return object.IntType.RootShape()
	case v.class == ssa.Float:
		return object.FloatType.RootShape()
	case v.typ != nil:
		return v.typ.RootShape()
	case v.ssa != nil:
		return b.shapes[b.lookUp(b.shapeKey(v.ssa))]
	}
	return nil
}

func (b *builder) shapeKey(w *ssa.Value) expression {
	return expression{op: ssa.Param, a: w, epoch: int32(b.layoutEpoch)}
}

// learnShape notes that the object w has a shape.
func (b *builder) learnShape(w *ssa.Value, shape *object.Shape) {
	k := embed(b, shape)
	b.shapes[k] = shape
	b.note(b.shapeKey(w), k)
	if typ := shape.Type; !typ.Has(object.Heap) && vm.ClassOf(typ)&numbers == 0 && typ != object.ModuleType && w.Op != ssa.Const {
		b.learn(w, typed(w, typ))
	}
}

// shapeWord loads the shape of w. Unless w must be an object, that of a number is loaded too.
func (b *builder) shapeWord(w *ssa.Value, mustBeObject bool) *ssa.Value {
	load := func() *ssa.Value { return b.loadLayout(ssa.Int, field(w, 0)) }
	if mustBeObject {
		b.guard(b.hasTag(w, objectTag))
		return load()
	}
	return b.usually(b.hasTag(w, objectTag), load, given(b.number(0)))
}

// hasRootShape tests whether w, which may be a number, is an object with typ's root shape.
func (b *builder) hasRootShape(w *ssa.Value, typ *object.Type) condition {
	return equal(b.shapeWord(w, false), embed(b, typ.RootShape()))
}

// hasType guards that w is an object, and tests its type, whatever its shape.
func (b *builder) hasType(w *ssa.Value, typ *object.Type) condition {
	return b.hasTypeAt(w, embed(b, typ))
}

func (b *builder) hasTypeAt(w, typ *ssa.Value) condition {
	return equal(b.loadFixed(ssa.Int, field(b.shapeWord(w, true), unsafe.Offsetof(object.Shape{}.Type))), typ)
}

// instance returns v, which must have a shape, as a word.
func (b *builder) instance(v value, shape *object.Shape) *ssa.Value {
	known := b.knownShape(v)
	w := b.ref(v)
	if known != shape {
		b.guard(equal(b.shapeWord(w, true), embed(b, shape)))
		b.learnShape(w, shape)
	}
	return w
}

// exactly returns v, whose type must be typ, as a word.
func (b *builder) exactly(v value, typ *object.Type) *ssa.Value {
	return b.instance(v, typ.RootShape())
}

// require guards that v is a certain object.
func (b *builder) require(v value, k object.Value) {
	if w := b.ref(v); !v.known || v.constant != k {
		b.guard(equal(w, b.word(k)))
	}
}

// byShape runs the body for whichever of the shapes v has. If it has none of
// them, the instruction takes the generic way if others is set, or else exits.
func (b *builder) byShape(v value, shapes []*object.Shape, others bool, body func(i int)) {
	b.byShapeOr(v, shapes, others, b.generic, body)
}

// byShapeOr is byShape with something else in place of the generic way.
func (b *builder) byShapeOr(v value, shapes []*object.Shape, others bool, otherwise func(), body func(i int)) {
	others = others || b.in().Failures >= widenAfter
	if known := b.knownShape(v); known != nil || len(shapes) == 0 {
		if i := slices.Index(shapes, known); i >= 0 {
			body(i)
		} else if others {
			otherwise()
		} else {
			b.bail(vm.Guard)
		}
		return
	}
	w := b.ref(v)
	actual := b.shapeAmong(w, shapes, others)
	for i, shape := range shapes {
		matches := equal(actual, embed(b, shape))
		run := func() {
			if !isOfNumbers(shape) {
				b.learnShape(w, shape)
			}
			body(i)
		}
		if i == len(shapes)-1 && !others {
			b.guard(matches)
			run()
			return
		}
		if !b.when(matches, run) {
			return
		}
	}
	otherwise()
}

func isOfNumbers(shape *object.Shape) bool { return vm.ClassOf(shape.Type)&numbers != 0 }

// shapeAmong returns a word to compare with the shapes. Unless w may have others, it must be able to have one of those.
func (b *builder) shapeAmong(w *ssa.Value, shapes []*object.Shape, others bool) *ssa.Value {
	if !slices.ContainsFunc(shapes, isOfNumbers) {
		return b.shapeWord(w, !others)
	}
	return b.anyShape(w)
}

// anyShape returns the shape of w, which may be an immediate number.
func (b *builder) anyShape(w *ssa.Value) *ssa.Value {
	return b.either(b.hasTag(w, objectTag), false, func() *ssa.Value { return b.loadLayout(ssa.Ref, field(w, 0)) }, func() *ssa.Value {
		return b.choose(b.hasTag(w, intTag), embed(b, object.IntType.RootShape()), embed(b, object.FloatType.RootShape()))
	})
}

var typeOfClass = map[vm.Classes]*object.Type{
	vm.SeenList: object.ListType, vm.SeenTuple: object.TupleType, vm.SeenStr: object.StrType, vm.SeenDict: object.DictType,
	vm.SeenRange: object.RangeType, vm.SeenGenerator: vm.GeneratorType, vm.SeenListIterator: object.ListIteratorType,
}

// byClass is byShape for the classes seen that the body handles. Where a class
// has many shapes, v must be the operand whose shapes are recorded.
func (b *builder) byClass(v value, seen, handled vm.Classes, body func(typ *object.Type)) {
	seen = b.classes(v, seen)
	var shapes []*object.Shape
	for class := vm.SeenList; class <= vm.SeenListIterator; class <<= 1 {
		if seen&handled&class != 0 && typeOfClass[class] != nil {
			shapes = append(shapes, typeOfClass[class].RootShape())
		}
	}
	others := seen&^(handled&^boxedNumbers) != 0 || seen == 0
	if unlisted := seen & handled & (vm.SeenOther | vm.SeenNamedTuple); unlisted != 0 {
		recorded := b.in().Shapes
		if known := b.knownShape(v); known != nil {
			recorded = []*object.Shape{known}
		}
		for _, shape := range recorded {
			if vm.ClassOf(shape.Type)&unlisted != 0 {
				shapes = append(shapes, shape)
			}
		}
		others = others || len(recorded) == 0 || len(recorded) == vm.MaxRecordedShapes
	}
	b.byShape(v, shapes, others, func(i int) { body(shapes[i].Type) })
}
