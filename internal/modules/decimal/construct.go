package decimal

import (
	"strconv"
	"strings"

	arith "github.com/gorgon-py/gorgon/internal/decimal"
	"github.com/gorgon-py/gorgon/internal/numfmt"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ucd"
)

func wrap(x arith.Number) object.Value { return (&decimal{decimalType.ObjectHeader(), x}).Value() }

func wrapAs(t *object.Thread, cls *object.Type, x arith.Number) object.Value {
	if cls == decimalType {
		return workerOf(t).wrap(&x)
	}
	d := object.New[decimal](t, cls)
	d.number = x
	return d.Value()
}

// operand converts a Decimal or an int.
func operand(v object.Value) (x arith.Number, ok bool) {
	if found := refer(v, &x); found != nil {
		return *found, true
	}
	return arith.NaN, false
}

func errConversion(v object.Value) error {
	return object.TypeError.Errorf("conversion from %s to Decimal is not supported", v.TypeName())
}

// argument is a parameter that takes a Decimal or an int.
type argument struct{ arith.Number }

func (a *argument) FromValue(_ *object.Thread, v object.Value, _ string) error {
	var ok bool
	if a.Number, ok = operand(v); !ok {
		return errConversion(v)
	}
	return nil
}

func parse(text string) (arith.Number, arith.Status) {
	if x, ok := arith.Parse(text); ok {
		return x, 0
	}
	return arith.NaN, arith.ConversionSyntax
}

// read converts what the constructors take, exactly. Only Decimal itself is lenient about spaces and underscores.
func read(t *object.Thread, v object.Value, lenient bool) (x arith.Number, status arith.Status, err error) {
	if s, ok := object.AsStr(v); ok {
		if x, status = parse(s.String()); status != 0 {
			text := s.String()
			if lenient {
				text = strings.ReplaceAll(strings.TrimFunc(text, ucd.IsSpace), "_", "")
			}
			x, status = parse(numfmt.ToASCII(text))
		}
		return x, status, nil
	} else if x, ok := operand(v); ok {
		return x, 0, nil
	} else if f, ok := object.AsFloat(v); ok {
		return arith.FromFloat(f), arith.FloatOperation, nil
	} else if parts, ok := sequenceItems(t, v); ok {
		text, err := spellTuple(t, parts)
		x, status = parse(text)
		return x, status, err
	}
	return x, 0, errConversion(v)
}

func sequenceItems(t *object.Thread, v object.Value) (_ []object.Value, ok bool) {
	if tuple, ok := object.AsTuple(v); ok {
		return tuple.Items(), true
	} else if list, ok := object.AsList(v); ok {
		return list.Snapshot(t), true
	}
	return nil, false
}

// spellTuple writes a sign, digits and an exponent as text.
func spellTuple(t *object.Thread, parts []object.Value) (string, error) {
	if len(parts) != 3 {
		return "", object.ValueError.Errorf("argument must be a sequence of length 3")
	}
	sign, ok := object.AsInt64(parts[0])
	if !ok || sign != 0 && sign != 1 {
		return "", object.ValueError.Errorf("sign must be an integer with the value 0 or 1")
	}
	prefix, suffix, err := spellExponent(parts[2])
	if err != nil {
		return "", err
	}
	text := append([]byte{"+-"[sign]}, prefix...)
	digits, ok := sequenceItems(t, parts[1])
	for i := 0; ok && i < len(digits); i++ {
		var digit int64
		digit, ok = object.AsInt64(digits[i])
		if ok = ok && 0 <= digit && digit <= 9; prefix != "Inf" {
			text = append(text, byte('0'+digit))
		}
	}
	if !ok {
		return "", object.ValueError.Errorf("coefficient must be a tuple of digits")
	}
	return string(text) + suffix, nil
}

func spellExponent(v object.Value) (prefix, suffix string, err error) {
	if s, ok := object.AsStr(v); ok {
		if prefix, ok = map[string]string{"F": "Inf", "n": "NaN", "N": "sNaN"}[s.String()]; !ok {
			err = object.ValueError.Errorf("string argument in the third position must be 'F', 'n' or 'N'")
		}
		return prefix, "", err
	} else if !object.IsInt(v) {
		return "", "", object.ValueError.Errorf("exponent must be an integer")
	}
	exponent, err := machineInt(v)
	return "0", "e" + strconv.Itoa(exponent), err
}

func newDecimal(t *object.Thread, cls *object.Type, v, given object.Value) (_ object.Value, err error) {
	if cls == decimalType && v.Is(decimalType) && given.IsNone() {
		return v, nil
	}
	defer guard(&err)
	x, status, err := read(t, v, true)
	if err != nil {
		return object.Nil, err
	}
	if x.Exponent > arith.MaxEmax-arith.MaxDigits || x.Exponent < arith.MinEtiny {
		if _, fitting := arith.Exact.Round(x); fitting&^arith.Subnormal != 0 {
			x, status = arith.NaN, arith.InvalidOperation
		}
	}
	if status != 0 || !given.IsNone() {
		c, err := optionalContext(t, given)
		if err == nil {
			err = c.signal(t, status)
		}
		if err != nil {
			return object.Nil, err
		}
	}
	return wrapAs(t, cls, x), nil
}

func createDecimal(t *object.Thread, c *context, v object.Value) (_ object.Value, err error) {
	defer guard(&err)
	x, status, err := read(t, v, false)
	if err == nil {
		err = c.signal(t, status)
	}
	if err != nil {
		return object.Nil, err
	}
	x, status = c.settings.Load().Accept(x)
	return c.result(t, x, status)
}

func readReal(v object.Value) (arith.Number, error) {
	if f, ok := object.AsFloat(v); ok {
		return arith.FromFloat(f), nil
	} else if x, ok := operand(v); ok && object.IsInt(v) {
		return x, nil
	}
	return arith.NaN, object.TypeError.Errorf("argument must be int or float")
}

func createFromFloat(t *object.Thread, c *context, v object.Value) (object.Value, error) {
	x, err := readReal(v)
	if err != nil {
		return object.Nil, err
	}
	return c.unary(t, (*arith.Context).Round, x)
}

func fromFloat(t *object.Thread, cls *object.Type, v object.Value) (object.Value, error) {
	x, err := readReal(v)
	if err != nil || cls == decimalType {
		return wrap(x), err
	}
	return object.Call(t, cls.Value(), wrap(x))
}

func fromNumber(t *object.Thread, cls *object.Type, v object.Value) (object.Value, error) {
	switch {
	case object.IsFloat(v) || object.IsInt(v):
		return fromFloat(t, cls, v)
	case !v.IsA(decimalType):
		return object.Nil, errConversion(v)
	case !v.Is(decimalType):
		v = wrap(object.Unchecked[decimal](v).number)
	}
	return object.Call(t, cls.Value(), v)
}
