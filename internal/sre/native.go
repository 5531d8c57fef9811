package sre

import (
	"runtime"
	"slices"
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/gorgon-py/gorgon/internal/execmem"
)

// native is a program as machine code. It does what attempt does, on the same stacks, and
// searches too. For whatever is rare it returns a request to Go, which then resumes it.
type native struct {
	pages         *execmem.Pages // nil if the program stays interpreted
	enter         uintptr
	search, match uintptr // where to resume for each mode
}

// nativeState is the part of a Matcher that only machine code needs.
type nativeState struct {
	resume       uintptr
	pos, bound   int
	minEnd, last int // the least end and the greatest start of a match
}

// A request has its kind in the low byte, and above that the instruction that it concerns.
const (
	gotMatch = iota
	gotNone
	needsPoll
	needsRoom // on a stack
	needsStep // do the instruction at pos: set pos to its end or -1, and a run's bound
)

const (
	// hotProgram is the heat at which compiling, about 50 µs, pays. A call adds one, as does scanning bytesPerHeat.
	hotProgram   = 400
	bytesPerHeat = 32

	maxNativeCode  = 10_000  // instructions
	maxNativeCount = 1 << 30 // in a repeat, so that it fits an immediate operand
)

// warm counts a use of the program on so many bytes, and reports whether that has made it hot.
func (p *program) warm(size int, eager bool) bool {
	if heat := p.heat.Load() + 1 + int64(min(size/bytesPerHeat, hotProgram/4)); heat < hotProgram && !eager {
		p.heat.Store(heat)
		return false
	}
	n := new(native)
	if execmem.Supported && cpu.X86.HasSSSE3 && len(p.code) <= maxNativeCode && !slices.ContainsFunc(p.code, hasHugeCount) {
		code, search, match := generate(p)
		// Where executable memory is refused, the interpreter runs.
		if pages, err := execmem.Load(code); err == nil {
			*n = native{pages, pages.Address(0), pages.Address(search), pages.Address(match)}
		}
	}
	p.native.Store(n)
	return true
}

func hasHugeCount(in instruction) bool {
	return max(in.min, in.arg) > maxNativeCount || in.max > maxNativeCount && in.max != unbounded
}

// run looks for a match that starts between pos and last.
func (m *Matcher) run(n *native, pos, last, minEnd int) bool {
	m.nativeState = nativeState{resume: n.search, pos: pos, minEnd: minEnd, last: last}
	if pos == last {
		m.resume = n.match
	}
	for {
		request := execmem.Enter(n.enter, nil, unsafe.Pointer(m), nil)
		if request <= gotNone {
			runtime.KeepAlive(n)
			return request == gotMatch
		}
		if m.serve(request); m.err != nil {
			return false
		}
	}
}

func (m *Matcher) serve(request uint64) {
	switch request & 0xff {
	case needsRoom:
		m.choices, m.trail = slices.Grow(m.choices, 16), slices.Grow(m.trail, 16)
		fallthrough
	case needsPoll:
		m.poll()
	default:
		m.pos = m.step(&m.program.code[request>>8], m.pos)
	}
}

// step does the part of an instruction that needs Unicode's tables, or a loop of its own.
func (m *Matcher) step(in *instruction, pos int) int {
	switch in.op {
	case opAt:
		if m.isAt(in.arg, pos) {
			return pos
		}
		return -1
	case opBackref:
		return m.backref(in, pos)
	case opClass, opLazyRun:
		if size := in.class.width(m.text, pos); size > 0 {
			return pos + size
		}
		return -1
	}
	pos, m.bound = m.longestRun(in, pos)
	return pos
}
