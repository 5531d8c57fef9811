package pickle

import (
	"sync"

	"github.com/gorgon-py/gorgon/internal/object"
)

// steps holds what each opcode but STOP does.
var steps = sync.OnceValue(func() *[256]step {
	return &[256]step{
		opProto:   (*loader).setProtocol,
		opFrame:   (*loader).enterFrame,
		opMark:    (*loader).mark,
		opPop:     (*loader).discard,
		opPopMark: (*loader).discardToMark,
		opDup:     pushing((*loader).peek),

		opGet:        number(textNumber).get,
		opBinGet:     binaryNumber(1).get,
		opLongBinGet: binaryNumber(4).get,
		opPut:        number(textNumber).put,
		opBinPut:     binaryNumber(1).put,
		opLongBinPut: binaryNumber(4).put,
		opMemoize:    func(l *loader) error { return l.memoize(nextNumber) },

		opNone:     constant(object.None),
		opNewTrue:  constant(object.True),
		opNewFalse: constant(object.False),
		opInt:      line.as((*loader).textInt),
		opLong:     line.as((*loader).textLong),
		opBinInt:   fixed(4).as((*loader).signedInt),
		opBinInt1:  fixed(1).as((*loader).unsignedInt),
		opBinInt2:  fixed(2).as((*loader).unsignedInt),
		opLong1:    counted(1).as((*loader).signedInt),
		opLong4:    signedCounted("LONG").as((*loader).signedInt),
		opFloat:    line.as((*loader).textFloat),
		opBinFloat: fixed(8).as((*loader).binaryFloat),

		opString:          line.as((*loader).quotedString),
		opBinString:       signedCounted("BINSTRING").as((*loader).legacyString),
		opShortBinString:  counted(1).as((*loader).legacyString),
		opUnicode:         line.as((*loader).escapedStr),
		opShortBinUnicode: counted(1).as((*loader).str),
		opBinUnicode:      counted(4).as((*loader).str),
		opBinUnicode8:     counted(8).as((*loader).str),
		opShortBinBytes:   counted(1).as((*loader).bytes),
		opBinBytes:        counted(4).as((*loader).bytes),
		opBinBytes8:       counted(8).as((*loader).bytes),
		opByteArray8:      counted(8).as((*loader).byteArray),
		opNextBuffer:      pushing((*loader).nextBuffer),
		opReadOnlyBuffer:  top(1).as((*loader).readOnlyBuffer),

		opEmptyTuple: constant(object.EmptyTuple.Value()),
		opTuple1:     top(1).as((*loader).tuple),
		opTuple2:     top(2).as((*loader).tuple),
		opTuple3:     top(3).as((*loader).tuple),
		opTuple:      marked.as((*loader).tuple),
		opEmptyList:  top(0).as((*loader).list),
		opList:       marked.as((*loader).list),
		opAppend:     top(1).into((*loader).extend),
		opAppends:    marked.into((*loader).extend),
		opEmptyDict:  top(0).as((*loader).dict),
		opDict:       marked.as((*loader).dict),
		opSetItem:    top(2).into((*loader).setItems),
		opSetItems:   marked.into((*loader).setItems),
		opEmptySet:   pushing(func(l *loader) (object.Value, error) { return object.NewSet(l.t).Value(), nil }),
		opAddItems:   marked.into((*loader).addItems),
		opFrozenSet:  marked.as((*loader).frozenSet),

		opGlobal:      pushing((*loader).textGlobal),
		opStackGlobal: top(2).as((*loader).stackGlobal),
		opExt1:        pushing(binaryNumber(1).extension),
		opExt2:        pushing(binaryNumber(2).extension),
		opExt4:        pushing(binaryNumber(4).extension),
		opPersID:      line.as((*loader).textPersistent),
		opBinPersID:   top(1).as((*loader).persistent),
		opReduce:      top(2).as((*loader).call),
		opNewObj:      top(2).as((*loader).newObject),
		opNewObjEx:    top(3).as((*loader).newObject),
		opInst:        marked.as((*loader).namedInstance),
		opObj:         marked.as((*loader).instance),
		opBuild:       top(1).into((*loader).build),
	}
})
