package compile

import (
	"slices"

	bc "github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/scope"
	"github.com/gorgon-py/gorgon/internal/syntax"
)

func (u *unit) call(e *syntax.Call) {
	if method, ok := e.Func.(*syntax.Attribute); ok && u.suitsMethodCall(e, method) {
		u.methodCall(e, method)
		return
	}
	u.checkCallable(e.Func)
	u.expr(e.Func)
	end := u.newLabel()
	u.inlineReduction(e, end)
	u.at(e.Func.Pos()).op(bc.PushNull)
	u.callWith(u.at(e.Span), 0, e.Args, e.Keywords)
	u.place(end)
}

func spreads(args []syntax.Expr, keywords []*syntax.Keyword) bool {
	return slices.ContainsFunc(args, isStarred) ||
		slices.ContainsFunc(keywords, func(k *syntax.Keyword) bool { return k.Arg == "" })
}

func (u *unit) suitsMethodCall(e *syntax.Call, method *syntax.Attribute) bool {
	// What is imported is probably a module, whose functions take no self.
	if name, ok := method.Value.(*syntax.Name); ok && u.table.Top.Lookup(name.ID).Flags&scope.Imported != 0 {
		return false
	}
	return len(e.Args)+len(e.Keywords)+min(len(e.Keywords), 1) < maxOperands && !spreads(e.Args, e.Keywords)
}

func (u *unit) methodCall(e *syntax.Call, method *syntax.Attribute) {
	checkKeywords(e.Keywords)
	atName := u.at(fromAttribute(method.Span, method))
	if !u.superAttribute(method, true) {
		u.expr(method.Value)
		atName.method(method.Attr)
	}
	op := u.arguments(atName, e.Args, e.Keywords)
	u.at(fromAttribute(e.Span, method)).arg(op, len(e.Args)+len(e.Keywords))
}

func checkKeywords(keywords []*syntax.Keyword) {
	if len(keywords) < 2 {
		return
	}
	var seen pool[string]
	for _, k := range keywords {
		if k.Arg != "" && seen.find(k.Arg) >= 0 {
			fail(k.Span, "keyword argument repeated: %s", k.Arg)
		}
		seen.add(k.Arg)
	}
}

// arguments pushes plain arguments, and returns the instruction that takes them.
func (u *unit) arguments(at emitter, args []syntax.Expr, keywords []*syntax.Keyword) bc.Op {
	u.exprs(args)
	if len(keywords) == 0 {
		return bc.Call
	}
	names := make([]string, len(keywords))
	for i, k := range keywords {
		u.expr(k.Value)
		names[i] = k.Arg
	}
	at.strings(names)
	return bc.CallKw
}

// callWith calls a callable whose first pushed arguments are on the stack already.
func (u *unit) callWith(at emitter, pushed int, args []syntax.Expr, keywords []*syntax.Keyword) {
	checkKeywords(keywords)
	if len(args)+2*len(keywords) <= maxOperands && !spreads(args, keywords) {
		at.arg(u.arguments(at, args, keywords), pushed+len(args)+len(keywords))
		return
	}
	if pushed == 0 && len(args) == 1 && isStarred(args[0]) {
		u.expr(args[0].(*syntax.Starred).Value)
	} else {
		u.collect(at, bc.BuildTuple, pushed, args)
	}
	if len(keywords) == 0 {
		at.op(bc.PushNull, bc.CallFunctionEx)
		return
	}
	at.mapping(mapping{
		merge: bc.DictMerge, maxRun: len(keywords), count: len(keywords),
		spreads: func(i int) bool { return keywords[i].Arg == "" },
		push: func(i int) {
			if name := keywords[i].Arg; name != "" {
				at.constant(name)
			}
			u.expr(keywords[i].Value)
		},
	})
	at.op(bc.CallFunctionEx)
}

// superAttribute compiles `super(...).name` so that it makes no super object,
// and reports whether e has that form.
func (u *unit) superAttribute(e *syntax.Attribute, asMethod bool) bool {
	call, ok := e.Value.(*syntax.Call)
	if !ok || e.Attr == "__class__" || !u.isPlainSuper(call) {
		return false
	}
	u.expr(call.Func)
	flags := len(call.Args) // the bit for two arguments is 2
	if flags == 0 {
		u.at(call.Span).load(scope.ClassCell).load(u.locals.items[0])
	}
	u.exprs(call.Args)
	if asMethod {
		flags |= 1
	}
	u.at(e.Span).arg(bc.LoadSuperAttr, u.nameIndex(e.Attr)<<2|flags)
	u.at(fromAttribute(e.Span, e)).op(bc.Nop)
	return true
}

func (u *unit) isPlainSuper(call *syntax.Call) bool {
	if !isName(call.Func, "super") || len(call.Keywords) > 0 || u.table.Top.Lookup("super").Binding != 0 {
		return false
	}
	if binding, _ := u.binding("super"); binding != scope.GlobalImplicit {
		return false
	}
	if len(call.Args) > 0 {
		return len(call.Args) == 2 && !spreads(call.Args, nil)
	}
	class, _ := u.binding(scope.ClassCell)
	return u.code.ArgCount > 0 && class == scope.Free
}

var reductions = map[string]int{"all": bc.CommonAll, "any": bc.CommonAny, "tuple": bc.CommonTuple}

// inlineReduction gives all, any and tuple of a generator expression a loop that
// runs if the callable on the stack is still the built-in, and goes on to end.
func (u *unit) inlineReduction(e *syntax.Call, end label) {
	name, ok := e.Func.(*syntax.Name)
	if !ok || len(e.Args) != 1 || len(e.Keywords) > 0 {
		return
	}
	generator, ok := e.Args[0].(*syntax.GeneratorExp)
	if !ok {
		return
	}
	builtin, ok := reductions[name.ID]
	if !ok || u.table.Of(generator, scope.Body).Coroutine {
		return
	}
	at, rebound := u.at(name.Span), u.newLabel()
	at.arg(bc.Copy, 1).arg(bc.LoadCommonConstant, builtin).op(bc.IsOp).jump(bc.PopJumpIfFalse, rebound).op(bc.PopTop)
	if builtin == bc.CommonTuple {
		u.inlineTuple(at, generator)
	} else {
		u.inlineQuantifier(at, generator, builtin == bc.CommonAny, end)
	}
	at.jump(bc.Jump, end)
	u.place(rebound)
}

func (u *unit) inlineTuple(at emitter, generator syntax.Expr) {
	at.op(bc.BuildList)
	u.expr(generator)
	next, exhausted := u.here(), u.newLabel()
	at.jump(bc.ForIter, exhausted).arg(bc.ListAppend, 2).jump(bc.Jump, next)
	u.place(exhausted)
	u.glue().op(bc.EndFor, bc.PopIter)
	at.arg(bc.CallIntrinsic1, bc.IntrinsicListToTuple)
}

// inlineQuantifier stops at the first item whose truth is decisive.
func (u *unit) inlineQuantifier(at emitter, generator syntax.Expr, decisive bool, end label) {
	u.expr(generator)
	next, exhausted := u.here(), u.newLabel()
	at.jump(bc.ForIter, exhausted).op(bc.ToBool).jump(popJumpIf(!decisive), next)
	at.op(bc.PopIter).constant(decisive).jump(bc.Jump, end)
	u.place(exhausted)
	u.glue().op(bc.EndFor, bc.PopIter)
	at.constant(!decisive)
}
