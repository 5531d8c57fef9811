package xz

import (
	"encoding/binary"
	"slices"
	"unsafe"
)

// A probability is the chance that the next bit is 0, in 2048ths.
type probability uint16

// A rangeReader is passed by value, which keeps it in registers. Past the end of its input it reads zeros.
type rangeReader struct {
	width, code uint32
	position    int
	in          *[]byte
}

func (r rangeReader) refill() rangeReader {
	if r.width < 1<<24 {
		if r.width, r.code = r.width<<8, r.code<<8; uint(r.position) < uint(len(*r.in)) {
			r.code |= uint32((*r.in)[r.position])
		}
		r.position++
	}
	return r
}

// bit reads a bit that the caller will branch on. A refill must follow.
func (r rangeReader) bit(p *probability) (_ rangeReader, set bool) {
	bound := r.width >> 11 * uint32(*p)
	if r.code < bound {
		r.width = bound
		*p += (2048 - *p) >> 5
		return r, false
	}
	r.width, r.code = r.width-bound, r.code-bound
	*p -= *p >> 5
	return r, true
}

// mask is bit without a branch, for data that is hard to predict. It returns all ones for 0.
func (r rangeReader) mask(p *probability) (rangeReader, uint32) {
	chance := uint32(*p)
	bound := r.width >> 11 * chance
	zero := uint32((uint64(r.code) - uint64(bound)) >> 32)
	*p = probability(chance - uint32(int32(chance-2017&zero)>>5))
	return rangeReader{bound + (r.width-2*bound)&^zero, r.code - bound&^zero, r.position, r.in}, zero
}

// tree reads a number below len(probabilities), from its highest bit down.
func (r rangeReader) tree(probabilities []probability) (rangeReader, uint32) {
	node, zero := uint32(1), uint32(0)
	for int(node) < len(probabilities) {
		r, zero = r.mask(&probabilities[node])
		r, node = r.refill(), 2*node+1+zero
	}
	return r, node - uint32(len(probabilities))
}

// reversed reads count bits, from the lowest up.
func (r rangeReader) reversed(probabilities []probability, count uint32) (_ rangeReader, n uint32) {
	node, zero := uint32(1), uint32(0)
	for i := range count {
		r, zero = r.mask(&probabilities[node])
		r, node, n = r.refill(), 2*node+1+zero, n|(1+zero)<<i
	}
	return r, n
}

// plain reads bits that have no model.
func (r rangeReader) plain(count uint32) (_ rangeReader, n uint32) {
	for range count {
		r.width >>= 1
		zero := uint32(int32(r.code-r.width) >> 31)
		r.code -= r.width &^ zero
		r, n = r.refill(), 2*n+1+zero
	}
	return r, n
}

// literalAfterMatch reads a byte, with the one that the match would have gone on with as context until they differ.
func (r rangeReader) literalAfterMatch(probabilities *[0x300]probability, expected uint32) (rangeReader, uint32) {
	node, agrees, zero := uint32(1), uint32(0x100), uint32(0)
	for node < 0x100 {
		expected <<= 1
		bit := expected & agrees
		r, zero = r.mask(&probabilities[agrees+bit+node])
		r, node, agrees = r.refill(), 2*node+1+zero, agrees&(bit^zero)
	}
	return r, node
}

type lengthModel struct {
	isLong        [2]probability
	short, middle [16][8]probability
	long          [256]probability
}

func (r rangeReader) length(m *lengthModel, phase uint32) (_ rangeReader, n uint32) {
	probabilities, least := m.short[phase][:], uint32(2)
	var long bool
	if r, long = r.bit(&m.isLong[0]); long {
		probabilities, least = m.middle[phase][:], 10
		if r, long = r.refill().bit(&m.isLong[1]); long {
			probabilities, least = m.long[:], 18
		}
	}
	r, n = r.refill().tree(probabilities)
	return r, least + n
}

// A model is all that LZMA has learnt of the data.
type model struct {
	chances
	literals [][0x300]probability
	state    uint32    // the kinds of the last few symbols; below 7 after a literal
	recent   [4]uint32 // distances, less 1
}

type chances struct {
	isMatch, isLongRepeat  [12][16]probability
	isRepeat               [12]probability
	isOlder                [3][12]probability
	slots                  [4][64]probability
	near                   [115]probability
	aligned                [16]probability
	matchLength, repLength lengthModel
}

func (r rangeReader) distance(m *model, length uint32) (rangeReader, uint32) {
	r, slot := r.tree(m.slots[min(length-2, 3)][:])
	if slot < 4 {
		return r, slot
	}
	count := slot/2 - 1
	base := (2 | slot&1) << count
	if slot < 14 {
		r, low := r.reversed(m.near[base-slot:], count)
		return r, base + low
	}
	r, middle := r.plain(count - 4)
	r, low := r.reversed(m.aligned[:], 4)
	return r, base + middle<<4 + low
}

// match reads what follows the bit that announces one, and leaves its distance first in m.recent.
func (r rangeReader) match(m *model, phase uint32) (_ rangeReader, length uint32) {
	state, afterMatch := m.state, uint32(0)
	if state >= 7 {
		afterMatch = 1
	}
	r, set := r.bit(&m.isRepeat[state])
	if r = r.refill(); !set {
		m.state, m.recent[1], m.recent[2], m.recent[3] = 7+3*afterMatch, m.recent[0], m.recent[1], m.recent[2]
		r, length = r.length(&m.matchLength, phase)
		r, m.recent[0] = r.distance(m, length)
		return r, length
	}
	age := 0
	for ; age < 3; age++ {
		r, set = r.bit(&m.isOlder[age][state])
		if r = r.refill(); !set {
			break
		}
		m.recent[0], m.recent[age+1] = m.recent[age+1], m.recent[0]
	}
	if age == 0 {
		r, set = r.bit(&m.isLongRepeat[state][phase])
		if r = r.refill(); !set {
			m.state = 9 + 2*afterMatch
			return r, 1
		}
	}
	m.state = 8 + 3*afterMatch
	return r.length(&m.repLength, phase)
}

// A symbolReader decodes LZMA's literals and matches.
type symbolReader struct {
	Filter
	model
	width, code uint32
	window      []byte // the latest output
	dropped     int    // how much came before window
	marked      bool   // whether the end marker has been read
}

const (
	longestSymbol = 21 // in bytes of input
	rangeHeader   = 5
	stepSize      = 256 << 10
)

func (s *symbolReader) resetModel() {
	count := 1 << (s.LC + s.LP)
	s.model = model{literals: slices.Grow(s.literals[:0], count)[:count]}
	setEven(&s.chances)
	for i := range s.literals {
		setEven(&s.literals[i])
	}
}

// setEven takes a table that holds nothing but probabilities.
func setEven[T any](table *T) {
	all := unsafe.Slice((*probability)(unsafe.Pointer(table)), unsafe.Sizeof(*table)/2)
	all[0] = 1024
	for n := 1; n < len(all); n *= 2 {
		copy(all[n:], all[:n])
	}
}

func (s *symbolReader) startRange(in []byte) error {
	if s.width, s.code = 1<<32-1, binary.BigEndian.Uint32(in[1:]); in[0] != 0 {
		return ErrCorrupt
	}
	return nil
}

func (s *symbolReader) reach() int { return max(int(s.DictionarySize), 4096) }

// slide forgets the output that no match can reach, once there is enough of it.
func (s *symbolReader) slide() {
	if excess := len(s.window) - s.reach(); excess > s.reach()/2+stepSize {
		s.window, s.dropped = s.window[:copy(s.window, s.window[excess:])], s.dropped+excess
	} else if len(s.window) >= stepSize && cap(s.window)-len(s.window) < 2*stepSize {
		s.window = slices.Grow(s.window, len(s.window)+stepSize) // append would copy far more often
	}
}

// decode reads symbols from in until there are at least size more bytes, or the next may lack input.
// If no more input will come, it goes on, and running out is an error.
func (s *symbolReader) decode(in []byte, size int, complete bool) (used int, err error) {
	goal, safe := len(s.window)+size, len(in)-longestSymbol
	if complete {
		safe = len(in)
	}
	used, _, err = s.run(in, safe, goal)
	if used > len(in) {
		return 0, ErrCorrupt
	} else if err != nil || s.marked || len(s.window) >= goal {
		return used, err
	}
	// Only trying tells how many symbols the last few bytes hold.
	before := *s
	before.literals = slices.Clone(s.literals)
	in = in[used:]
	rest, lastStart, err := s.run(in, len(in), goal)
	if rest > len(in) {
		*s = before
		rest, _, err = s.run(in, len(in), lastStart)
	}
	return used + rest, err
}

// run reads symbols while it has used at most safe bytes and the window is shorter than goal.
// It also returns where the output of the last one begins.
func (s *symbolReader) run(in []byte, safe, goal int) (used, lastStart int, err error) {
	r, m, window := rangeReader{s.width, s.code, 0, &in}, &s.model, s.window
	phases, literalPhases := uint32(1)<<s.PB-1, uint32(1)<<s.LP-1
	for r.position <= safe && len(window) < goal {
		lastStart = len(window)
		offset := uint32(s.dropped + len(window))
		var isMatch bool
		var n uint32
		r, isMatch = r.bit(&m.isMatch[m.state][offset&phases&15])
		if r = r.refill(); !isMatch {
			context := offset & literalPhases << (s.LC & 7)
			if len(window) > 0 {
				context += uint32(window[len(window)-1]) >> ((8 - s.LC) & 15)
			}
			if m.state < 7 {
				r, n = r.tree(m.literals[context][:0x100])
			} else {
				r, n = r.literalAfterMatch(&m.literals[context], uint32(window[len(window)-1-int(m.recent[0])]))
			}
			window, m.state = append(window, byte(n)), uint32(stateAfterLiteral[m.state])
			continue
		}
		r, n = r.match(m, offset&phases)
		distance := int(m.recent[0]) + 1
		if distance > min(len(window), s.reach()) {
			if s.marked = distance == 1<<32; !s.marked || r.code != 0 {
				err = ErrCorrupt
			}
			break
		}
		window = repeat(window, distance, int(n))
	}
	s.width, s.code, s.window = r.width, r.code, window
	return r.position, lastStart, err
}

var stateAfterLiteral = [12]uint8{0, 0, 0, 0, 1, 2, 3, 4, 5, 6, 4, 5}

func repeat(window []byte, distance, length int) []byte {
	start, end := len(window)-distance, len(window)+length
	if length <= 16 && distance >= 16 && cap(window)-len(window) >= 16 {
		*(*[16]byte)(window[len(window) : len(window)+16]) = [16]byte(window[start:])
		return window[:end]
	}
	for len(window) < end {
		window = append(window, window[start:min(len(window), start+end-len(window))]...)
	}
	return window
}
