package array

import (
	"strings"
	"unicode"

	"github.com/gorgon-py/gorgon/internal/binfmt"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

func itemFor(code rune) (binfmt.Item, bool) {
	switch {
	case code == 'u' || code == 'w':
		return binfmt.Item{Code: byte(code), Kind: binfmt.Char, Size: 4}, true
	case strings.ContainsRune(typeCodes, code):
		return binfmt.Native(byte(code))
	}
	return binfmt.Item{}, false
}

func (a *array) isText() bool { return a.item.Kind == binfmt.Char }

// decode returns the item at the start of data.
func (a *array) decode(data []byte) (object.Value, error) {
	if !a.isText() {
		return object.UnpackItem(a.item, data), nil
	}
	r := a.item.Uint(data)
	if r > unicode.MaxRune {
		return object.Nil, object.ValueError.Errorf("chr() arg not in range(0x110000)")
	}
	return object.Char(rune(r)).Value(), nil
}

// encodeImmediate is encode for an immediate number that fits.
func (a *array) encodeImmediate(v object.Value) (word uint64, ok bool) {
	if v.IsObject() || a.isText() {
		return 0, false
	} else if a.item.Kind == binfmt.Float {
		return a.item.FloatBits(ops.AsFloat(v))
	}
	return uint64(v.Small()), v.IsSmall() && a.item.Holds(int64(v.Small()))
}

// encode converts v to an item's bits, which may run Python code.
func (a *array) encode(t *object.Thread, v object.Value) (uint64, error) {
	if word, ok := a.encodeImmediate(v); ok {
		return word, nil
	}
	switch a.item.Kind {
	case binfmt.Float:
		f, err := object.ToFloat(t, v)
		word, _ := a.item.FloatBits(f)
		return word, err
	case binfmt.Char:
		r, err := character(v, "array item")
		return uint64(r), err
	}
	n, err := object.Index(t, v)
	if err != nil {
		return 0, err
	}
	word, fits := object.IntItemBits(a.item, n)
	if !fits {
		return 0, object.OverflowError.Errorf("%s", overflowMessage(a.item.Code, object.Sign(n) < 0))
	}
	return word, nil
}

func overflowMessage(code byte, negative bool) string {
	switch {
	case negative && (code == 'I' || code == 'L'):
		return "can't convert negative value to unsigned int"
	case negative && code == 'Q':
		return "can't convert negative int to unsigned"
	case code == 'q' || code == 'Q':
		return "int too big to convert"
	case code == 'l':
		return "Python int too large to convert to C long"
	case code == 'L':
		return "Python int too large to convert to C unsigned long"
	}
	name := map[byte]string{
		'b': "signed char", 'B': "unsigned byte integer", 'h': "signed short integer",
		'H': "unsigned short", 'i': "signed integer", 'I': "unsigned int",
	}[code]
	if negative {
		return name + " is less than minimum"
	}
	return name + " is greater than maximum"
}

func character(v object.Value, what string) (rune, error) {
	s, ok := object.AsStr(v)
	switch {
	case !ok:
		return 0, object.TypeError.Errorf("%s must be a unicode character, not %s", what, v.Type().FullName())
	case s.Len() != 1:
		return 0, object.TypeError.Errorf("%s must be a unicode character, not a string of length %d", what, s.Len())
	}
	return s.At(0), nil
}
