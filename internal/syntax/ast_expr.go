package syntax

import "github.com/gorgon-py/gorgon/internal/constant"

// Expressions.
type (
	// BoolOp is a chain of `and` or of `or`.
	BoolOp struct {
		Span
		Op     BoolOperator `ast:"op"`
		Values []Expr       `ast:"values"`
	}

	// NamedExpr is `target := value`.
	NamedExpr struct {
		Span
		Target Expr `ast:"target"`
		Value  Expr `ast:"value"`
	}

	// BinOp is a binary operation.
	BinOp struct {
		Span
		Left  Expr     `ast:"left"`
		Op    Operator `ast:"op"`
		Right Expr     `ast:"right"`
	}

	// UnaryOp is a prefix operation.
	UnaryOp struct {
		Span
		Op      UnaryOperator `ast:"op"`
		Operand Expr          `ast:"operand"`
	}

	// Lambda is `lambda`.
	Lambda struct {
		Span
		Args *Arguments `ast:"args"`
		Body Expr       `ast:"body"`
	}

	// IfExp is `body if test else orelse`.
	IfExp struct {
		Span
		Test   Expr `ast:"test"`
		Body   Expr `ast:"body"`
		OrElse Expr `ast:"orelse"`
	}

	// Dict is a dict display; a nil key marks `**value`.
	Dict struct {
		Span
		Keys   []Expr `ast:"keys,optional"`
		Values []Expr `ast:"values"`
	}

	// Set is a set display.
	Set struct {
		Span
		Elts []Expr `ast:"elts"`
	}

	// ListComp is a list comprehension.
	ListComp struct {
		Span
		Elt        Expr             `ast:"elt"`
		Generators []*Comprehension `ast:"generators"`
	}

	// SetComp is a set comprehension.
	SetComp struct {
		Span
		Elt        Expr             `ast:"elt"`
		Generators []*Comprehension `ast:"generators"`
	}

	// DictComp is a dict comprehension.
	DictComp struct {
		Span
		Key        Expr             `ast:"key"`
		Value      Expr             `ast:"value"`
		Generators []*Comprehension `ast:"generators"`
	}

	// GeneratorExp is a generator expression.
	GeneratorExp struct {
		Span
		Elt        Expr             `ast:"elt"`
		Generators []*Comprehension `ast:"generators"`
	}

	// Await is `await`.
	Await struct {
		Span
		Value Expr `ast:"value"`
	}

	// Yield is `yield`.
	Yield struct {
		Span
		Value Expr `ast:"value,optional"`
	}

	// YieldFrom is `yield from`.
	YieldFrom struct {
		Span
		Value Expr `ast:"value"`
	}

	// Compare is a chain of comparisons.
	Compare struct {
		Span
		Left        Expr          `ast:"left"`
		Ops         []CmpOperator `ast:"ops"`
		Comparators []Expr        `ast:"comparators"`
	}

	// Call is a call.
	Call struct {
		Span
		Func     Expr       `ast:"func"`
		Args     []Expr     `ast:"args"`
		Keywords []*Keyword `ast:"keywords"`
	}

	// FormattedValue is a field of an f-string; Conversion is -1, 's', 'r' or 'a'.
	FormattedValue struct {
		Span
		Value      Expr `ast:"value"`
		Conversion int  `ast:"conversion"`
		FormatSpec Expr `ast:"format_spec,optional"`
	}

	// Interpolation is a field of a t-string; Str is its expression's source.
	Interpolation struct {
		Span
		Value      Expr           `ast:"value"`
		Str        constant.Value `ast:"str"`
		Conversion int            `ast:"conversion"`
		FormatSpec Expr           `ast:"format_spec,optional"`
	}

	// JoinedStr is an f-string or a format specification.
	JoinedStr struct {
		Span
		Values []Expr `ast:"values"`
	}

	// TemplateStr is a t-string.
	TemplateStr struct {
		Span
		Values []Expr `ast:"values"`
	}

	// Constant is a literal; Kind is "u" for a string with that prefix.
	Constant struct {
		Span
		Value constant.Value `ast:"value"`
		Kind  string         `ast:"kind,optional,text"`
	}

	// Attribute is `value.attr`.
	Attribute struct {
		Span
		Value Expr    `ast:"value"`
		Attr  string  `ast:"attr"`
		Ctx   Context `ast:"ctx"`
	}

	// Subscript is `value[slice]`.
	Subscript struct {
		Span
		Value Expr    `ast:"value"`
		Slice Expr    `ast:"slice"`
		Ctx   Context `ast:"ctx"`
	}

	// Starred is `*value`.
	Starred struct {
		Span
		Value Expr    `ast:"value"`
		Ctx   Context `ast:"ctx"`
	}

	// Name is an identifier.
	Name struct {
		Span
		ID  string  `ast:"id"`
		Ctx Context `ast:"ctx"`
	}

	// List is a list display.
	List struct {
		Span
		Elts []Expr  `ast:"elts"`
		Ctx  Context `ast:"ctx"`
	}

	// Tuple is a tuple display.
	Tuple struct {
		Span
		Elts []Expr  `ast:"elts"`
		Ctx  Context `ast:"ctx"`
	}

	// Slice is `lower:upper:step`.
	Slice struct {
		Span
		Lower Expr `ast:"lower,optional"`
		Upper Expr `ast:"upper,optional"`
		Step  Expr `ast:"step,optional"`
	}
)

func (*BoolOp) expr()         {}
func (*NamedExpr) expr()      {}
func (*BinOp) expr()          {}
func (*UnaryOp) expr()        {}
func (*Lambda) expr()         {}
func (*IfExp) expr()          {}
func (*Dict) expr()           {}
func (*Set) expr()            {}
func (*ListComp) expr()       {}
func (*SetComp) expr()        {}
func (*DictComp) expr()       {}
func (*GeneratorExp) expr()   {}
func (*Await) expr()          {}
func (*Yield) expr()          {}
func (*YieldFrom) expr()      {}
func (*Compare) expr()        {}
func (*Call) expr()           {}
func (*FormattedValue) expr() {}
func (*Interpolation) expr()  {}
func (*JoinedStr) expr()      {}
func (*TemplateStr) expr()    {}
func (*Constant) expr()       {}
func (*Attribute) expr()      {}
func (*Subscript) expr()      {}
func (*Starred) expr()        {}
func (*Name) expr()           {}
func (*List) expr()           {}
func (*Tuple) expr()          {}
func (*Slice) expr()          {}

// Parts of expressions.
type (
	// Comprehension is one `for` clause with its conditions.
	Comprehension struct {
		Target  Expr   `ast:"target"`
		Iter    Expr   `ast:"iter"`
		Ifs     []Expr `ast:"ifs"`
		IsAsync bool   `ast:"is_async"`
	}

	// Keyword is `arg=value` in a call, or `**value` when Arg is empty.
	Keyword struct {
		Span
		Arg   string `ast:"arg,optional"`
		Value Expr   `ast:"value"`
	}
)

// Patterns.
type (
	// MatchValue matches by equality.
	MatchValue struct {
		Span
		Value Expr `ast:"value"`
	}

	// MatchSingleton matches None, True or False.
	MatchSingleton struct {
		Span
		Value constant.Value `ast:"value"`
	}

	// MatchSequence matches a sequence.
	MatchSequence struct {
		Span
		Patterns []Pattern `ast:"patterns"`
	}

	// MatchMapping matches a mapping.
	MatchMapping struct {
		Span
		Keys     []Expr    `ast:"keys"`
		Patterns []Pattern `ast:"patterns"`
		Rest     string    `ast:"rest,optional"`
	}

	// MatchClass matches an instance.
	MatchClass struct {
		Span
		Cls         Expr      `ast:"cls"`
		Patterns    []Pattern `ast:"patterns"`
		KwdAttrs    []string  `ast:"kwd_attrs"`
		KwdPatterns []Pattern `ast:"kwd_patterns"`
	}

	// MatchStar is `*name` in a sequence pattern.
	MatchStar struct {
		Span
		Name string `ast:"name,optional"`
	}

	// MatchAs is `pattern as name`, a capture or the wildcard.
	MatchAs struct {
		Span
		Pattern Pattern `ast:"pattern,optional"`
		Name    string  `ast:"name,optional"`
	}

	// MatchOr matches any of its patterns.
	MatchOr struct {
		Span
		Patterns []Pattern `ast:"patterns"`
	}
)

func (*MatchValue) pattern()     {}
func (*MatchSingleton) pattern() {}
func (*MatchSequence) pattern()  {}
func (*MatchMapping) pattern()   {}
func (*MatchClass) pattern()     {}
func (*MatchStar) pattern()      {}
func (*MatchAs) pattern()        {}
func (*MatchOr) pattern()        {}
