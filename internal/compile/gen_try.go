package compile

import (
	bc "github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/syntax"
)

// While an exception is handled, the one handled before it waits on the stack.
// A second handler puts that one back if the handling code raises.

// beginHandling starts the code at a handler's label, and returns the label for
// endHandling.
func (e emitter) beginHandling(handler label) label {
	e.u.place(handler)
	cleanup := e.u.newLabel()
	e.jump(bc.SetupCleanup, cleanup).op(bc.PushExcInfo)
	return cleanup
}

func (u *unit) endHandling(cleanup label) {
	u.place(cleanup)
	u.glue().arg(bc.Copy, 3).op(bc.PopExcept).arg(bc.Reraise, 1)
}

// protect compiles body so that its exceptions go to the returned label.
func (u *unit) protect(e enclosure, body func()) label {
	handler := u.newLabel()
	u.at(e.span).jump(bc.SetupFinally, handler)
	u.within(e, body)
	u.glue().op(bc.PopBlock)
	return handler
}

// try compiles a try statement, leaving its except clauses to excepts.
func (u *unit) try(s *syntax.Try, excepts func(*syntax.Try)) {
	if len(s.FinalBody) == 0 {
		excepts(s)
		return
	}
	handler := u.protect(enclosure{kind: tryFinally, span: s.Span, finally: s.FinalBody}, func() {
		if len(s.Handlers) > 0 {
			excepts(s)
		} else {
			u.stmts(s.Body)
		}
	})
	end := u.newLabel()
	u.stmts(s.FinalBody)
	cleanup := u.glue().skipTo(end).beginHandling(handler)
	u.within(enclosure{kind: finallyClause, span: s.Span}, func() { u.stmts(s.FinalBody) })
	u.glue().op(bc.Reraise)
	u.endHandling(cleanup)
	u.place(end)
}

func (u *unit) tryExcept(s *syntax.Try) {
	handler := u.protect(enclosure{kind: tryExcept, span: s.Span}, func() { u.stmts(s.Body) })
	end := u.newLabel()
	u.stmts(s.OrElse)
	cleanup := u.glue().skipTo(end).beginHandling(handler)
	u.within(enclosure{kind: inert, span: s.Span}, func() {
		for i, h := range s.Handlers {
			if h.Type == nil && i < len(s.Handlers)-1 {
				fail(h.Span, "default 'except:' must be last")
			}
			u.exceptClause(h, end)
		}
	})
	u.glue().op(bc.Reraise)
	u.endHandling(cleanup)
	u.place(end)
}

func (e emitter) storeOrDrop(name string) emitter {
	if name == "" {
		return e.op(bc.PopTop)
	}
	return e.store(name)
}

func (e emitter) unbindIfNamed(name string) emitter {
	if name == "" {
		return e
	}
	return e.unbind(name)
}

func (u *unit) exceptClause(h *syntax.ExceptHandler, end label) {
	at, next, raised := u.at(h.Span), u.newLabel(), u.newLabel()
	if u.optional(h.Type) > 0 {
		at.op(bc.CheckExcMatch).jump(bc.PopJumpIfFalse, next)
	}
	if at.storeOrDrop(h.Name); h.Name != "" {
		at.jump(bc.SetupCleanup, raised)
	}
	clause := enclosure{kind: exceptClause, span: h.Span, name: h.Name}
	u.within(clause, func() { u.stmts(h.Body) })
	x := exit{emitter: u.glue()}
	x.leave(&clause)
	x.skipTo(end)
	if h.Name != "" {
		u.place(raised)
		u.glue().unbind(h.Name).arg(bc.Reraise, 1)
	}
	u.place(next)
}

// tryExceptStar keeps three values above the outer exception: the original one,
// a list of what the clauses raise, and the part that is still unhandled.
func (u *unit) tryExceptStar(s *syntax.Try) {
	handler := u.protect(enclosure{kind: tryExcept, span: s.Span}, func() { u.stmts(s.Body) })
	orElse, combine, reraise, end := u.newLabel(), u.newLabel(), u.newLabel(), u.newLabel()
	glue := u.glue()
	cleanup := glue.skipTo(orElse).beginHandling(handler)
	u.at(s.Handlers[0].Span).op(bc.BuildList).arg(bc.Copy, 2)
	u.within(enclosure{kind: exceptStarClause, span: s.Span}, func() {
		for _, h := range s.Handlers {
			u.exceptStarClause(h)
		}
	})
	glue.arg(bc.ListAppend, 1).skipTo(combine)
	u.place(combine)
	glue.arg(bc.CallIntrinsic2, bc.IntrinsicPrepReraiseStar).arg(bc.Copy, 1).jump(bc.PopJumpIfNotNone, reraise)
	glue.op(bc.PopTop, bc.PopBlock, bc.PopExcept).skipTo(end)
	u.place(reraise)
	glue.op(bc.PopBlock).arg(bc.Swap, 2).op(bc.PopExcept, bc.Reraise)
	u.endHandling(cleanup)
	u.place(orElse)
	u.stmts(s.OrElse)
	u.place(end)
}

func (u *unit) exceptStarClause(h *syntax.ExceptHandler) {
	at, unmatched, raised, handled, next := u.at(h.Span), u.newLabel(), u.newLabel(), u.newLabel(), u.newLabel()
	if h.Type == nil {
		fail(h.Span, "expected one or more exception types")
	}
	u.expr(h.Type)
	at.op(bc.CheckEGMatch).arg(bc.Copy, 1).jump(bc.PopJumpIfNone, unmatched)
	at.storeOrDrop(h.Name).jump(bc.SetupCleanup, raised)
	u.within(enclosure{kind: exceptStarClause, span: h.Span}, func() { u.stmts(h.Body) })
	u.glue().op(bc.PopBlock).unbindIfNamed(h.Name).skipTo(handled)
	u.place(raised)
	u.glue().unbindIfNamed(h.Name).arg(bc.ListAppend, 3).op(bc.PopTop).skipTo(next)
	u.place(handled)
	u.glue().op(bc.Nop).skipTo(next)
	u.place(unmatched)
	at.op(bc.PopTop)
	u.place(next)
}

// with keeps each manager's exit method and its self on the stack.
func (u *unit) with(items []*syntax.WithItem, body []syntax.Stmt, async bool) {
	if len(items) == 0 {
		u.stmts(body)
		return
	}
	item, handler, end := items[0], u.newLabel(), u.newLabel()
	at := u.at(item.ContextExpr.Pos())
	u.expr(item.ContextExpr)
	at.enterContext(async).jump(bc.SetupWith, handler)
	inside, leaving := enclosure{kind: withBody, span: at.span}, u.glue()
	if async {
		inside.kind, leaving = asyncWithBody, at
	}
	u.within(inside, func() {
		if u.optional(item.OptionalVars) == 0 {
			at.op(bc.PopTop)
		}
		u.with(items[1:], body, async)
	})
	leaving.op(bc.PopBlock)
	at.exitContext(async).jump(bc.Jump, end)
	at.exitContextOnError(handler, async)
	u.place(end)
}

func (e emitter) enterContext(async bool) emitter {
	enter, exit := bc.SpecialEnter, bc.SpecialExit
	if async {
		enter, exit = bc.SpecialAEnter, bc.SpecialAExit
	}
	e.arg(bc.Copy, 1).arg(bc.LoadSpecial, exit).arg(bc.Swap, 2).arg(bc.Swap, 3)
	return e.arg(bc.LoadSpecial, enter).op(bc.Call).awaitIf(async, bc.AwaitAEnter)
}

func (e emitter) awaitIf(async bool, kind int) emitter {
	if async {
		e.await(kind)
	}
	return e
}

func (e emitter) exitContext(async bool) emitter {
	return e.constant(none).constant(none).constant(none).arg(bc.Call, 3).awaitIf(async, bc.AwaitAExit).op(bc.PopTop)
}

func (e emitter) exitContextOnError(handler label, async bool) {
	u := e.u
	cleanup, suppressed, end := e.beginHandling(handler), u.newLabel(), u.newLabel()
	e.op(bc.WithExceptStart).awaitIf(async, bc.AwaitAExit)
	u.glue().op(bc.ToBool).jump(bc.PopJumpIfTrue, suppressed).arg(bc.Reraise, 2)
	u.place(suppressed)
	u.glue().op(bc.PopTop, bc.PopBlock, bc.PopExcept, bc.PopTop, bc.PopTop, bc.PopTop).skipTo(end)
	u.endHandling(cleanup)
	u.place(end)
}
