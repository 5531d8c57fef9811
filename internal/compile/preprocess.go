package compile

import (
	"reflect"

	"github.com/gorgon-py/gorgon/internal/syntax"
)

// maxPreprocessDepth bounds the walk, since the parser's trees can lean left without limit.
const maxPreprocessDepth = 20000

// Preprocess prepares a tree that is wanted instead of code. It checks the
// future statements and, if optimize is set, makes in the tree the rewrites
// that Compile makes on the fly.
func Preprocess(root syntax.Root, opts Options, optimize bool) (err error) {
	defer catch(&err)
	c := &compiler{Options: opts}
	c.readFutures(topLevel(root))
	if optimize {
		c.rewriteNode(reflect.ValueOf(root), 0)
	}
	return nil
}

func (c *compiler) rewriteNode(node reflect.Value, depth int) {
	if depth > maxPreprocessDepth {
		panic(failure{&syntax.Error{Class: syntax.RecursionError, Msg: "maximum recursion depth exceeded during compilation"}})
	}
	kind := syntax.Nodes().Concrete[node.Type()]
	for _, f := range kind.Fields {
		field := node.Elem().Field(f.Index)
		if f.Kind == nil || f.Kind.Enumerated() || c.stringAnnotations() && (f.Name == "annotation" || f.Name == "returns") {
			continue
		}
		inPattern := kind.Base != nil && kind.Base.Name == "pattern"
		if !f.List {
			c.rewriteChild(field, inPattern, depth)
			continue
		}
		for i := range field.Len() {
			c.rewriteChild(field.Index(i), inPattern, depth)
		}
	}
	switch n := node.Interface().(type) {
	case *syntax.Module:
		n.Body = c.withoutDocstring(n.Body)
	case *syntax.ClassDef:
		n.Body = c.withoutDocstring(n.Body)
	case *syntax.FunctionDef:
		n.Body = c.withoutDocstring(n.Body)
	case *syntax.AsyncFunctionDef:
		n.Body = c.withoutDocstring(n.Body)
	}
}

func (c *compiler) rewriteChild(slot reflect.Value, inPattern bool, depth int) {
	if slot.IsNil() {
		return
	}
	child := slot.Interface()
	c.rewriteNode(reflect.ValueOf(child), depth+1)
	if e, ok := child.(syntax.Expr); ok {
		slot.Set(reflect.ValueOf(c.rewriteExpr(e, inPattern)))
	}
}

func (c *compiler) rewriteExpr(e syntax.Expr, inPattern bool) syntax.Expr {
	if inPattern {
		if v := literalValue(e); v != nil {
			return &syntax.Constant{Span: e.Pos(), Value: v}
		}
	}
	switch e := e.(type) {
	case *syntax.Name:
		if e.ID == "__debug__" && e.Ctx == syntax.Load {
			return &syntax.Constant{Span: e.Span, Value: c.Optimize == 0}
		}
	case *syntax.BinOp:
		if parts := percentFormat(e); parts != nil {
			return &syntax.JoinedStr{Span: e.Span, Values: parts}
		}
	}
	return e
}

// withoutDocstring drops a docstring if the level says so, and keeps the next string from becoming one.
func (c *compiler) withoutDocstring(body []syntax.Stmt) []syntax.Stmt {
	if c.Optimize < 2 {
		return body
	}
	_, body = c.splitDocstring(body)
	if next := docstringOf(body); next != nil {
		body[0].(*syntax.ExprStmt).Value = &syntax.JoinedStr{Span: body[0].Pos(), Values: []syntax.Expr{next}}
	}
	return body
}
