package stringlike

import (
	"errors"
	"strings"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
	"github.com/gorgon-py/gorgon/internal/scratch"
	"github.com/gorgon-py/gorgon/internal/text"
)

// formatError turns the errors of the template parsers and of numfmt into exceptions.
func formatError(err error) error {
	if malformed, ok := errors.AsType[text.TemplateError](err); ok {
		return object.ValueError.Errorf("%s", malformed)
	}
	return object.NumberError(err)
}

// A formatter fills in the fields of a str.format template.
type formatter struct {
	positional, keywords []object.Value
	names                *object.Tuple // of keywords, or nil
	mapping              object.Value  // for format_map, or Nil
	// automatic counts the fields that had no number, and manual says that one had.
	automatic int
	manual    bool
}

func format(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	positional, keywords := object.SplitArgs(args, kw)
	f := formatter{positional: positional[1:], keywords: keywords, names: kw}
	return f.run(t, asStr(args[0]))
}

func init() {
	for n := 1; n <= object.MaxDirect; n++ {
		ops.AddQuickCall("str.format", n, func(t *object.Thread, template, x, y, z object.Value) (object.Value, error) {
			if !object.IsStr(template) {
				return object.Nil, nil
			}
			f := formatter{positional: []object.Value{x, y, z}[:n-1]}
			return f.run(t, asStr(template))
		})
	}
}

func formatMap(t *object.Thread, template *object.Str, mapping object.Value) (object.Value, error) {
	f := formatter{mapping: mapping}
	return f.run(t, template)
}

func (f *formatter) run(t *object.Thread, template *object.Str) (object.Value, error) {
	const levels = 2 // the template, and the specs of its fields
	out := scratch.Bytes.Borrow()
	var err error
	if out.Items, err = f.expand(t, out.Items, template.String(), levels); err != nil {
		return object.Nil, formatError(err)
	}
	return object.TakeStr(out).Value(), nil
}

func (f *formatter) expand(t *object.Thread, out []byte, template string, levels int) (_ []byte, err error) {
	if levels == 0 {
		return nil, object.ValueError.Errorf("Max string recursion exceeded")
	}
	for template != "" {
		if brace := text.FirstBrace(template); strings.HasPrefix(template[brace:], "{}") {
			if out, err = f.appendNext(t, append(out, template[:brace]...)); err != nil {
				return nil, err
			}
			template = template[brace+len("{}"):]
			continue
		}
		var piece text.Piece
		if template, err = piece.Parse(template); err != nil {
			return nil, err
		}
		if out = append(out, piece.Literal...); piece.HasField {
			if out, err = f.appendField(t, out, &piece, levels); err != nil {
				return nil, err
			}
		}
	}
	return out, nil
}

func (f *formatter) appendField(t *object.Thread, out []byte, piece *text.Piece, levels int) ([]byte, error) {
	v, err := f.resolve(t, piece.Name)
	if err == nil && piece.Conversion != 0 {
		v, err = convert(t, v, piece.Conversion)
	}
	if err != nil {
		return nil, err
	}
	spec := piece.Spec
	if piece.SpecHasFields {
		expanded, err := f.expand(t, nil, spec, levels-1)
		if err != nil {
			return nil, err
		}
		spec = string(expanded)
	}
	if out, err = object.AppendFormat(t, out, v, spec); err != nil {
		return nil, err
	}
	return out, object.CheckAlloc(len(out), 1)
}

// appendNext is appendField for the commonest field, which is empty.
func (f *formatter) appendNext(t *object.Thread, out []byte) ([]byte, error) {
	v, err := f.numbered(-1)
	if err == nil {
		out, err = object.AppendFormat(t, out, v, "")
	}
	if err != nil {
		return nil, err
	}
	return out, object.CheckAlloc(len(out), 1)
}

func convert(t *object.Thread, v object.Value, conversion rune) (_ object.Value, err error) {
	var s *object.Str
	switch {
	case conversion == 's':
		s, err = object.StrOf(t, v)
	case conversion == 'r':
		s, err = object.Repr(t, v)
	case conversion == 'a':
		s, err = object.ASCII(t, v)
	case ' ' < conversion && conversion <= '~':
		err = object.ValueError.Errorf("Unknown conversion specifier %c", conversion)
	default:
		err = object.ValueError.Errorf(`Unknown conversion specifier \x%x`, conversion)
	}
	if err != nil {
		return object.Nil, err
	}
	return s.Value(), nil
}

// resolve evaluates a field name.
func (f *formatter) resolve(t *object.Thread, name string) (object.Value, error) {
	step, rest, err := text.FirstStep(name)
	if err != nil {
		return object.Nil, err
	}
	var v object.Value
	if step.Name == "" || step.Index >= 0 {
		v, err = f.numbered(step.Index)
	} else {
		v, err = f.named(t, step.Name)
	}
	for err == nil && rest != "" {
		switch step, rest, err = text.NextStep(rest); {
		case err != nil:
		case step.IsAttribute:
			v, err = object.GetAttr(t, v, object.NewStr(step.Name))
		case step.Index >= 0:
			v, err = object.GetItem(t, v, object.Int(step.Index))
		default:
			v, err = object.GetItem(t, v, object.NewStr(step.Name).Value())
		}
	}
	return v, err
}

// numbered returns a positional argument, or the next one if index is negative.
func (f *formatter) numbered(index int) (object.Value, error) {
	const manual, automatic = "manual field specification", "automatic field numbering"
	switch {
	case index < 0 && f.manual:
		return object.Nil, object.ValueError.Errorf("cannot switch from %s to %s", manual, automatic)
	case index < 0:
		index = f.automatic
		f.automatic++
	case f.automatic > 0:
		return object.Nil, object.ValueError.Errorf("cannot switch from %s to %s", automatic, manual)
	default:
		f.manual = true
	}
	if !f.mapping.IsNil() {
		return object.Nil, object.ValueError.Errorf("Format string contains positional fields")
	}
	if index >= len(f.positional) {
		return object.Nil, object.IndexError.Errorf("Replacement index %d out of range for positional args tuple", index)
	}
	return f.positional[index], nil
}

func (f *formatter) named(t *object.Thread, name string) (object.Value, error) {
	if !f.mapping.IsNil() {
		return object.GetItem(t, f.mapping, object.NewStr(name).Value())
	}
	for i, v := range f.keywords {
		if asStr(f.names.At(i)).String() == name {
			return v, nil
		}
	}
	return object.Nil, object.KeyErrorFor(object.NewStr(name).Value())
}
