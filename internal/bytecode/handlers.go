package bytecode

import "errors"

// Handler is an entry of an exception table. When an instruction in
// [Start, End) raises, the stack is cut to Depth, the instruction's offset is
// pushed if Lasti is set, then the exception, and control goes to Target.
type Handler struct {
	Start, End, Target int // offsets
	Depth              int
	Lasti              bool
}

// EntryDepth returns the stack depth at the handler's first instruction.
func (h Handler) EntryDepth() int {
	if h.Lasti {
		return h.Depth + 2
	}
	return h.Depth + 1
}

// Both tables store numbers six bits to a byte.
const (
	digitMask  = 0x3f
	moreDigits = 0x40
	entryStart = 0x80
)

// AppendHandler adds an entry to an exception table. Entries go in order of
// Start and do not overlap.
func AppendHandler(table []byte, h Handler) []byte {
	depth := h.Depth << 1
	if h.Lasti {
		depth |= 1
	}
	first := len(table)
	for _, n := range [...]int{h.Start / 2, (h.End - h.Start) / 2, h.Target / 2, depth} {
		for shift := 24; shift > 0; shift -= 6 {
			if n>>shift != 0 {
				table = append(table, byte(n>>shift)&digitMask|moreDigits)
			}
		}
		table = append(table, byte(n)&digitMask)
	}
	table[first] |= entryStart
	return table
}

// DecodeHandlers returns the entries of an exception table.
func DecodeHandlers(table []byte) ([]Handler, error) {
	handlers := make([]Handler, 0, len(table)/4)
	for len(table) > 0 {
		var fields [4]int
		for i := range fields {
			for more := true; more; table = table[1:] {
				if len(table) == 0 || fields[i] >= 1<<24 {
					return nil, errors.New("exception table is damaged")
				}
				fields[i] = fields[i]<<6 | int(table[0]&digitMask)
				more = table[0]&moreDigits != 0
			}
		}
		handlers = append(handlers, Handler{
			Start: 2 * fields[0], End: 2 * (fields[0] + fields[1]), Target: 2 * fields[2],
			Depth: fields[3] >> 1, Lasti: fields[3]&1 != 0,
		})
	}
	return handlers, nil
}
