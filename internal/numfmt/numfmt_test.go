package numfmt

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/gorgon-py/gorgon/internal/oracle"
)

// A check is a Python expression and what this package makes of it.
type check struct{ python, got string }

func outcome(text string, err error) string {
	var failure *Error
	switch {
	case errors.Is(err, ErrSyntax):
		return "syntax"
	case errors.As(err, &failure):
		return "error: " + failure.Message
	}
	return text
}

const evaluate = `
import json, sys
from math import inf, nan
def outcome(expression):
    try:
        return str(eval(expression))
    except (ValueError, OverflowError) as e:
        return "syntax" if str(e).startswith(("invalid literal", "could not convert")) else f"error: {e}"
json.dump([outcome(e) for e in json.load(sys.stdin)], sys.stdout)
`

func compareWithCPython(t *testing.T, generate func(*rand.Rand) check) {
	r := rand.New(rand.NewPCG(1, 2))
	var expressions, gots, wants []string
	for range 10000 {
		c := generate(r)
		expressions, gots = append(expressions, c.python), append(gots, c.got)
	}
	input, err := json.Marshal(expressions)
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(oracle.Run(t, evaluate, input), &wants); err != nil {
		t.Fatal(err)
	}
	failures := 0
	for i, got := range gots {
		if got != wants[i] && failures < 10 {
			failures++
			t.Errorf("%s = %q, want %q", expressions[i], got, wants[i])
		}
	}
}

func pick[T any](r *rand.Rand, options ...T) T { return options[r.IntN(len(options))] }

func randomFloat(r *rand.Rand) float64 {
	return pick(r, 1.0, -1) * pick(r,
		math.Float64frombits(r.Uint64()), r.Float64()*math.Pow10(r.IntN(40)-20), float64(r.IntN(100000))/1000,
		math.Pow10(r.IntN(30)-10), float64(r.IntN(1000))/8, pick(r, 0, math.Inf(1), math.NaN(), 5e-324, 999999.5, 1.7e308))
}

func literal(f float64) string { return "float('" + strconv.FormatFloat(f, 'e', 17, 64) + "')" }

func randomSpec(r *rand.Rand, types ...string) string {
	return pick(r, "", "", "", "<", "^", "=", "*>", "0=", "é^") + pick(r, "", "", "+", "-", " ") + pick(r, "", "", "", "", "z") +
		pick(r, "", "#") + pick(r, "", "", "0") + pick(r, "", strconv.Itoa(r.IntN(30)), "１２") + pick(r, "", "", "", ",", "_", pick(r, ",", ",_", "__")) +
		pick(r, "", "", "."+pick(r, "", "0", "1", "3", "17")+pick(r, "", "", ",", "_")) + pick(r, types...)
}

func TestFormat(t *testing.T) {
	compareWithCPython(t, func(r *rand.Rand) check {
		text := randomSpec(r, "", "", "e", "E", "f", "F", "g", "G", "n", "%", "d")
		name, defaultType := pick(r, "float", "complex", "int"), rune(0)
		if name == "int" {
			text, defaultType = randomSpec(r, "", "d", "b", "o", "x", "X", "n", "c", "s"), 'd'
		}
		var spec Spec
		err := spec.Parse(text, name, defaultType, '>')
		var value, got string
		var out []byte
		var formatErr error
		switch x, y := randomFloat(r), randomFloat(r); name {
		case "float":
			value = literal(x)
			out, formatErr = spec.AppendFloat(nil, x, name)
			got = string(out)
		case "complex":
			value = "complex(" + literal(x) + ", " + literal(y) + ")"
			got, formatErr = spec.FormatComplex(complex(x, y), name)
		default:
			n := new(big.Int).Lsh(big.NewInt(r.Int64N(20000)-9000), pick[uint](r, 0, 0, 30, 70))
			value = n.String()
			out, formatErr = spec.AppendBig(nil, n, name, 0)
			got = string(out)
		}
		if err == nil {
			err = formatErr
		}
		return check{fmt.Sprintf("format(%s, %q)", value, text), outcome(got, err)}
	})
}

func TestReprHexAndRound(t *testing.T) {
	compareWithCPython(t, func(r *rand.Rand) check {
		f, digits := randomFloat(r), pick(r, r.IntN(5), r.IntN(40)-20, r.IntN(700)-350)
		rounded, err := Round(f, digits)
		return pick(r, check{literal(f), FloatRepr(f)}, check{literal(f) + ".hex()", FloatHex(f)},
			check{fmt.Sprintf("round(%s, %d)", literal(f), digits), outcome(FloatRepr(rounded), err)})
	})
}

func TestParse(t *testing.T) {
	compareWithCPython(t, func(r *rand.Rand) check {
		text := ""
		for range r.IntN(6) {
			text += pick(r, "0", "1", "7", "25", "99999999999", pick(r, "_", ".", "-", "+", "j"),
				pick(r, "_", ".", "e", "e-", "p", "p-", "+", " ", "0x", "0b", "0O", "f", "inf", "NaN", "inity", "(", ")", "٣", "\u2003"))
		}
		base := pick(r, 0, 10, 2, 16, 36)
		small, large, intErr := ParseInt(ToASCII(text), base, 0)
		if large == nil {
			large = big.NewInt(small)
		}
		f, floatErr := ParseFloat(ToASCII(text))
		c, complexErr := ParseComplex(ToASCII(text))
		h, hexErr := ParseFloatHex(text)
		return pick(r,
			check{fmt.Sprintf("int(%q, %d)", text, base), outcome(large.String(), intErr)},
			check{fmt.Sprintf("float(%q)", text), outcome(FloatRepr(f), floatErr)},
			check{fmt.Sprintf("complex(%q)", text), outcome(ComplexRepr(c), complexErr)},
			check{fmt.Sprintf("float.fromhex(%q)", text), outcome(FloatRepr(h), hexErr)})
	})
}

func TestLongDigitStrings(t *testing.T) {
	text := strings.Repeat("1234567", 1500)
	for _, base := range []int{8, 10, 36} {
		if _, x, err := ParseInt(text, base, 0); err != nil || x.Text(base) != text {
			t.Errorf("base %d does not round-trip: %v", base, err)
		}
	}
	_, x, err := ParseInt(text, 10, len(text))
	if got, reprErr := BigRepr(x, len(text)); err != nil || got != text {
		t.Errorf("a number at the digit limit fails: %v, %v", err, reprErr)
	}
	if _, err := BigRepr(x, len(text)-1); err == nil {
		t.Error("BigRepr ignores the digit limit")
	}
	if _, _, err := ParseInt(text, 10, len(text)-1); err == nil {
		t.Error("ParseInt ignores the digit limit")
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"1_0.5e-3", "(1+infj)", "0x1.8p3", "-0b_101", "*^+z#012,.3_f"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if c, err := ParseComplex(text); err == nil {
			if again, err := ParseComplex(ComplexRepr(c)); err != nil || ComplexRepr(again) != ComplexRepr(c) {
				t.Errorf("complex(%q) does not round-trip", text)
			}
		}
		if x, err := ParseFloatHex(text); err == nil {
			if again, err := ParseFloatHex(FloatHex(x)); err != nil || FloatRepr(again) != FloatRepr(x) {
				t.Errorf("fromhex(%q) does not round-trip", text)
			}
		}
		if _, _, err := ParseInt(text, 10, 0); err == nil {
			if _, err := ParseFloat(text); err != nil {
				t.Errorf("%q is an int but no float", text)
			}
		}
		var spec Spec
		if spec.Parse(strings.ToValidUTF8(text, "?"), "float", 0, '>') == nil && max(spec.Width, spec.Precision) < 1000 {
			if got, err := spec.AppendFloat(nil, -1234.5, "float"); err == nil && len(got) < spec.Width {
				t.Errorf("format(-1234.5, %q) = %q is too narrow", text, got)
			}
		}
	})
}
