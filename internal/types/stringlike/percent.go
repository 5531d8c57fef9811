package stringlike

import (
	"math"
	"strings"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/text"
)

// percentOperator returns the % of one of the three types.
func percentOperator(typ *object.Type) object.BinaryFunc {
	return func(t *object.Thread, template, args object.Value) (object.Value, error) {
		if !template.Is(typ) && !typ.Accepts(template) {
			return object.NotImplemented, nil
		}
		var p percentFormatter
		if typ == object.StrType {
			p.kind, p.template = text.Str, asStr(template).String()
		} else {
			p.kind, p.template = text.Bytes, snapshot(t, template)
		}
		p.setArguments(args)
		out, err := p.expand(t, make([]byte, 0, shortResult))
		if err != nil {
			return object.Nil, formatError(err)
		}
		like := subject{kind: p.kind, mutable: typ == object.ByteArrayType}
		return like.derived(t, text.View(out)), nil
	}
}

// A percentFormatter fills in a % template.
type percentFormatter struct {
	text.Directive
	kind     text.Kind
	template string
	// The arguments not yet used are single, unless it is Nil, or pending.
	single  object.Value
	pending []object.Value
	mapping object.Value // or Nil
}

func (p *percentFormatter) setArguments(args object.Value) {
	if tuple, ok := object.AsTuple(args); ok {
		p.pending = tuple.Items()
		return
	}
	p.single = args
	if args.Type().Slots().GetItem != nil && !object.IsStr(args) {
		if _, typeName := byteString(args); p.kind != text.Bytes || typeName == "" {
			p.mapping = args
		}
	}
}

func (p *percentFormatter) next() (v object.Value, err error) {
	switch {
	case !p.single.IsNil():
		v, p.single = p.single, object.Nil
	case len(p.pending) > 0:
		v, p.pending = p.pending[0], p.pending[1:]
	default:
		err = object.TypeError.Errorf("not enough arguments for format string")
	}
	return v, err
}

func (p *percentFormatter) expand(t *object.Thread, out []byte) (_ []byte, err error) {
	for rest := p.template; ; {
		i := text.Until(rest, '%')
		if i == len(rest) {
			return append(out, rest...), p.checkAllUsed()
		}
		out, rest = append(out, rest[:i]...), rest[i+1:]
		if strings.HasPrefix(rest, "%") {
			out, rest = append(out, '%'), rest[1:]
			continue
		}
		if rest != "" && (rest[0] == 's' || rest[0] == 'd') {
			p.Directive, rest = text.Directive{Width: text.Absent, Precision: text.Absent, Verb: rune(rest[0])}, rest[1:]
		} else if rest, err = p.readDirective(t, rest); err != nil {
			return nil, err
		}
		if out, err = p.appendArgument(t, out, rest); err != nil {
			return nil, err
		}
	}
}

func (p *percentFormatter) checkAllUsed() error {
	if !p.mapping.IsNil() || p.single.IsNil() && len(p.pending) == 0 {
		return nil
	}
	if p.kind == text.Bytes {
		return object.TypeError.Errorf("not all arguments converted during bytes formatting")
	}
	return object.TypeError.Errorf("not all arguments converted during string formatting")
}

// readDirective reads what follows a %, and the arguments for its stars.
func (p *percentFormatter) readDirective(t *object.Thread, s string) (rest string, err error) {
	if strings.HasPrefix(s, "(") {
		if s, err = p.selectByKey(t, s); err != nil {
			return "", err
		}
	}
	rest, malformed := p.kind.ParseDirective(&p.Directive, s)
	if p.Width == text.Star {
		if p.Width, err = p.star(math.MaxInt, "ssize_t"); p.Width < 0 {
			p.Width, p.LeftAlign = -p.Width, true
		}
	}
	if p.Precision == text.Star && err == nil {
		p.Precision, err = p.star(math.MaxInt32, "int")
		p.Precision = max(p.Precision, 0)
	}
	if err == nil {
		err = malformed
	}
	return rest, err
}

func (p *percentFormatter) selectByKey(t *object.Thread, s string) (rest string, err error) {
	if p.mapping.IsNil() {
		return "", object.TypeError.Errorf("format requires a mapping")
	}
	name, rest, err := text.CutKey(s)
	if err != nil {
		return "", err
	}
	var key object.Value
	if p.kind == text.Bytes {
		key = object.NewBytesFromString(name).Value()
	} else {
		key = object.NewStr(name).Value()
	}
	p.single, err = object.GetItem(t, p.mapping, key)
	return rest, err
}

func (p *percentFormatter) star(limit int64, cType string) (int, error) {
	v, err := p.next()
	if err != nil {
		return 0, err
	}
	if !object.IsInt(v) {
		return 0, object.TypeError.Errorf("* wants int")
	}
	if n, ok := object.AsInt64(v); ok && -limit-1 <= n && n <= limit {
		return int(n), nil
	}
	return 0, object.OverflowError.Errorf("Python int too large to convert to C %s", cType)
}

// appendArgument converts the next argument. rest is the template after the directive.
func (p *percentFormatter) appendArgument(t *object.Thread, out []byte, rest string) ([]byte, error) {
	v, err := p.next()
	if err == nil {
		err = object.CheckAlloc(max(p.Width, len(out)), 1)
	}
	if err != nil {
		return nil, err
	}
	if p.Precision > t.Runtime.MaxAlloc && !strings.ContainsRune("srabc", rune(p.Verb)) {
		return nil, object.NoMemory()
	}
	if s, ok := object.ExactStr(v); ok && p.Verb == 's' && p.Precision < 0 && p.kind == text.Str {
		return p.AppendText(out, s.String(), s.Len()), nil
	}
	switch p.Verb {
	case 's', 'r', 'a':
		return p.appendText(t, out, v)
	case 'd', 'i', 'u', 'o', 'x', 'X':
		return p.appendInteger(t, out, v)
	case 'e', 'E', 'f', 'F', 'g', 'G':
		return p.appendFloat(t, out, v)
	case 'c':
		return p.appendCharacter(t, out, v)
	case 'b':
		if p.kind == text.Bytes {
			return p.appendText(t, out, v)
		}
	}
	shown := p.Verb
	if p.kind != text.Bytes && (shown < ' '-1 || shown > '~') {
		shown = '?'
	}
	return nil, object.ValueError.Errorf("unsupported format character '%c' (%#x) at index %d",
		shown, p.Verb, p.kind.Len(p.template[:len(p.template)-len(rest)])-1)
}
