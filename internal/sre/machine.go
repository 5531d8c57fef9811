package sre

import "strings"

// A choice is a place to resume after a failure. The instruction that made it says how.
type choice struct {
	pc    int32
	trail int32 // the trail's length at the time
	pos   int
	bound int // for a greedy run its least end; for a lazy run how many more members it may take
}

// An undo restores a register when the machine backtracks.
type undo struct{ register, value int }

const (
	pollInterval = 1 << 14 // roughly, in instructions and bytes scanned
	maxStack     = 1 << 26 // entries in the choices or the trail
)

func (m *Matcher) choose(pc, pos, bound int) {
	m.choices = append(m.choices, choice{int32(pc), int32(len(m.trail)), pos, bound})
}

func (m *Matcher) set(register, value int) {
	if len(m.choices) > 0 {
		m.trail = append(m.trail, undo{register, m.registers[register]})
	}
	m.registers[register] = value
}

// tick counts a step that can repeat without end, and reports whether the match may go on.
func (m *Matcher) tick() bool {
	m.work++
	return m.work < pollInterval || m.poll()
}

func (m *Matcher) poll() bool {
	m.work = 0
	if len(m.choices) > maxStack || len(m.trail) > maxStack {
		m.err = ErrMemory
	} else if m.Poll != nil && !m.Poll() {
		m.err = ErrInterrupted
	}
	return m.err == nil
}

// attempt runs the program at start, accepting only a match that ends at or after minEnd.
func (m *Matcher) attempt(start, minEnd int) bool {
	lastIndex := m.program.lastIndex
	for _, register := range m.program.uncertain {
		m.registers[register] = -1
	}
	m.choices, m.trail = m.choices[:0], m.trail[:0]
	code, text := m.program.code, m.text
	pc, pos := 0, start
	// A case that succeeds continues the loop; one that fails leaves the switch.
	for ; ; pc++ {
		switch in := &code[pc]; in.op {
		case opSuccess:
			if pos >= minEnd {
				m.start, m.end = start, pos
				return true
			}
		case opByte:
			if pos < len(text) && text[pos] == byte(in.arg) {
				pos++
				continue
			}
		case opText:
			if strings.HasPrefix(text[pos:], in.text) {
				pos += len(in.text)
				continue
			}
		case opClass:
			if size := in.class.width(text, pos); size > 0 {
				pos += size
				continue
			}
		case opRun:
			if class := in.class; class.plain {
				end := class.plainEnd(text, pos, in.max)
				if m.work += end - pos; end-pos >= in.min {
					pos = end
					continue
				}
				break
			}
			end, count := in.class.span(text, pos, in.max)
			if m.work += count; count >= in.min {
				pos = end
				continue
			}
		case opGreedyRun:
			if end, least := m.longestRun(in, pos); end >= 0 {
				if pos = m.shorten(pc, end, least); pos >= 0 {
					continue
				}
			}
		case opLazyRun:
			if end, count := in.class.span(text, pos, in.min); count == in.min {
				if pos = m.extend(pc, end, in.max-count); pos >= 0 {
					continue
				}
			}
		case opAt:
			if m.isAt(in.arg, pos) {
				continue
			}
		case opMark:
			if in.certain {
				if m.registers[in.arg] = pos; in.arg&1 != 0 {
					m.registers[lastIndex] = in.arg>>1 + 1
				}
			} else if m.set(in.arg, pos); in.arg&1 != 0 {
				m.set(lastIndex, in.arg>>1+1)
			}
			continue
		case opJump:
			if !m.tick() {
				return false
			}
			pc = in.target - 1
			continue
		case opSplit:
			fallback := in.other.admits(text, pos)
			if in.next.admits(text, pos) {
				if fallback {
					m.choose(pc, pos, 0)
				}
				continue
			} else if fallback {
				pc = in.target - 1
				continue
			}
		case opLoopEnter:
			m.set(in.arg, 0)
			m.set(in.arg+1, -1)
			continue
		case opLoop, opLazyLoop:
			if !m.iterate(pc, pos) {
				pc = in.target - 1
			}
			continue
		case opSave:
			// These need no undo: once the body is left, no choice leads back into it.
			m.registers[in.arg], m.registers[in.arg+1] = len(m.choices), pos
			continue
		case opRewind:
			pos = m.registers[in.arg+1]
			fallthrough
		case opCut:
			m.choices = m.choices[:m.registers[in.arg]]
			continue
		case opBack:
			if pos = m.back(pos, in.arg); pos >= 0 {
				continue
			}
		case opBackref:
			if pos = m.backref(in, pos); pos >= 0 {
				continue
			}
		case opIfGroup:
			if from, _ := m.Span(in.arg/2 + 1); from < 0 {
				pc = in.target - 1
			}
			continue
		}
		if pc, pos = m.backtrack(); pos < 0 {
			return false
		}
	}
}

// backtrack resumes the latest choice that has an alternative left. It returns the instruction
// before the one to run next, and the position, which is negative if the attempt is over.
func (m *Matcher) backtrack() (pc, pos int) {
	for m.tick() && len(m.choices) > 0 {
		c := m.choices[len(m.choices)-1]
		m.choices = m.choices[:len(m.choices)-1]
		for i := len(m.trail) - 1; i >= int(c.trail); i-- {
			m.registers[m.trail[i].register] = m.trail[i].value
		}
		m.trail = m.trail[:c.trail]
		pc, pos = int(c.pc), -1
		switch in := &m.program.code[pc]; in.op {
		case opGreedyRun:
			pos = m.shorten(pc, c.pos-1, c.bound)
		case opLazyRun:
			if size := in.class.width(m.text, c.pos); size > 0 {
				pos = m.extend(pc, c.pos+size, c.bound-1)
			}
		case opLazyLoop:
			m.beginIteration(in, c.pos)
			pos = c.pos
		default:
			pc, pos = in.target-1, c.pos
		}
		if pos >= 0 {
			return pc, pos
		}
	}
	return 0, -1
}

// longestRun returns the greatest end of a run, or -1, and its least.
func (m *Matcher) longestRun(in *instruction, pos int) (end, least int) {
	end, count := in.class.span(m.text, pos, in.max)
	if m.work += count; count < in.min {
		return -1, 0
	}
	if least = pos + in.min; end-pos != count {
		least, _ = in.class.span(m.text, pos, in.min)
	}
	return end, least
}

// shorten returns the last end of a greedy run, from end down to least, that the rest of the
// pattern might accept, or -1. No guard admits the middle of a character.
func (m *Matcher) shorten(pc, end, least int) int {
	follow := m.program.code[pc].next
	for ; end >= least; end-- {
		if follow.admits(m.text, end) {
			if end > least {
				m.choose(pc, end, least)
			}
			return end
		}
	}
	return -1
}

// extend returns the first end of a lazy run, at most spare members after end, that the rest of
// the pattern might accept, or -1.
func (m *Matcher) extend(pc, end, spare int) int {
	in := &m.program.code[pc]
	for ; !in.next.admits(m.text, end); spare-- {
		size := in.class.width(m.text, end)
		if size == 0 || spare == 0 {
			return -1
		}
		end += size
		m.work++
	}
	if spare > 0 {
		m.choose(pc, end, spare)
	}
	return end
}

// iterate decides whether a counted loop runs its body now, and records the other way as a choice.
func (m *Matcher) iterate(pc, pos int) bool {
	in := &m.program.code[pc]
	count := m.registers[in.arg]
	if count < in.min {
		m.set(in.arg, count+1)
		return true
	}
	// An optional iteration that matched nothing is the last.
	if count >= in.max || pos == m.registers[in.arg+1] || !in.next.admits(m.text, pos) {
		return false
	}
	if in.other.admits(m.text, pos) {
		if m.choose(pc, pos, 0); in.op == opLazyLoop {
			return false
		}
	}
	m.beginIteration(in, pos)
	return true
}

func (m *Matcher) beginIteration(loop *instruction, pos int) {
	m.set(loop.arg, m.registers[loop.arg]+1)
	m.set(loop.arg+1, pos)
}
