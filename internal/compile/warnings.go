package compile

import (
	"math/big"

	"github.com/gorgon-py/gorgon/internal/constant"
	"github.com/gorgon-py/gorgon/internal/syntax"
)

// finallyContext says which jumps would leave a finally clause (PEP 765).
type finallyContext struct{ byReturn, byBreak bool }

func (c *compiler) checkFinally(body []syntax.Stmt, leaves finallyContext) {
	warnIf := func(leaves bool, s syntax.Stmt, keyword string) {
		if leaves {
			c.warn(s.Pos(), "'%s' in a 'finally' block", keyword)
		}
	}
	loop := func(body, orElse []syntax.Stmt) {
		c.checkFinally(body, finallyContext{})
		c.checkFinally(orElse, leaves)
	}
	for _, s := range body {
		switch s := plainForm(s).(type) {
		case *syntax.Return:
			warnIf(leaves.byReturn, s, "return")
		case *syntax.Break:
			warnIf(leaves.byBreak, s, "break")
		case *syntax.Continue:
			warnIf(leaves.byBreak, s, "continue")
		case *syntax.FunctionDef:
			c.checkFinally(s.Body, finallyContext{})
		case *syntax.ClassDef:
			c.checkFinally(s.Body, leaves)
		case *syntax.For:
			loop(s.Body, s.OrElse)
		case *syntax.While:
			loop(s.Body, s.OrElse)
		case *syntax.If:
			c.checkFinally(s.Body, leaves)
			c.checkFinally(s.OrElse, leaves)
		case *syntax.With:
			c.checkFinally(s.Body, leaves)
		case *syntax.Match:
			for _, m := range s.Cases {
				c.checkFinally(m.Body, leaves)
			}
		case *syntax.Try:
			c.checkFinally(s.Body, leaves)
			for _, h := range s.Handlers {
				c.checkFinally(h.Body, leaves)
			}
			c.checkFinally(s.OrElse, leaves)
			c.checkFinally(s.FinalBody, finallyContext{true, true})
		}
	}
}

// plainForm strips a statement of its `async` or `*`.
func plainForm(s syntax.Stmt) syntax.Stmt {
	switch s := s.(type) {
	case *syntax.AsyncFunctionDef:
		return (*syntax.FunctionDef)(s)
	case *syntax.AsyncFor:
		return (*syntax.For)(s)
	case *syntax.AsyncWith:
		return (*syntax.With)(s)
	case *syntax.TryStar:
		return (*syntax.Try)(s)
	}
	return s
}

// evidentType names the type of a literal or display, and is empty otherwise.
func evidentType(e syntax.Expr) string {
	switch e := e.(type) {
	case *syntax.Constant:
		return constantType(e.Value)
	case *syntax.Tuple:
		return "tuple"
	case *syntax.List, *syntax.ListComp:
		return "list"
	case *syntax.Dict, *syntax.DictComp:
		return "dict"
	case *syntax.Set, *syntax.SetComp:
		return "set"
	case *syntax.GeneratorExp:
		return "generator"
	case *syntax.Lambda:
		return "function"
	case *syntax.JoinedStr, *syntax.FormattedValue:
		return "str"
	case *syntax.TemplateStr, *syntax.Interpolation:
		return "string.templatelib.Template"
	}
	return ""
}

func constantType(v constant.Value) string {
	switch v.(type) {
	case constant.None:
		return "NoneType"
	case constant.Ellipsis:
		return "ellipsis"
	case bool:
		return "bool"
	case int64, *big.Int:
		return "int"
	case float64:
		return "float"
	case complex128:
		return "complex"
	case string:
		return "str"
	case constant.Bytes:
		return "bytes"
	case constant.Tuple:
		return "tuple"
	case constant.FrozenSet:
		return "frozenset"
	}
	return "slice"
}

func (c *compiler) checkCallable(e syntax.Expr) {
	if t := evidentType(e); t != "" && t != "function" {
		c.warn(e.Pos(), "'%s' object is not callable; perhaps you missed a comma?", t)
	}
}

func (c *compiler) checkSubscript(e *syntax.Subscript) {
	switch t := evidentType(e.Value); t {
	case "", "dict":
	case "str", "bytes", "tuple", "list":
		if index := evidentType(e.Slice); index != "" && index != "int" && index != "bool" {
			c.warn(e.Value.Pos(), "%s indices must be integers or slices, not %s; perhaps you missed a comma?", t, index)
		}
	default:
		c.warn(e.Value.Pos(), "'%s' object is not subscriptable; perhaps you missed a comma?", t)
	}
}

// lacksIdentity reports whether `is` with e depends on the implementation.
func lacksIdentity(e syntax.Expr) bool {
	switch e := e.(type) {
	case *syntax.Tuple:
		return true
	case *syntax.Constant:
		t := constantType(e.Value)
		return t != "NoneType" && t != "bool" && t != "ellipsis"
	}
	return false
}

func (c *compiler) checkIdentityTest(e *syntax.Compare) {
	left := e.Left
	for i, right := range e.Comparators {
		literal := right
		if lacksIdentity(left) {
			literal = left
		}
		switch {
		case !lacksIdentity(literal):
		case e.Ops[i] == syntax.Is:
			c.warn(e.Span, `"is" with '%s' literal. Did you mean "=="?`, evidentType(literal))
			return
		case e.Ops[i] == syntax.IsNot:
			c.warn(e.Span, `"is not" with '%s' literal. Did you mean "!="?`, evidentType(literal))
			return
		}
		left = right
	}
}

func (c *compiler) checkAssertion(s *syntax.Assert) {
	length := 0
	switch test := s.Test.(type) {
	case *syntax.Tuple:
		length = len(test.Elts)
	case *syntax.Constant:
		tuple, _ := test.Value.(constant.Tuple)
		length = len(tuple)
	}
	if length > 0 {
		c.warn(s.Span, "assertion is always true, perhaps remove parentheses?")
	}
}
