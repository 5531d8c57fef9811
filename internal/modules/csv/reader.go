package csv

import (
	"sync/atomic"
	"unicode/utf8"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/scratch"
	"github.com/gorgon-py/gorgon/internal/text"
	"github.com/gorgon-py/gorgon/internal/wtf8"
)

// A reader keeps no text between rows.
type reader struct {
	object.Header
	dialect *dialect
	lines   object.Value
	limit   *atomic.Int64
	lock    object.Lock // for writing the following
	lineNum object.Word
	// lastRead holds the low halves of a thread's identifier and of the line number that it read.
	lastRead object.Word
}

var readerType = object.NewType[reader]("_csv.reader", object.ObjectType, object.Subclassable)

func init() {
	readerType.Define(object.Spec{
		Doc:   "An iterator over the rows of CSV data.",
		Slots: object.Slots{Iter: object.Self, Next: nextRow},
		Members: func() []object.Member {
			return []object.Member{
				bind.ReadOnly("dialect", func(r *reader) object.Value { return r.dialect.Value() }),
				bind.ReadOnly("line_num", func(r *reader) object.Value { return object.Int(r.lineNum.Load()) }),
			}
		},
	})
}

func newReader(t *object.Thread, iterable, base object.Value, options *object.Dict) (_ object.Value, err error) {
	r := &reader{Header: readerType.ObjectHeader(), lock: t.NewLock(), limit: &current.Get(t).Load().fieldLimit}
	if r.lines, err = object.Iter(t, iterable); err == nil {
		r.dialect, err = dialectFor(t, base, options)
	}
	return r.Value(), err
}

// A place is where the parser is within a row.
type place uint8

const (
	atRowStart place = iota
	atFieldStart
	inField
	inFieldEscape
	afterEscapedNewline
	inQuotes
	inQuotesEscape
	afterQuote
	atRowEnd
)

// endOfLine is the character that follows each line's own.
const endOfLine = -2

// A rowParser reads one row.
type rowParser struct {
	*dialect
	t      *object.Thread
	limit  int
	place  place
	field  []byte
	length int // of field, in characters
	quoted bool
	row    *object.List
}

func nextRow(t *object.Thread, v object.Value) (object.Value, error) {
	r := object.Unchecked[reader](v)
	line, err := r.nextLine(t)
	if line == nil {
		return object.Nil, err
	}
	limit := int(r.limit.Load())
	if r.dialect.isPlain() && line.Len() <= limit {
		if row := r.dialect.plainRow(t, line); row != nil {
			return row.Value(), nil
		}
	}
	buffer := scratch.Bytes.Borrow()
	defer buffer.Return()
	p := rowParser{dialect: r.dialect, t: t, limit: limit, field: buffer.Items, row: object.NewListSized(t, 7)}
	for line != nil {
		if err := p.line(line.String()); err != nil || p.place == atRowStart {
			return p.row.Value(), err
		}
		if line, err = r.nextLine(t); err != nil {
			return object.Nil, err
		}
	}
	return p.finish()
}

// nextLine returns nil at the end.
func (r *reader) nextLine(t *object.Thread) (*object.Str, error) {
	before := r.lastRead.Load()
	item, err := object.Next(t, r.lines)
	if err != nil || item.IsNil() {
		return nil, err
	}
	line, ok := object.AsStr(item)
	if !ok {
		return nil, csvError.Errorf("iterator should return strings, not %s (the file should be opened in text mode)", item.TypeName())
	}
	t.Acquire(&r.lock)
	number, last := r.lineNum.Load()+1, r.lastRead.Load()
	read := int(t.Ident<<32) | int(uint32(number))
	r.lineNum.Store(number)
	r.lastRead.Store(read)
	t.Release(&r.lock)
	// Other threads may read meanwhile. Only a read by this one can have come from the iterator.
	if last != before && last>>32 == read>>32 {
		return nil, csvError.Errorf("iterator has already advanced the reader")
	}
	return line, nil
}

// finish ends a row that the data cuts short, if there is one.
func (p *rowParser) finish() (object.Value, error) {
	if len(p.field) == 0 && p.place != inQuotes {
		return object.Nil, nil
	}
	if p.strict {
		return object.Nil, csvError.Errorf("unexpected end of data")
	}
	return p.row.Value(), p.endField(endOfLine)
}

func (p *rowParser) line(s string) (err error) {
	for s != "" && err == nil {
		n := 0
		if s[0] != ' ' || !p.skipSpace {
			n = p.plainPrefix(s)
		}
		switch {
		case n > 0 && p.isWholeField(s, n):
			p.place, err = atFieldStart, p.addField(s[:n])
			n++
		case n > 0 && (p.place == inField || p.place == inQuotes || p.place == afterEscapedNewline):
			err = p.add(s[:n])
		default:
			var c rune
			c, n = wtf8.Decode(s)
			err = p.step(c, s[:n])
		}
		s = s[n:]
	}
	if err != nil {
		return err
	}
	return p.step(endOfLine, "\n")
}

// isWholeField reports whether the first n bytes of s are a field that needs no copy.
func (p *rowParser) isWholeField(s string, n int) bool {
	return p.place <= atFieldStart && n <= p.limit && n < len(s) && s[n] < utf8.RuneSelf && rune(s[n]) == p.delimiter
}

func (p *rowParser) add(s string) error {
	if p.length += wtf8.Count(s); p.length > p.limit {
		return csvError.Errorf("field larger than field limit (%d)", p.limit)
	}
	p.field = append(p.field, s...)
	return nil
}

func (p *rowParser) addField(s string) (err error) {
	v := object.NewStr(s).Value()
	switch {
	case p.quoted:
	case s == "" && p.quoting.hasNull():
		v = object.None
	case s != "" && (p.quoting == quoteNonNumeric || p.quoting == quoteStrings):
		if v, err = object.Call(p.t, object.FloatType.Value(), v); err != nil {
			return err
		}
	}
	p.row.Append(p.t, v)
	return nil
}

// endField adds the field that the character c ends.
func (p *rowParser) endField(c rune) error {
	switch c {
	case endOfLine:
		p.place = atRowStart
	case p.delimiter:
		p.place = atFieldStart
	default:
		p.place = atRowEnd
	}
	err := p.addField(text.View(p.field))
	p.field, p.length, p.quoted = p.field[:0], 0, false
	return err
}

// step takes one character, whose text is s.
func (p *rowParser) step(c rune, s string) error {
	newline := c == '\n' || c == '\r'
	ends := newline || c == endOfLine || c == p.delimiter
	isQuote := c == p.quote && p.quoting != quoteNone
	switch p.place {
	case atRowStart, atRowEnd:
		if c == endOfLine {
			p.place = atRowStart
			return nil
		} else if newline {
			p.place = atRowEnd
			return nil
		} else if p.place == atRowEnd {
			return csvError.Errorf("new-line character seen in unquoted field - do you need to open the file with newline=''?")
		}
		p.place = atFieldStart
		return p.step(c, s)
	case atFieldStart:
		if isQuote {
			p.place, p.quoted = inQuotes, true
		} else if c != ' ' || !p.skipSpace {
			p.place = inField
			return p.step(c, s)
		}
		return nil
	case inField, afterEscapedNewline:
		if c == endOfLine && p.place == afterEscapedNewline {
			return nil
		} else if ends {
			return p.endField(c)
		} else if c == p.escape {
			p.place = inFieldEscape
			return nil
		}
	case inFieldEscape:
		if p.place = inField; newline {
			p.place = afterEscapedNewline
		}
	default:
		return p.stepQuoted(c, s, ends, isQuote)
	}
	return p.add(s)
}

func (p *rowParser) stepQuoted(c rune, s string, ends, isQuote bool) error {
	switch {
	case p.place == inQuotesEscape || p.place == afterQuote && isQuote:
		p.place = inQuotes
	case p.place == afterQuote && ends:
		return p.endField(c)
	case p.place == afterQuote && p.strict:
		return csvError.Errorf("'%s' expected after '%s'", wtf8.FromRune(p.delimiter), wtf8.FromRune(p.quote))
	case p.place == afterQuote:
		p.place = inField
	case c == endOfLine:
		return nil
	case c == p.escape:
		p.place = inQuotesEscape
		return nil
	case isQuote && p.doubleQuote:
		p.place = afterQuote
		return nil
	case isQuote:
		p.place = inField
		return nil
	}
	return p.add(s)
}
