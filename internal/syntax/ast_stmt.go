package syntax

// Roots.
type (
	// Module is a file of statements.
	Module struct {
		Body        []Stmt        `ast:"body"`
		TypeIgnores []*TypeIgnore `ast:"type_ignores"`
	}

	// Interactive is one input at the prompt.
	Interactive struct {
		Body []Stmt `ast:"body"`
	}

	// Expression is the input of eval.
	Expression struct {
		Body Expr `ast:"body"`
	}

	// FunctionType is a signature in a type comment.
	FunctionType struct {
		ArgTypes []Expr `ast:"argtypes"`
		Returns  Expr   `ast:"returns"`
	}
)

func (*Module) root()       {}
func (*Interactive) root()  {}
func (*Expression) root()   {}
func (*FunctionType) root() {}

// Statements.
type (
	// FunctionDef is `def`.
	FunctionDef struct {
		Span
		Name          string      `ast:"name"`
		Args          *Arguments  `ast:"args"`
		Body          []Stmt      `ast:"body"`
		DecoratorList []Expr      `ast:"decorator_list"`
		Returns       Expr        `ast:"returns,optional"`
		TypeComment   *string     `ast:"type_comment,optional,text"`
		TypeParams    []TypeParam `ast:"type_params"`
	}

	// AsyncFunctionDef is `async def`.
	AsyncFunctionDef FunctionDef

	// ClassDef is `class`.
	ClassDef struct {
		Span
		Name          string      `ast:"name"`
		Bases         []Expr      `ast:"bases"`
		Keywords      []*Keyword  `ast:"keywords"`
		Body          []Stmt      `ast:"body"`
		DecoratorList []Expr      `ast:"decorator_list"`
		TypeParams    []TypeParam `ast:"type_params"`
	}

	// Return is `return`.
	Return struct {
		Span
		Value Expr `ast:"value,optional"`
	}

	// Delete is `del`.
	Delete struct {
		Span
		Targets []Expr `ast:"targets"`
	}

	// Assign is `a = b = value`.
	Assign struct {
		Span
		Targets     []Expr  `ast:"targets"`
		Value       Expr    `ast:"value"`
		TypeComment *string `ast:"type_comment,optional,text"`
	}

	// TypeAlias is `type name = value`.
	TypeAlias struct {
		Span
		Name       Expr        `ast:"name"`
		TypeParams []TypeParam `ast:"type_params"`
		Value      Expr        `ast:"value"`
	}

	// AugAssign is `target += value` and its like.
	AugAssign struct {
		Span
		Target Expr     `ast:"target"`
		Op     Operator `ast:"op"`
		Value  Expr     `ast:"value"`
	}

	// AnnAssign is `target: annotation = value`; Simple marks a bare name.
	AnnAssign struct {
		Span
		Target     Expr `ast:"target"`
		Annotation Expr `ast:"annotation"`
		Value      Expr `ast:"value,optional"`
		Simple     bool `ast:"simple"`
	}

	// For is `for`.
	For struct {
		Span
		Target      Expr    `ast:"target"`
		Iter        Expr    `ast:"iter"`
		Body        []Stmt  `ast:"body"`
		OrElse      []Stmt  `ast:"orelse"`
		TypeComment *string `ast:"type_comment,optional,text"`
	}

	// AsyncFor is `async for`.
	AsyncFor For

	// While is `while`.
	While struct {
		Span
		Test   Expr   `ast:"test"`
		Body   []Stmt `ast:"body"`
		OrElse []Stmt `ast:"orelse"`
	}

	// If is `if`.
	If struct {
		Span
		Test   Expr   `ast:"test"`
		Body   []Stmt `ast:"body"`
		OrElse []Stmt `ast:"orelse"`
	}

	// With is `with`.
	With struct {
		Span
		Items       []*WithItem `ast:"items"`
		Body        []Stmt      `ast:"body"`
		TypeComment *string     `ast:"type_comment,optional,text"`
	}

	// AsyncWith is `async with`.
	AsyncWith With

	// Match is `match`.
	Match struct {
		Span
		Subject Expr         `ast:"subject"`
		Cases   []*MatchCase `ast:"cases"`
	}

	// Raise is `raise`.
	Raise struct {
		Span
		Exc   Expr `ast:"exc,optional"`
		Cause Expr `ast:"cause,optional"`
	}

	// Try is `try`.
	Try struct {
		Span
		Body      []Stmt           `ast:"body"`
		Handlers  []*ExceptHandler `ast:"handlers"`
		OrElse    []Stmt           `ast:"orelse"`
		FinalBody []Stmt           `ast:"finalbody"`
	}

	// TryStar is `try` with `except*` clauses.
	TryStar Try

	// Assert is `assert`.
	Assert struct {
		Span
		Test Expr `ast:"test"`
		Msg  Expr `ast:"msg,optional"`
	}

	// Import is `import`.
	Import struct {
		Span
		Names []*Alias `ast:"names"`
	}

	// ImportFrom is `from module import names`.
	ImportFrom struct {
		Span
		Module string   `ast:"module,optional"`
		Names  []*Alias `ast:"names"`
		Level  int      `ast:"level,optional"`
	}

	// Global is `global`.
	Global struct {
		Span
		Names []string `ast:"names"`
	}

	// Nonlocal is `nonlocal`.
	Nonlocal struct {
		Span
		Names []string `ast:"names"`
	}

	// ExprStmt is an expression used as a statement.
	ExprStmt struct {
		Span
		Value Expr `ast:"value"`
	}

	// Pass is `pass`.
	Pass struct {
		Span
	}

	// Break is `break`.
	Break struct {
		Span
	}

	// Continue is `continue`.
	Continue struct {
		Span
	}
)

func (*FunctionDef) stmt()      {}
func (*AsyncFunctionDef) stmt() {}
func (*ClassDef) stmt()         {}
func (*Return) stmt()           {}
func (*Delete) stmt()           {}
func (*Assign) stmt()           {}
func (*TypeAlias) stmt()        {}
func (*AugAssign) stmt()        {}
func (*AnnAssign) stmt()        {}
func (*For) stmt()              {}
func (*AsyncFor) stmt()         {}
func (*While) stmt()            {}
func (*If) stmt()               {}
func (*With) stmt()             {}
func (*AsyncWith) stmt()        {}
func (*Match) stmt()            {}
func (*Raise) stmt()            {}
func (*Try) stmt()              {}
func (*TryStar) stmt()          {}
func (*Assert) stmt()           {}
func (*Import) stmt()           {}
func (*ImportFrom) stmt()       {}
func (*Global) stmt()           {}
func (*Nonlocal) stmt()         {}
func (*ExprStmt) stmt()         {}
func (*Pass) stmt()             {}
func (*Break) stmt()            {}
func (*Continue) stmt()         {}

// Parts of statements.
type (
	// ExceptHandler is an `except` clause.
	ExceptHandler struct {
		Span
		Type Expr   `ast:"type,optional"`
		Name string `ast:"name,optional"`
		Body []Stmt `ast:"body"`
	}

	// Arguments is a parameter list; a nil in KwDefaults marks a required parameter.
	Arguments struct {
		PosOnlyArgs []*Arg `ast:"posonlyargs"`
		Args        []*Arg `ast:"args"`
		VarArg      *Arg   `ast:"vararg,optional"`
		KwOnlyArgs  []*Arg `ast:"kwonlyargs"`
		KwDefaults  []Expr `ast:"kw_defaults,optional"`
		KwArg       *Arg   `ast:"kwarg,optional"`
		Defaults    []Expr `ast:"defaults"`
	}

	// Arg is a parameter.
	Arg struct {
		Span
		Arg         string  `ast:"arg"`
		Annotation  Expr    `ast:"annotation,optional"`
		TypeComment *string `ast:"type_comment,optional,text"`
	}

	// Alias is `name as asname` in an import.
	Alias struct {
		Span
		Name   string `ast:"name"`
		AsName string `ast:"asname,optional"`
	}

	// WithItem is one context manager of a `with`.
	WithItem struct {
		ContextExpr  Expr `ast:"context_expr"`
		OptionalVars Expr `ast:"optional_vars,optional"`
	}

	// MatchCase is a `case` clause.
	MatchCase struct {
		Pattern Pattern `ast:"pattern"`
		Guard   Expr    `ast:"guard,optional"`
		Body    []Stmt  `ast:"body"`
	}

	// TypeIgnore is a `# type: ignore` comment.
	TypeIgnore struct {
		Line int    `ast:"lineno"`
		Tag  string `ast:"tag,text"`
	}
)

// Type parameters.
type (
	// TypeVar is the type parameter `T`.
	TypeVar struct {
		Span
		Name         string `ast:"name"`
		Bound        Expr   `ast:"bound,optional"`
		DefaultValue Expr   `ast:"default_value,optional"`
	}

	// ParamSpec is the type parameter `**P`.
	ParamSpec struct {
		Span
		Name         string `ast:"name"`
		DefaultValue Expr   `ast:"default_value,optional"`
	}

	// TypeVarTuple is the type parameter `*Ts`.
	TypeVarTuple struct {
		Span
		Name         string `ast:"name"`
		DefaultValue Expr   `ast:"default_value,optional"`
	}
)

func (*TypeVar) typeParam()      {}
func (*ParamSpec) typeParam()    {}
func (*TypeVarTuple) typeParam() {}
