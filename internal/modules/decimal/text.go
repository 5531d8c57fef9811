package decimal

import (
	"strings"

	arith "github.com/gorgon-py/gorgon/internal/decimal"
	"github.com/gorgon-py/gorgon/internal/numfmt"
	"github.com/gorgon-py/gorgon/internal/object"
)

func (s *settings) exponentLetter() byte { return "eE"[bit(s.capitals)] }

func (s *settings) spell(x *arith.Number, engineering bool) object.Value {
	var buffer [64]byte
	return ascii(x.Append(buffer[:0], s.exponentLetter(), engineering))
}

func ascii(text []byte) object.Value {
	if len(text) == 1 {
		return object.Char(rune(text[0])).Value()
	}
	s, room := object.MakeStr(len(text), len(text))
	copy(room, text)
	return s.Value()
}

func decimalStr(t *object.Thread, v object.Value) (object.Value, error) {
	c, err := currentContext(t)
	if err != nil {
		return object.Nil, err
	}
	return c.settings.Load().spell(numberOf(v), false), nil
}

func decimalRepr(t *object.Thread, v object.Value) (object.Value, error) {
	c, err := currentContext(t)
	if err != nil {
		return object.Nil, err
	}
	var buffer [64]byte
	return ascii(append(numberOf(v).Append(append(buffer[:0], "Decimal('"...), c.settings.Load().exponentLetter(), false), "')"...)), nil
}

func format(t *object.Thread, d *decimal, specifier object.Value) (_ object.Value, err error) {
	text, ok := object.AsStr(specifier)
	if !ok {
		return object.Nil, object.TypeError.Errorf("format arg must be str")
	}
	c, err := currentContext(t)
	if err != nil {
		return object.Nil, err
	}
	s := c.settings.Load()
	spec, err := parseSpec(t, text.String(), s.capitals, d.number.Form == arith.Finite)
	if err != nil {
		return object.Nil, err
	}
	defer guard(&err)
	var buffer [64]byte
	out, err := d.number.Format(buffer[:0], &spec, s.Rounding)
	if err != nil {
		return object.Nil, object.NumberError(err)
	}
	return object.NewStrFromBytes(out).Value(), nil
}

// parseSpec narrows the format language of floats to that of Decimal.
func parseSpec(t *object.Thread, text string, capitals, finite bool) (numfmt.Spec, error) {
	var spec numfmt.Spec
	err := spec.Parse(text, "decimal.Decimal", rune("gG"[bit(capitals)]), '>')
	rest, aligned := strings.CutPrefix(strings.TrimPrefix(text, spec.Fill), string(spec.Align))
	if !aligned {
		rest, aligned = strings.CutPrefix(text, string(spec.Align))
	}
	zeroPadded := strings.HasPrefix(strings.TrimLeft(rest, "+- z#"), "0")
	switch {
	case err != nil, aligned && zeroPadded, !strings.ContainsRune("eEfFgGnN%", spec.Type):
		return spec, object.ValueError.Errorf("invalid format string")
	case max(spec.Width, spec.Precision) > arith.MaxPrecision:
		return spec, object.ValueError.Errorf("format specification exceeds internal limits of _decimal")
	case spec.Type == 'N':
		spec.Type, err = 'G', object.Warn(t, object.DeprecationWarning, "Format specifier 'N' is deprecated and slated for removal in Python 3.18")
	case spec.Type == 'n':
		spec.Type = 'g'
	}
	if !aligned && !finite {
		spec.Fill, spec.Align = " ", '>'
	}
	return spec, err
}
