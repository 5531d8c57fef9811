package stringlike

import (
	"errors"
	"strconv"

	"github.com/gorgon-py/gorgon/internal/numfmt"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/text"
)

// formatError turns the errors of the template parsers and of numfmt into exceptions.
func formatError(err error) error {
	if malformed, ok := errors.AsType[text.TemplateError](err); ok {
		return object.ValueError.Errorf("%s", malformed)
	}
	if failure, ok := errors.AsType[*numfmt.Error](err); ok {
		switch failure.Kind {
		case numfmt.MemoryError:
			return object.NoMemory()
		case numfmt.OverflowError:
			return object.OverflowError.Errorf("%s", failure.Message)
		}
		return object.ValueError.Errorf("%s", failure.Message)
	}
	return err
}

func formatStr(t *object.Thread, s, specText *object.Str) (object.Value, error) {
	if specText.Len() == 0 {
		result, err := object.StrOf(t, s.Value())
		if err != nil {
			return object.Nil, err
		}
		return result.Value(), nil
	}
	typeName := s.Type().Name()
	spec, err := numfmt.ParseSpec(specText.String(), typeName, 's', '<')
	if err == nil {
		err = checkStrSpec(&spec, typeName)
	}
	if err != nil {
		return object.Nil, formatError(err)
	}
	content, length := truncate(s, spec.Precision)
	if content, err = spec.Pad(content, length); err != nil {
		return object.Nil, formatError(err)
	}
	return object.NewStrLen(content, max(length, spec.Width)).Value(), nil
}

// truncate returns at most precision characters of s, unless that is negative, and their number.
func truncate(s *object.Str, precision int) (content string, length int) {
	if precision < 0 || precision >= s.Len() {
		return s.String(), s.Len()
	}
	return s.String()[:s.Offset(precision)], precision
}

func checkStrSpec(spec *numfmt.Spec, typeName string) error {
	var option string
	switch {
	case spec.Type != 's':
		return spec.UnknownType(typeName)
	case spec.Sign == ' ':
		option = "Space"
	case spec.Sign != 0:
		option = "Sign"
	case spec.NoNegZero:
		option = "Negative zero coercion (z)"
	case spec.Alternate:
		option = "Alternate form (#)"
	case spec.Align == '=':
		option = "'=' alignment"
	default:
		return nil
	}
	return object.ValueError.Errorf("%s not allowed in string format specifier", option)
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

func formatMap(t *object.Thread, template *object.Str, mapping object.Value) (object.Value, error) {
	f := formatter{mapping: mapping}
	return f.run(t, template)
}

func (f *formatter) run(t *object.Thread, template *object.Str) (object.Value, error) {
	const levels = 2 // the template, and the specs of its fields
	out, err := f.expand(t, make([]byte, 0, len(template.String())+shortNumber), template.String(), levels)
	if err != nil {
		return object.Nil, formatError(err)
	}
	return object.NewStrFromBytes(out).Value(), nil
}

func (f *formatter) expand(t *object.Thread, out []byte, template string, levels int) (_ []byte, err error) {
	if levels == 0 {
		return nil, object.ValueError.Errorf("Max string recursion exceeded")
	}
	for template != "" {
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
	if piece.Spec == "" && v.IsSmall() {
		return strconv.AppendInt(out, int64(v.Small()), 10), nil
	}
	spec := piece.Spec
	if piece.SpecHasFields {
		expanded, err := f.expand(t, nil, spec, levels-1)
		if err != nil {
			return nil, err
		}
		spec = string(expanded)
	}
	formatted, err := formatValue(t, v, spec)
	if err != nil {
		return nil, err
	}
	return append(out, formatted...), object.CheckAlloc(len(out), 1)
}

// formatValue is format(v, spec).
func formatValue(t *object.Thread, v object.Value, spec string) (string, error) {
	if s, ok := object.ExactStr(v); ok && spec == "" {
		return s.String(), nil
	}
	s, err := object.Format(t, v, object.NewStr(spec))
	if err != nil {
		return "", err
	}
	return s.String(), nil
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
