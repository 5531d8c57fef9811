package compile

import (
	"slices"

	bc "github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/scope"
	"github.com/gorgon-py/gorgon/internal/syntax"
)

func (c *compiler) module(root syntax.Root) *bc.Code {
	u := c.newUnit(nil, c.table.Top, "<module>", 1)
	if e, ok := root.(*syntax.Expression); ok {
		u.expr(e.Body)
		u.glue().op(bc.ReturnValue)
		return u.finish()
	}
	body, at := topLevel(root), u.at(lineStart(1))
	if len(body) > 0 {
		at.span = body[0].Pos()
	}
	if u.scope.HasConditionalsCell {
		at.op(bc.BuildSet).named(bc.StoreName, scope.ConditionalsCell)
	}
	u.namespaceBody(at, body)
	// A module's __annotate__ has to exist while the module is still running.
	end := len(u.instrs)
	u.variableAnnotations(at, "__annotate__")
	u.moveToStart(end)
	u.glue().returnNone()
	return u.finish()
}

// moveToStart moves the instructions from index on, which must not jump, to just
// after the unit's first one.
func (u *unit) moveToStart(index int) {
	moved := slices.Clone(u.instrs[index:])
	u.instrs = slices.Insert(u.instrs[:index], 1, moved...)
	for i := range u.labels {
		u.labels[i] += len(moved)
	}
}

// namespaceBody compiles the statements of a module or class.
func (u *unit) namespaceBody(at emitter, body []syntax.Stmt) {
	if u.stringAnnotations() && u.scope.HasAnnotations {
		at.op(bc.SetupAnnotations)
	}
	if !u.printsExpressions() {
		var doc *syntax.Constant
		if doc, body = u.splitDocstring(body); doc != nil {
			u.at(doc.Span).constant(doc.Value)
			u.glue().store("__doc__")
		}
	}
	u.stmts(body)
}

func (u *unit) printsExpressions() bool { return u.interactive && u.parent == nil }

// decorated defines a name as what define leaves on the stack, decorated.
func (u *unit) decorated(at emitter, name string, decorators []syntax.Expr, define func(firstLine int32)) {
	u.exprs(decorators)
	if len(decorators) > 0 {
		define(decorators[0].Pos().Line)
	} else {
		define(at.span.Line)
	}
	for _, d := range slices.Backward(decorators) {
		u.at(d.Pos()).op(bc.Call)
	}
	at.store(name)
}

func (u *unit) functionDef(f *syntax.FunctionDef) {
	at := u.at(f.Span)
	u.decorated(at, f.Name, f.DecoratorList, func(line int32) {
		defaults := u.defaults(at, f.Args)
		if len(f.TypeParams) > 0 {
			u.genericFunction(f, line, defaults)
		} else {
			u.plainFunction(f, line, defaults)
		}
	})
}

// defaults pushes a function's default values and returns their attributes.
func (u *unit) defaults(at emitter, args *syntax.Arguments) (attributes int) {
	if len(args.Defaults) > 0 {
		u.exprs(args.Defaults)
		at.arg(bc.BuildTuple, len(args.Defaults))
		attributes |= bc.FuncDefaults
	}
	count := 0
	for i, value := range args.KwDefaults {
		if value != nil {
			at.constant(u.scope.Mangle(args.KwOnlyArgs[i].Arg))
			u.expr(value)
			count++
		}
	}
	if count > 0 {
		at.arg(bc.BuildMap, count)
		attributes |= bc.FuncKwDefaults
	}
	return attributes
}

func (u *unit) plainFunction(f *syntax.FunctionDef, line int32, attributes int) {
	attributes |= u.signatureAnnotations(f)
	code := u.child(u.table.Of(f, scope.Body), f.Name, line, func(u *unit) {
		u.parameters(f.Args)
		doc, body := u.splitDocstring(f.Body)
		if doc != nil {
			u.consts.add(doc.Value)
			u.code.Flags |= bc.FlagHasDocstring
		}
		u.functionBody(func() { u.stmts(body) })
	})
	u.at(f.Span).function(code, attributes)
}

func (u *unit) parameters(args *syntax.Arguments) {
	u.code.PosOnlyArgCount = len(args.PosOnlyArgs)
	u.code.ArgCount = len(args.PosOnlyArgs) + len(args.Args)
	u.code.KwOnlyArgCount = len(args.KwOnlyArgs)
	if args.VarArg != nil {
		u.code.Flags |= bc.FlagVarArgs
	}
	if args.KwArg != nil {
		u.code.Flags |= bc.FlagVarKeywords
	}
}

// functionBody compiles a body that returns None at its end. A StopIteration
// that escapes from a generator or coroutine becomes a RuntimeError (PEP 479).
func (u *unit) functionBody(body func()) {
	if u.code.Flags&bc.FlagsResumable == 0 {
		body()
		u.glue().returnNone()
		return
	}
	escaped, resume := u.newLabel(), u.instrs[0]
	u.instrs = u.instrs[:0]
	u.glue().jump(bc.SetupCleanup, escaped)
	u.instrs = append(u.instrs, resume)
	u.within(enclosure{kind: inert}, body)
	u.glue().returnNone()
	u.place(escaped)
	u.glue().arg(bc.CallIntrinsic1, bc.IntrinsicStopIterationError).arg(bc.Reraise, 1)
}

func (u *unit) lambda(e *syntax.Lambda) {
	at := u.at(e.Span)
	defaults := u.defaults(at, e.Args)
	at.function(u.child(u.table.Of(e, scope.Body), "<lambda>", e.Line, func(u *unit) {
		u.parameters(e.Args)
		u.expr(e.Body)
		u.at(e.Body.Pos()).op(bc.ReturnValue)
		if !u.scope.Generator {
			u.consts.add(none) // co_consts has it if it has nothing else
		}
	}), defaults)
}

func (u *unit) classDef(def *syntax.ClassDef) {
	at := u.at(def.Span)
	u.decorated(at, def.Name, def.DecoratorList, func(line int32) {
		if len(def.TypeParams) > 0 {
			u.genericClass(def, line)
		} else {
			u.buildClass(def, line)
			u.callWith(at, 2, def.Bases, def.Keywords)
		}
	})
}

// buildClass pushes __build_class__ and its first two arguments.
func (u *unit) buildClass(def *syntax.ClassDef, line int32) {
	code := u.child(u.table.Of(def, scope.Body), def.Name, line, func(u *unit) {
		at := u.at(lineStart(line))
		u.classPrologue(at, len(def.TypeParams) > 0)
		u.namespaceBody(at, def.Body)
		u.variableAnnotations(at, "__annotate_func__")
		u.classEpilogue()
	})
	u.at(def.Span).op(bc.LoadBuildClass, bc.PushNull).function(code, 0).constant(def.Name)
}

func (u *unit) classPrologue(at emitter, generic bool) {
	at.named(bc.LoadName, "__name__").store("__module__")
	at.constant(u.code.QualName).store("__qualname__")
	at.int(u.code.FirstLine).store("__firstlineno__")
	if generic {
		at.load(scope.TypeParamsVar).store("__type_params__")
	}
	if u.scope.HasClassDictCell {
		at.op(bc.LoadLocals).arg(bc.StoreDeref, u.cellIndex(scope.ClassDictCell))
	}
	if u.scope.HasConditionalsCell {
		at.op(bc.BuildSet).arg(bc.StoreDeref, u.cellIndex(scope.ConditionalsCell))
	}
}

func (u *unit) classEpilogue() {
	at := u.glue()
	at.strings(slices.Sorted(slices.Values(u.staticAttributes.items))).store("__static_attributes__")
	if u.scope.HasClassDictCell {
		at.arg(bc.LoadClosure, u.cellIndex(scope.ClassDictCell)).store("__classdictcell__")
	}
	if !u.scope.HasClassCell {
		at.returnNone()
		return
	}
	at.arg(bc.LoadClosure, u.cellIndex(scope.ClassCell)).arg(bc.Copy, 1).store("__classcell__").op(bc.ReturnValue)
}

// noteStaticAttribute tells the enclosing class of an assignment to self.name.
func (u *unit) noteStaticAttribute(target *syntax.Attribute) {
	if !isName(target.Value, "self") {
		return
	}
	for outer := u.parent; outer != nil; outer = outer.parent {
		if outer.scope.Kind == scope.Class {
			outer.staticAttributes.add(target.Attr)
			return
		}
	}
}

func isName(e syntax.Expr, id string) bool {
	name, ok := e.(*syntax.Name)
	return ok && name.ID == id
}
