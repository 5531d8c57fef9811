package object

// The shapes of slots. The first Value is always an instance of the type,
// except in Binary and PowMod.
type (
	// UnaryFunc takes the object alone.
	UnaryFunc = func(t *Thread, v Value) (Value, error)
	// BinaryFunc takes two operands.
	BinaryFunc = func(t *Thread, a, b Value) (Value, error)
	// RepeatFunc takes a sequence and a count, which may be negative.
	RepeatFunc = func(t *Thread, v Value, n int) (Value, error)
)

// Slots holds a type's implementations of operators and protocols. A nil slot
// is unsupported. Every field is a function, so the struct is also an array of words.
type Slots struct {
	Repr, Str UnaryFunc
	Hash      func(t *Thread, v Value) (int64, error)
	Bool      func(t *Thread, v Value) (bool, error)
	Len       func(t *Thread, v Value) (int, error)
	// Call takes arguments as CallKw does.
	Call func(t *Thread, callee Value, args []Value, kw *Tuple) (Value, error)
	// Apply is an optional Call of a static type for one argument, or for two if y is not Nil.
	// It declines by returning Nil.
	Apply func(t *Thread, callee, x, y Value) (Value, error)
	// Compare returns NotImplemented for what it cannot compare.
	Compare func(t *Thread, a, b Value, op CompareOp) (Value, error)

	// The Quick slots are optional. They run no Python code, take no lock, and may decline. A subclass has
	// them while it keeps the methods that they stand for. depth counts the containers around the value.
	QuickHash func(v Value, depth int) (hash int64, ok bool)
	// QuickEqual takes two objects that share it. Objects whose types have different ones must be unequal.
	QuickEqual func(a, b Value, depth int) (equal, sure bool)
	// QuickOrder takes two objects that share it.
	QuickOrder func(a, b Value) (order int, ok bool)

	// GetAttr returns Nil and no error for a missing attribute; NoAttr, if
	// set, makes the AttributeError when somebody needs one.
	GetAttr func(t *Thread, v Value, name *Str) (Value, error)
	NoAttr  func(t *Thread, v Value, name *Str) error
	// SetAttr, SetItem and DescrSet delete when x is Nil.
	SetAttr  func(t *Thread, v Value, name *Str, x Value) error
	GetItem  BinaryFunc
	SetItem  func(t *Thread, v, key, x Value) error
	Contains func(t *Thread, v, x Value) (bool, error)
	// DescrGet has a Nil instance for access through the class; owner may be Nil too.
	DescrGet func(t *Thread, descr, instance, owner Value) (Value, error)
	DescrSet func(t *Thread, descr, instance, x Value) error

	Iter UnaryFunc
	// Snapshot is optional. It returns what Iter would yield, as it was at one
	// moment, and runs no Python code.
	Snapshot func(t *Thread, v Value) []Value
	// Next returns Nil at the end, with no error or with a StopIteration.
	Next UnaryFunc
	// NextPair is an optional Next for callers that unpack two values. It
	// returns the two without a tuple, or the whole item and Nil.
	NextPair func(t *Thread, v Value) (a, b Value, err error)
	// Fill is optional, for a static type; see the function of that name.
	Fill                func(t *Thread, v Value, into []Value) int
	Await, AIter, ANext UnaryFunc

	Neg, Pos, Abs, Invert UnaryFunc
	Int, Float, Index     UnaryFunc
	// Binary returns NotImplemented for what it cannot handle. In a Spec, either
	// operand may be the instance, and Reflected is derived.
	Binary, Reflected, Inplace [NumBinaryOps]BinaryFunc
	// PowMod is pow() with a modulus. Any operand may be the instance.
	PowMod func(t *Thread, a, b, mod Value) (Value, error)
	// Concat and Repeat are + and * for sequences. They are tried after both
	// operands' Binary slots, and raise their own TypeError.
	Concat, InplaceConcat BinaryFunc
	Repeat, InplaceRepeat RepeatFunc

	// Buffer exports the object's memory.
	Buffer func(t *Thread, v Value, flags BufferFlags) (*Buffer, error)
	// Finalize is __del__.
	Finalize func(t *Thread, v Value) error
	// Traverse visits the values that the object's Go struct refers to. If it is
	// nil, they are found by reflection.
	Traverse func(v Value, visit func(Value))
}

// BinaryOp is an arithmetic operator, numbered as in the BINARY_OP instruction.
type BinaryOp uint8

// The binary operators.
const (
	Add BinaryOp = iota
	And
	FloorDiv
	Lshift
	MatMul
	Mul
	Mod
	Or
	Pow
	Rshift
	Sub
	TrueDiv
	Xor
	DivMod
	NumBinaryOps
)

var binaryOps = [NumBinaryOps]struct{ name, symbol string }{
	{"add", "+"}, {"and", "&"}, {"floordiv", "//"}, {"lshift", "<<"}, {"matmul", "@"}, {"mul", "*"}, {"mod", "%"},
	{"or", "|"}, {"pow", "**"}, {"rshift", ">>"}, {"sub", "-"}, {"truediv", "/"}, {"xor", "^"}, {"divmod", "divmod()"},
}

// The names of each operator's special methods.
var (
	BinaryNames    = operatorNames("__")
	ReflectedNames = operatorNames("__r")
	InplaceNames   = operatorNames("__i")
)

func operatorNames(prefix string) (names [NumBinaryOps]*Str) {
	for op := range names {
		names[op] = Intern(prefix + binaryOps[op].name + "__")
	}
	return names
}

// CompareOp is a comparison, numbered as in the COMPARE_OP instruction.
type CompareOp uint8

// The comparisons.
const (
	Lt CompareOp = iota
	Le
	Eq
	Ne
	Gt
	Ge
)

// CompareNames holds each comparison's special method.
var CompareNames = [...]*Str{Intern("__lt__"), Intern("__le__"), Intern("__eq__"), Intern("__ne__"), Intern("__gt__"), Intern("__ge__")}

// String returns the operator as source text.
func (op CompareOp) String() string { return [...]string{"<", "<=", "==", "!=", ">", ">="}[op] }

// Swapped returns the comparison that gives the same result with the operands exchanged.
func (op CompareOp) Swapped() CompareOp { return [...]CompareOp{Gt, Ge, Eq, Ne, Lt, Le}[op] }

// IsEquality reports whether op is == or !=.
func (op CompareOp) IsEquality() bool { return op == Eq || op == Ne }

// Holds reports whether op is true of operands whose three-way comparison is order.
func (op CompareOp) Holds(order int) bool {
	switch {
	case order < 0:
		return op == Lt || op == Le || op == Ne
	case order > 0:
		return op == Gt || op == Ge || op == Ne
	}
	return op == Eq || op == Le || op == Ge
}
