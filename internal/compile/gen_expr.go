package compile

import (
	bc "github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/constant"
	"github.com/gorgon-py/gorgon/internal/syntax"
	"github.com/gorgon-py/gorgon/internal/wtf8"
)

var binaryOps = [...]int{
	syntax.Add: bc.NbAdd, syntax.Sub: bc.NbSubtract, syntax.Mult: bc.NbMultiply,
	syntax.MatMult: bc.NbMatrixMultiply, syntax.Div: bc.NbTrueDivide, syntax.Mod: bc.NbRemainder,
	syntax.Pow: bc.NbPower, syntax.LShift: bc.NbLshift, syntax.RShift: bc.NbRshift,
	syntax.BitOr: bc.NbOr, syntax.BitXor: bc.NbXor, syntax.BitAnd: bc.NbAnd, syntax.FloorDiv: bc.NbFloorDivide,
}

func isConstant(e syntax.Expr) bool {
	_, ok := e.(*syntax.Constant)
	return ok
}

func isStarred(e syntax.Expr) bool {
	_, ok := e.(*syntax.Starred)
	return ok
}

func (u *unit) exprs(list []syntax.Expr) {
	for _, e := range list {
		u.expr(e)
	}
}

// expr pushes e's value or, as its context says, stores to it or deletes it.
func (u *unit) expr(e syntax.Expr) {
	at := u.at(e.Pos())
	switch e := e.(type) {
	case *syntax.Name:
		if e.ID == "__debug__" {
			at.constant(u.Optimize == 0)
		} else {
			at.variable(e.ID, e.Ctx)
		}
	case *syntax.Constant:
		at.constant(e.Value)
	case *syntax.Attribute:
		u.attribute(e)
	case *syntax.Call:
		u.call(e)
	case *syntax.Subscript:
		u.subscript(e)
	case *syntax.Slice:
		u.slice(e)
	case *syntax.BinOp:
		u.binary(e)
	case *syntax.UnaryOp:
		u.unary(e)
	case *syntax.BoolOp:
		u.boolOp(e)
	case *syntax.Compare:
		u.compare(e)
	case *syntax.IfExp:
		u.choose(e, u.expr)
	case *syntax.NamedExpr:
		u.expr(e.Value)
		at.arg(bc.Copy, 1)
		u.expr(e.Target)
	case *syntax.Lambda:
		u.lambda(e)
	case *syntax.Tuple:
		u.sequence(at, bc.BuildTuple, e.Elts, e.Ctx)
	case *syntax.List:
		u.sequence(at, bc.BuildList, e.Elts, e.Ctx)
	case *syntax.Set:
		u.collect(at, bc.BuildSet, 0, e.Elts)
	case *syntax.Dict:
		u.dict(e)
	case *syntax.GeneratorExp:
		u.comprehension(comprehension{e, "<genexpr>", e.Generators, bc.Nop, bc.YieldValue, nil, e.Elt})
	case *syntax.ListComp:
		u.comprehension(comprehension{e, "<listcomp>", e.Generators, bc.BuildList, bc.ListAppend, nil, e.Elt})
	case *syntax.SetComp:
		u.comprehension(comprehension{e, "<setcomp>", e.Generators, bc.BuildSet, bc.SetAdd, nil, e.Elt})
	case *syntax.DictComp:
		u.comprehension(comprehension{e, "<dictcomp>", e.Generators, bc.BuildMap, bc.MapAdd, e.Key, e.Value})
	case *syntax.JoinedStr:
		u.joinedStr(at, e.Values)
	case *syntax.FormattedValue:
		u.formattedValue(e)
	case *syntax.TemplateStr:
		u.template(e)
	case *syntax.Interpolation:
		u.interpolation(e)
	case *syntax.Yield:
		u.yield(e)
	case *syntax.YieldFrom:
		u.yieldFrom(e)
	case *syntax.Await:
		u.expr(e.Value)
		at.await(bc.AwaitExpr)
	case *syntax.Starred:
		if e.Ctx == syntax.Store {
			fail(e.Span, "starred assignment target must be in a list or tuple")
		}
		fail(e.Span, "can't use starred expression here")
	}
}

func (u *unit) exprOrNone(at emitter, e syntax.Expr) {
	if u.optional(e) == 0 {
		at.constant(none)
	}
}

func (u *unit) yield(e *syntax.Yield) {
	if !u.scope.IsFunction() {
		fail(e.Span, "'yield' outside function")
	}
	u.exprOrNone(u.at(e.Span), e.Value)
	u.at(e.Span).yield()
}

func (u *unit) yieldFrom(e *syntax.YieldFrom) {
	switch {
	case !u.scope.IsFunction():
		fail(e.Span, "'yield from' outside function")
	case u.scope.Coroutine:
		fail(e.Span, "'yield from' inside async function")
	}
	u.expr(e.Value)
	u.at(e.Span).op(bc.GetYieldFromIter).delegate(bc.ResumeAfterYieldFrom)
}

func (u *unit) binary(e *syntax.BinOp) {
	if parts := percentFormat(e); parts != nil {
		u.joinedStr(u.at(e.Span), parts)
		return
	}
	u.expr(e.Left)
	u.expr(e.Right)
	u.at(e.Span).arg(bc.BinaryOp, binaryOps[e.Op])
}

func (u *unit) unary(e *syntax.UnaryOp) {
	u.expr(e.Operand)
	switch at := u.at(e.Span); e.Op {
	case syntax.Not:
		at.op(bc.ToBool, bc.UnaryNot)
	case syntax.USub:
		at.op(bc.UnaryNegative)
	case syntax.Invert:
		at.op(bc.UnaryInvert)
	case syntax.UAdd:
		at.arg(bc.CallIntrinsic1, bc.IntrinsicUnaryPositive)
	}
}

// fromAttribute makes a span start at an attribute's name if that is on a later
// line, so that each step of a chain over several lines has its own line.
func fromAttribute(span syntax.Span, e *syntax.Attribute) syntax.Span {
	if span.Line == e.EndLine {
		return span
	}
	span.Line, span.Col = e.EndLine, e.EndCol-int32(wtf8.Count(e.Attr))
	if span.Col < 0 {
		span.Col, span.EndCol = -1, -1
	}
	if span.EndLine <= span.Line {
		span.EndLine, span.EndCol = span.Line, max(span.Col, span.EndCol)
	}
	return span
}

func (u *unit) attribute(e *syntax.Attribute) {
	if e.Ctx == syntax.Load && u.superAttribute(e, false) {
		return
	}
	u.expr(e.Value)
	switch at := u.at(fromAttribute(e.Span, e)); e.Ctx {
	case syntax.Load:
		at.attribute(e.Attr)
	case syntax.Store:
		u.noteStaticAttribute(e)
		at.named(bc.StoreAttr, e.Attr)
	case syntax.Del:
		at.named(bc.DeleteAttr, e.Attr)
	}
}

func (u *unit) subscript(e *syntax.Subscript) {
	if e.Ctx == syntax.Load {
		u.checkSubscript(e)
	}
	u.expr(e.Value)
	if e.Ctx == syntax.Del {
		u.expr(e.Slice)
		u.at(e.Span).op(bc.DeleteSubscr)
	} else {
		u.at(e.Span).item(1+u.index(e.Slice), e.Ctx)
	}
}

// index pushes an index, or a plain slice's two bounds, and returns their number.
func (u *unit) index(e syntax.Expr) int {
	if s, ok := e.(*syntax.Slice); ok && s.Step == nil && constantSlice(s) == nil {
		u.sliceBounds(s)
		return 2
	}
	u.expr(e)
	return 1
}

// item loads or stores through a container and what index pushed.
func (e emitter) item(operands int, ctx syntax.Context) {
	switch sliced := operands == 3; {
	case sliced && ctx == syntax.Load:
		e.op(bc.BinarySlice)
	case sliced:
		e.op(bc.StoreSlice)
	case ctx == syntax.Load:
		e.arg(bc.BinaryOp, bc.NbSubscr)
	default:
		e.op(bc.StoreSubscr)
	}
}

func (u *unit) sliceBounds(s *syntax.Slice) {
	u.exprOrNone(u.at(s.Span), s.Lower)
	u.exprOrNone(u.at(s.Span), s.Upper)
}

func (u *unit) slice(s *syntax.Slice) {
	if v := constantSlice(s); v != nil {
		u.at(s.Span).constant(v)
		return
	}
	u.sliceBounds(s)
	u.at(s.Span).arg(bc.BuildSlice, 2+u.optional(s.Step))
}

// constantSlice returns nil unless each part of s is a literal or missing.
func constantSlice(s *syntax.Slice) constant.Value {
	parts := [...]constant.Value{none, none, none}
	for i, e := range [...]syntax.Expr{s.Lower, s.Upper, s.Step} {
		if c, ok := e.(*syntax.Constant); ok {
			parts[i] = c.Value
		} else if e != nil {
			return nil
		}
	}
	return constant.Slice{Start: parts[0], Stop: parts[1], Step: parts[2]}
}
