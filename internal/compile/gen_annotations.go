package compile

import (
	bc "github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/scope"
	"github.com/gorgon-py/gorgon/internal/syntax"
)

// The formats of annotationlib that compiled code supports.
const (
	formatValue                = 1
	formatValueWithFakeGlobals = 2
)

// deferredAnnotation is a variable's annotation, kept for __annotate__ (PEP 649).
type deferredAnnotation struct {
	*syntax.AnnAssign
	// A conditional one counts only if its statement has added ticket to
	// __conditional_annotations__.
	conditional bool
	ticket      int
}

// lazyChild returns code that takes a format and returns what value pushes.
func (u *unit) lazyChild(s *scope.Scope, span syntax.Span, value func(*unit)) *bc.Code {
	return u.child(s, s.Name, span.Line, func(u *unit) {
		u.code.ArgCount, u.code.PosOnlyArgCount = 1, 1
		at, supported := u.at(span), u.newLabel()
		at.arg(bc.LoadFast, 0).int(formatValueWithFakeGlobals).compare(bc.CmpGt).jump(bc.PopJumpIfFalse, supported)
		at.arg(bc.LoadCommonConstant, bc.CommonNotImplementedError).arg(bc.RaiseVarargs, 1)
		u.place(supported)
		value(u)
		at.op(bc.ReturnValue)
	})
}

// annotateFunction pushes an __annotate__ function.
func (u *unit) annotateFunction(at emitter, s *scope.Scope, value func(*unit)) {
	code := u.lazyChild(s, at.span, value)
	// The parameter had a name that no annotation could mention.
	code.LocalsPlusNames[0] = "format"
	at.function(code, 0)
}

// annotationValue evaluates e, in which `*Ts` stands for the only item of Ts.
func (u *unit) annotationValue(e syntax.Expr, span syntax.Span) {
	if starred, ok := e.(*syntax.Starred); ok {
		u.expr(starred.Value)
		u.at(span).arg(bc.UnpackSequence, 1)
	} else {
		u.expr(e)
	}
}

func (u *unit) annotationText(e syntax.Expr) { u.at(e.Pos()).constant(syntax.Unparse(e)) }

// signatureAnnotations pushes f's __annotate__, if any, and returns its attribute.
func (u *unit) signatureAnnotations(f *syntax.FunctionDef) int {
	s := u.table.Of(f, scope.Signature)
	if !s.HasAnnotations {
		return 0
	}
	u.annotateFunction(u.at(f.Span), s, func(u *unit) {
		at, count, a := u.at(f.Span), 0, f.Args
		result := &syntax.Arg{Arg: "return", Annotation: f.Returns}
		for _, group := range [...][]*syntax.Arg{a.Args, a.PosOnlyArgs, {a.VarArg}, a.KwOnlyArgs, {a.KwArg, result}} {
			for _, arg := range group {
				if arg == nil || arg.Annotation == nil {
					continue
				}
				count++
				at.constant(u.scope.Mangle(arg.Arg))
				if u.stringAnnotations() {
					u.annotationText(arg.Annotation)
				} else {
					u.annotationValue(arg.Annotation, f.Span)
				}
			}
		}
		at.arg(bc.BuildMap, count)
	})
	return bc.FuncAnnotate
}

func (u *unit) annAssign(s *syntax.AnnAssign) {
	if s.Value != nil {
		u.expr(s.Value)
		u.expr(s.Target)
	} else {
		u.evaluateTargetParts(s.Target)
	}
	name, ok := s.Target.(*syntax.Name)
	switch {
	case !ok || !s.Simple || u.scope.IsFunction():
	case u.stringAnnotations():
		u.annotationText(s.Annotation)
		u.at(s.Span).named(bc.LoadName, "__annotations__").constant(u.scope.Mangle(name.ID)).op(bc.StoreSubscr)
	default:
		u.deferAnnotation(s)
	}
}

// evaluateTargetParts evaluates what an assignment to target would, and drops it.
func (u *unit) evaluateTargetParts(target syntax.Expr) {
	switch target := target.(type) {
	case *syntax.Attribute:
		u.discard(target.Value)
	case *syntax.Subscript:
		u.discard(target.Value)
		u.discardIndex(target.Slice)
	}
}

func (u *unit) discard(list ...syntax.Expr) {
	for _, e := range list {
		if e != nil {
			u.expr(e)
			u.at(e.Pos()).op(bc.PopTop)
		}
	}
}

func (u *unit) discardIndex(e syntax.Expr) {
	switch e := e.(type) {
	case *syntax.Slice:
		u.discard(e.Lower, e.Upper, e.Step)
	case *syntax.Tuple:
		for _, item := range e.Elts {
			u.discardIndex(item)
		}
	default:
		u.discard(e)
	}
}

func (u *unit) deferAnnotation(s *syntax.AnnAssign) {
	d := deferredAnnotation{AnnAssign: s, conditional: u.scope.Kind == scope.Module || u.conditional}
	if n := len(u.annotations); n > 0 {
		last := u.annotations[n-1]
		if d.ticket = last.ticket; last.conditional {
			d.ticket++
		}
	}
	u.annotations = append(u.annotations, d)
	if !d.conditional {
		return
	}
	at := u.at(s.Span)
	if u.scope.Kind == scope.Class {
		at.arg(bc.LoadDeref, u.cellIndex(scope.ConditionalsCell))
	} else {
		at.named(bc.LoadName, scope.ConditionalsCell)
	}
	at.int(d.ticket).arg(bc.SetAdd, 1).op(bc.PopTop)
}

// variableAnnotations defines the function that evaluates the deferred annotations.
func (u *unit) variableAnnotations(at emitter, name string) {
	if len(u.annotations) == 0 {
		return
	}
	u.annotateFunction(at, u.scope.Annotations, func(inner *unit) {
		inner.at(at.span).op(bc.BuildMap)
		for _, d := range u.annotations {
			inner.storeAnnotation(d, at.span)
		}
	})
	at.store(name)
}

func (u *unit) storeAnnotation(d deferredAnnotation, owner syntax.Span) {
	at, skip := u.at(d.Span), u.newLabel()
	if d.conditional {
		at.int(d.ticket)
		if u.scope.SeesClass {
			at.arg(bc.LoadDeref, u.freeIndex(scope.ConditionalsCell))
		} else {
			at.load(scope.ConditionalsCell)
		}
		at.op(bc.ContainsOp).jump(bc.PopJumpIfFalse, skip)
	}
	u.expr(d.Annotation)
	at.arg(bc.Copy, 2).constant(u.scope.Mangle(d.Target.(*syntax.Name).ID))
	u.at(owner).op(bc.StoreSubscr)
	u.place(skip)
}
