package bytecode

import "iter"

// Position is an instruction's place in the source. Columns count bytes from
// zero. A field that is not known is -1.
type Position struct{ Line, EndLine, Col, EndCol int }

// NoPosition is the position of an instruction that has none.
var NoPosition = Position{-1, -1, -1, -1}

// Location gives the position of the code in [Start, End).
type Location struct {
	Start, End int
	Position
}

// The forms of an entry in a line table. The short forms, below formOneLine,
// hold the high bits of a column.
const (
	formOneLine   = 10 // plus a line delta of 0, 1 or 2
	formNoColumns = 13
	formLong      = 14
	formNone      = 15

	maxEntryUnits = 8
)

// Locations yields the entries of c's line table in order. Neighbours may have
// equal positions. A damaged table gives wrong positions and nothing worse.
func (c *Code) Locations() iter.Seq[Location] {
	return func(yield func(Location) bool) {
		r := lineReader{table: c.LineTable, line: c.FirstLine}
		for offset := 0; len(r.table) > 0; {
			head := r.byte()
			loc := Location{offset, offset + 2*(head&7+1), r.position(head >> 3 & 15)}
			if !yield(loc) {
				return
			}
			offset = loc.End
		}
	}
}

// PositionAt returns the position of the instruction at an offset.
func (c *Code) PositionAt(offset int) Position {
	if offset < 0 {
		return Position{c.FirstLine, c.FirstLine, 0, 0}
	}
	for loc := range c.Locations() {
		if offset < loc.End {
			return loc.Position
		}
	}
	return NoPosition
}

type lineReader struct {
	table []byte
	line  int
}

func (r *lineReader) byte() int {
	if len(r.table) == 0 {
		return 0
	}
	b := r.table[0]
	r.table = r.table[1:]
	return int(b)
}

func (r *lineReader) unsigned() int {
	n := 0
	for shift := 0; ; shift += 6 {
		b := r.byte()
		n |= (b & digitMask) << shift
		if b&moreDigits == 0 {
			return int(uint32(n))
		}
	}
}

func (r *lineReader) signed() int {
	n := r.unsigned()
	if n&1 != 0 {
		return -(n >> 1)
	}
	return n >> 1
}

func (r *lineReader) position(form int) Position {
	switch {
	case form == formNone:
		return NoPosition
	case form == formLong:
		r.line += r.signed()
		return Position{r.line, r.line + r.unsigned(), r.unsigned() - 1, r.unsigned() - 1}
	case form == formNoColumns:
		r.line += r.signed()
		return Position{r.line, r.line, -1, -1}
	case form >= formOneLine:
		r.line += form - formOneLine
		return Position{r.line, r.line, r.byte(), r.byte()}
	}
	b := r.byte()
	col := form<<3 | b>>4
	return Position{r.line, r.line, col, col + b&15}
}

// LineWriter builds a line table. Line starts as the code's FirstLine.
type LineWriter struct {
	Table []byte
	Line  int
}

// Add gives the next code units a position.
func (w *LineWriter) Add(pos Position, units int) {
	for ; units > 0; units -= maxEntryUnits {
		w.entry(pos, min(units, maxEntryUnits))
	}
}

func (w *LineWriter) entry(pos Position, units int) {
	head := func(form int) { w.Table = append(w.Table, byte(entryStart|form<<3|(units-1))) }
	if pos.Line < 0 {
		head(formNone)
		return
	}
	delta, width := pos.Line-w.Line, pos.EndCol-pos.Col
	w.Line = pos.Line
	oneLine, hasColumns := pos.EndLine == pos.Line, pos.Col >= 0 && pos.EndCol >= 0
	switch {
	case !hasColumns && (oneLine || pos.EndLine < 0):
		head(formNoColumns)
		w.signed(delta)
	case oneLine && delta == 0 && pos.Col < formOneLine<<3 && 0 <= width && width < 16:
		head(pos.Col >> 3)
		w.Table = append(w.Table, byte(pos.Col&7<<4|width))
	case oneLine && 0 <= delta && delta < 3 && pos.Col < 128 && pos.EndCol < 128:
		head(formOneLine + delta)
		w.Table = append(w.Table, byte(pos.Col), byte(pos.EndCol))
	default:
		head(formLong)
		w.signed(delta)
		w.unsigned(max(pos.EndLine-pos.Line, 0))
		w.unsigned(max(pos.Col+1, 0))
		w.unsigned(max(pos.EndCol+1, 0))
	}
}

func (w *LineWriter) unsigned(n int) {
	for ; n > digitMask; n >>= 6 {
		w.Table = append(w.Table, byte(n)&digitMask|moreDigits)
	}
	w.Table = append(w.Table, byte(n))
}

func (w *LineWriter) signed(n int) {
	if n < 0 {
		w.unsigned(-n<<1 | 1)
	} else {
		w.unsigned(n << 1)
	}
}
