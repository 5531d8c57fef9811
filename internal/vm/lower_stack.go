package vm

import (
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/object"
)

// Lowering follows the bytecode's stack without running it. Loads, copies and
// swaps only rearrange these slots, and emit nothing. Where paths meet, and
// under an exception handler, each slot is settled in the temporary of its depth.

// slot says where a value of the bytecode's stack is.
type slot struct {
	reg      reg          // noReg for a constant that is in no register
	constant object.Value // Nil if the value is not known, or is the bytecode's NULL
	// loadedBy is the instruction that read the value from a place that an update may store to, or 0.
	loadedBy int
	// inherited is set if the value was on the stack at the last jump's target or loop's head.
	inherited bool
}

func (s slot) isNull() bool { return s.reg == noReg && s.constant.IsNil() }

func (l *lowering) home(depth int) reg { return reg(l.firstTemp + depth) }

func (l *lowering) top(n int) *slot { return &l.stack[len(l.stack)-n] }

func (l *lowering) push(s slot) {
	l.stack = append(l.stack, s)
	l.hold(s.reg, 1)
}

func (l *lowering) pop() slot {
	s := *l.top(1)
	l.stack = l.stack[:len(l.stack)-1]
	l.hold(s.reg, -1)
	return s
}

// hold counts the slots that refer to a register.
func (l *lowering) hold(r reg, change int) {
	if r == noReg {
		return
	}
	l.uses[r] += change
	l.size = max(l.size, int(r)+1)
	if l.live &^= l.liveBit(r); l.uses[r] > 0 {
		l.live |= l.liveBit(r)
	}
}

// liveBit returns a register's bit in a set of live temporaries, or 0 if it has none.
func (l *lowering) liveBit(r reg) uint64 {
	if int(r) < l.firstTemp || r == noReg {
		return 0
	}
	return 1 << (int(r) - l.firstTemp)
}

func (l *lowering) assign(s *slot, r reg) {
	l.hold(s.reg, -1)
	l.hold(r, 1)
	s.reg = r
}

// freeTemp returns an unused temporary, the home of depth if it can.
func (l *lowering) freeTemp(depth int) reg {
	r := l.home(depth)
	for l.uses[r] > 0 {
		if r++; int(r) == len(l.uses) {
			r = l.home(0)
		}
	}
	return r
}

// result pushes a temporary for an instruction to write.
func (l *lowering) result() reg {
	r := l.freeTemp(len(l.stack))
	l.push(slot{reg: r})
	return r
}

func (l *lowering) pushConstant(v object.Value) {
	r, hoisted := l.hoisted[v]
	if !hoisted {
		r = noReg
	}
	l.push(slot{reg: r, constant: v})
}

func (l *lowering) copyTo(r reg, s slot) {
	if s.reg == noReg {
		l.emit(instr{op: OpConst, a: r, aux: s.constant.Pointer()})
	} else if s.reg != r {
		l.emit(instr{op: OpMove, a: r, b: s.reg})
	}
}

// vacate moves whatever slots refer to r elsewhere, so that r can be written.
func (l *lowering) vacate(r reg) {
	moved := noReg
	for depth := len(l.stack) - 1; l.uses[r] > 0 && depth >= 0; depth-- {
		if s := &l.stack[depth]; s.reg == r {
			if moved == noReg {
				moved = l.freeTemp(depth)
				l.copyTo(moved, *s)
			}
			l.assign(s, moved)
		}
	}
}

// settle puts the slots below depth in their homes.
func (l *lowering) settle(depth int) {
	for i := range depth {
		if s, home := &l.stack[i], l.home(i); s.reg != home {
			l.vacate(home)
			l.copyTo(home, *s)
			l.assign(s, home)
		}
	}
}

// restart forgets the stack, and assumes depth settled slots.
func (l *lowering) restart(depth int) {
	for len(l.stack) > 0 {
		l.pop()
	}
	for i := range depth {
		l.push(slot{reg: l.home(i), inherited: true})
	}
	l.results, l.calmSince = nil, len(l.instrs)
}

// load puts the top n slots in registers.
func (l *lowering) load(n int) {
	for ; n > 0; n-- {
		l.peek(n)
	}
}

// peek returns the register of the n'th slot from the top.
func (l *lowering) peek(n int) reg {
	s := l.top(n)
	if s.reg == noReg {
		r := l.freeTemp(len(l.stack) - n)
		l.copyTo(r, *s)
		l.assign(s, r)
	}
	return s.reg
}

// take pops n slots and returns their registers, deepest first, in lasting memory.
func (l *lowering) take(n int) []reg {
	l.load(n)
	l.operandsLive |= l.live
	regs := l.newList(n)
	for i := n - 1; i >= 0; i-- {
		regs[i] = l.pop().reg
	}
	return regs
}

func (l *lowering) newList(n int) []reg {
	if n >= len(l.listRoom) {
		l.listRoom = make([]reg, max(n+1, 256))
	}
	list := l.listRoom[:n:n]
	l.listRoom = l.listRoom[n:]
	return list
}

func listPointer(list []reg) unsafe.Pointer {
	if len(list) == 0 {
		return nil
	}
	return unsafe.Pointer(&list[0])
}

// storeLocal pops into a local, by redirecting the last instruction's result if it can.
func (l *lowering) storeLocal(local reg) {
	if value := l.top(1).reg; value != noReg && l.uses[value] == 1 && l.uses[local] == 0 {
		for i, result := range l.results {
			if *result == value && int(value) >= l.firstTemp {
				*result = local
				l.redirectCrossing(value, local)
				l.results = l.results[i+1:] // results are written in order, and stores must be too
				l.pop()
				return
			}
		}
	}
	if l.top(1).reg != local {
		l.vacate(local)
	}
	l.copyTo(local, l.pop())
	l.results = nil
}
