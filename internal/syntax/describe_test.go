package syntax

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/gorgon-py/gorgon/internal/constant"
	"github.com/gorgon-py/gorgon/internal/oracle"
)

//go:embed testdata/describe.py
var describeProgram string

type parseCase struct {
	Source string
	Mode   Mode
	Flags  Flags
	Strict bool // warnings are errors
}

// agree checks that trees, errors and warnings are CPython's.
func agree(t *testing.T, cases []parseCase) {
	t.Helper()
	input, err := json.Marshal(cases)
	if err != nil {
		t.Fatal(err)
	}
	var wants []string
	if err := json.Unmarshal(oracle.Run(t, describeProgram, input), &wants); err != nil {
		t.Fatal(err)
	}
	for i, c := range cases {
		if got, want := c.describe(), wants[i]; got != want {
			same := 0
			for same < min(len(got), len(want)) && got[same] == want[same] {
				same++
			}
			from := max(same-150, 0)
			t.Errorf("%.300q in mode %d, flags %#x\n got %.300s\nwant %.300s", c.Source, c.Mode, c.Flags, got[from:], want[from:])
		}
	}
}

func (c parseCase) describe() string {
	var warnings string
	root, err := Parse(c.Source, Options{Mode: c.Mode, Flags: c.Flags, MaxDigits: 4300, Warn: func(w Warning) error {
		if c.Strict {
			return ErrWarningIsError
		}
		warnings += fmt.Sprintf(" line %d: %s", w.Line, w.Msg)
		return nil
	}})
	if e, ok := errors.AsType[*Error](err); ok {
		if !e.HasText {
			return string(e.Class)
		}
		return fmt.Sprintf("%s %d:%d-%d:%d %s %s", e.Class, e.Line, e.Offset, e.EndLine, e.EndOffset, quote(e.Msg), quote(e.Text))
	}
	return dumpNode(reflect.ValueOf(root)) + warnings
}

func quote(s string) string {
	out := []byte{'\''}
	for _, b := range []byte(s) {
		if b >= ' ' && b < 0x7f && b != '%' {
			out = append(out, b)
		} else {
			out = fmt.Appendf(out, "%%%02x", b)
		}
	}
	return string(out) + "'"
}

func dumpNode(v reflect.Value) string {
	var parts []string
	if n, ok := v.Interface().(Node); ok {
		at := n.Pos()
		parts = append(parts, fmt.Sprint(at.Line, at.Col, at.EndLine, at.EndCol))
	}
	kind := Nodes().Concrete[v.Type()]
	for _, f := range kind.Fields {
		parts = append(parts, dumpField(f, v.Elem().Field(f.Index)))
	}
	return kind.Name + "(" + strings.Join(parts, " ") + ")"
}

func dumpField(f Field, v reflect.Value) string {
	switch {
	case v.Kind() == reflect.Slice:
		items := make([]string, v.Len())
		for i := range items {
			items[i] = dumpField(f, v.Index(i))
		}
		return "[" + strings.Join(items, " ") + "]"
	case f.TypeName == "constant":
		return dumpConstant(v.Interface())
	case v.Kind() == reflect.Int:
		return fmt.Sprint(v.Int())
	case v.Kind() == reflect.Bool:
		return map[bool]string{false: "0", true: "1"}[v.Bool()]
	case v.Kind() == reflect.Uint8:
		return f.Kind.Variants[v.Uint()].Name + "()"
	case f.Optional && v.IsZero():
		return "None"
	case f.Kind == nil:
		return quote(reflect.Indirect(v).String())
	}
	return dumpNode(reflect.ValueOf(v.Interface()))
}

func dumpConstant(v constant.Value) string {
	switch v := v.(type) {
	case string:
		return quote(v)
	case constant.Bytes:
		return "b" + quote(string(v))
	case float64:
		return fmt.Sprintf("f%016x", math.Float64bits(v))
	case complex128:
		return "j" + dumpConstant(imag(v))
	case constant.Ellipsis:
		return "Ellipsis"
	}
	return Unparse(&Constant{Value: v})
}
