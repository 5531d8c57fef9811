package compile

import (
	"slices"

	bc "github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/syntax"
)

// assemble completes the unit's code from its optimized graph.
func (u *unit) assemble(g *graph) {
	cellSlots := u.layOutSlots()
	g.expandKeptConditions()
	u.code.StackSize = g.measureStack()
	g.lowerPseudoOps(cellSlots)
	if prologue := u.prologue(cellSlots); prologue != nil {
		g.entry = &block{instrs: prologue, next: g.entry}
	}
	g.directJumps()
	g.borrowLocals()
	g.resolveWithNext()
	u.code.Consts, u.code.Names = u.consts.values, u.names.items
	g.encode(u.code, g.placeBlocks())
}

// layOutSlots names the frame's slots, and returns those of the cells and frees.
func (u *unit) layOutSlots() (cellSlots []int) {
	code := u.code
	count := len(u.locals.items) + len(u.cells.items) + len(u.frees.items)
	code.LocalsPlusNames, code.LocalsPlusKinds = make([]string, 0, count), make([]byte, 0, count)
	add := func(name string, kind byte) int {
		code.LocalsPlusNames = append(code.LocalsPlusNames, name)
		code.LocalsPlusKinds = append(code.LocalsPlusKinds, kind)
		return len(code.LocalsPlusKinds) - 1
	}
	for i, name := range u.locals.items {
		add(name, bc.KindLocal|u.localKind(i))
	}
	for _, name := range u.cells.items {
		slot := u.locals.find(name)
		if slot < 0 {
			slot = add(name, 0)
		}
		code.LocalsPlusKinds[slot] |= bc.KindCell
		cellSlots = append(cellSlots, slot)
	}
	for _, name := range u.frees.items {
		cellSlots = append(cellSlots, add(name, bc.KindFree))
	}
	return cellSlots
}

func (u *unit) localKind(slot int) byte {
	switch code, named := u.code, u.code.ArgCount+u.code.KwOnlyArgCount; {
	case !u.scope.IsFunction():
		return bc.KindHidden
	case slot < code.PosOnlyArgCount:
		return bc.KindArgPos
	case slot < code.ArgCount:
		return bc.KindArgPos | bc.KindArgKw
	case slot < named:
		return bc.KindArgKw
	case slot == named && code.Flags&bc.FlagVarArgs != 0:
		return bc.KindArgVar | bc.KindArgPos
	case slot < code.TotalArgs():
		return bc.KindArgVar | bc.KindArgKw
	}
	return 0
}

// prologue returns the instructions that complete a frame before its code starts.
func (u *unit) prologue(cellSlots []int) (instrs []instr) {
	if n := len(u.frees.items); n > 0 {
		instrs = append(instrs, instr{op: bc.CopyFreeVars, arg: int32(n), span: nowhere})
	}
	cells := slices.Clone(cellSlots[:len(u.cells.items)])
	slices.Sort(cells)
	for _, slot := range cells {
		instrs = append(instrs, instr{op: bc.MakeCell, arg: int32(slot), span: nowhere})
	}
	if u.code.Flags&bc.FlagsResumable != 0 {
		line := int32(u.code.FirstLine)
		span := syntax.Span{Line: line, Col: -1, EndLine: line, EndCol: -1}
		instrs = append(instrs, instr{op: bc.ReturnGenerator, span: span}, instr{op: bc.PopTop, span: span})
		u.code.StackSize = max(u.code.StackSize, 1)
	}
	return instrs
}

// sendLength is the number of code units from an async loop's Send to its EndSend.
const sendLength = 5

// placeBlocks gives each block its offset and each jump its distance, and returns
// the code's length in units. A jump that grows a prefix moves the others.
func (g *graph) placeBlocks() (length int) {
	for b := range g.blocks {
		if jump := b.last(); jump.isJump() {
			jump.arg = 0
		}
	}
	for moved := true; moved; {
		length, moved = 0, false
		for b := range g.blocks {
			b.offset = length
			for i := range b.instrs {
				length += b.instrs[i].size()
			}
			b.end = length
		}
		for b := range g.blocks {
			if jump := b.last(); jump.isJump() {
				size := jump.size()
				jump.aim(b.end)
				moved = moved || jump.size() != size
			}
		}
	}
	return length
}

func (in *instr) size() int { return bc.Size(in.op, int(in.arg)) }

// aim sets the distance of a jump that ends at an offset.
func (in *instr) aim(from int) {
	distance := in.target.offset - from
	if in.op == bc.EndAsyncFor {
		distance += sendLength
	}
	in.arg = int32(max(distance, -distance))
}

// encode writes the instructions, and their positions and handlers in runs.
func (g *graph) encode(code *bc.Code, length int) {
	out := make([]byte, 0, 2*length)
	lines := bc.LineWriter{Table: make([]byte, 0, length+8), Line: code.FirstLine}
	span, spanStart := nowhere, 0
	var handler *block
	handlerStart := 0
	endSpan := func() {
		position := bc.Position{Line: int(span.Line), EndLine: int(span.EndLine), Col: int(span.Col), EndCol: int(span.EndCol)}
		lines.Add(position, (len(out)-spanStart)/2)
	}
	endHandler := func() {
		if handler != nil {
			code.ExceptionTable = bc.AppendHandler(code.ExceptionTable, handler.covering(handlerStart, len(out)))
		}
	}
	for in := range g.instrs {
		if in.span != span {
			endSpan()
			span, spanStart = in.span, len(out)
		}
		if in.handler != handler {
			endHandler()
			handler, handlerStart = in.handler, len(out)
		}
		out = bc.Append(out, in.op, int(in.arg))
	}
	endSpan()
	endHandler()
	code.Code, code.LineTable = out, lines.Table
}

// covering returns the exception table's entry that sends [start, end) to b.
func (b *block) covering(start, end int) bc.Handler {
	h := bc.Handler{Start: start, End: end, Target: 2 * b.offset, Lasti: b.wantsOffset}
	h.Depth = b.depth - h.EntryDepth()
	return h
}
