package csv

import (
	"slices"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/text"
	"github.com/gorgon-py/gorgon/internal/wtf8"
)

// A writer never changes.
type writer struct {
	object.Header
	dialect *dialect
	write   object.Value
}

var writerType = object.NewType[writer]("_csv.writer", object.ObjectType, object.Subclassable)

func init() {
	writerType.Define(object.Spec{
		Doc: "A writer of rows as CSV data.",
		Members: func() []object.Member {
			return []object.Member{
				bind.F2("writerow($self, row, /)", writeRow).Doc("Write an iterable of fields as one record."),
				bind.F2("writerows($self, rows, /)", writeRows).Doc("Write each row of an iterable."),
				bind.ReadOnly("dialect", func(w *writer) object.Value { return w.dialect.Value() }),
			}
		},
	})
}

func newWriter(t *object.Thread, file, base object.Value, options *object.Dict) (_ object.Value, err error) {
	w := &writer{Header: writerType.ObjectHeader()}
	if w.write, err = object.LookupAttr(t, file, object.Intern("write")); err != nil {
		return object.Nil, err
	}
	if w.write.IsNil() || !object.Callable(w.write) {
		return object.Nil, object.TypeError.Errorf(`argument 1 must have a "write" method`)
	}
	w.dialect, err = dialectFor(t, base, options)
	return w.Value(), err
}

func writeRows(t *object.Thread, w *writer, rows object.Value) (object.Value, error) {
	return object.None, object.Each(t, rows, func(row object.Value) error {
		_, err := writeRow(t, w, row)
		return err
	})
}

func writeRow(t *object.Thread, w *writer, row object.Value) (object.Value, error) {
	if !object.IsIterable(row) {
		return object.Nil, csvError.Errorf("iterable expected, not %s", row.TypeName())
	}
	d, record, last := w.dialect, make([]byte, 0, 128), object.Nil
	err := object.Each(t, row, func(field object.Value) (err error) {
		if !last.IsNil() {
			record = wtf8.Append(record, d.delimiter)
		}
		last = field
		record, err = d.appendValue(t, record, field)
		return err
	})
	if err == nil && !last.IsNil() && len(record) == 0 {
		record, err = d.appendEmpty(record, last, "single empty field record must be quoted")
	}
	if err != nil {
		return object.Nil, err
	}
	return object.Call(t, w.write, object.NewStrFromBytes(append(record, d.terminator...)).Value())
}

func (d *dialect) appendValue(t *object.Thread, record []byte, field object.Value) (_ []byte, err error) {
	if field.IsSmall() && !d.special['-'] && !slices.Contains(d.special['0':'9'+1], true) && !d.alwaysQuotes(field) {
		return text.AppendInt(record, field.Small()), nil
	}
	s, ok := object.AsStr(field)
	if field.IsNone() {
		s = object.EmptyStr
	} else if !ok {
		if s, err = object.StrOf(t, field); err != nil {
			return nil, err
		}
	}
	if s.Len() == 0 && d.delimiter == ' ' && d.skipSpace {
		return d.appendEmpty(record, field, "empty field must be quoted if delimiter is a space and skipinitialspace is true")
	}
	return d.appendText(record, s.String(), d.alwaysQuotes(field))
}

// appendEmpty quotes an empty field that would otherwise be lost.
func (d *dialect) appendEmpty(record []byte, field object.Value, problem string) ([]byte, error) {
	if d.quoting == quoteNone || field.IsNone() && d.quoting.hasNull() {
		return nil, csvError.Errorf("%s", problem)
	}
	return d.appendText(record, "", true)
}

func (d *dialect) alwaysQuotes(field object.Value) bool {
	switch d.quoting {
	case quoteNonNumeric:
		slots := field.Type().Slots()
		return slots.Index == nil && slots.Int == nil && slots.Float == nil && !field.IsA(object.ComplexType)
	case quoteStrings:
		return object.IsStr(field)
	case quoteNotNull:
		return !field.IsNone()
	}
	return d.quoting == quoteAll
}

func (d *dialect) appendText(record []byte, s string, quoted bool) ([]byte, error) {
	start := len(record)
	for {
		n := d.plainPrefix(s)
		if record, s = append(record, s[:n]...), s[n:]; s == "" {
			break
		}
		c, size := wtf8.Decode(s)
		switch {
		case c != d.delimiter && c != d.escape && c != d.quote && !d.endsLine(c):
		case d.quoting == quoteNone || c == d.escape || c == d.quote && !d.doubleQuote:
			if d.escape == unset {
				return nil, csvError.Errorf("need to escape, but no escapechar set")
			}
			record = wtf8.Append(record, d.escape)
		case c == d.quote:
			record, quoted = wtf8.Append(record, c), true
		default:
			quoted = true
		}
		record, s = append(record, s[:size]...), s[size:]
	}
	if !quoted {
		return record, nil
	}
	quote := wtf8.FromRune(d.quote)
	return append(slices.Insert(record, start, []byte(quote)...), quote...), nil
}
