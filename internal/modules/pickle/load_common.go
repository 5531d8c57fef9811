package pickle

import (
	"encoding/binary"
	"math"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/text"
	"github.com/gorgon-py/gorgon/internal/wtf8"
)

// runCommon carries out the opcodes that make up most of a pickle. It stops at any
// other, at one that might fail, and near the end of the window; steps does those.
func (l *loader) runCommon() {
	const longestFixed, betweenPolls = 9, 64 << 10
	data, at := l.window, 0
	for end := min(len(data)-longestFixed, betweenPolls); at < end; {
		v, size, operand := object.Nil, 1, data[at+1:at+longestFixed]
		switch data[at] {
		case opMemoize:
			if !l.has(1) {
				break
			}
			l.memo.put(l.t, nextNumber, l.stack[len(l.stack)-1])
			at++
			continue
		case opMark:
			l.marks = append(l.marks, len(l.stack))
			at++
			continue
		case opBinGet:
			v, size = l.memo.get(l.t, int(operand[0])), 2
		case opLongBinGet:
			v, size = l.memo.get(l.t, int(binary.LittleEndian.Uint32(operand))), 5
		case opBinInt1:
			v, size = object.SmallInt(int(operand[0])), 2
		case opBinInt2:
			v, size = object.SmallInt(int(binary.LittleEndian.Uint16(operand))), 3
		case opBinInt:
			v, size = object.SmallInt(int(int32(binary.LittleEndian.Uint32(operand)))), 5
		case opBinFloat:
			v, size = object.Float(math.Float64frombits(binary.BigEndian.Uint64(operand))), 9
		case opShortBinUnicode:
			if size = 2 + int(operand[0]); size <= len(data)-at {
				v = asciiStr(data[at+2 : at+size])
			}
		case opNone:
			v = object.None
		case opNewTrue, opNewFalse:
			v = object.Bool(data[at] == opNewTrue)
		case opEmptyTuple:
			v = object.EmptyTuple.Value()
		case opEmptyDict:
			v = object.NewDict(l.t).Value()
		case opEmptyList:
			v = object.NewList(l.t).Value()
		case opTuple1, opTuple2, opTuple3:
			if n := int(data[at]-opTuple1) + 1; l.has(n) {
				v = tupleOf(l.stack[len(l.stack)-n:]...)
				l.stack = l.stack[:len(l.stack)-n]
			}
		}
		if v.IsNil() {
			break
		}
		l.stack = append(l.stack, v)
		at += size
	}
	l.window = l.window[at:]
}

// has reports whether n values lie above the latest mark.
func (l *loader) has(n int) bool {
	if len(l.marks) > 0 {
		n += l.marks[len(l.marks)-1]
	}
	return len(l.stack) >= n
}

// asciiStr returns Nil for other text.
func asciiStr(data []byte) object.Value {
	if s := text.View(data); wtf8.IsASCII(s) {
		return object.NewStrLen(s, len(s)).Value()
	}
	return object.Nil
}
