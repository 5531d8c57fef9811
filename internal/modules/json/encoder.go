package json

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/numfmt"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/scratch"
	"github.com/gorgon-py/gorgon/internal/text"
)

// An encoder holds the settings of json.JSONEncoder, and never changes.
type encoder struct {
	object.Header
	markers, fallback, quote, indent object.Value
	keySeparator, itemSeparator      *object.Str
	sortKeys, skipKeys, allowNaN     bool
	// ownQuote says that quote is this module's, and ascii which of the two.
	ownQuote, ascii bool
}

var (
	encoderType = object.NewType[encoder]("_json.Encoder", object.ObjectType, 0)

	nameItems = object.Intern("items")
	nameSort  = object.Intern("sort")
)

func init() {
	encode := bind.F3("_iterencode($self, /, obj, _current_indent_level)", encodeDocument)
	encoderType.Define(object.Spec{
		Doc:   "JSON encoder object",
		Slots: object.Slots{Call: callSlot(encoderType, encode)},
		Members: func() []object.Member {
			return []object.Member{
				bind.New(bind.Many("make_encoder($type, /, markers, default, encoder, indent, "+
					"key_separator, item_separator, sort_keys, skipkeys, allow_nan)", newEncoder)),
				bind.ReadOnly("markers", func(e *encoder) object.Value { return e.markers }),
				bind.ReadOnly("default", func(e *encoder) object.Value { return e.fallback }),
				bind.ReadOnly("encoder", func(e *encoder) object.Value { return e.quote }),
				bind.ReadOnly("indent", func(e *encoder) object.Value { return e.indent }),
				bind.ReadOnly("key_separator", func(e *encoder) object.Value { return e.keySeparator.Value() }),
				bind.ReadOnly("item_separator", func(e *encoder) object.Value { return e.itemSeparator.Value() }),
				bind.ReadOnly("sort_keys", func(e *encoder) object.Value { return object.Bool(e.sortKeys) }),
				bind.ReadOnly("skipkeys", func(e *encoder) object.Value { return object.Bool(e.skipKeys) }),
			}
		},
	})
}

func newEncoder(t *object.Thread, args []object.Value) (_ object.Value, err error) {
	e := &encoder{Header: encoderType.ObjectHeader(), markers: args[1], fallback: args[2], quote: args[3], indent: args[4]}
	for i, separator := range [...]**object.Str{&e.keySeparator, &e.itemSeparator} {
		var ok bool
		if *separator, ok = object.AsStr(args[5+i]); !ok {
			return object.Nil, bind.WrongType("make_encoder() argument "+strconv.Itoa(5+i), "str", args[5+i])
		}
	}
	for i, flag := range [...]*bool{&e.sortKeys, &e.skipKeys, &e.allowNaN} {
		if *flag, err = object.Truth(t, args[7+i]); err != nil {
			return object.Nil, err
		}
	}
	if !e.markers.IsNone() && !e.markers.IsA(object.DictType) {
		return object.Nil, bind.WrongType("make_encoder() argument 1", "dict or None", e.markers)
	}
	if f, ok := object.AsBuiltin(e.quote); ok && f.Module != nil {
		name := f.Name.String()
		e.ascii = name == "encode_basestring_ascii"
		e.ownQuote = e.ascii || name == "encode_basestring"
	}
	return e.Value(), nil
}

// A writer encodes one document.
type writer struct {
	*encoder
	t       *object.Thread
	out     []byte
	unit    string // of indentation
	level   int
	open    []object.Value // the containers being written
	entries []object.Pair  // of the open dicts
}

// idleWriters keep their stacks for a thread's next document.
var idleWriters = object.NewPerThread[*writer]()

func encodeDocument(t *object.Thread, e *encoder, v object.Value, level int) (object.Value, error) {
	out, idle := scratch.Bytes.Borrow(), idleWriters.Get(t)
	w := *idle
	if *idle = nil; w == nil {
		w = &writer{t: t}
	}
	w.encoder, w.out, w.level = e, out.Items, max(level, 0)
	if !e.indent.IsNone() {
		unit, ok := object.AsStr(e.indent)
		if !ok {
			return object.Nil, bind.WrongType("indent", "str or None", e.indent)
		}
		w.unit = unit.String()
		if err := object.CheckAlloc(w.level, max(len(w.unit), 1)); err != nil {
			return object.Nil, err
		}
	}
	if err := w.value(v); err != nil {
		return object.Nil, err
	}
	out.Items, w.encoder, w.out = w.out, nil, nil
	if cap(w.entries) <= mostKept {
		*idle = w
	}
	return object.NewTuple(object.TakeStr(out).Value()).Value(), nil
}

func (w *writer) write(s string) { w.out = append(w.out, s...) }

// separate writes a separator, which is seldom long enough to be worth a call to memmove.
func (w *writer) separate(separator *object.Str) {
	switch s := separator.String(); len(s) {
	case 1:
		w.out = append(w.out, s[0])
	case 2:
		w.out = append(w.out, s[0], s[1])
	default:
		w.write(s)
	}
}

func (w *writer) value(v object.Value) error {
	if s, ok := object.AsStr(v); ok {
		return w.string(s)
	}
	if done, err := w.scalar(v); done {
		return err
	}
	if !w.markers.IsNone() && slices.Contains(w.open, v) {
		return object.ValueError.Errorf("Circular reference detected")
	}
	if err := w.checkProgress(); err != nil {
		return err
	}
	if err := w.t.Enter(" while encoding a JSON object"); err != nil {
		return err
	}
	w.open = append(w.open, v)
	err := w.compound(v)
	w.open[len(w.open)-1] = object.Nil
	w.open = w.open[:len(w.open)-1]
	w.t.Leave()
	return err
}

// checkProgress bounds the output, which shared containers can make exponential.
func (w *writer) checkProgress() error {
	if err := object.CheckAlloc(len(w.out), 1); err != nil {
		return err
	}
	return w.t.Poll()
}

func (w *writer) compound(v object.Value) error {
	if d, ok := object.AsDict(v); ok {
		return w.dict(d)
	}
	if v.IsA(object.ListType) || v.IsA(object.TupleType) {
		return w.array(v)
	}
	substitute, err := object.Call(w.t, w.fallback, v)
	if err != nil {
		return err
	}
	if err := w.value(substitute); err != nil {
		return object.AddNote(w.t, err, "when serializing %s object", v.Type().FullName())
	}
	return nil
}

func (w *writer) string(s *object.Str) error {
	if w.ownQuote {
		w.out = appendQuoted(w.out, s.String(), w.ascii)
		return nil
	}
	v, err := object.Call(w.t, w.quote, s.Value())
	if err != nil {
		return err
	}
	quoted, ok := object.AsStr(v)
	if !ok {
		return object.TypeError.Errorf("encoder() must return a string, not %s", v.TypeName())
	}
	w.write(quoted.String())
	return nil
}

// scalar writes v if it is None, a bool or a number.
func (w *writer) scalar(v object.Value) (done bool, err error) {
	switch {
	case v.IsSmall():
		w.out = text.AppendInt(w.out, v.Small())
	case v == object.None:
		w.write("null")
	case v == object.True:
		w.write("true")
	case v == object.False:
		w.write("false")
	case object.IsFloat(v):
		return true, w.float(v)
	case object.IsInt(v):
		s, err := object.Repr(w.t, object.ExactInt(v))
		if err != nil {
			return true, err
		}
		w.write(s.String())
	default:
		return false, nil
	}
	return true, nil
}

func (w *writer) float(v object.Value) error {
	switch f, _ := object.AsFloat(v); {
	case !math.IsNaN(f) && !math.IsInf(f, 0):
		w.out = numfmt.AppendFloat(w.out, f, 'r', 0, numfmt.DotZero)
	case !w.allowNaN:
		return object.Raisef(w.t, object.ValueError, "Out of range float values are not JSON compliant: %v", v)
	case f > 0:
		w.write("Infinity")
	case f < 0:
		w.write("-Infinity")
	default:
		w.write("NaN")
	}
	return nil
}

func (w *writer) newLine() {
	if !w.indent.IsNone() {
		w.out = text.AppendRepeated(append(w.out, '\n'), w.unit, w.level)
	}
}

// startItem prepares for a container's item, after count others.
func (w *writer) startItem(count int) {
	if count == 0 {
		w.level++
	} else {
		w.separate(w.itemSeparator)
	}
	w.newLine()
}

func (w *writer) end(closer byte, count int) {
	if count > 0 {
		w.level--
		w.newLine()
	}
	w.out = append(w.out, closer)
}

func (w *writer) array(v object.Value) (err error) {
	w.write("[")
	count := 0
	write := func(item object.Value) error {
		w.startItem(count)
		if err := w.value(item); err != nil {
			return object.AddNote(w.t, err, "when serializing %s item %d", v.Type().FullName(), count)
		}
		if count++; len(w.out) > w.t.Runtime.MaxAlloc {
			return object.NoMemory()
		}
		return w.t.Poll()
	}
	if list, ok := object.ExactList(v); ok {
		for item := list.Get(0); err == nil && !item.IsNil(); item = list.Get(count) {
			err = write(item)
		}
	} else {
		err = object.Each(w.t, v, write)
	}
	w.end(']', count)
	return err
}

func (w *writer) dict(d *object.Dict) error {
	base := len(w.entries)
	if err := w.pushEntries(d); err != nil {
		return err
	}
	w.write("{")
	count := 0
	for _, entry := range w.entries[base:] {
		if !isKey(entry.Key) {
			if w.skipKeys {
				continue
			}
			return object.TypeError.Errorf("keys must be str, int, float, bool or None, not %s", entry.Key.TypeName())
		}
		w.startItem(count)
		count++
		if err := w.key(entry.Key); err != nil {
			return err
		}
		w.separate(w.keySeparator)
		if err := w.value(entry.Value); err != nil {
			return object.AddNote(w.t, err, "when serializing %s item %s", d.Type().FullName(), object.SafeRepr(w.t, entry.Key))
		}
	}
	w.popEntries(base)
	w.end('}', count)
	return nil
}

func (w *writer) popEntries(base int) {
	clear(w.entries[base:])
	w.entries = w.entries[:base]
}

func isKey(v object.Value) bool {
	return object.IsStr(v) || object.IsInt(v) || object.IsFloat(v) || v.IsNone()
}

func (w *writer) key(v object.Value) error {
	s, ok := object.AsStr(v)
	if !ok {
		start := len(w.out)
		if _, err := w.scalar(v); err != nil {
			return err
		}
		s, w.out = object.NewStrFromBytes(w.out[start:]), w.out[:start]
	}
	return w.string(s)
}

// pushEntries appends the entries of d in the order to write them.
func (w *writer) pushEntries(d *object.Dict) error {
	if d.Len() == 0 {
		return nil
	}
	if d.Type() != object.DictType {
		return w.pushItems(d)
	}
	base, textKeys := len(w.entries), true
	for key, value := range d.All {
		w.entries = append(w.entries, object.Pair{Key: key, Value: value})
		textKeys = textKeys && key.Is(object.StrType)
	}
	switch {
	case !w.sortKeys:
	case textKeys:
		slices.SortFunc(w.entries[base:], func(a, b object.Pair) int {
			return strings.Compare(object.Unchecked[object.Str](a.Key).String(), object.Unchecked[object.Str](b.Key).String())
		})
	default:
		w.popEntries(base)
		return w.pushItems(d)
	}
	return nil
}

// pushItems is pushEntries by way of d.items() and Python's comparisons.
func (w *writer) pushItems(d *object.Dict) error {
	view, err := object.CallMethod(w.t, d.Value(), nameItems)
	if err != nil {
		return err
	}
	items, err := object.ToList(w.t, view)
	if err == nil && w.sortKeys {
		_, err = object.CallMethod(w.t, items.Value(), nameSort)
	}
	if err != nil {
		return err
	}
	return object.Each(w.t, items.Value(), func(item object.Value) error {
		pair, ok := object.AsTuple(item)
		if !ok || pair.Len() != 2 {
			return object.ValueError.Errorf("items must return 2-tuples")
		}
		w.entries = append(w.entries, object.Pair{Key: pair.At(0), Value: pair.At(1)})
		return nil
	})
}
