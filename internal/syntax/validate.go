package syntax

import (
	"fmt"
	"math/big"
	"reflect"
	"slices"

	"github.com/gorgon-py/gorgon/internal/constant"
)

// Validate checks that a tree which the parser didn't build is one that the
// compiler can trust. Required fields must be set, and the depth bounded.
func Validate(root Root) error {
	_, err := catch(func() { validate(reflect.ValueOf(root), Load) })
	return err
}

func invalidIf(wrong bool, format string, args ...any) {
	if wrong {
		panic(abort{&Error{Class: ValueError, Msg: fmt.Sprintf(format, args...)}})
	}
}

func needName(e Expr, msg string) {
	if _, ok := e.(*Name); !ok {
		panic(abort{&Error{Class: TypeError, Msg: msg}})
	}
}

// validate checks a node that is used in a context, and everything below it.
func validate(node reflect.Value, ctx Context) {
	kind, value := Nodes().Concrete[node.Type()], node.Interface()
	if n, ok := value.(Node); ok {
		validateSpan(n.Pos())
	}
	switch n := value.(type) {
	case Expr:
		validateContext(kind, node.Elem(), ctx)
		validateExpr(n)
	case Stmt:
		validateStmt(n)
	case Pattern:
		validatePattern(n)
	}
	fields := kind.Fields
	if n := len(fields) - 1; n > 0 && fields[n].Name == "generators" {
		fields = slices.Concat(fields[n:], fields[:n]) // They run first.
	}
	for _, f := range fields {
		validateField(kind, f, node.Elem().Field(f.Index), fieldContext(kind, f, ctx))
	}
	validatePart(value)
}

func validateSpan(s Span) {
	if 0 <= s.Line && 0 <= s.Col && (s.Line < s.EndLine || s.Line == s.EndLine && s.Col <= s.EndCol) {
		return // before the messages' arguments are boxed
	}
	invalidIf(s.Line > s.EndLine, "AST node line range (%d, %d) is not valid", s.Line, s.EndLine)
	invalidIf(s.Line < 0 && s.EndLine != s.Line || s.Col < 0 && s.Col != s.EndCol,
		"AST node column range (%d, %d) for line range (%d, %d) is not valid", s.Col, s.EndCol, s.Line, s.EndLine)
	invalidIf(s.Line == s.EndLine && s.Col > s.EndCol, "line %d, column %d-%d is not a valid range", s.Line, s.Col, s.EndCol)
}

// anyContext stands for a place where the compiler ignores a name's context.
const anyContext = Del + 1

func validateContext(kind *Kind, node reflect.Value, want Context) {
	got := Load
	if kind.Context != 0 {
		got = Context(node.Field(kind.Context).Uint())
	}
	if want == anyContext || got == want {
		return
	}
	names := Nodes().Declared[reflect.TypeFor[Context]()].Variants
	invalidIf(kind.Context == 0, "expression which can't be assigned to in %s context", names[want].Name)
	invalidIf(true, "expression must have %s context but has %s instead", names[want].Name, names[got].Name)
}

func fieldContext(kind *Kind, f Field, outer Context) Context {
	switch {
	case kind.Name == "Delete":
		return Del
	case kind.Name == "NamedExpr" && f.Name == "target":
		return anyContext
	case f.Name == "target" || f.Name == "targets" || f.Name == "optional_vars" || kind.Name == "TypeAlias" && f.Name == "name":
		return Store
	case kind.Name == "List" || kind.Name == "Tuple" || kind.Name == "Starred":
		return outer
	}
	return Load
}

func validateField(kind *Kind, f Field, v reflect.Value, ctx Context) {
	if !f.List {
		validateChild(v, ctx)
		return
	}
	if kind.Base == nil || kind.Base.Name != "mod" {
		required := slices.Contains([]string{"body", "targets", "items", "names", "cases"}, f.Name)
		invalidIf(required && v.Len() == 0, "empty %s on %s", f.Name, kind.Name)
	}
	for i := range v.Len() {
		if item := v.Index(i); f.Kind != nil && item.Kind() != reflect.Uint8 {
			invalidIf(item.IsNil() && !f.Optional, "None disallowed in %s list", listName(f.TypeName))
			validateChild(item, ctx)
		}
	}
}

func listName(typeName string) string {
	switch typeName {
	case "stmt":
		return "statement"
	case "expr":
		return "expression"
	}
	return typeName
}

func validateChild(v reflect.Value, ctx Context) {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	if v.Kind() == reflect.Pointer && !v.IsNil() && Nodes().Concrete[v.Type()] != nil {
		validate(v, ctx)
	}
}

func validateName(name string) {
	invalidIf(name == "None" || name == "True" || name == "False", "identifier field can't represent '%s' constant", name)
}

func validateConversion(conversion int) {
	if !slices.Contains([]int{-1, 's', 'r', 'a'}, conversion) {
		panic(abort{&Error{Class: SystemError, Msg: fmt.Sprintf("Unrecognized conversion character %d", conversion)}})
	}
}

func validateExpr(e Expr) {
	const noClauses = "comprehension with no generators"
	switch e := e.(type) {
	case *Name:
		validateName(e.ID)
	case *BoolOp:
		invalidIf(len(e.Values) < 2, "BoolOp with less than 2 values")
	case *Dict:
		invalidIf(len(e.Keys) != len(e.Values), "Dict doesn't have the same number of keys as values")
	case *Compare:
		invalidIf(len(e.Comparators) == 0, "Compare with no comparators")
		invalidIf(len(e.Comparators) != len(e.Ops), "Compare has a different number of comparators and operands")
	case *NamedExpr:
		needName(e.Target, "NamedExpr target must be a Name")
	case *ListComp:
		invalidIf(len(e.Generators) == 0, noClauses)
	case *SetComp:
		invalidIf(len(e.Generators) == 0, noClauses)
	case *DictComp:
		invalidIf(len(e.Generators) == 0, noClauses)
	case *GeneratorExp:
		invalidIf(len(e.Generators) == 0, noClauses)
	case *FormattedValue:
		validateConversion(e.Conversion)
	case *Interpolation:
		validateConversion(e.Conversion)
	}
}

func validateStmt(s Stmt) {
	switch s := s.(type) {
	case *AnnAssign:
		if s.Simple {
			needName(s.Target, "AnnAssign with simple non-Name target")
		}
	case *TypeAlias:
		needName(s.Name, "TypeAlias with non-Name name")
	case *Raise:
		invalidIf(s.Exc == nil && s.Cause != nil, "Raise with cause but no exception")
	case *ImportFrom:
		invalidIf(s.Level < 0, "Negative ImportFrom level")
	case *Try:
		validateTry(s, "Try")
	case *TryStar:
		validateTry((*Try)(s), "TryStar")
	}
}

func validateTry(s *Try, name string) {
	invalidIf(len(s.Body) == 0, "empty body on %s", name)
	invalidIf(len(s.Handlers) == 0 && len(s.FinalBody) == 0, "%s has neither except handlers nor finalbody", name)
	invalidIf(len(s.Handlers) == 0 && len(s.OrElse) > 0, "%s has orelse but no except handlers", name)
}

func validatePart(node any) {
	switch n := node.(type) {
	case *Arguments:
		invalidIf(len(n.Defaults) > len(n.PosOnlyArgs)+len(n.Args), "more positional defaults than args on arguments")
		invalidIf(len(n.KwDefaults) != len(n.KwOnlyArgs), "length of kwonlyargs is not the same as kw_defaults on arguments")
	case *MatchCase:
		validateNoStar(n.Pattern)
	case *TypeVar:
		validateName(n.Name)
	case *ParamSpec:
		validateName(n.Name)
	case *TypeVarTuple:
		validateName(n.Name)
	}
}

func validateNoStar(patterns ...Pattern) {
	invalidIf(slices.ContainsFunc(patterns, isStarPattern), "can't use MatchStar here")
}

func validateCapture(name string) {
	invalidIf(name == "_", "can't capture name '_' in patterns")
	validateName(name)
}

func validatePattern(pat Pattern) {
	switch pat := pat.(type) {
	case *MatchValue:
		validatePatternValue(pat.Value)
	case *MatchSingleton:
		invalidIf(!isSingleton(pat.Value), "MatchSingleton can only contain None, True and False")
	case *MatchMapping:
		invalidIf(len(pat.Keys) != len(pat.Patterns), "MatchMapping doesn't have the same number of keys as patterns")
		validateCapture(pat.Rest)
		for _, key := range pat.Keys {
			if c, ok := key.(*Constant); !ok || !isSingleton(c.Value) {
				validatePatternValue(key)
			}
		}
		validateNoStar(pat.Patterns...)
	case *MatchClass:
		validateClassPattern(pat)
	case *MatchStar:
		validateCapture(pat.Name)
	case *MatchAs:
		validateCapture(pat.Name)
		invalidIf(pat.Pattern != nil && pat.Name == "", "MatchAs must specify a target name if a pattern is given")
		validateNoStar(pat.Pattern)
	case *MatchOr:
		invalidIf(len(pat.Patterns) < 2, "MatchOr requires at least 2 patterns")
		validateNoStar(pat.Patterns...)
	}
}

func validateClassPattern(pat *MatchClass) {
	invalidIf(len(pat.KwdAttrs) != len(pat.KwdPatterns), "MatchClass doesn't have the same number of keyword attributes as patterns")
	cls := pat.Cls
	for a, ok := cls.(*Attribute); ok; a, ok = cls.(*Attribute) {
		cls = a.Value
	}
	_, named := cls.(*Name)
	invalidIf(!named, "MatchClass cls field can only contain Name or Attribute nodes.")
	for _, name := range pat.KwdAttrs {
		validateName(name)
	}
	validateNoStar(pat.Patterns...)
	validateNoStar(pat.KwdPatterns...)
}

func isSingleton(v constant.Value) bool {
	switch v.(type) {
	case constant.None, bool:
		return true
	}
	return false
}

func validatePatternValue(e Expr) {
	valid := false
	switch e := e.(type) {
	case *Constant:
		switch e.Value.(type) {
		case string, constant.Bytes:
		default:
			invalidIf(!isReal(e) && !isImaginary(e), "unexpected constant inside of a literal pattern")
		}
		return
	case *Attribute, *JoinedStr, *TemplateStr:
		return
	case *UnaryOp:
		valid = e.Op == USub && (isReal(e.Operand) || isImaginary(e.Operand))
	case *BinOp:
		left := e.Left
		if u, ok := left.(*UnaryOp); ok && u.Op == USub {
			left = u.Operand
		}
		valid = (e.Op == Add || e.Op == Sub) && isReal(left) && isImaginary(e.Right)
	}
	invalidIf(!valid, "patterns may only match literals and attribute lookups")
}

func isReal(e Expr) bool {
	if c, ok := e.(*Constant); ok {
		switch c.Value.(type) {
		case int64, *big.Int, float64:
			return true
		}
	}
	return false
}

func isImaginary(e Expr) bool {
	c, ok := e.(*Constant)
	if ok {
		_, ok = c.Value.(complex128)
	}
	return ok
}
