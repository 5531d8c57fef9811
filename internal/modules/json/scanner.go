package json

import (
	"strings"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/numfmt"
	"github.com/gorgon-py/gorgon/internal/object"
)

// A scanner holds a decoder's settings, and never changes.
type scanner struct {
	object.Header
	strict                              bool
	objectHook, pairsHook               object.Value
	parseFloat, parseInt, parseConstant object.Value
}

var scannerType = object.NewType[scanner]("_json.Scanner", object.ObjectType, 0)

func init() {
	scan := bind.F3("scan_once($self, /, string, idx)", scanOnce)
	scannerType.Define(object.Spec{
		Doc:   "JSON scanner object",
		Slots: object.Slots{Call: callSlot(scannerType, scan)},
		Members: func() []object.Member {
			return []object.Member{
				bind.New(bind.F2("make_scanner($type, /, context)", newScanner)),
				bind.ReadOnly("strict", func(s *scanner) object.Value { return object.Bool(s.strict) }),
				bind.ReadOnly("object_hook", func(s *scanner) object.Value { return s.objectHook }),
				bind.ReadOnly("object_pairs_hook", func(s *scanner) object.Value { return s.pairsHook }),
				bind.ReadOnly("parse_float", func(s *scanner) object.Value { return s.parseFloat }),
				bind.ReadOnly("parse_int", func(s *scanner) object.Value { return s.parseInt }),
				bind.ReadOnly("parse_constant", func(s *scanner) object.Value { return s.parseConstant }),
			}
		},
	})
}

func newScanner(t *object.Thread, cls *object.Type, context object.Value) (object.Value, error) {
	s := object.New[scanner](t, cls)
	strict, err := object.GetAttr(t, context, object.Intern("strict"))
	if err == nil {
		s.strict, err = object.Truth(t, strict)
	}
	fields := [...]*object.Value{&s.objectHook, &s.pairsHook, &s.parseFloat, &s.parseInt, &s.parseConstant}
	for i, name := range [...]string{"object_hook", "object_pairs_hook", "parse_float", "parse_int", "parse_constant"} {
		if err == nil {
			*fields[i], err = object.GetAttr(t, context, object.Intern(name))
		}
	}
	return s.Value(), err
}

// A decoder reads one document.
type decoder struct {
	*scanner
	t      *object.Thread
	doc    *object.Str
	text   string
	pos    int
	memory *keyMemory
	buffers
}

// buffers are what a thread keeps from one document to the next.
type buffers struct {
	values  []object.Value // of the open arrays and objects
	keys    []*object.Str  // of the open objects
	escaped []byte         // the latest string that had escapes
}

const mostKept = 1 << 15 // items in a buffer

var threadDecoding = object.NewPerThread[struct {
	keyMemory
	idle buffers
}]()

func scanOnce(t *object.Thread, s *scanner, text object.Value, index int) (object.Value, error) {
	doc, err := stringArgument(text)
	switch {
	case err != nil:
		return object.Nil, err
	case index < 0:
		return object.Nil, object.ValueError.Errorf("idx cannot be negative")
	case index >= doc.Len():
		return object.Nil, object.Raise(t, object.StopIteration.Value(), object.Int(index))
	}
	kept := threadDecoding.Get(t)
	d := decoder{s, t, doc, doc.String(), doc.Offset(index), &kept.keyMemory, kept.idle}
	kept.idle = buffers{} // a hook may decode too
	v, err := d.value(&kept.top)
	if max(cap(d.values), cap(d.escaped)) <= mostKept {
		kept.idle = d.buffers
	}
	return d.withEnd(v, err)
}

// withEnd pairs a result with the index after it.
func (d *decoder) withEnd(v object.Value, err error) (object.Value, error) {
	if err != nil {
		return object.Nil, err
	}
	return object.NewTuple(v, d.index(d.pos)).Value(), nil
}

func (d *decoder) index(offset int) object.Value { return object.Int(d.doc.IndexAt(offset)) }

func (d *decoder) errorAt(offset int, msg string) error {
	class, err := object.ImportFrom(d.t, "json.decoder", "JSONDecodeError")
	if err != nil {
		return err
	}
	return object.Raise(d.t, class, object.NewStr(msg).Value(), d.doc.Value(), d.index(offset))
}

// at returns the byte at an offset, or 0 past the end.
func (d *decoder) at(offset int) byte {
	if offset < len(d.text) {
		return d.text[offset]
	}
	return 0
}

// skipSpace returns the next byte that is not white space.
func (d *decoder) skipSpace() byte {
	for ; d.pos < len(d.text); d.pos++ {
		if c := d.text[d.pos]; c > ' ' || c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			return c
		}
	}
	return 0
}

func (d *decoder) accept(word string) bool {
	found := strings.HasPrefix(d.text[d.pos:], word)
	if found {
		d.pos += len(word)
	}
	return found
}

// value reads any value. If that is or holds an object, guess is the first shape of the last one in such a place.
func (d *decoder) value(guess **shape) (object.Value, error) {
	switch c := d.at(d.pos); {
	case c == '"':
		d.pos++
		s, err := d.str()
		return s.Value(), err
	case isDigit(c) || c == '-' && isDigit(d.at(d.pos+1)):
		return d.number()
	case c == '{' || c == '[':
		return d.nested(c, guess)
	case d.accept("true"):
		return object.True, nil
	case d.accept("false"):
		return object.False, nil
	case d.accept("null"):
		return object.None, nil
	}
	for _, word := range [...]string{"NaN", "Infinity", "-Infinity"} {
		if d.accept(word) {
			return object.Call(d.t, d.parseConstant, object.Intern(word).Value())
		}
	}
	return object.Nil, object.Raise(d.t, object.StopIteration.Value(), d.index(d.pos))
}

func (d *decoder) nested(opener byte, guess **shape) (v object.Value, err error) {
	where := " while decoding a JSON array from a unicode string"
	if opener == '{' {
		where = " while decoding a JSON object from a unicode string"
	}
	if err := d.t.Poll(); err != nil {
		return object.Nil, err
	}
	if err := d.t.Enter(where); err != nil {
		return object.Nil, err
	}
	d.pos++
	values, keys := len(d.values), len(d.keys)
	if opener == '{' {
		v, err = d.object(guess)
		clear(d.keys[keys:])
	} else {
		v, err = d.array(guess)
	}
	clear(d.values[values:])
	d.values, d.keys = d.values[:values], d.keys[:keys]
	d.t.Leave()
	return v, err
}

// more reads what follows an item, and reports whether another item does.
func (d *decoder) more(closer byte, what string) (bool, error) {
	c := d.skipSpace()
	comma := d.pos
	if c != closer && c != ',' {
		return false, d.errorAt(comma, "Expecting ',' delimiter")
	}
	if d.pos++; c == ',' && d.skipSpace() == closer {
		return false, d.errorAt(comma, "Illegal trailing comma before end of "+what)
	}
	return c == ',', nil
}

// opens reports whether a container has a first item, and otherwise reads its end.
func (d *decoder) opens(closer byte) bool {
	if d.skipSpace() != closer {
		return true
	}
	d.pos++
	return false
}

func (d *decoder) array(guess **shape) (object.Value, error) {
	base := len(d.values)
	for more := d.opens(']'); more; {
		v, err := d.value(guess)
		if err == nil {
			d.values = append(d.values, v)
			more, err = d.more(']', "array")
		}
		if err != nil {
			return object.Nil, err
		}
	}
	return object.NewList(d.t, d.values[base:]...).Value(), nil
}

func (d *decoder) object(guess **shape) (_ object.Value, err error) {
	var s *shape
	count := 0
	for more := d.opens('}'); more; count++ {
		if s, err = d.key(s, count, guess); err == nil {
			err = d.memberValue(s)
		}
		if err == nil {
			more, err = d.more('}', "object")
		}
		if err != nil {
			return object.Nil, err
		}
	}
	keys, values := d.keys[len(d.keys)-count:], d.values[len(d.values)-count:]
	if !d.pairsHook.IsNone() {
		pairs, items := object.MakeList(d.t, count)
		for i, key := range keys {
			items[i] = object.NewTuple(key.Value(), values[i]).Value()
		}
		return object.Call(d.t, d.pairsHook, pairs.Value())
	}
	dict := s.newDict(d.t, keys, values)
	if !d.objectHook.IsNone() {
		return object.Call(d.t, d.objectHook, dict.Value())
	}
	return dict.Value(), nil
}

// key pushes the key that follows count others, whose shape is given if it is known, and returns the new shape.
func (d *decoder) key(before *shape, count int, first **shape) (s *shape, _ error) {
	if d.at(d.pos) != '"' {
		return nil, d.errorAt(d.pos, "Expecting property name enclosed in double quotes")
	}
	if d.pos++; count == 0 {
		s = *first
	} else if before != nil {
		s = before.next
	}
	if s.at(d.text[d.pos:]) {
		d.keys = append(d.keys, s.key)
		d.pos += len(s.key.String()) + 1
		return s, nil
	}
	text, err := d.string()
	key := d.memory.str(text)
	d.keys = append(d.keys, key)
	switch {
	case err != nil:
		return nil, err
	case count == 0:
		*first = d.memory.first(key)
		return *first, nil
	case before != nil && count < maxShapeKeys:
		return d.memory.find(&before.next, key), nil
	}
	return nil, nil
}

// memberValue pushes the value after a key. s may be nil.
func (d *decoder) memberValue(s *shape) error {
	if d.skipSpace() != ':' {
		return d.errorAt(d.pos, "Expecting ':' delimiter")
	}
	d.pos++
	d.skipSpace()
	guess := &d.memory.other
	if s != nil {
		guess = &s.inner
	}
	v, err := d.value(guess)
	d.values = append(d.values, v)
	return err
}

func isDigit(c byte) bool { return c-'0' < 10 }

func (d *decoder) skipDigits(offset int) int {
	for isDigit(d.at(offset)) {
		offset++
	}
	return offset
}

// shortNumber reads a number that has few digits and no exponent, or returns Nil.
func (d *decoder) shortNumber() object.Value {
	start, sign := d.pos, 1
	if d.text[start] == '-' {
		start, sign = start+1, -1
	}
	n, size := numfmt.ScanShort(d.text[start:])
	switch {
	case size == 0 || d.at(start+size)|0x20 == 'e' || d.text[start] == '0' && isDigit(d.at(start+1)):
	case n.Decimals == 0 && d.parseInt == object.IntType.Value():
		d.pos = start + size
		return object.SmallInt(sign * int(n.Digits))
	case n.Decimals > 0 && d.parseFloat == object.FloatType.Value():
		if f, ok := n.Float(); ok {
			d.pos = start + size
			return object.Float(float64(sign) * f)
		}
	}
	return object.Nil
}

func (d *decoder) number() (object.Value, error) {
	if v := d.shortNumber(); !v.IsNil() {
		return v, nil
	}
	start, end := d.pos, d.pos
	if d.text[end] == '-' {
		end++
	}
	if end++; d.text[end-1] != '0' {
		end = d.skipDigits(end)
	}
	intEnd := end
	if d.at(end) == '.' && isDigit(d.at(end+1)) {
		end = d.skipDigits(end + 1)
	}
	if digits := end + 1; d.at(end)|0x20 == 'e' {
		if c := d.at(digits); c == '+' || c == '-' {
			digits++
		}
		if isDigit(d.at(digits)) {
			end = d.skipDigits(digits)
		}
	}
	d.pos = end
	text, parse := d.text[start:end], d.parseInt
	if end != intEnd {
		if parse = d.parseFloat; parse == object.FloatType.Value() {
			return object.Float(numfmt.ParseDecimal(text)), nil
		}
	}
	return object.Call(d.t, parse, object.NewStr(text).Value())
}
