package compile

import (
	bc "github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/syntax"
)

// enclosure is a construct around the current statement. A return, break or
// continue has to clean up after each one that it leaves.
type enclosure struct {
	kind      enclosureKind
	span      syntax.Span
	next, end label         // of a loop
	finally   []syntax.Stmt // of tryFinally
	name      string        // that an exceptClause binds
}

type enclosureKind uint8

const (
	inert enclosureKind = iota // only counts towards maxEnclosures
	whileLoop
	forLoop
	tryExcept
	tryFinally
	exceptClause
	exceptStarClause
	finallyClause // running with an exception
	pendingReturn // a finally clause running above a return value
	withBody
	asyncWithBody
)

// maxEnclosures also bounds how often a finally clause is duplicated.
const maxEnclosures = 21

func (u *unit) within(e enclosure, body func()) {
	if len(u.enclosures) >= maxEnclosures {
		fail(e.span, "too many statically nested blocks")
	}
	u.enclosures = append(u.enclosures, e)
	body()
	u.enclosures = u.enclosures[:len(u.enclosures)-1]
}

// exit is a jump out of enclosures. Its position changes along the way.
type exit struct {
	emitter
	carries bool // a value on top of the stack
}

// unwind leaves every enclosure, or those inside the nearest loop, which it returns.
func (x *exit) unwind(toLoop bool) (loop *enclosure) {
	u := x.u
	all := u.enclosures
	defer func() { u.enclosures = all }()
	for i := len(all) - 1; i >= 0; i-- {
		if e := &all[i]; toLoop && (e.kind == whileLoop || e.kind == forLoop) {
			return e
		}
		u.enclosures = all[:i:i]
		x.leave(&all[i])
	}
	return nil
}

// expose brings up the value that is under the carried one.
func (x *exit) expose() emitter {
	if x.carries {
		x.arg(bc.Swap, 2)
	}
	return x.emitter
}

func (x *exit) leave(e *enclosure) {
	switch u := x.u; e.kind {
	case forLoop, pendingReturn:
		x.expose().op(bc.PopTop)
	case tryExcept:
		x.op(bc.PopBlock)
	case tryFinally:
		x.op(bc.PopBlock)
		if x.carries {
			u.within(enclosure{kind: pendingReturn, span: x.span}, func() { u.stmts(e.finally) })
		} else {
			u.stmts(e.finally)
		}
		x.span = nowhere
	case finallyClause:
		x.expose().op(bc.PopTop)
		x.expose().op(bc.PopBlock, bc.PopExcept)
	case exceptClause:
		if e.name != "" {
			x.op(bc.PopBlock)
		}
		x.expose().op(bc.PopBlock, bc.PopExcept).unbindIfNamed(e.name)
	case exceptStarClause:
		fail(x.span, "'break', 'continue' and 'return' cannot appear in an except* block")
	case withBody, asyncWithBody:
		at := u.at(e.span).op(bc.PopBlock)
		if x.carries {
			at.sink(2)
		}
		at.exitContext(e.kind == asyncWithBody)
		x.span = nowhere
	}
}

func (u *unit) returnStmt(s *syntax.Return) {
	switch {
	case !u.scope.IsFunction():
		fail(s.Span, "'return' outside function")
	case s.Value != nil && u.scope.Generator && u.scope.Coroutine:
		fail(s.Span, "'return' with value in async generator")
	}
	x := exit{u.at(s.Span), s.Value != nil && !isConstant(s.Value)}
	if x.carries {
		u.expr(s.Value)
	} else if s.Value != nil && s.Value.Pos().Line == s.Line {
		x.span = s.Value.Pos()
	}
	if !x.carries || s.Value.Pos().Line != s.Line {
		x.op(bc.Nop)
	}
	x.unwind(false)
	if s.Value == nil {
		x.constant(none)
	} else if !x.carries {
		x.constant(s.Value.(*syntax.Constant).Value)
	}
	x.op(bc.ReturnValue)
}

func (u *unit) breakStmt(s *syntax.Break) {
	x := exit{emitter: u.at(s.Span).op(bc.Nop)}
	loop := x.unwind(true)
	if loop == nil {
		fail(s.Span, "'break' outside loop")
	}
	x.leave(loop)
	x.jump(bc.Jump, loop.end)
}

func (u *unit) continueStmt(s *syntax.Continue) {
	x := exit{emitter: u.at(s.Span).op(bc.Nop)}
	loop := x.unwind(true)
	if loop == nil {
		fail(s.Span, "'continue' not properly in loop")
	}
	x.jump(bc.Jump, loop.next)
}
