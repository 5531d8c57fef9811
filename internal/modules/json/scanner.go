package json

import (
	"strconv"
	"strings"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/numfmt"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/scratch"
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
	items  []object.Value // of the open arrays and objects
	buffer []byte         // for strings with escapes
	keys   *keyCache
}

// A keyCache remembers recent keys, so that similar objects share them and their hashes.
type keyCache [512]*object.Str

const maxCachedKey = 64

var (
	threadKeys = object.NewPerThread[keyCache]()
	itemPool   scratch.Pool[object.Value]
)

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
	d := decoder{scanner: s, t: t, doc: doc, text: doc.String(), pos: doc.Offset(index), keys: threadKeys.Get(t)}
	items := itemPool.Borrow()
	d.items = items.Items
	v, err := d.value()
	items.Items = d.items
	items.Return()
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

func (d *decoder) value() (object.Value, error) {
	switch c := d.at(d.pos); {
	case c == '"':
		d.pos++
		text, err := d.string()
		return object.NewStr(text).Value(), err
	case isDigit(c) || c == '-' && isDigit(d.at(d.pos+1)):
		return d.number()
	case c == '{':
		return d.nested((*decoder).object, " while decoding a JSON object from a unicode string")
	case c == '[':
		return d.nested((*decoder).array, " while decoding a JSON array from a unicode string")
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

func (d *decoder) nested(read func(d *decoder, base int) (object.Value, error), where string) (object.Value, error) {
	if err := d.t.Poll(); err != nil {
		return object.Nil, err
	}
	if err := d.t.Enter(where); err != nil {
		return object.Nil, err
	}
	d.pos++
	base := len(d.items)
	v, err := read(d, base)
	clear(d.items[base:])
	d.items = d.items[:base]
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

func (d *decoder) push() error {
	v, err := d.value()
	d.items = append(d.items, v)
	return err
}

func (d *decoder) array(base int) (_ object.Value, err error) {
	for more := d.opens(']'); more; {
		if err = d.push(); err == nil {
			more, err = d.more(']', "array")
		}
		if err != nil {
			return object.Nil, err
		}
	}
	return object.NewList(d.t, d.items[base:]...).Value(), nil
}

func (d *decoder) object(base int) (_ object.Value, err error) {
	for more := d.opens('}'); more; {
		if err = d.member(); err == nil {
			more, err = d.more('}', "object")
		}
		if err != nil {
			return object.Nil, err
		}
	}
	items := d.items[base:]
	if !d.pairsHook.IsNone() {
		pairs := object.NewListSized(d.t, len(items)/2)
		for i := 0; i < len(items); i += 2 {
			pairs.Append(d.t, object.NewTuple(items[i:i+2]...).Value())
		}
		return object.Call(d.t, d.pairsHook, pairs.Value())
	}
	dict := object.NewDictSized(d.t, len(items)/2)
	for i := 0; i < len(items); i += 2 {
		dict.SetStr(d.t, object.Unchecked[object.Str](items[i]), items[i+1])
	}
	if !d.objectHook.IsNone() {
		return object.Call(d.t, d.objectHook, dict.Value())
	}
	return dict.Value(), nil
}

// member pushes a key and its value.
func (d *decoder) member() error {
	if d.at(d.pos) != '"' {
		return d.errorAt(d.pos, "Expecting property name enclosed in double quotes")
	}
	d.pos++
	key, err := d.string()
	if err != nil {
		return err
	}
	d.items = append(d.items, d.keys.get(key).Value())
	if d.skipSpace() != ':' {
		return d.errorAt(d.pos, "Expecting ':' delimiter")
	}
	d.pos++
	d.skipSpace()
	return d.push()
}

func (c *keyCache) get(key string) *object.Str {
	if len(key) > maxCachedKey {
		return object.NewStr(key)
	}
	// Two ways keep a pair of colliding keys from evicting each other.
	ways := c[uint64(object.HashString(key))%uint64(len(c)/2)*2:][:2]
	for _, s := range ways {
		if s != nil && s.String() == key {
			return s
		}
	}
	ways[0], ways[1] = object.NewStr(key), ways[0]
	return ways[0]
}

func isDigit(c byte) bool { return c-'0' < 10 }

func (d *decoder) skipDigits(offset int) int {
	for isDigit(d.at(offset)) {
		offset++
	}
	return offset
}

func (d *decoder) number() (object.Value, error) {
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
	} else if parse == object.IntType.Value() {
		if n, err := strconv.Atoi(text); err == nil {
			return object.Int(n), nil
		}
	}
	return object.Call(d.t, parse, object.NewStr(text).Value())
}
