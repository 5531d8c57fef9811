package compile

import (
	bc "github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/syntax"
)

func popJumpIf(truth bool) bc.Op {
	if truth {
		return bc.PopJumpIfTrue
	}
	return bc.PopJumpIfFalse
}

// branch jumps to target if e's truth is when, without keeping e's value.
func (u *unit) branch(e syntax.Expr, when bool, target label) {
	switch e := e.(type) {
	case *syntax.UnaryOp:
		if e.Op == syntax.Not {
			u.branch(e.Operand, !when, target)
			return
		}
	case *syntax.BoolOp:
		u.branchOnBoolOp(e, when, target)
		return
	case *syntax.IfExp:
		u.choose(e, func(arm syntax.Expr) { u.branch(arm, when, target) })
		return
	case *syntax.Compare:
		if len(e.Ops) > 1 {
			u.branchOnChain(e, when, target)
			return
		}
	}
	u.expr(e)
	u.at(e.Pos()).op(bc.ToBool).jump(popJumpIf(when), target)
}

func (u *unit) choose(e *syntax.IfExp, arm func(syntax.Expr)) {
	orElse, end := u.newLabel(), u.newLabel()
	u.branch(e.Test, false, orElse)
	arm(e.Body)
	u.glue().skipTo(end)
	u.place(orElse)
	arm(e.OrElse)
	u.place(end)
}

func (u *unit) branchOnBoolOp(e *syntax.BoolOp, when bool, target label) {
	decisive, last, end := e.Op == syntax.Or, len(e.Values)-1, u.newLabel()
	decided := end
	if decisive == when {
		decided = target
	}
	for _, operand := range e.Values[:last] {
		u.branch(operand, decisive, decided)
	}
	u.branch(e.Values[last], when, target)
	u.place(end)
}

func (u *unit) boolOp(e *syntax.BoolOp) {
	jump, last, end := bc.JumpIfFalse, len(e.Values)-1, u.newLabel()
	if e.Op == syntax.Or {
		jump = bc.JumpIfTrue
	}
	for _, operand := range e.Values[:last] {
		u.expr(operand)
		u.at(e.Span).jump(jump, end).op(bc.PopTop)
	}
	u.expr(e.Values[last])
	u.place(end)
}

var orderings = [...]int{
	syntax.Eq: bc.CmpEq, syntax.NotEq: bc.CmpNe, syntax.Lt: bc.CmpLt,
	syntax.LtE: bc.CmpLe, syntax.Gt: bc.CmpGt, syntax.GtE: bc.CmpGe,
}

func (e emitter) comparison(op syntax.CmpOperator) emitter {
	switch op {
	case syntax.Is, syntax.IsNot:
		return e.arg(bc.IsOp, int(op-syntax.Is))
	case syntax.In, syntax.NotIn:
		return e.arg(bc.ContainsOp, int(op-syntax.In))
	}
	return e.compare(orderings[op])
}

// chain pushes the result of e's last comparison. After each earlier one, link
// finds its result above its right operand, and must consume the result.
func (u *unit) chain(e *syntax.Compare, link func()) {
	u.checkIdentityTest(e)
	at, last := u.at(e.Span), len(e.Ops)-1
	u.expr(e.Left)
	for i, op := range e.Ops[:last] {
		u.expr(e.Comparators[i])
		at.arg(bc.Swap, 2).arg(bc.Copy, 2).comparison(op)
		link()
	}
	u.expr(e.Comparators[last])
	at.comparison(e.Ops[last])
}

func (u *unit) compare(e *syntax.Compare) {
	if len(e.Ops) == 1 {
		u.chain(e, nil)
		return
	}
	at, broken, end := u.at(e.Span), u.newLabel(), u.newLabel()
	u.chain(e, func() { at.arg(bc.Copy, 1).op(bc.ToBool).jump(bc.PopJumpIfFalse, broken).op(bc.PopTop) })
	u.glue().skipTo(end)
	u.place(broken)
	at.arg(bc.Swap, 2).op(bc.PopTop)
	u.place(end)
}

func (u *unit) branchOnChain(e *syntax.Compare, when bool, target label) {
	at, broken, end := u.at(e.Span), u.newLabel(), u.newLabel()
	u.chain(e, func() { at.op(bc.ToBool).jump(bc.PopJumpIfFalse, broken) })
	at.op(bc.ToBool).jump(popJumpIf(when), target)
	u.glue().skipTo(end)
	u.place(broken)
	if at.op(bc.PopTop); !when {
		u.glue().jump(bc.Jump, target)
	}
	u.place(end)
}
