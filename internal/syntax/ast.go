// Package syntax turns Python 3.14 source into a tree.
//
// The nodes mirror the classes of Python's ast module. Each field's `ast` tag
// gives its Python name; "optional" marks a field, or the items of a list, that
// may be None (nil, or "" for a name), and "text" a string that is not an
// identifier. The Python classes are derived from these declarations.
//
// An async or starred statement is declared as its plain form, so that
// (*For)(asyncFor) converts it without a copy.
package syntax

// Span is a range of source. Lines count from 1, and columns are UTF-8 byte
// offsets from 0. The end is exclusive.
type Span struct {
	Line, Col, EndLine, EndCol int32
}

// Pos returns the span, so that every node embedding one is a Node.
func (s Span) Pos() Span { return s }

// Node is anything with a position.
type Node interface{ Pos() Span }

// Root is the root of a tree.
type Root interface{ root() }

// Stmt is a statement.
type Stmt interface {
	Node
	stmt()
}

// Expr is an expression.
type Expr interface {
	Node
	expr()
}

// Pattern is a pattern of a match statement.
type Pattern interface {
	Node
	pattern()
}

// TypeParam is a type parameter.
type TypeParam interface {
	Node
	typeParam()
}

// Context says what is done with a name, attribute, subscript or display.
type Context uint8

// Contexts.
const (
	Load Context = iota
	Store
	Del
)

// BoolOperator is `and` or `or`.
type BoolOperator uint8

// Boolean operators.
const (
	And BoolOperator = iota
	Or
)

// Operator is a binary operator.
type Operator uint8

// Binary operators.
const (
	Add Operator = iota
	Sub
	Mult
	MatMult
	Div
	Mod
	Pow
	LShift
	RShift
	BitOr
	BitXor
	BitAnd
	FloorDiv
)

// UnaryOperator is a prefix operator.
type UnaryOperator uint8

// Prefix operators.
const (
	Invert UnaryOperator = iota
	Not
	UAdd
	USub
)

// CmpOperator is a comparison operator.
type CmpOperator uint8

// Comparison operators.
const (
	Eq CmpOperator = iota
	NotEq
	Lt
	LtE
	Gt
	GtE
	Is
	IsNot
	In
	NotIn
)
