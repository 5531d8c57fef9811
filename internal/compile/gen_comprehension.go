package compile

import (
	"cmp"
	"slices"

	bc "github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/scope"
	"github.com/gorgon-py/gorgon/internal/syntax"
)

// iteratorParam receives the outermost iterator of a comprehension's function.
const iteratorParam = ".0"

// comprehension is a comprehension of any kind, or a generator expression.
type comprehension struct {
	syntax.Expr
	name       string
	loops      []*syntax.Comprehension
	build, add bc.Op
	key, value syntax.Expr
}

func (u *unit) comprehension(c comprehension) {
	s, at := u.table.Of(c.Expr, scope.Body), u.at(c.Pos())
	if s.Inlined {
		u.iterator(c.loops[0])
		u.inlineComprehension(c, s)
		return
	}
	at.function(u.child(s, c.name, at.span.Line, func(u *unit) { u.comprehensionFunction(c) }), 0)
	u.iterator(c.loops[0])
	at.op(bc.Call).awaitIf(s.Coroutine && !s.Generator, bc.AwaitExpr)
}

func (u *unit) iterator(loop *syntax.Comprehension) {
	u.expr(loop.Iter)
	if at := u.at(loop.Iter.Pos()); loop.IsAsync {
		at.op(bc.GetAIter)
	} else {
		at.op(bc.GetIter)
	}
}

func (u *unit) comprehensionFunction(c comprehension) {
	u.code.ArgCount = 1
	at := u.at(c.Pos())
	loops := func() {
		at.arg(bc.LoadFast, 0)
		u.comprehensionLoop(c, 0, 0)
	}
	if u.scope.Generator {
		u.functionBody(loops)
		return
	}
	at.op(c.build)
	loops()
	at.op(bc.ReturnValue)
}

// inlineComprehension runs c in the current frame, on the iterator that is on the
// stack. What its variables' slots held waits on the stack meanwhile (PEP 709).
func (u *unit) inlineComprehension(c comprehension, s *scope.Scope) {
	at, raised, end := u.at(c.Pos()), u.newLabel(), u.newLabel()
	slots := u.saveVariables(at, s)
	if len(slots) > 0 {
		at.arg(bc.Swap, len(slots)+1).jump(bc.SetupFinally, raised)
	}
	at.op(c.build).arg(bc.Swap, 2)
	u.comprehensions = append(u.comprehensions, s)
	u.comprehensionLoop(c, 0, 0)
	u.comprehensions = u.comprehensions[:len(u.comprehensions)-1]
	if len(slots) == 0 {
		return
	}
	u.glue().op(bc.PopBlock).skipTo(end)
	u.place(raised)
	u.glue().arg(bc.Swap, 2).op(bc.PopTop)
	at.restoreVariables(slots)
	u.glue().op(bc.Reraise)
	u.place(end)
	at.restoreVariables(slots)
}

func (u *unit) saveVariables(at emitter, s *scope.Scope) (slots []int) {
	for _, sym := range s.Symbols {
		if sym.Flags&scope.Assigned == 0 || sym.Binding != scope.Local && sym.Binding != scope.Cell {
			continue
		}
		slots = append(slots, u.locals.add(sym.Name))
		if at.arg(bc.LoadFastAndClear, slots[len(slots)-1]); sym.Binding == scope.Cell {
			at.arg(bc.MakeCell, u.cellIndex(sym.Name))
		}
	}
	return slots
}

// restoreVariables undoes saveVariables from beneath the top of the stack.
func (e emitter) restoreVariables(slots []int) {
	// The first swap moved the last slot's value to the bottom; this one undoes it.
	e.arg(bc.Swap, len(slots)+1)
	for _, slot := range slices.Backward(slots) {
		e.arg(bc.StoreFastMaybeNull, slot)
	}
}

// comprehensionLoop compiles the loop at index, above depth outer iterators. The
// outermost loop finds its iterator on the stack.
func (u *unit) comprehensionLoop(c comprehension, index, depth int) {
	loop := c.loops[index]
	if item := onlyItem(loop.Iter); item != nil && index > 0 && !loop.IsAsync {
		// `for x in [value]` is how a comprehension assigns a variable.
		u.expr(item)
		u.comprehensionStep(c, index, depth)
		return
	}
	if index > 0 {
		u.iterator(loop)
	}
	next, exhausted := u.here(), u.newLabel()
	if !loop.IsAsync {
		u.at(loop.Iter.Pos()).jump(bc.ForIter, exhausted)
		u.comprehensionStep(c, index, depth+1).jump(bc.Jump, next)
		u.place(exhausted)
		u.glue().op(bc.EndFor, bc.PopIter)
		return
	}
	at := u.at(c.Pos())
	u.within(enclosure{kind: inert, span: at.span}, func() {
		send := at.nextAsync(exhausted)
		u.comprehensionStep(c, index, depth+1).jump(bc.Jump, next)
		u.place(exhausted)
		at.jump(bc.EndAsyncFor, send)
	})
}

func onlyItem(e syntax.Expr) syntax.Expr {
	var items []syntax.Expr
	switch e := e.(type) {
	case *syntax.List:
		items = e.Elts
	case *syntax.Tuple:
		items = e.Elts
	}
	if len(items) != 1 || isStarred(items[0]) {
		return nil
	}
	return items[0]
}

// comprehensionStep handles one item of the loop at index, and returns the
// position for going on to the next.
func (u *unit) comprehensionStep(c comprehension, index, depth int) emitter {
	loop, rejected, at := c.loops[index], u.newLabel(), u.at(cmp.Or(c.key, c.value).Pos())
	u.expr(loop.Target)
	for _, condition := range loop.Ifs {
		u.branch(condition, false, rejected)
	}
	if index+1 < len(c.loops) {
		u.comprehensionLoop(c, index+1, depth)
		u.place(rejected)
		return at
	}
	if u.optional(c.key) > 0 {
		at.span.EndLine, at.span.EndCol = c.value.Pos().EndLine, c.value.Pos().EndCol
	}
	if u.expr(c.value); c.add == bc.YieldValue {
		at.yield().op(bc.PopTop)
	} else {
		at.arg(c.add, depth+1)
	}
	u.place(rejected)
	return at
}
