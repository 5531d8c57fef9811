package sre

import (
	"encoding/binary"
	"unsafe"

	x "github.com/gorgon-py/gorgon/internal/amd64"
)

// What machine code keeps in registers. RAX, RCX and RDX are for one instruction's use.
const (
	rMatcher   = x.RBX
	rText      = x.RSI
	rPos       = x.RDI
	rSize      = x.R8
	rChoices   = x.R9  // how many
	rTrail     = x.R10 // how long
	rBound     = x.R11
	rRegisters = x.R12
	rData      = x.R13
	rWork      = x.R15
)

// The Matcher's fields. A string or a slice is its address, its length and any capacity.
var (
	textField      = unsafe.Offsetof(Matcher{}.text)
	registersField = unsafe.Offsetof(Matcher{}.registers)
	choicesField   = unsafe.Offsetof(Matcher{}.choices)
	trailField     = unsafe.Offsetof(Matcher{}.trail)
)

const lengthWord, capacityWord = 8, 16

func field(offset uintptr) x.Operand { return x.At(rMatcher, int(offset)) }
func register(number int) x.Operand  { return x.At(rRegisters, 8*number) }
func byteAt(distance int) x.Operand  { return x.Indexed(rText, rPos, 1, distance) }

// lasting lists the registers that outlast a request, with their fields.
var lasting = [...]struct {
	register x.Register
	offset   uintptr
}{
	{rPos, unsafe.Offsetof(Matcher{}.pos)},
	{rBound, unsafe.Offsetof(Matcher{}.bound)},
	{rWork, unsafe.Offsetof(Matcher{}.work)},
	{rChoices, unsafe.Offsetof(Matcher{}.choices) + lengthWord},
	{rTrail, unsafe.Offsetof(Matcher{}.trail) + lengthWord},
}

// A generator translates a program to x86-64.
type generator struct {
	x.Assembler
	*program
	tables
	labels      []x.Label // of the instructions
	fail, leave x.Label
	cold        []func() // code that goes after the rest
}

// generate returns machine code, and the offsets at which a search and a match begin.
func generate(p *program) (code []byte, search, match int) {
	g := &generator{program: p, labels: make([]x.Label, len(p.code))}
	g.fail, g.leave = g.NewLabel(), g.NewLabel()
	for pc := range g.labels {
		g.labels[pc] = g.NewLabel()
	}
	data, searching, none := g.NewLabel(), g.NewLabel(), g.NewLabel()
	g.entry(data)
	search = g.Bind(searching)
	g.findStart(none)
	match = g.Bind(g.NewLabel())
	g.beginAttempt()
	for pc := range p.code {
		g.Bind(g.labels[pc])
		g.instruction(pc)
	}
	g.backtracking()
	g.nextAttempt(searching, none)
	g.Bind(none)
	g.finish(gotNone)
	for i := 0; i < len(g.cold); i++ {
		g.cold[i]()
	}
	g.exit()
	return g.Finish(data, g.data), search, match
}

// here returns a label for the next instruction.
func (g *generator) here() x.Label {
	l := g.NewLabel()
	g.Bind(l)
	return l
}

// aside returns the label of code that is out of the way.
func (g *generator) aside(emit func()) x.Label {
	l := g.NewLabel()
	g.cold = append(g.cold, func() {
		g.Bind(l)
		emit()
	})
	return l
}

// jumpIf compares two registers.
func (g *generator) jumpIf(a x.Register, when x.Condition, b x.Register, to x.Label) {
	g.Do(x.Compare, a, x.In(b))
	g.Jump(when, to)
}

// jumpIfInt compares an operand with a number.
func (g *generator) jumpIfInt(o x.Operand, when x.Condition, n int, to x.Label) {
	g.CompareInt(o, n)
	g.Jump(when, to)
}

func (g *generator) entry(data x.Label) {
	g.Address(rData, data)
	g.Do(x.Load, rText, field(textField))
	g.Do(x.Load, rSize, field(textField+lengthWord))
	g.Do(x.Load, rRegisters, field(registersField))
	for _, kept := range lasting {
		g.Do(x.Load, kept.register, field(kept.offset))
	}
	g.JumpTo(field(unsafe.Offsetof(Matcher{}.resume)))
}

// exit returns the request in RAX, to be resumed at RDX.
func (g *generator) exit() {
	g.Bind(g.leave)
	g.Do(x.Store, x.RDX, field(unsafe.Offsetof(Matcher{}.resume)))
	for _, kept := range lasting {
		g.Do(x.Store, kept.register, field(kept.offset))
	}
	g.Return()
}

func (g *generator) finish(request int) {
	g.Do(x.Store, rWork, field(unsafe.Offsetof(Matcher{}.work)))
	g.Set(x.RAX, request)
	g.Return()
}

func (g *generator) ask(request int, resume x.Label) {
	g.Set(x.RAX, request)
	g.Address(x.RDX, resume)
	g.Jump(x.Always, g.leave)
}

// askStep has Go do an instruction, and goes on at done if that succeeds.
func (g *generator) askStep(pc int, done x.Label) {
	resume := g.NewLabel()
	g.ask(needsStep|pc<<8, resume)
	g.Bind(resume)
	g.jumpIfInt(x.In(rPos), x.Less, 0, g.fail)
	g.Jump(x.Always, done)
}

// tick counts a step that can repeat without end.
func (g *generator) tick() {
	resume := g.NewLabel()
	g.AddInt(x.In(rWork), 1)
	g.jumpIfInt(x.In(rWork), x.NotLess, pollInterval, g.aside(func() { g.ask(needsPoll, resume) }))
	g.Bind(resume)
}

func (g *generator) beginAttempt() {
	g.Do(x.Store, rPos, field(unsafe.Offsetof(Matcher{}.start)))
	g.Set(rChoices, 0)
	g.Set(rTrail, 0)
	for _, number := range g.uncertain {
		g.StoreInt(register(number), -1)
	}
}

func (g *generator) nextAttempt(searching, none x.Label) {
	g.Do(x.Load, rPos, field(unsafe.Offsetof(Matcher{}.start)))
	g.Do(x.Compare, rPos, field(unsafe.Offsetof(Matcher{}.last)))
	g.Jump(x.NotLess, none)
	if g.leadRun != nil {
		g.skip(g.leadRun.bytes(), rSize)
	}
	g.AddInt(x.In(rPos), 1)
	g.Jump(x.Always, searching)
}

// entryAt loads into RAX the address of the entry of a stack that the register numbers.
func (g *generator) entryAt(stack uintptr, index x.Register, words uint8) {
	g.Do(x.LoadAddress, x.RAX, x.Indexed(index, index, words-1, 0))
	g.Do(x.Load, x.RCX, field(stack))
	g.Do(x.LoadAddress, x.RAX, x.Indexed(x.RCX, x.RAX, 8, 0))
}

// push adds an entry to a stack, and leaves its address in RAX.
func (g *generator) push(stack uintptr, length x.Register, words uint8) {
	retry := g.here()
	g.Do(x.Compare, length, field(stack+capacityWord))
	g.Jump(x.NotLess, g.aside(func() { g.ask(needsRoom, retry) }))
	g.entryAt(stack, length, words)
	g.AddInt(x.In(length), 1)
}

const choiceWords, undoWords = uint8(unsafe.Sizeof(choice{}) / 8), uint8(unsafe.Sizeof(undo{}) / 8)

func inEntry(offset uintptr) x.Operand { return x.At(x.RAX, int(offset)) }

// choose records a choice, whose pc is the distance of resume from the data.
func (g *generator) choose(resume x.Label) {
	g.push(choicesField, rChoices, choiceWords)
	g.Address(x.RCX, resume)
	g.Do(x.Subtract, x.RCX, x.In(rData))
	g.Do(x.Store32, x.RCX, inEntry(unsafe.Offsetof(choice{}.pc)))
	g.Do(x.Store32, rTrail, inEntry(unsafe.Offsetof(choice{}.trail)))
	g.Do(x.Store, rPos, inEntry(unsafe.Offsetof(choice{}.pos)))
	g.Do(x.Store, rBound, inEntry(unsafe.Offsetof(choice{}.bound)))
}

// remember puts registers that are about to change on the trail, if there is a choice to return to.
func (g *generator) remember(numbers ...int) {
	done := g.NewLabel()
	g.jumpIfInt(x.In(rChoices), x.NotEqual, 0, g.aside(func() {
		for _, number := range numbers {
			g.push(trailField, rTrail, undoWords)
			g.StoreInt(inEntry(unsafe.Offsetof(undo{}.register)), number)
			g.Do(x.Load, x.RCX, register(number))
			g.Do(x.Store, x.RCX, inEntry(unsafe.Offsetof(undo{}.value)))
		}
		g.Jump(x.Always, done)
	}))
	g.Bind(done)
}

// backtracking resumes the latest choice. If there is none, the code that follows runs.
func (g *generator) backtracking() {
	g.Bind(g.fail)
	g.tick()
	over, restored := g.NewLabel(), g.NewLabel()
	g.jumpIfInt(x.In(rChoices), x.Equal, 0, over)
	g.AddInt(x.In(rChoices), -1)
	g.entryAt(choicesField, rChoices, choiceWords)
	g.Do(x.Load, rBound, inEntry(unsafe.Offsetof(choice{}.bound)))
	g.Do(x.Load, rPos, inEntry(unsafe.Offsetof(choice{}.pos)))
	g.Do(x.LoadSigned32, x.RDX, inEntry(unsafe.Offsetof(choice{}.pc)))
	g.Do(x.Add, x.RDX, x.In(rData))
	g.Do(x.Load32, rSize, inEntry(unsafe.Offsetof(choice{}.trail))) // borrowed, for want of registers
	restoring := g.here()
	g.jumpIf(rTrail, x.NotGreater, rSize, restored)
	g.AddInt(x.In(rTrail), -1)
	g.entryAt(trailField, rTrail, undoWords)
	g.Do(x.Load, x.RCX, inEntry(unsafe.Offsetof(undo{}.value)))
	g.Do(x.Load, x.RAX, inEntry(unsafe.Offsetof(undo{}.register)))
	g.Do(x.Store, x.RCX, x.Indexed(rRegisters, x.RAX, 8, 0))
	g.Jump(x.Always, restoring)
	g.Bind(restored)
	g.Do(x.Load, rSize, field(textField+lengthWord))
	g.JumpTo(x.In(x.RDX))
	g.Bind(over)
}

func (g *generator) instruction(pc int) {
	switch in := &g.code[pc]; in.op {
	case opFail:
		g.Jump(x.Always, g.fail)
	case opSuccess:
		g.Do(x.Compare, rPos, field(unsafe.Offsetof(Matcher{}.minEnd)))
		g.Jump(x.Less, g.fail)
		g.Do(x.Store, rPos, field(unsafe.Offsetof(Matcher{}.end)))
		g.finish(gotMatch)
	case opByte:
		g.literal(string([]byte{byte(in.arg)}))
	case opText:
		g.literal(in.text)
	case opClass:
		g.member(pc)
	case opRun:
		g.longestRun(pc)
	case opGreedyRun:
		g.greedyRun(pc)
	case opLazyRun:
		g.lazyRun(pc)
	case opAt:
		g.position(pc)
	case opMark:
		g.mark(in)
	case opJump:
		if in.target <= pc {
			g.tick()
		}
		g.Jump(x.Always, g.labels[in.target])
	case opSplit:
		g.unlessAdmits(*in.next, g.labels[in.target])
		g.unlessAdmits(*in.other, g.labels[pc+1])
		g.choose(g.labels[in.target])
	case opLoopEnter:
		g.remember(in.arg, in.arg+1)
		g.StoreInt(register(in.arg), 0)
		g.StoreInt(register(in.arg+1), -1)
	case opLoop, opLazyLoop:
		g.loop(pc)
	case opSave:
		g.Do(x.Store, rChoices, register(in.arg))
		g.Do(x.Store, rPos, register(in.arg+1))
	case opRewind:
		g.Do(x.Load, rPos, register(in.arg+1))
		fallthrough
	case opCut:
		g.Do(x.Load, rChoices, register(in.arg))
	case opBack:
		g.back(in.arg)
	case opBackref:
		g.askStep(pc, g.labels[pc+1])
	case opIfGroup:
		g.Do(x.Load, x.RAX, register(in.arg))
		g.jumpIfInt(x.In(x.RAX), x.Less, 0, g.labels[in.target])
		g.Do(x.Compare, x.RAX, register(in.arg+1))
		g.Jump(x.Greater, g.labels[in.target])
	}
}

func (g *generator) literal(text string) {
	g.Do(x.LoadAddress, x.RAX, x.At(rPos, len(text)))
	g.jumpIf(x.RAX, x.Greater, rSize, g.fail)
	for i := 0; i < len(text); i++ {
		if len(text) < 4 {
			g.CompareByte(byteAt(i), text[i])
		} else {
			i = min(i, len(text)-4) // the last word overlaps the one before it
			g.Compare32(byteAt(i), binary.LittleEndian.Uint32([]byte(text[i:i+4])))
			i += 3
		}
		g.Jump(x.NotEqual, g.fail)
	}
	g.AddInt(x.In(rPos), len(text))
}

func (g *generator) mark(in *instruction) {
	closes := in.arg&1 != 0
	switch {
	case in.certain:
	case closes:
		g.remember(in.arg, g.lastIndex)
	default:
		g.remember(in.arg)
	}
	if g.Do(x.Store, rPos, register(in.arg)); closes {
		g.StoreInt(register(g.lastIndex), in.arg>>1+1)
	}
}

// loop is Matcher.iterate.
func (g *generator) loop(pc int) {
	in := &g.code[pc]
	count, latest, done := register(in.arg), register(in.arg+1), g.labels[in.target]
	optional, iterate := g.NewLabel(), g.NewLabel()
	if in.min > 0 {
		g.jumpIfInt(count, x.NotLess, in.min, optional)
		g.remember(in.arg)
		g.AddInt(count, 1)
		g.Jump(x.Always, g.labels[pc+1])
	}
	if g.Bind(optional); in.max != unbounded {
		g.jumpIfInt(count, x.NotLess, in.max, done)
	}
	g.Do(x.Compare, rPos, latest)
	g.Jump(x.Equal, done)
	g.unlessAdmits(*in.next, done)
	if g.unlessAdmits(*in.other, iterate); in.op == opLazyLoop {
		g.choose(iterate)
		g.Jump(x.Always, done)
	} else {
		g.choose(done)
	}
	g.Bind(iterate)
	g.remember(in.arg, in.arg+1)
	g.AddInt(count, 1)
	g.Do(x.Store, rPos, latest)
}

func (g *generator) back(count int) {
	if g.enc == Narrow {
		g.AddInt(x.In(rPos), -count)
		g.Jump(x.Less, g.fail)
		return
	}
	g.Set(x.RDX, count)
	again := g.here()
	g.AddInt(x.In(rPos), -1)
	g.Jump(x.Less, g.fail)
	g.CompareByte(byteAt(0), 0xc0) // as signed numbers, only continuation bytes are less
	g.Jump(x.Less, again)
	g.AddInt(x.In(x.RDX), -1)
	g.Jump(x.NotEqual, again)
}

// position is Matcher.isAt.
func (g *generator) position(pc int) {
	holds := g.labels[pc+1]
	switch kind := g.code[pc].arg; kind {
	case atBeginning, atBeginningString:
		g.CompareInt(x.In(rPos), 0)
	case atBeginningLine:
		g.jumpIfInt(x.In(rPos), x.Equal, 0, holds)
		g.CompareByte(byteAt(-1), '\n')
	case atEndString:
		g.Do(x.Compare, rPos, x.In(rSize))
	case atEnd, atEndLine:
		if g.jumpIf(rPos, x.Equal, rSize, holds); kind == atEnd {
			g.Do(x.LoadAddress, x.RAX, x.At(rPos, 1))
			g.jumpIf(x.RAX, x.NotEqual, rSize, g.fail)
		}
		g.CompareByte(byteAt(0), '\n')
	default:
		g.boundary(pc, kind)
		return
	}
	g.Jump(x.NotEqual, g.fail)
}

func (g *generator) boundary(pc, kind int) {
	words := g.wordVerdicts(kind >= atUniBoundary, g.enc)
	verdict := func(r x.Register, distance int) {
		missing := g.NewLabel()
		g.Jump(x.Equal, missing)
		g.Do(x.LoadByte, r, byteAt(distance))
		g.Do(x.LoadByte, r, x.Indexed(rData, r, 1, words))
		g.Bind(missing)
	}
	g.Set(x.RAX, rejected)
	g.Set(x.RCX, rejected)
	g.CompareInt(x.In(rPos), 0)
	verdict(x.RAX, -1)
	g.Do(x.Compare, rPos, x.In(rSize))
	verdict(x.RCX, 0)
	if g.enc == UTF8 {
		g.Do(x.Load, x.RDX, x.In(x.RAX))
		g.Do(x.Or, x.RDX, x.In(x.RCX))
		g.jumpIfInt(x.In(x.RDX), x.NotLess, undecided, g.aside(func() { g.askStep(pc, g.labels[pc+1]) }))
	}
	if wantsBoundary(kind) {
		g.jumpIf(x.RAX, x.Equal, x.RCX, g.fail)
	} else {
		g.jumpIf(x.RAX, x.NotEqual, x.RCX, g.fail)
	}
}
