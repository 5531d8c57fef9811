package code

import (
	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/object"
)

// row returns a tuple of numbers, with None for those that are unknown.
func row(numbers ...int) value {
	items := object.MakeTuple(len(numbers))
	for i, n := range numbers {
		if items.Items()[i] = object.None; n != -1 {
			items.Items()[i] = object.Int(n)
		}
	}
	return items.Value()
}

// lineRuns returns the ranges of code that have one line each.
func lineRuns(c *object.Code) (runs []bytecode.Location) {
	for loc := range c.Locations() {
		if n := len(runs); n > 0 && runs[n-1].Line == loc.Line {
			runs[n-1].End = loc.End
		} else {
			runs = append(runs, loc)
		}
	}
	return runs
}

func lines(t *thread, c *object.Code) (value, error) {
	rows := object.NewList(t)
	for _, run := range lineRuns(c) {
		rows.Append(t, row(run.Start, run.End, run.Line))
	}
	return object.Iter(t, rows.Value())
}

func positions(t *thread, c *object.Code) (value, error) {
	rows := object.NewListSized(t, len(c.Code.Code)/2)
	for loc := range c.Locations() {
		if t.Runtime.Config.NoDebugRanges {
			loc.EndLine, loc.Col, loc.EndCol = loc.Line, -1, -1
		}
		position := row(loc.Line, loc.EndLine, loc.Col, loc.EndCol)
		for range (loc.End - loc.Start) / 2 {
			rows.Append(t, position)
		}
	}
	return object.Iter(t, rows.Value())
}

// branches lists each branch's offset with the two that monitoring reports for it.
func branches(t *thread, c *object.Code) (value, error) {
	instrs, err := bytecode.Decode(c.Code.Code)
	if err != nil {
		return object.Nil, object.ValueError.Errorf("code: %v", err)
	}
	rows := object.NewList(t)
	for _, in := range instrs {
		switch next, distance := in.End(), 2*in.Arg; in.Op {
		case bytecode.ForIter: // past EndFor and PopIter
			rows.Append(t, row(in.Offset, next, next+distance+4))
		case bytecode.PopJumpIfFalse, bytecode.PopJumpIfTrue, bytecode.PopJumpIfNone, bytecode.PopJumpIfNotNone: // past NotTaken
			rows.Append(t, row(in.Offset, next+2, next+distance))
		case bytecode.EndAsyncFor: // from EndSend, past NotTaken
			rows.Append(t, row(next-distance, next-distance+4, next))
		}
	}
	return object.Iter(t, rows.Value())
}

// lnotab returns the table of Python 3.9: pairs of steps in offset and in line.
func lnotab(t *thread, c *object.Code) (value, error) {
	var table []byte
	offset, line := 0, c.FirstLine
	for _, run := range lineRuns(c) {
		for run.Line != -1 && run.Line != line {
			forward, down := min(run.Start-offset, 255), 0
			if offset += forward; offset == run.Start {
				down = min(max(run.Line-line, -128), 127)
			}
			table, line = append(table, byte(forward), byte(down)), line+down
		}
	}
	return bytesOf(table), object.Warn(t, object.DeprecationWarning, "co_lnotab is deprecated, use co_lines instead.")
}
