package collection

import (
	"strconv"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/scratch"
	"github.com/gorgon-py/gorgon/internal/text"
)

// Text builds a repr. After a failure it ignores what it is given.
type Text struct {
	T   *object.Thread
	buf *scratch.Loan[byte]
	err error
}

func (b *Text) bytes() *[]byte {
	if b.buf == nil {
		b.buf = scratch.Bytes.Borrow()
	}
	return &b.buf.Items
}

// Add appends plain text.
func (b *Text) Add(s string) *Text {
	buf := b.bytes()
	*buf = append(*buf, s...)
	return b
}

// Repr appends v's repr.
func (b *Text) Repr(v object.Value) *Text {
	if buf := b.bytes(); v.IsSmall() {
		*buf = strconv.AppendInt(*buf, int64(v.Small()), 10)
		return b
	} else if s, ok := object.ExactStr(v); ok {
		*buf = text.AppendRepr(*buf, s.String())
		return b
	}
	var s *object.Str
	if b.err == nil {
		s, b.err = object.Repr(b.T, v)
	}
	if b.err == nil {
		b.Add(s.String())
		b.err = b.T.Poll()
	}
	return b
}

// Items appends the items' reprs, with commas between them.
func (b *Text) Items(items Items) *Text {
	for i := 0; b.err == nil; i++ {
		item := items(i)
		if item.IsNil() {
			break
		}
		if i > 0 {
			b.Add(", ")
		}
		if b.Repr(item); b.err == nil && len(b.buf.Items) > b.T.Runtime.MaxAlloc {
			b.err = object.NoMemory()
		}
	}
	return b
}

// Failed reports whether a repr has failed.
func (b *Text) Failed() bool { return b.err != nil }

// Done returns the str, or the failure. It ends the use of b.
func (b *Text) Done() (object.Value, error) {
	if b.err != nil {
		return object.Nil, b.err
	}
	return object.TakeStr(b.Add("").buf).Value(), nil
}

// GuardedRepr returns what write builds, or placeholder if t is already inside v's repr.
func GuardedRepr(t *object.Thread, v object.Value, placeholder string, write func(*Text)) (object.Value, error) {
	if !t.EnterRepr(v) {
		return object.NewStr(placeholder).Value(), nil
	}
	defer t.LeaveRepr()
	b := Text{T: t}
	write(&b)
	return b.Done()
}

// ItemsOf returns the Items of a slice.
func ItemsOf(values []object.Value) Items {
	return func(i int) object.Value {
		if i < len(values) {
			return values[i]
		}
		return object.Nil
	}
}
