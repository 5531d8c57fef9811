package vm

type Opcode uint32

// In the pseudocode, K is the instruction's constant, name is names[k], and
// list is its n operand registers. An indented form is a specialization of the
// one above it, and falls back on the same handler.
const (
	OpEntry Opcode = iota // stands before the first instruction and after the last

	OpObserve   // report the events before the bytecode instruction k
	OpProbe     // report the access that comes next; see probes.go
	OpMove      // a = b
	OpConst     // a = K
	OpConsts    // a... = the n constants that loops use
	OpCopyFree  // a... = the n cells of the closure
	OpCheck     // raise if b is unbound
	OpDelete    // del b
	OpBytecode  // a, and perhaps c, = the bytecode instruction b with the argument k, on list
	OpTuple     // a = (list)
	OpList      // a = [list]
	OpRoomFor   // a = [], or {} if n, with room for what the loop over b with the counter c will add
	OpAppend    // b.append(c), on a list being built
	OpUnpack    // list = b
	OpUnpackTwo // a, c = b

	OpJump        // goto k
	OpLoop        // poll; goto k
	OpJumpTrue    // if b: goto k
	OpJumpFalse   // if not b: goto k
	OpJumpNone    // if b is None: goto k
	OpJumpNotNone // if b is not None: goto k
	OpJumpIs      // if b is c: goto k
	OpJumpIsNot   // if b is not c: goto k
	OpJumpBound   // if b is bound: goto k
	OpJumpOther   // if b is not the built-in extrema[n]: goto k
	OpJumpIn      // if (b in c) == n: goto k

	OpJumpCompare // if the test n holds of b and c: goto k
	OpJumpLt      //   ints
	OpJumpLe      //
	OpJumpEq      //
	OpJumpNe      //
	OpJumpGt      //
	OpJumpGe      //
	OpJumpLtK     //   an int and a limit
	OpJumpEqK     //
	OpJumpNeK     //
	OpJumpGtK     //
	OpJumpFloat   //   floats; a holds the outcomes that jump
	OpJumpMixed   // any immediate numbers

	OpBinary      // a = b op c, where n is BINARY_OP's argument
	OpAddInt      //
	OpAddIntK     //   adds k
	OpSubInt      //
	OpMulInt      //
	OpFloorDivInt //
	OpModInt      //
	OpAndInt      //
	OpOrInt       //
	OpXorInt      //
	OpLshiftInt   //
	OpRshiftInt   //
	OpMixed       // an int and a float
	OpAddFloat    //
	OpSubFloat    //
	OpMulFloat    //
	OpDivFloat    //

	OpGetItem      // a = b[c]
	OpGetListItem  //
	OpGetLastItem  // a list and a negative index
	OpGetTupleItem //
	OpSetItem      // b[c] = a; n > 0 for the end of an update
	OpSetListItem  //

	OpGetGlobal // a = the global name
	OpGetName   // a = name, in a module or class body
	OpSetGlobal // the global name = a; n as for OpSetItem
	OpSetName   // name = a; n as for OpSetItem
	OpGetCell   // a = the content of b
	OpSetCell   // the content of b = a; n as for OpSetItem
	OpGetAttr   // a = b.name; if n, it may be a method, and c = its receiver or Nil
	OpSetAttr   // b.name = a; n as for OpSetItem

	OpCall         // a = b(list); if c, the first of list may be Nil; k-1 indexes the keywords
	OpObservedCall // the same, with no fast path
	OpReturn       // return b
	OpGenerate     // return this frame as a generator; a = what first resumes it
	OpYield        // a = yield b; n holds yieldFlags; c is the delegate
	OpSend         // a = b.send(c); goto k if b has returned
	OpRaise        // raise b from c, with n operands
	OpReraise      // raise b again; if n, from the offset in c

	OpLeaveLoop       // close the generator b if the counter c holds it too
	OpGetIter         // a = iter(b), or b itself with the counter c = 0 if it is a list, tuple or range; a, c = b.stop, b.start if its step is 1
	OpForIter         // poll; a = next(b) and goto k, or go on at the end; c is the counter, or noReg
	OpForList         //
	OpForTuple        //
	OpForRange        //
	OpForCount        //
	OpForListIterator //
	OpForGenerator    //

	numOpcodes
)

// handler does all of an instruction's work, for whatever the dispatch loop has
// no fast path for. f.pc is in. Afterwards the instruction that follows the top
// frame's pc runs, so a handler can jump, and push or pop frames.
type handler = func(t *thread, f *Frame, in *instr) error

var handlers [numOpcodes]handler

func init() {
	for _, family := range []struct {
		first, last Opcode
		run         handler
	}{
		{OpObserve, OpObserve, observe},
		{OpProbe, OpProbe, probe},
		{OpConsts, OpConsts, loadConsts},
		{OpCopyFree, OpCopyFree, badClosure},
		{OpCheck, OpCheck, unboundLocal},
		{OpDelete, OpDelete, deleteLocal},
		{OpLeaveLoop, OpLeaveLoop, leaveLoop},
		{OpBytecode, OpBytecode, runBytecode},
		{OpTuple, OpTuple, buildTuple},
		{OpList, OpList, buildList},
		{OpRoomFor, OpRoomFor, buildRoomFor},
		{OpAppend, OpAppend, appendItem},
		{OpUnpack, OpUnpack, unpack},
		{OpUnpackTwo, OpUnpackTwo, unpackTwo},
		{OpLoop, OpLoop, loop},
		{OpJumpTrue, OpJumpFalse, jumpOnTruth},
		{OpJumpBound, OpJumpBound, jumpOnBound},
		{OpJumpOther, OpJumpOther, jumpOnOther},
		{OpJumpIn, OpJumpIn, jumpOnMembership},
		{OpJumpCompare, OpJumpMixed, jumpOnComparison},
		{OpBinary, OpDivFloat, binary},
		{OpGetItem, OpGetTupleItem, getItem},
		{OpSetItem, OpSetListItem, setItem},
		{OpGetGlobal, OpGetGlobal, getGlobal},
		{OpGetName, OpGetName, getName},
		{OpSetGlobal, OpSetGlobal, setGlobal},
		{OpSetName, OpSetName, setName},
		{OpGetCell, OpGetCell, getCell},
		{OpSetCell, OpSetCell, setCell},
		{OpGetAttr, OpGetAttr, getAttr},
		{OpSetAttr, OpSetAttr, setAttr},
		{OpCall, OpObservedCall, call},
		{OpReturn, OpReturn, returnValue},
		{OpGenerate, OpGenerate, generate},
		{OpYield, OpYield, yield},
		{OpSend, OpSend, send},
		{OpRaise, OpRaise, raise},
		{OpReraise, OpReraise, reraise},
		{OpGetIter, OpGetIter, getIter},
		{OpForIter, OpForGenerator, forIter},
	} {
		for op := family.first; op <= family.last; op++ {
			handlers[op] = family.run
		}
	}
}
