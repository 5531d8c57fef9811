package syntax

import (
	"math/big"
	"strconv"
	"strings"

	"github.com/gorgon-py/gorgon/internal/constant"
	"github.com/gorgon-py/gorgon/internal/numfmt"
	"github.com/gorgon-py/gorgon/internal/text"
)

// Unparse returns an expression's source, spelt as CPython spells a postponed
// annotation. It recurses as deep as the tree, which the caller has bounded.
func Unparse(e Expr) string {
	var u unparser
	u.expr(e, precTest)
	return u.String()
}

type unparser struct{ strings.Builder }

var (
	unarySpellings = [...]string{Invert: "~", Not: "not ", UAdd: "+", USub: "-"}
	cmpSpellings   = [...]string{
		Eq: " == ", NotEq: " != ", Lt: " < ", LtE: " <= ", Gt: " > ", GtE: " >= ",
		Is: " is ", IsNot: " is not ", In: " in ", NotIn: " not in ",
	}
)

func precedenceOf(e Expr) precedence {
	switch e := e.(type) {
	case *BoolOp:
		if e.Op == And {
			return precAnd
		}
		return precOr
	case *BinOp:
		return operators[e.Op].prec
	case *UnaryOp:
		if e.Op == Not {
			return precNot
		}
		return precFactor
	case *Lambda, *IfExp:
		return precTest
	case *NamedExpr:
		return precTuple
	case *Tuple:
		if len(e.Elts) > 0 {
			return precTuple
		}
	case *Compare:
		return precCompare
	case *Await:
		return precAwait
	}
	return precAtom
}

// expr writes e, in parentheses if it binds more loosely than its place needs.
func (u *unparser) expr(e Expr, place precedence) {
	own := precedenceOf(e)
	if own < place {
		u.WriteByte('(')
		defer u.WriteByte(')')
	}
	u.operation(e, own)
}

// part writes a prefix and an expression, unless that is nil.
func (u *unparser) part(prefix string, e Expr, place precedence) {
	if e != nil {
		u.WriteString(prefix)
		u.expr(e, place)
	}
}

func (u *unparser) list(open string, items []Expr, separator, closer string, place precedence) {
	u.WriteString(open)
	for i, e := range items {
		u.separate(i, separator)
		u.expr(e, place)
	}
	u.WriteString(closer)
}

func (u *unparser) separate(i int, separator string) {
	if i > 0 {
		u.WriteString(separator)
	}
}

func (u *unparser) operation(e Expr, own precedence) {
	switch e := e.(type) {
	case *BoolOp:
		u.list("", e.Values, [...]string{And: " and ", Or: " or "}[e.Op], "", own+1)
	case *BinOp:
		left, right := own, own+1
		if e.Op == Pow {
			left, right = right, left
		}
		u.expr(e.Left, left)
		u.part(" "+spellings[operators[e.Op].token]+" ", e.Right, right)
	case *UnaryOp:
		u.part(unarySpellings[e.Op], e.Operand, own)
	case *Lambda:
		u.lambda(e)
	case *IfExp:
		u.expr(e.Body, precOr)
		u.part(" if ", e.Test, precOr)
		u.part(" else ", e.OrElse, precTest)
	case *NamedExpr:
		u.expr(e.Target, precAtom)
		u.part(" := ", e.Value, precAtom)
	case *Compare:
		u.expr(e.Left, own+1)
		for i, op := range e.Ops {
			u.part(cmpSpellings[op], e.Comparators[i], own+1)
		}
	case *Await:
		u.part("await ", e.Value, precAtom)
	case *Yield:
		u.WriteString("(yield")
		u.part(" ", e.Value, precTest)
		u.WriteByte(')')
	case *YieldFrom:
		u.list("(yield from ", []Expr{e.Value}, "", ")", precTest)
	case *Starred:
		u.part("*", e.Value, precBitOr)
	case *Slice:
		u.part("", e.Lower, precTest)
		u.WriteByte(':')
		u.part("", e.Upper, precTest)
		u.part(":", e.Step, precTest)
	default:
		u.primary(e)
	}
}

func (u *unparser) primary(e Expr) {
	switch e := e.(type) {
	case *Name:
		u.WriteString(e.ID)
	case *Constant:
		u.WriteString(e.Kind)
		u.constant(e.Value)
	case *Attribute:
		u.expr(e.Value, precAtom)
		if c, ok := e.Value.(*Constant); ok {
			switch c.Value.(type) {
			case int64, *big.Int:
				u.WriteByte(' ')
			}
		}
		u.WriteString("." + e.Attr)
	case *Subscript:
		u.expr(e.Value, precAtom)
		u.list("[", []Expr{e.Slice}, "", "]", precTuple)
	case *Call:
		u.call(e)
	case *JoinedStr:
		u.fstring("f", e.Values)
	case *TemplateStr:
		u.fstring("t", e.Values)
	case *FormattedValue, *Interpolation:
		u.fstringParts([]Expr{e})
	default:
		u.display(e)
	}
}

func (u *unparser) display(e Expr) {
	switch e := e.(type) {
	case *Tuple:
		switch len(e.Elts) {
		case 0:
			u.WriteString("()")
		case 1:
			u.list("", e.Elts, "", ",", precTest)
		default:
			u.list("", e.Elts, ", ", "", precTest)
		}
	case *List:
		u.list("[", e.Elts, ", ", "]", precTest)
	case *Set:
		u.list("{", e.Elts, ", ", "}", precTest)
	case *Dict:
		u.dict(e)
	case *GeneratorExp:
		u.part("(", e.Elt, precTest)
		u.clauses(e.Generators, ')')
	case *ListComp:
		u.part("[", e.Elt, precTest)
		u.clauses(e.Generators, ']')
	case *SetComp:
		u.part("{", e.Elt, precTest)
		u.clauses(e.Generators, '}')
	case *DictComp:
		u.part("{", e.Key, precTest)
		u.part(": ", e.Value, precTest)
		u.clauses(e.Generators, '}')
	}
}

func (u *unparser) dict(d *Dict) {
	u.WriteByte('{')
	for i, key := range d.Keys {
		u.separate(i, ", ")
		if key == nil {
			u.part("**", d.Values[i], precBitOr)
			continue
		}
		u.expr(key, precTest)
		u.part(": ", d.Values[i], precTest)
	}
	u.WriteByte('}')
}

func (u *unparser) clauses(clauses []*Comprehension, closer byte) {
	for _, c := range clauses {
		if c.IsAsync {
			u.WriteString(" async")
		}
		u.part(" for ", c.Target, precTuple)
		u.part(" in ", c.Iter, precOr)
		for _, test := range c.Ifs {
			u.part(" if ", test, precOr)
		}
	}
	u.WriteByte(closer)
}

func (u *unparser) call(c *Call) {
	u.expr(c.Func, precAtom)
	if len(c.Args) == 1 && len(c.Keywords) == 0 {
		if g, ok := c.Args[0].(*GeneratorExp); ok {
			u.display(g)
			return
		}
	}
	u.list("(", c.Args, ", ", "", precTest)
	for i, k := range c.Keywords {
		u.separate(len(c.Args)+i, ", ")
		if k.Arg == "" {
			u.part("**", k.Value, precTest)
		} else {
			u.part(k.Arg+"=", k.Value, precTest)
		}
	}
	u.WriteByte(')')
}

func (u *unparser) lambda(e *Lambda) {
	a := e.Args
	positional := append(a.PosOnlyArgs[:len(a.PosOnlyArgs):len(a.PosOnlyArgs)], a.Args...)
	u.WriteString("lambda")
	if len(positional) > 0 {
		u.WriteByte(' ')
	}
	n := 0
	param := func(name string, value Expr) {
		u.separate(n, ", ")
		n++
		u.WriteString(name)
		u.part("=", value, precTest)
	}
	for i, arg := range positional {
		var value Expr
		if j := i - len(positional) + len(a.Defaults); j >= 0 {
			value = a.Defaults[j]
		}
		if param(arg.Arg, value); i+1 == len(a.PosOnlyArgs) {
			param("/", nil)
		}
	}
	if a.VarArg != nil {
		param("*"+a.VarArg.Arg, nil)
	} else if len(a.KwOnlyArgs) > 0 {
		param("*", nil)
	}
	for i, arg := range a.KwOnlyArgs {
		param(arg.Arg, a.KwDefaults[i])
	}
	if a.KwArg != nil {
		param("**"+a.KwArg.Arg, nil)
	}
	u.part(": ", e.Body, precTest)
}

// infinity is a literal that overflows, since `inf` is only a name.
const infinity = "1e309"

func (u *unparser) constant(v constant.Value) {
	switch v := v.(type) {
	case constant.Ellipsis:
		u.WriteString("...")
	case constant.None, bool:
		u.WriteString(describeConstant(v))
	case int64:
		u.WriteString(strconv.FormatInt(v, 10))
	case *big.Int:
		u.WriteString(v.String())
	case float64:
		u.WriteString(strings.ReplaceAll(numfmt.FloatRepr(v), "inf", infinity))
	case complex128:
		u.WriteString(strings.ReplaceAll(numfmt.ComplexRepr(v), "inf", infinity))
	case string:
		u.WriteString(text.Repr(v))
	case constant.Bytes:
		u.WriteString(text.BytesRepr(string(v)))
	case constant.Tuple:
		if len(v) == 1 {
			u.constants("(", v, ",)")
		} else {
			u.constants("(", v, ")")
		}
	case constant.FrozenSet:
		if len(v) == 0 {
			u.WriteString("frozenset()")
		} else {
			u.constants("frozenset({", v, "})")
		}
	}
}

func (u *unparser) constants(open string, items []constant.Value, closer string) {
	u.WriteString(open)
	for i, v := range items {
		u.separate(i, ", ")
		u.constant(v)
	}
	u.WriteString(closer)
}

func (u *unparser) fstring(prefix string, parts []Expr) {
	var body unparser
	body.fstringParts(parts)
	u.WriteString(prefix + text.Repr(body.String()))
}

var braceDoubler = strings.NewReplacer("{", "{{", "}", "}}")

func (u *unparser) fstringParts(parts []Expr) {
	for _, part := range parts {
		switch part := part.(type) {
		case *Constant:
			s, _ := part.Value.(string)
			u.WriteString(braceDoubler.Replace(s))
		case *JoinedStr:
			u.fstringParts(part.Values)
		case *TemplateStr:
			u.fstringParts(part.Values)
		case *FormattedValue:
			var value unparser
			value.expr(part.Value, precOr)
			u.field(value.String(), part.Conversion, part.FormatSpec)
		case *Interpolation:
			source, _ := part.Str.(string)
			u.field(source, part.Conversion, part.FormatSpec)
		}
	}
}

func (u *unparser) field(source string, conversion int, spec Expr) {
	u.WriteByte('{')
	if strings.HasPrefix(source, "{") {
		u.WriteByte(' ')
	}
	u.WriteString(source)
	if conversion >= 0 {
		u.WriteString("!" + string(rune(conversion)))
	}
	if spec != nil {
		u.WriteByte(':')
		u.fstringParts([]Expr{spec})
	}
	u.WriteByte('}')
}
