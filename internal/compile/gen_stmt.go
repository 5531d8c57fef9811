package compile

import (
	"cmp"
	"strings"

	bc "github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/syntax"
)

func (u *unit) stmts(list []syntax.Stmt) {
	for _, s := range list {
		u.stmt(s)
	}
}

func (u *unit) stmt(s syntax.Stmt) {
	switch s := s.(type) {
	case *syntax.ExprStmt:
		u.exprStmt(s)
	case *syntax.Assign:
		u.expr(s.Value)
		for i, target := range s.Targets {
			if i < len(s.Targets)-1 {
				u.at(s.Span).arg(bc.Copy, 1)
			}
			u.expr(target)
		}
	case *syntax.AugAssign:
		u.augAssign(s)
	case *syntax.AnnAssign:
		u.annAssign(s)
	case *syntax.Delete:
		u.exprs(s.Targets)
	case *syntax.Pass:
		u.at(s.Span).op(bc.Nop)
	case *syntax.Return:
		u.returnStmt(s)
	case *syntax.Break:
		u.breakStmt(s)
	case *syntax.Continue:
		u.continueStmt(s)
	case *syntax.Raise:
		u.at(s.Span).arg(bc.RaiseVarargs, u.optional(s.Exc)+u.optional(s.Cause))
	case *syntax.Assert:
		u.assert(s)
	case *syntax.Import:
		u.importModules(s)
	case *syntax.ImportFrom:
		u.importFrom(s)
	case *syntax.FunctionDef:
		u.functionDef(s)
	case *syntax.AsyncFunctionDef:
		u.functionDef((*syntax.FunctionDef)(s))
	case *syntax.ClassDef:
		u.classDef(s)
	case *syntax.TypeAlias:
		u.typeAlias(s)
	default:
		outer := u.conditional
		u.conditional = true
		u.controlFlow(s)
		u.conditional = outer
	}
}

func (u *unit) controlFlow(s syntax.Stmt) {
	switch s := s.(type) {
	case *syntax.If:
		u.ifStmt(s)
	case *syntax.While:
		u.while(s)
	case *syntax.For:
		u.forLoop(s)
	case *syntax.AsyncFor:
		u.asyncFor(s)
	case *syntax.Try:
		u.try(s, u.tryExcept)
	case *syntax.TryStar:
		u.try((*syntax.Try)(s), u.tryExceptStar)
	case *syntax.With:
		u.with(s.Items, s.Body, false)
	case *syntax.AsyncWith:
		u.with(s.Items, s.Body, true)
	case *syntax.Match:
		u.match(s)
	}
}

// optional pushes e unless it is nil, and returns how many values it pushed.
func (u *unit) optional(e syntax.Expr) int {
	if e == nil {
		return 0
	}
	u.expr(e)
	return 1
}

func (u *unit) exprStmt(s *syntax.ExprStmt) {
	if isConstant(s.Value) && !u.printsExpressions() {
		u.at(s.Span).op(bc.Nop)
		return
	}
	u.expr(s.Value)
	if u.printsExpressions() {
		u.at(s.Span).arg(bc.CallIntrinsic1, bc.IntrinsicPrint)
	}
	u.glue().op(bc.PopTop)
}

func (u *unit) augAssign(s *syntax.AugAssign) {
	at := u.at(s.Target.Pos())
	operate := func() {
		u.expr(s.Value)
		u.at(s.Span).arg(bc.BinaryOp, binaryOps[s.Op]+bc.NbInplace)
	}
	switch target := s.Target.(type) {
	case *syntax.Name:
		at.load(target.ID)
		operate()
		at.store(target.ID)
	case *syntax.Attribute:
		u.expr(target.Value)
		at.arg(bc.Copy, 1)
		at = u.at(fromAttribute(target.Span, target)).attribute(target.Attr)
		operate()
		at.arg(bc.Swap, 2).named(bc.StoreAttr, target.Attr)
	case *syntax.Subscript:
		u.expr(target.Value)
		operands := 1 + u.index(target.Slice)
		for range operands {
			at.arg(bc.Copy, operands)
		}
		at.item(operands, syntax.Load)
		operate()
		at.sink(operands).item(operands, syntax.Store)
	}
}

// sink moves the top of the stack below the next count values.
func (e emitter) sink(count int) emitter {
	for ; count > 0; count-- {
		e.arg(bc.Swap, count+1)
	}
	return e
}

func (u *unit) assert(s *syntax.Assert) {
	u.checkAssertion(s)
	if u.Optimize > 0 {
		return
	}
	end := u.newLabel()
	u.branch(s.Test, true, end)
	at := u.at(s.Span).arg(bc.LoadCommonConstant, bc.CommonAssertionError)
	if u.optional(s.Msg) > 0 {
		at.op(bc.Call)
	}
	u.at(s.Test.Pos()).arg(bc.RaiseVarargs, 1)
	u.place(end)
}

func (u *unit) importModules(s *syntax.Import) {
	at := u.at(s.Span)
	for _, a := range s.Names {
		at.int(0).constant(none).named(bc.ImportName, a.Name)
		path := strings.Split(a.Name, ".")
		if a.AsName == "" {
			at.store(path[0])
			continue
		}
		for i, part := range path[1:] {
			if i > 0 {
				at.arg(bc.Swap, 2).op(bc.PopTop)
			}
			at.named(bc.ImportFrom, part)
		}
		if at.store(a.AsName); len(path) > 1 {
			at.op(bc.PopTop)
		}
	}
}

func (u *unit) importFrom(s *syntax.ImportFrom) {
	u.checkFuturePlacement(s)
	names := make([]string, len(s.Names))
	for i, a := range s.Names {
		names[i] = a.Name
	}
	at := u.at(s.Span).int(s.Level).strings(names).named(bc.ImportName, s.Module)
	if names[0] == "*" {
		at.arg(bc.CallIntrinsic1, bc.IntrinsicImportStar).op(bc.PopTop)
		return
	}
	for _, a := range s.Names {
		at.named(bc.ImportFrom, a.Name).store(cmp.Or(a.AsName, a.Name))
	}
	at.op(bc.PopTop)
}

func (u *unit) ifStmt(s *syntax.If) {
	orElse, end := u.newLabel(), u.newLabel()
	u.branch(s.Test, false, orElse)
	u.stmts(s.Body)
	if len(s.OrElse) > 0 {
		u.glue().skipTo(end)
	}
	u.place(orElse)
	u.stmts(s.OrElse)
	u.place(end)
}

// loopBody compiles the body of a loop that starts at next, and goes round again.
func (u *unit) loopBody(kind enclosureKind, span syntax.Span, next, end label, body []syntax.Stmt) {
	u.within(enclosure{kind: kind, span: span, next: next, end: end}, func() { u.stmts(body) })
	u.glue().jump(bc.Jump, next)
}

func (u *unit) while(s *syntax.While) {
	next, orElse, end := u.here(), u.newLabel(), u.newLabel()
	u.branch(s.Test, false, orElse)
	u.loopBody(whileLoop, s.Span, next, end, s.Body)
	u.place(orElse)
	u.stmts(s.OrElse)
	u.place(end)
}

func (u *unit) forLoop(s *syntax.For) {
	u.expr(s.Iter)
	at := u.at(s.Iter.Pos()).op(bc.GetIter)
	next, exhausted, end := u.here(), u.newLabel(), u.newLabel()
	at.jump(bc.ForIter, exhausted)
	u.at(s.Target.Pos()).op(bc.Nop) // so that tracers see the target's first line
	u.expr(s.Target)
	u.loopBody(forLoop, s.Span, next, end, s.Body)
	u.place(exhausted)
	u.glue().op(bc.EndFor, bc.PopIter)
	u.stmts(s.OrElse)
	u.place(end)
}

// nextAsync pushes an asynchronous iterator's next item, and returns the label
// that the EndAsyncFor at exhausted must name.
func (e emitter) nextAsync(exhausted label) label {
	send := e.jump(bc.SetupFinally, exhausted).op(bc.GetANext).delegate(bc.ResumeAfterAwait)
	e.op(bc.PopBlock)
	return send
}

func (u *unit) asyncFor(s *syntax.AsyncFor) {
	u.expr(s.Iter)
	atIter := u.at(s.Iter.Pos()).op(bc.GetAIter)
	next, exhausted, end := u.here(), u.newLabel(), u.newLabel()
	send := u.at(s.Span).nextAsync(exhausted)
	u.at(s.Span).op(bc.NotTaken)
	u.expr(s.Target)
	u.loopBody(forLoop, s.Span, next, end, s.Body)
	u.place(exhausted)
	atIter.jump(bc.EndAsyncFor, send)
	u.stmts(s.OrElse)
	u.place(end)
}
