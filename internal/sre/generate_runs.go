package sre

import (
	"unsafe"

	x "github.com/gorgon-py/gorgon/internal/amd64"
)

// The machine code for classes, their runs, and the search for a start.

// unlessHas goes to a label if the byte at the position, which must exist, is not in the set.
func (g *generator) unlessHas(set byteSet, to x.Label) {
	set.end = false
	switch outside := set.otherBytes(); {
	case outside.count() == 0:
	case set.count() == 1:
		g.CompareByte(byteAt(0), set.members()[0])
		g.Jump(x.NotEqual, to)
	case outside.count() == 1:
		g.CompareByte(byteAt(0), outside.members()[0])
		g.Jump(x.Equal, to)
	default:
		table, bit := g.bitTable(set)
		g.Do(x.LoadByte, x.RAX, byteAt(0))
		g.TestByte(x.Indexed(rData, x.RAX, 1, table), bit)
		g.Jump(x.Equal, to)
	}
}

func (g *generator) unlessAdmits(set byteSet, to x.Label) {
	admitted := g.NewLabel()
	if set.end {
		g.jumpIf(rPos, x.NotLess, rSize, admitted)
	} else {
		g.jumpIf(rPos, x.NotLess, rSize, to)
	}
	g.unlessHas(set, to)
	g.Bind(admitted)
}

// member matches one character of an instruction's class.
func (g *generator) member(pc int) {
	class, done, other := g.code[pc].class, g.NewLabel(), g.fail
	if !class.isNarrow() {
		other = g.aside(func() {
			g.TestByte(byteAt(0), 0x80)
			g.Jump(x.Equal, g.fail)
			g.askStep(pc, done)
		})
	}
	g.jumpIf(rPos, x.NotLess, rSize, g.fail)
	g.unlessHas(class.narrow, other)
	g.AddInt(x.In(rPos), 1)
	g.Bind(done)
}

// maxUnrolled is the longest run that is matched a byte at a time.
const maxUnrolled = 8

// longestRun is Matcher.longestRun, and leaves the least end in rBound.
func (g *generator) longestRun(pc int) {
	in, scanned, done := &g.code[pc], g.NewLabel(), g.NewLabel()
	members, exact := in.class.narrow, in.class.isNarrow()
	if in.class.takesAllWide && in.min <= 1 && in.max == unbounded { // so bytes count as well as characters
		members, exact = in.class.bytes(), true
	}
	g.Do(x.LoadAddress, rBound, x.At(rPos, in.min))
	switch {
	case in.max <= maxUnrolled:
		for range in.max {
			g.unlessAdmits(members, scanned)
			g.AddInt(x.In(rPos), 1)
		}
	case in.max == unbounded:
		g.unlessAdmits(members, scanned)
		g.skip(members, rSize)
	default:
		g.Do(x.LoadAddress, x.RDX, x.At(rPos, in.max))
		g.atMost(x.RDX, rSize)
		g.skip(members, x.RDX)
	}
	if g.Bind(scanned); !exact {
		g.unlessAdmits(asciiOrEnd, g.aside(func() {
			g.Do(x.LoadAddress, rPos, x.At(rBound, -in.min))
			g.askStep(pc, done)
		}))
	}
	if in.min > 0 {
		g.jumpIf(rPos, x.Less, rBound, g.fail)
	}
	g.Bind(done)
}

func (g *generator) greedyRun(pc int) {
	g.longestRun(pc)
	retry := g.here()
	shorten := g.aside(func() {
		g.AddInt(x.In(rPos), -1)
		g.jumpIf(rPos, x.NotLess, rBound, retry)
		g.Jump(x.Always, g.fail)
	})
	g.unlessAdmits(*g.code[pc].next, shorten)
	g.jumpIf(rPos, x.Equal, rBound, g.labels[pc+1])
	g.choose(shorten)
}

// lazyRun counts in rBound the members that it must still take, and then those that it may.
func (g *generator) lazyRun(pc int) {
	in := &g.code[pc]
	if in.min > 0 {
		g.Set(rBound, in.min)
		again := g.here()
		g.member(pc)
		g.AddInt(x.In(rWork), 1)
		g.AddInt(x.In(rBound), -1)
		g.Jump(x.NotEqual, again)
	}
	g.Set(rBound, in.max-in.min)
	retry := g.here()
	if in.max == unbounded {
		g.skip(in.class.bytes().without(*in.next), rSize)
	}
	extend := g.aside(func() {
		g.AddInt(x.In(rBound), -1)
		g.Jump(x.Less, g.fail)
		g.member(pc)
		g.AddInt(x.In(rWork), 1)
		g.Jump(x.Always, retry)
	})
	g.unlessAdmits(*in.next, extend)
	g.choose(extend)
}

func (g *generator) atMost(r, limit x.Register) {
	g.Do(x.Compare, r, x.In(limit))
	g.Do(x.LoadIfGreater, r, x.In(limit))
}

// skip moves past the bytes of a set, as far as a limit.
func (g *generator) skip(members byteSet, limit x.Register) {
	stops := members.otherBytes()
	again := g.here()
	g.scan(limit, stops)
	if isSpottedExactly(stops) {
		return
	}
	done := g.NewLabel()
	g.jumpIf(rPos, x.NotLess, limit, done)
	g.unlessHas(members, done)
	g.AddInt(x.In(rPos), 1)
	g.AddInt(x.In(rWork), 1)
	g.Jump(x.Always, again)
	g.Bind(done)
}

const vectorSize, pageSize = 16, 4096

// scan moves to the first place before limit where a byte of each set in turn may lie, or else to
// limit. It reads past the subject's end, but not into another page.
func (g *generator) scan(limit x.Register, sets ...byteSet) {
	found, done := g.NewLabel(), g.NewLabel()
	again := g.here()
	g.jumpIf(rPos, x.NotLess, limit, done)
	g.Do(x.LoadAddress, x.RAX, byteAt(0))
	g.AndInt(x.In(x.RAX), pageSize-1)
	g.jumpIfInt(x.In(x.RAX), x.Greater, pageSize-vectorSize-len(sets), g.aside(func() {
		g.unlessHas(sets[0].otherBytes(), done)
		g.AddInt(x.In(rPos), 1)
		g.Jump(x.Always, again)
	}))
	g.spot(x.RAX, sets[0], 0)
	if len(sets) > 1 {
		g.spot(x.RCX, sets[1], 1)
		g.Do(x.And, x.RAX, x.In(x.RCX))
	}
	g.jumpIfInt(x.In(x.RAX), x.NotEqual, 0, found)
	g.AddInt(x.In(rPos), vectorSize)
	g.AddInt(x.In(rWork), 1)
	g.Jump(x.Always, again)
	g.Bind(found)
	g.Do(x.LowestBit, x.RAX, x.In(x.RAX))
	g.Do(x.Add, rPos, x.In(x.RAX))
	g.Bind(done)
	g.atMost(rPos, limit)
}

// maxCompared is the most members of a set that are spotted one by one.
const maxCompared = 2

// isSpottedExactly reports whether spot marks only members of the set.
func isSpottedExactly(set byteSet) bool {
	wide := set.without(asciiOrEnd).count()
	return set.count() <= maxCompared || wide == 0 || wide == 128
}

// spot sets a bit of r for each of 16 bytes that is in the set. It may take any byte beyond ASCII for a member.
func (g *generator) spot(r x.Register, set byteSet, distance int) {
	const input, result, spare x.Register = 0, 1, 2
	g.Do(x.VectorLoad, input, byteAt(distance))
	if members := set.members(); len(members) == 1 || len(members) == maxCompared {
		g.Do(x.VectorLoad, result, x.In(input))
		if g.Do(x.VectorEqual, result, g.repeated(members[0])); len(members) > 1 {
			g.Do(x.VectorEqual, input, g.repeated(members[1]))
			g.Do(x.VectorOr, result, x.In(input))
		}
		g.Do(x.VectorSigns, r, x.In(result))
		return
	}
	// A byte's low half selects a row of bits, of which its high half selects one. Beyond ASCII that gives zero.
	inverted := set.without(asciiOrEnd).count() == 0
	if !inverted {
		set = set.otherBytes()
	}
	g.Do(x.VectorLoad, result, g.vector(set.rows()))
	g.Do(x.VectorShuffle, result, x.In(input))
	g.VectorShiftRight(input, 4)
	g.Do(x.VectorAnd, input, g.repeated(0x0f))
	g.Do(x.VectorLoad, spare, g.vector([vectorSize]byte{1, 2, 4, 8, 16, 32, 64, 128}))
	g.Do(x.VectorShuffle, spare, x.In(input))
	g.Do(x.VectorAnd, result, x.In(spare))
	g.Do(x.VectorEqual, result, g.repeated(0))
	if g.Do(x.VectorSigns, r, x.In(result)); inverted {
		g.XorInt(x.In(r), 1<<vectorSize-1)
	}
}

// findStart moves to the next place where a match could start.
func (g *generator) findStart(none x.Label) {
	const common = 100 // bytes in a set, most of which are then sure to be near
	again := g.here()
	switch {
	case g.starts.count() > common:
	case g.seconds.count() > common:
		g.scan(rSize, g.starts)
	default:
		g.scan(rSize, g.starts, g.seconds)
	}
	g.Do(x.Compare, rPos, field(unsafe.Offsetof(Matcher{}.last)))
	g.Jump(x.Greater, none)
	g.unlessAdmits(g.starts, g.aside(func() {
		g.AddInt(x.In(rPos), 1)
		g.Do(x.Compare, rPos, x.In(rSize))
		g.Jump(x.NotGreater, again)
		g.Jump(x.Always, none)
	}))
}

// tables holds the data that follows the code.
type tables struct {
	data    []byte
	places  map[any]int
	bits    int // how many sets have a bit in a table
	lastBit int // the offset of the latest such table
}

// place returns the offset of the data with a key, which add appends if it is new.
func (t *tables) place(key any, add func() int) int {
	if _, known := t.places[key]; !known {
		if t.places == nil {
			t.places = map[any]int{}
		}
		t.places[key] = add()
	}
	return t.places[key]
}

func (t *tables) add(data []byte) int {
	t.data = append(t.data, data...)
	return len(t.data) - len(data)
}

func (t *tables) vector(v [vectorSize]byte) x.Operand {
	return x.At(rData, t.place(v, func() int { return t.add(v[:]) }))
}

func (t *tables) repeated(b byte) x.Operand {
	var v [vectorSize]byte
	for i := range v {
		v[i] = b
	}
	return t.vector(v)
}

// bitTable returns the offset of 256 bytes, in which a bit marks the members of the set.
func (t *tables) bitTable(set byteSet) (offset int, bit byte) {
	place := t.place(set, func() int {
		shift := t.bits % 8
		if t.bits++; shift == 0 {
			t.lastBit = t.add(make([]byte, 256))
		}
		for _, b := range set.members() {
			t.data[t.lastBit+int(b)] |= 1 << shift
		}
		return t.lastBit + shift // tables are aligned
	})
	return place &^ 7, 1 << (place & 7)
}

// wordVerdicts returns the offset of a verdict on whether each byte belongs to a word.
func (t *tables) wordVerdicts(unicode bool, enc Encoding) int {
	return t.place(unicode, func() int {
		var verdicts [256]byte
		for b := range verdicts {
			if unicode && enc == UTF8 && b >= 0x80 {
				verdicts[b] = undecided
			} else if isASCIIWord(rune(b)) || unicode && isUnicodeWord(rune(b)) {
				verdicts[b] = accepted
			}
		}
		return t.add(verdicts[:])
	})
}
