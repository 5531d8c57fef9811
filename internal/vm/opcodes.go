package vm

type opcode uint32

// In the pseudocode, K is the instruction's constant, name is names[k], and
// list is its n operand registers. An indented form is a specialization of the
// one above it, and falls back on the same handler.
const (
	opEntry opcode = iota // stands before the first instruction and after the last

	opObserve   // report the events before the bytecode instruction k
	opMove      // a = b
	opConst     // a = K
	opConsts    // a... = the n constants that loops use
	opCopyFree  // a... = the n cells of the closure
	opCheck     // raise if b is unbound
	opDelete    // del b
	opBytecode  // a, and perhaps c, = the bytecode instruction b with the argument k, on list
	opTuple     // a = (list)
	opList      // a = [list]
	opAppend    // b.append(c), on a list being built
	opUnpack    // list = b
	opUnpackTwo // a, c = b

	opJump        // goto k
	opLoop        // poll; goto k
	opJumpTrue    // if b: goto k
	opJumpFalse   // if not b: goto k
	opJumpNone    // if b is None: goto k
	opJumpNotNone // if b is not None: goto k
	opJumpIs      // if b is c: goto k
	opJumpIsNot   // if b is not c: goto k
	opJumpIn      // if (b in c) == n: goto k

	opJumpCompare // if the test n holds of b and c: goto k
	opJumpLt      //   ints
	opJumpLe      //
	opJumpEq      //
	opJumpNe      //
	opJumpGt      //
	opJumpGe      //
	opJumpLtK     //   an int and a limit
	opJumpEqK     //
	opJumpNeK     //
	opJumpGtK     //
	opJumpFloat   //   floats; a holds the outcomes that jump
	opJumpMixed   // any immediate numbers

	opBinary      // a = b op c, where n is BINARY_OP's argument
	opAddInt      //
	opAddIntK     //   adds k
	opSubInt      //
	opMulInt      //
	opFloorDivInt //
	opModInt      //
	opAndInt      //
	opOrInt       //
	opXorInt      //
	opLshiftInt   //
	opRshiftInt   //
	opMixed       // an int and a float
	opAddFloat    //
	opSubFloat    //
	opMulFloat    //
	opDivFloat    //

	opGetItem      // a = b[c]
	opGetListItem  //
	opGetLastItem  // a list and a negative index
	opGetTupleItem //
	opSetItem      // b[c] = a; n > 0 for the end of an update
	opSetListItem  //

	opGetGlobal // a = the global name
	opGetName   // a = name, in a module or class body
	opSetGlobal // the global name = a; n as for opSetItem
	opSetName   // name = a; n as for opSetItem
	opGetCell   // a = the content of b
	opSetCell   // the content of b = a; n as for opSetItem
	opGetAttr   // a = b.name; if n, it may be a method, and c = its receiver or Nil
	opSetAttr   // b.name = a; n as for opSetItem

	opCall         // a = b(list); if c, the first of list may be Nil; k-1 indexes the keywords
	opObservedCall // the same, with no fast path
	opReturn       // return b
	opGenerate     // return this frame as a generator; a = what first resumes it
	opYield        // a = yield b; n holds yieldFlags; c is the delegate
	opSend         // a = b.send(c); goto k if b has returned
	opRaise        // raise b from c, with n operands
	opReraise      // raise b again; if n, from the offset in c

	opLeaveLoop       // close the generator b if the counter c holds it too
	opGetIter         // a = iter(b), or b itself with the counter c = 0 if it is a list, tuple or range
	opForIter         // poll; a = next(b) and goto k, or go on at the end; c is the counter, or noReg
	opForList         //
	opForTuple        //
	opForRange        //
	opForListIterator //
	opForGenerator    //

	numOpcodes
)

// handler does all of an instruction's work, for whatever the dispatch loop has
// no fast path for. f.pc is in. Afterwards the instruction that follows the top
// frame's pc runs, so a handler can jump, and push or pop frames.
type handler = func(t *thread, f *Frame, in *instr) error

var handlers [numOpcodes]handler

func init() {
	for _, family := range []struct {
		first, last opcode
		run         handler
	}{
		{opObserve, opObserve, observe},
		{opConsts, opConsts, loadConsts},
		{opCopyFree, opCopyFree, badClosure},
		{opCheck, opCheck, unboundLocal},
		{opDelete, opDelete, deleteLocal},
		{opLeaveLoop, opLeaveLoop, leaveLoop},
		{opBytecode, opBytecode, runBytecode},
		{opTuple, opTuple, buildTuple},
		{opList, opList, buildList},
		{opAppend, opAppend, appendItem},
		{opUnpack, opUnpack, unpack},
		{opUnpackTwo, opUnpackTwo, unpackTwo},
		{opLoop, opLoop, loop},
		{opJumpTrue, opJumpFalse, jumpOnTruth},
		{opJumpIn, opJumpIn, jumpOnMembership},
		{opJumpCompare, opJumpMixed, jumpOnComparison},
		{opBinary, opDivFloat, binary},
		{opGetItem, opGetTupleItem, getItem},
		{opSetItem, opSetListItem, setItem},
		{opGetGlobal, opGetGlobal, getGlobal},
		{opGetName, opGetName, getName},
		{opSetGlobal, opSetGlobal, setGlobal},
		{opSetName, opSetName, setName},
		{opGetCell, opGetCell, getCell},
		{opSetCell, opSetCell, setCell},
		{opGetAttr, opGetAttr, getAttr},
		{opSetAttr, opSetAttr, setAttr},
		{opCall, opObservedCall, call},
		{opReturn, opReturn, returnValue},
		{opGenerate, opGenerate, generate},
		{opYield, opYield, yield},
		{opSend, opSend, send},
		{opRaise, opRaise, raise},
		{opReraise, opReraise, reraise},
		{opGetIter, opGetIter, getIter},
		{opForIter, opForGenerator, forIter},
	} {
		for op := family.first; op <= family.last; op++ {
			handlers[op] = family.run
		}
	}
}
