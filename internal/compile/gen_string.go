package compile

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"sync"

	bc "github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/syntax"
)

func (u *unit) joinedStr(at emitter, parts []syntax.Expr) {
	if len(parts) > maxOperands {
		at.constant("").method("join")
		u.collect(at, bc.BuildList, 0, parts)
		at.arg(bc.Call, 1)
		return
	}
	if u.exprs(parts); len(parts) == 0 {
		at.constant("")
	} else if len(parts) > 1 {
		at.arg(bc.BuildString, len(parts))
	}
}

// conversion returns ConvertValue's argument for a field, or zero.
func conversion(letter int) int {
	switch letter {
	case -1:
		return 0
	case 's':
		return bc.ConvertStr
	case 'r':
		return bc.ConvertRepr
	case 'a':
		return bc.ConvertASCII
	}
	panic(failure{&syntax.Error{Class: syntax.SystemError, Msg: fmt.Sprintf("Unrecognized conversion character %d", letter)}})
}

func (u *unit) formattedValue(e *syntax.FormattedValue) {
	at := u.at(e.Span)
	u.expr(e.Value)
	if kind := conversion(e.Conversion); kind != 0 {
		at.arg(bc.ConvertValue, kind)
	}
	if u.optional(e.FormatSpec) > 0 {
		at.op(bc.FormatWithSpec)
	} else {
		at.op(bc.FormatSimple)
	}
}

// template pushes one more string than it has interpolations, then those.
func (u *unit) template(e *syntax.TemplateStr) {
	at := u.at(e.Span)
	var fields []syntax.Expr
	texts := 0
	pad := func() {
		if texts == len(fields) {
			at.constant("")
			texts++
		}
	}
	for _, part := range e.Values {
		if _, ok := part.(*syntax.Interpolation); ok {
			pad()
			fields = append(fields, part)
			continue
		}
		// Only a tree that was built by hand has neighbouring strings.
		if u.expr(part); texts > len(fields) {
			at.arg(bc.BuildString, 2)
		} else {
			texts++
		}
	}
	pad()
	at.arg(bc.BuildTuple, texts)
	u.exprs(fields)
	at.arg(bc.BuildTuple, len(fields)).op(bc.BuildTemplate)
}

func (u *unit) interpolation(e *syntax.Interpolation) {
	u.expr(e.Value)
	u.at(e.Span).constant(e.Str).arg(bc.BuildInterpolation, conversion(e.Conversion)<<2|2|u.optional(e.FormatSpec))
}

// stringDirective matches what follows the % of a directive that formats a string:
// its flags, width, precision and conversion.
var stringDirective = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([-+ #0]*)([1-9]\d?)?(?:(\.)(\d{0,2}))?([sra])`)
})

// percentFormat rewrites `"%s and %r" % (a, b)` as the parts of an f-string. It
// returns nil for anything else.
func percentFormat(e *syntax.BinOp) []syntax.Expr {
	format, isLiteral := stringLiteral(e.Left)
	tuple, isTuple := e.Right.(*syntax.Tuple)
	if e.Op != syntax.Mod || !isLiteral || !isTuple || spreads(tuple.Elts, nil) {
		return nil
	}
	parts := []syntax.Expr{}
	for args := tuple.Elts; ; args = args[1:] {
		text, rest, found := cutDirective(format)
		if text != "" {
			parts = append(parts, &syntax.Constant{Span: nowhere, Value: text})
		}
		if !found && len(args) == 0 {
			return parts
		}
		match := stringDirective().FindStringSubmatch(rest)
		if match == nil || len(args) == 0 {
			return nil
		}
		parts = append(parts, directiveField(match, args[0]))
		format = rest[len(match[0]):]
	}
}

// cutDirective splits a format around its first % that is not doubled.
func cutDirective(format string) (text, rest string, found bool) {
	var out strings.Builder
	for {
		text, rest, found = strings.Cut(format, "%")
		if out.WriteString(text); !strings.HasPrefix(rest, "%") {
			return out.String(), rest, found
		}
		out.WriteByte('%')
		format = rest[1:]
	}
}

func directiveField(match []string, value syntax.Expr) syntax.Expr {
	flags, spec, point, precision, letter := match[1], match[2], match[3], match[4], match[5]
	if spec != "" && !strings.Contains(flags, "-") {
		spec = ">" + spec
	}
	if point != "" {
		spec += point + cmp.Or(strings.TrimLeft(precision, "0"), "0")
	}
	field := &syntax.FormattedValue{Span: value.Pos(), Value: value, Conversion: int(letter[0])}
	if spec != "" {
		field.FormatSpec = &syntax.Constant{Span: nowhere, Value: spec}
	}
	return field
}
