package cjk

import "github.com/gorgon-py/gorgon/internal/wtf8"

// hz is GB 2312 in seven bits, between ~{ and ~}. Its state is whether it is in there.
type hz struct{ gb *table }

// highBits turns a code of seven-bit bytes into EUC's.
const highBits = 0x8080

func (hz) Start(bool) State     { return State{} }
func (hz) Restart(state *State) { state[0] = 0 }

func (hz) Finish(state *State, out []byte) []byte {
	if state[0] == 0 {
		return out
	}
	state[0] = 0
	return append(out, "~}"...)
}

func (h hz) Encode(state *State, out []byte, text string, _ bool) ([]byte, int, Verdict) {
	for i, r := range wtf8.Runes(text) {
		if r < 128 {
			if out = append(h.Finish(state, out), byte(r)); r == '~' {
				out = append(out, '~')
			}
			continue
		}
		code, ok := h.gb.codeOf(meaning(r))
		if !ok {
			return out, i, Illegal
		} else if state[0] == 0 {
			out, state[0] = append(out, "~{"...), 1
		}
		out = append(out, byte(code>>8&127), byte(code&127))
	}
	return out, len(text), Done
}

func (h hz) Decode(state *State, out []byte, data string) ([]byte, int, Verdict, int) {
	for i := 0; i < len(data); i += 2 {
		c, chinese := data[i], state[0] != 0
		switch {
		case c >= 128:
			return out, i, Illegal, 1
		case c != '~' && !chinese:
			out, i = append(out, c), i-1
			continue
		case i+1 == len(data):
			return out, i, Incomplete, 0
		}
		switch pair := data[i : i+2]; {
		case pair == "~~" && !chinese:
			out = append(out, '~')
		case pair == "~{" && !chinese:
			state[0] = 1
		case pair == "~}" && chinese:
			state[0] = 0
		case pair == "~\n" && !chinese:
		default:
			m, ok := h.gb.meaningOf(uint64(c)<<8 | uint64(pair[1]) ^ highBits)
			if !ok || c == '~' {
				return out, i, Illegal, 1
			}
			out = m.appendTo(out)
		}
	}
	return out, len(data), Done, 0
}
