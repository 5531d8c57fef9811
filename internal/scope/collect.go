package scope

import "github.com/gorgon-py/gorgon/internal/syntax"

// Options are the settings that change a program's scopes.
type Options struct {
	FutureAnnotations bool
	TopLevelAwait     bool
}

// maxDepth bounds the nesting of a tree, for this pass and the compiler's.
const maxDepth = 10_000

// Analyze builds the table for a program. Its error is a *syntax.Error.
func Analyze(root syntax.Root, opts Options) (table *Table, err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *syntax.Error:
			table, err = nil, r
		default:
			panic(r)
		}
	}()
	top := &Scope{Kind: Module, Name: "top"}
	c := &collector{Options: opts, Table: &Table{top, map[key]*Scope{}}, place: place{scope: top}}
	switch root := root.(type) {
	case *syntax.Module:
		c.stmts(root.Body)
	case *syntax.Interactive:
		c.stmts(root.Body)
	case *syntax.Expression:
		c.expr(root.Body)
	default:
		return nil, &syntax.Error{Class: syntax.SystemError, Msg: "this compiler does not handle FunctionTypes"}
	}
	top.resolve()
	top.capture()
	return c.Table, nil
}

func fail(at syntax.Span, format string, args ...any) {
	panic(syntax.Errorf(at, format, args...))
}

// collector walks a tree and records how each scope mentions each name.
type collector struct {
	Options
	*Table
	place
	depth int
}

// place is where the walk is within a scope.
type place struct {
	scope         *Scope
	inIterable    bool // of a comprehension; nested scopes inherit it
	inTarget      bool // of a comprehension
	inConditional bool // in a statement that might not run
	unevaluated   bool // in the annotation of a function's variable
}

func (c *collector) descend() {
	if c.depth++; c.depth > maxDepth {
		panic(&syntax.Error{Class: syntax.RecursionError, Msg: "maximum recursion depth exceeded during compilation"})
	}
}

// newScope makes a child of the current scope.
func (c *collector) newScope(kind Kind, name string, at syntax.Span) *Scope {
	parent := c.scope
	s := &Scope{
		Kind: kind, Name: name, Span: at, Nested: parent.Nested || parent.IsFunction(),
		parent: parent, private: parent.private, mangledOnly: parent.mangledOnly,
	}
	// Annotations that become strings refer to nothing.
	if kind != Annotation || !c.FutureAnnotations {
		parent.Children = append(parent.Children, s)
	}
	return s
}

// scopeFor is newScope for a scope that the compiler looks up by its node.
func (c *collector) scopeFor(node syntax.Node, role Role, kind Kind, name string) *Scope {
	s := c.newScope(kind, name, node.Pos())
	c.scopes[key{node, role}] = s
	return s
}

// enter moves the walk into s and returns the place to go back to.
func (c *collector) enter(s *Scope) place {
	outer := c.place
	c.place = place{scope: s, inIterable: outer.inIterable}
	return outer
}

// prepareLazy sets up a scope whose code is evaluated on demand.
func prepareLazy(s *Scope, description string) *Scope {
	s.intern(FormatParam).Flags = Param | Used
	return prepareAnnotationScope(s, description)
}

func prepareAnnotationScope(s *Scope, description string) *Scope {
	s.description = description
	if s.parent.Kind == Class || s.parent.SeesClass {
		s.SeesClass = true
		s.intern(ClassDictCell).Flags = Used
	}
	return s
}

func (c *collector) use(name string) { c.note(name, Used, syntax.Span{}) }

// bind records that the current scope gives name a value.
func (c *collector) bind(name string, flags Flags, at syntax.Span) {
	checkAssignable(name, syntax.Store, at)
	c.note(name, flags, at)
}

func checkAssignable(name string, ctx syntax.Context, at syntax.Span) {
	if name != "__debug__" {
		return
	}
	switch ctx {
	case syntax.Store:
		fail(at, "cannot assign to __debug__")
	case syntax.Del:
		fail(at, "cannot delete __debug__")
	}
}

func (c *collector) note(name string, flags Flags, at syntax.Span) {
	mangled := c.scope.Mangle(name)
	sym := c.scope.intern(mangled)
	switch again := sym.Flags & flags; {
	case again&Param != 0:
		fail(at, "duplicate argument '%s' in function definition", name)
	case again&TypeParam != 0:
		fail(at, "duplicate type parameter '%s'", name)
	}
	sym.Flags |= flags
	if c.inTarget {
		if sym.Flags&(DeclaredGlobal|DeclaredNonlocal) != 0 {
			fail(at, "comprehension inner loop cannot rebind assignment expression target '%s'", name)
		}
		sym.Flags |= CompTarget
	}
	if flags&DeclaredGlobal != 0 {
		c.Top.intern(mangled).Flags |= DeclaredGlobal
	}
}

// declare records a global or nonlocal declaration.
func (c *collector) declare(name string, flag Flags, at syntax.Span) {
	c.note(name, flag, at)
	s := c.scope
	if s.declarations == nil {
		s.declarations = map[string]syntax.Span{}
	}
	if _, seen := s.declarations[s.Mangle(name)]; !seen {
		s.declarations[s.Mangle(name)] = at
	}
}

// mayAwait reports whether the current scope can suspend, and records that a
// module does.
func (c *collector) mayAwait() bool {
	s := c.scope
	if c.TopLevelAwait && s.Kind == Module || s.comprehension != "" {
		s.Coroutine = true
	}
	return s.Coroutine
}
