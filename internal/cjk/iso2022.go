package cjk

import (
	"strings"

	"github.com/gorgon-py/gorgon/internal/wtf8"
)

// iso2022 switches between character sets with escape sequences. The first bytes
// of its state are the marks of the sets that have been chosen for three places.
type iso2022 struct {
	sets     []charset
	pairs    *table // that says which characters combine, or nil
	shifts   bool   // whether sets go in the second place, which shiftOut selects
	hasThird bool   // whether ESC N takes one character from the third place
}

const (
	escape   = 0x1b
	shiftOut = 0x0e
	shiftIn  = 0x0f

	flags = 4 // the byte of the state that has these bits:

	shifted         = 1
	inForeignEscape = 2
)

func (*iso2022) Start(decoding bool) State {
	if decoding {
		return State{markASCII, markASCII, markASCII}
	}
	return State{markASCII, markASCII}
}

func (*iso2022) Restart(state *State) {
	state[0] = markASCII
	state[flags] &^= shifted
}

func (c *iso2022) Finish(state *State, out []byte) []byte {
	if state[flags]&shifted != 0 {
		out = append(out, shiftIn)
	}
	if state[0] != markASCII {
		out = append(out, escape, '(', markASCII)
	}
	c.Restart(state)
	return out
}

func (c *iso2022) Encode(state *State, out []byte, text string, final bool) ([]byte, int, Verdict) {
	for i := 0; i < len(text); {
		if text[i] < 128 {
			for out = c.Finish(state, out); i < len(text) && text[i] < 128; i++ {
				out = append(out, text[i])
			}
			continue
		}
		r, size := wtf8.Decode(text[i:])
		m := meaning(r)
		if c.pairs != nil {
			if m, size = c.pairs.next(text[i:], final); size == 0 {
				return out, i, Incomplete
			}
		}
		set, code := c.find(m)
		if set == nil {
			return out, i, Illegal
		}
		if out = c.choose(state, out, set.mark); set.width() == 2 {
			out = append(out, byte(code>>8))
		}
		if out, i = append(out, byte(code)), i+size; set == &c.sets[0] && c.pairs == nil {
			out, i = set.encodeRun(out, text, i)
		}
	}
	return out, len(text), Done
}

// encodeRun goes on for as long as the characters take three bytes, and are plain members of a set's first plane.
func (s *charset) encodeRun(out []byte, text string, i int) ([]byte, int) {
	for ; i+2 < len(text) && text[i]&0xf0 == 0xe0; i += 3 {
		code := s.table.codes[uint16(text[i])<<12|uint16(text[i+1]&63)<<6|uint16(text[i+2]&63)] ^ highBits
		if code&highBits != 0 || code < 0x2400 {
			break
		}
		out = append(out, byte(code>>8), byte(code))
	}
	return out, i
}

func (c *iso2022) find(m meaning) (*charset, uint64) {
	for i := range c.sets {
		if code, ok := c.sets[i].codeOf(m); ok {
			return &c.sets[i], code
		}
	}
	return nil, 0
}

// choose makes a set the one in use.
func (c *iso2022) choose(state *State, out []byte, mark byte) []byte {
	place, introducer := 0, "\x1b$("
	switch {
	case c.shifts:
		place, introducer = 1, "\x1b$)"
	case mark < isDouble:
		introducer = "\x1b("
	case mark == 'B'|isDouble:
		introducer = "\x1b$"
	}
	if state[place] != mark {
		out, state[place] = append(append(out, introducer...), mark&^isDouble), mark
	}
	if c.shifts && state[flags]&shifted == 0 {
		out, state[flags] = append(out, shiftOut), state[flags]|shifted
	}
	return out
}

func (c *iso2022) setMarked(mark byte) *charset {
	for i := range c.sets {
		if c.sets[i].mark == mark {
			return &c.sets[i]
		}
	}
	return nil
}

func endsEscape(c byte) bool { return '@' <= c && c <= 'Z' }

func (c *iso2022) Decode(state *State, out []byte, data string) ([]byte, int, Verdict, int) {
	for i := 0; i < len(data); {
		b, size, verdict := data[i], 1, Done
		switch mark := state[state[flags]&shifted]; {
		case state[flags]&inForeignEscape != 0:
			if out = wtf8.Append(out, rune(b)); endsEscape(b) {
				state[flags] &^= inForeignEscape
			}
		case b == escape:
			out, size, verdict = c.decodeEscape(state, out, data[i:])
		case c.shifts && b == shiftOut:
			state[flags] |= shifted
		case c.shifts && b == shiftIn:
			state[flags] &^= shifted
		case b == '\n':
			out, state[flags] = append(out, b), state[flags]&^shifted
		case b >= 128:
			verdict = Illegal
		case b < ' ' || mark == markASCII:
			out = append(out, b)
		default:
			out, size, verdict = decodeIn(c.setMarked(mark), out, data[i:])
		}
		if verdict != Done {
			return out, i, verdict, size
		}
		i += size
	}
	return out, len(data), Done, 0
}

// decodeIn reads at least one character. The set is nil if a program has set a state that makes no sense.
func decodeIn(set *charset, out []byte, data string) (_ []byte, size int, _ Verdict) {
	if set == nil {
		return out, 1, Illegal
	} else if size = set.width(); len(data) < size {
		return out, 0, Incomplete
	}
	code := uint64(data[0])
	if size == 2 {
		code = code<<8 | uint64(data[1])
	}
	m, ok := set.meaningOf(code)
	if !ok {
		return out, size, Illegal
	}
	out = m.appendTo(out)
	// From row 0x24 on, a set's first plane is just as in EUC.
	for ; set.offset == highBits && size+1 < len(data) && data[size] >= 0x24 && data[size]|data[size+1] < 128; size += 2 {
		r := set.table.characters[uint16(data[size])<<8|uint16(data[size+1])|highBits]
		if r < 0x800 {
			break
		}
		out = appendThreeBytes(out, r)
	}
	return out, size, Done
}

func (c *iso2022) decodeEscape(state *State, out []byte, data string) (_ []byte, size int, _ Verdict) {
	switch {
	case len(data) < 2, c.hasThird && data == "\x1bN":
		return out, 0, Incomplete
	case strings.IndexByte("()$.&", data[1]) >= 0:
		size, verdict := c.designate(state, data)
		return out, size, verdict
	case c.hasThird && data[1] == 'N':
		if m, ok := upperHalf(state[2], data[2]); ok {
			return m.appendTo(out), 3, Done
		}
		return out, 3, Illegal
	}
	state[flags] |= inForeignEscape
	return append(out, escape), 1, Done
}

// designate reads an escape sequence that chooses a set.
func (c *iso2022) designate(state *State, data string) (size int, _ Verdict) {
	const longest = 16
	for size = 1; size < min(longest, len(data)) && !endsEscape(data[size]); size++ {
		if !c.shifts && strings.HasPrefix(data[size:], "&@") { // announces the revised JIS X 0208
			size += 2
		}
	}
	if size >= longest {
		return 1, Illegal
	} else if size >= len(data) {
		return 0, Incomplete
	}
	place, mark := 0, data[size]
	switch middle := data[1:size]; {
	case middle == "(":
	case middle == ")":
		place = 1
	case middle == "." && c.hasThird:
		place = 2
	case middle == "$", middle == "$(", middle == "&@\x1b$" && mark == 'B':
		mark |= isDouble
	case middle == "$)":
		place, mark = 1, mark|isDouble
	default:
		return size + 1, Illegal
	}
	if mark != markASCII && c.setMarked(mark) == nil {
		return size + 1, Illegal
	}
	state[place] = mark
	return size + 1, Done
}
