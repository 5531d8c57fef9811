package sre

import (
	"unicode/utf8"

	"github.com/gorgon-py/gorgon/internal/wtf8"
)

// An opening describes how matches of part of a pattern begin.
type opening struct {
	starts byteSet // every match that is not transparent begins with one of these
	// A transparent match consumes nothing, so that what follows decides the first byte.
	transparent bool
	mayBeEmpty  bool
}

// before returns what can come first when the part is followed by follow.
func (o opening) before(follow byteSet) byteSet {
	if o.transparent {
		return o.starts.union(follow)
	}
	return o.starts
}

type compiler struct {
	*program
	anything byteSet // everything that can follow a character
	classes  map[*node]*class
	openings map[*node]opening
	certain  map[*node]bool // the marks that are
	steps    int            // taken by secondBytes
}

func compile(p *Pattern, enc Encoding) *program {
	c := compiler{
		program:  &program{enc: enc, lastIndex: 2 * p.groups, registers: 2*p.groups + 1},
		anything: newClass(isAnything, enc, false).starts,
		classes:  map[*node]*class{},
		openings: map[*node]opening{},
	}
	c.anything.end = true
	c.planMarks(p)
	c.sequence(p.items, c.anything)
	c.emit(instruction{op: opSuccess})
	c.planSearch(p)
	return c.program
}

// planMarks finds the marks that every match passes, and that nothing reads before then.
func (c *compiler) planMarks(p *Pattern) {
	c.certain = map[*node]bool{}
	certain := make([]bool, c.registers)
	for _, n := range p.items {
		if n.kind == nodeMark && !p.backrefs {
			c.certain[n], certain[n.arg] = true, true
		}
	}
	for register, is := range certain {
		if !is {
			c.uncertain = append(c.uncertain, register)
		}
	}
}

func (c *compiler) planSearch(p *Pattern) {
	c.starts = c.openingOf(p.items).before(c.anything)
	if c.starts.count() == 1 && !c.starts.end {
		c.prefix = string(c.starts.members())
	}
	c.seconds = c.secondBytes(0, 0)
	for b := range c.openers {
		if c.starts.has(byte(b)) {
			c.openers[b] |= firstByte
		}
		if c.seconds.has(byte(b)) {
			c.openers[b] |= secondByte
		}
	}
	first := 0
	for c.code[first].op == opMark {
		first++
	}
	switch in := &c.code[first]; in.op {
	case opAt:
		c.anchored = in.arg == atBeginning || in.arg == atBeginningString
	case opText:
		c.prefix = in.text
	case opRun, opGreedyRun, opLazyRun:
		if in.max == unbounded && !p.backrefs {
			c.leadRun = in.class
		}
	}
}

// secondBytes returns what can follow the first byte of a match that goes on at pc, having
// consumed that many. It gives up on any but the simplest instructions.
func (c *compiler) secondBytes(pc, consumed int) (seconds byteSet) {
	for ; c.steps < maxPlanningSteps; pc++ {
		c.steps++
		var own byteSet
		switch in := &c.code[pc]; in.op {
		case opMark, opAt:
			continue
		case opSplit:
			return c.secondBytes(pc+1, consumed).union(c.secondBytes(in.target, consumed))
		case opJump:
			return c.secondBytes(in.target, consumed)
		case opByte:
			own.add(byte(in.arg))
		case opText:
			own.add(in.text[1-consumed])
			return own
		case opClass:
			own = in.class.starts
		case opRun, opGreedyRun, opLazyRun:
			if in.min == 0 || consumed == 0 && !in.class.isNarrow() {
				return everyByte
			} else if consumed == 1 || in.min > 1 {
				return in.class.starts
			}
			return in.class.starts.union(c.secondBytes(pc+1, 1))
		default:
			return everyByte
		}
		if consumed++; consumed == 2 {
			return own
		} else if c.enc == UTF8 && own.bits[2]|own.bits[3] != 0 {
			return everyByte // the first character may be longer than a byte
		}
	}
	return everyByte
}

const maxPlanningSteps = 1000

func (c *compiler) emit(in instruction) int {
	c.code = append(c.code, in)
	return len(c.code) - 1
}

// land points the instruction at pc to the next one emitted.
func (c *compiler) land(pc int) { c.code[pc].target = len(c.code) }

func (c *compiler) registerPair() int {
	c.registers += 2
	return c.registers - 2
}

// encode returns a literal as the subject would spell it, or "" if no subject can hold it.
func (c *compiler) encode(n *node) string {
	switch {
	case c.enc == Narrow && n.arg <= 0xff:
		return string([]byte{byte(n.arg)})
	case c.enc == UTF8 && n.arg <= utf8.MaxRune:
		return wtf8.FromRune(rune(n.arg))
	}
	return ""
}

func (c *compiler) classOf(n *node) *class {
	if c.classes[n] == nil {
		test := n.test
		if n.kind == nodeLiteral {
			test = equalTo(uint32(n.arg))
		}
		c.classes[n] = newClass(test, c.enc, n.discerns)
	}
	return c.classes[n]
}

func (c *compiler) openingOf(items []*node) opening {
	all := opening{transparent: true, mayBeEmpty: true}
	for _, n := range items {
		o := c.nodeOpening(n)
		if all.transparent {
			all.starts, all.transparent = all.starts.union(o.starts), o.transparent
		}
		if all.mayBeEmpty = o.mayBeEmpty; !all.mayBeEmpty {
			break
		}
	}
	return all
}

func (c *compiler) nodeOpening(n *node) (o opening) {
	switch n.kind {
	case nodeFail:
	case nodeLiteral:
		if text := c.encode(n); text != "" {
			o.starts.add(text[0])
		}
	case nodeSet:
		o.starts = c.classOf(n).starts
	case nodeAt:
		o.mayBeEmpty = true
		o.transparent = n.arg != atEnd && n.arg != atEndLine && n.arg != atEndString
		if !o.transparent {
			o.starts.add('\n')
			o.starts.end = true
		}
	case nodeMark, nodeLook, nodeLookNot:
		o.transparent, o.mayBeEmpty = true, true
	case nodeBackref:
		o.starts, o.mayBeEmpty = c.anything, true
	default:
		return c.compoundOpening(n)
	}
	return o
}

func (c *compiler) compoundOpening(n *node) opening {
	o, known := c.openings[n]
	if known {
		return o
	}
	optional := n.kind == nodeRepeat && n.min == 0
	o = opening{transparent: optional, mayBeEmpty: optional}
	for _, body := range n.bodies {
		b := c.openingOf(body)
		o = opening{o.starts.union(b.starts), o.transparent || b.transparent, o.mayBeEmpty || b.mayBeEmpty}
	}
	c.openings[n] = o
	return o
}

// sequence compiles items, after which the match can go on only if follow admits the position.
func (c *compiler) sequence(items []*node, follow byteSet) {
	follows := make([]byteSet, len(items))
	for i := len(items) - 1; i >= 0; i-- {
		follows[i] = follow
		follow = c.nodeOpening(items[i]).before(follow)
	}
	for i := 0; i < len(items); {
		if items[i].kind == nodeLiteral {
			i += c.literals(items[i:])
		} else {
			c.item(items[i], follows[i])
			i++
		}
	}
}

// literals compiles the literals that start items, and returns their number.
func (c *compiler) literals(items []*node) (count int) {
	var text []byte
	possible := true
	for ; count < len(items) && items[count].kind == nodeLiteral; count++ {
		spelling := c.encode(items[count])
		possible = possible && spelling != ""
		text = append(text, spelling...)
	}
	switch {
	case !possible:
		c.emit(instruction{op: opFail})
	case len(text) == 1:
		c.emit(instruction{op: opByte, arg: int(text[0])})
	default:
		c.emit(instruction{op: opText, text: string(text)})
	}
	return count
}

func (c *compiler) item(n *node, follow byteSet) {
	switch n.kind {
	case nodeFail:
		c.emit(instruction{op: opFail})
	case nodeSet:
		c.emit(instruction{op: opClass, class: c.classOf(n)})
	case nodeAt:
		c.emit(instruction{op: opAt, arg: n.arg})
	case nodeMark:
		c.emit(instruction{op: opMark, arg: n.arg, certain: c.certain[n]})
	case nodeBackref:
		c.emit(instruction{op: opBackref, arg: 2 * n.arg, rule: n.rule})
	case nodeBranch:
		c.branch(n.bodies, follow)
	case nodeRepeat:
		c.repeat(n, follow)
	case nodeAtomic:
		c.committed(opCut, func() { c.sequence(n.bodies[0], c.anything) })
	case nodeLook:
		c.committed(opRewind, func() { c.lookBody(n) })
	case nodeLookNot:
		c.lookNot(n)
	case nodeIfGroup:
		test := c.emit(instruction{op: opIfGroup, arg: 2 * n.arg})
		c.sequence(n.bodies[0], follow)
		exit := c.emit(instruction{op: opJump})
		c.land(test)
		c.sequence(n.bodies[1], follow)
		c.land(exit)
	}
}

// committed compiles a body whose first match is final. What follows such a body must not guide
// its choices, so the body is compiled as if anything could.
func (c *compiler) committed(closer opcode, body func()) {
	saved := c.registerPair()
	c.emit(instruction{op: opSave, arg: saved})
	body()
	c.emit(instruction{op: closer, arg: saved})
}

func (c *compiler) lookBody(n *node) {
	if n.arg > 0 {
		c.emit(instruction{op: opBack, arg: n.arg})
	}
	c.sequence(n.bodies[0], c.anything)
}

func (c *compiler) lookNot(n *node) {
	var split int
	anything := c.anything
	c.committed(opCut, func() {
		split = c.emit(instruction{op: opSplit, next: &anything, other: &anything})
		c.lookBody(n)
	})
	c.emit(instruction{op: opFail})
	c.land(split)
}

func (c *compiler) branch(bodies [][]*node, follow byteSet) {
	guards := make([]struct{ own, later byteSet }, len(bodies))
	var later byteSet
	for i := len(bodies) - 1; i >= 0; i-- {
		guards[i].own, guards[i].later = c.openingOf(bodies[i]).before(follow), later
		later = later.union(guards[i].own)
	}
	last := len(bodies) - 1
	exits := make([]int, last)
	for i, body := range bodies[:last] {
		split := c.emit(instruction{op: opSplit, next: &guards[i].own, other: &guards[i].later})
		c.sequence(body, follow)
		exits[i] = c.emit(instruction{op: opJump})
		c.land(split)
	}
	c.sequence(bodies[last], follow)
	for _, exit := range exits {
		c.land(exit)
	}
}

func (c *compiler) repeat(n *node, follow byteSet) {
	body := n.bodies[0]
	switch {
	case len(body) == 1 && (body[0].kind == nodeLiteral || body[0].kind == nodeSet):
		c.run(n, c.classOf(body[0]), follow)
	case n.greed == possessive:
		// Python commits to each iteration, as well as to their number.
		each := []*node{{kind: nodeAtomic, bodies: n.bodies}}
		c.committed(opCut, func() { c.loop(n, each, c.anything) })
	case n.min == 0 && n.max == 1 && n.greed == greedy:
		c.branch([][]*node{body, nil}, follow)
	default:
		c.loop(n, body, follow)
	}
}

func (c *compiler) run(n *node, members *class, follow byteSet) {
	op := opGreedyRun
	switch {
	case n.greed == possessive || n.min == n.max || !members.starts.sharesByte(follow):
		op = opRun // no shorter run could be followed by a match
	case n.greed == lazy:
		op = opLazyRun
	}
	c.emit(instruction{op: op, class: members, min: n.min, max: n.max, next: &follow})
}

func (c *compiler) loop(n *node, body []*node, follow byteSet) {
	o := c.openingOf(body)
	again := o.before(follow)
	head := instruction{op: opSplit, min: n.min, max: n.max, next: &again, other: &follow}
	entry := -1
	if n.greed == lazy || n.min > 1 || n.max != unbounded || o.mayBeEmpty {
		head.op, head.arg = opLoop, c.registerPair()
		if n.greed == lazy {
			head.op = opLazyLoop
		}
		c.emit(instruction{op: opLoopEnter, arg: head.arg})
	} else if n.min == 1 {
		entry = c.emit(instruction{op: opJump})
	}
	top := c.emit(head)
	if entry >= 0 {
		c.land(entry)
	}
	c.sequence(body, again.union(follow))
	c.emit(instruction{op: opJump, target: top})
	c.land(top)
}
