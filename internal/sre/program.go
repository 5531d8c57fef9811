package sre

import (
	"math"
	"sync/atomic"
)

const unbounded = math.MaxInt

type opcode uint8

// In these descriptions, "try A, else B" records a choice that resumes at B if A fails later.
const (
	opFail      opcode = iota // backtrack
	opSuccess                 // the pattern has matched
	opByte                    // match the byte arg
	opText                    // match text
	opClass                   // match a member of class
	opRun                     // match min to max members, as many as possible, for good
	opGreedyRun               // the same, giving members back until next admits what follows
	opLazyRun                 // match min members, then more until next admits what follows
	opAt                      // check that the position is of the kind arg
	opMark                    // registers[arg] = position
	opJump                    // go to target
	opSplit                   // try the next instruction if next admits, else target if other does
	opLoopEnter               // registers[arg], registers[arg+1] = no iterations, no position
	opLoop                    // try an iteration if next admits, else target if other does
	opLazyLoop                // try target if other admits, else an iteration if next does
	opSave                    // registers[arg], registers[arg+1] = number of choices, position
	opCut                     // drop the choices made since opSave
	opRewind                  // opCut, and return to the saved position
	opBack                    // move arg characters back
	opBackref                 // match the text between marks arg and arg+1
	opIfGroup                 // go to target unless marks arg and arg+1 hold a match
)

type instruction struct {
	op          opcode
	rule        caseRule
	certain     bool // a mark that needs no undo, as the match will pass it again
	arg, target int
	min, max    int
	text        string
	class       *class
	next, other *byteSet
}

// A program is a pattern compiled for one encoding.
type program struct {
	code []instruction
	// The registers are the marks, then the last group closed, then pairs for loops and cuts.
	registers int
	lastIndex int   // the register of the last group closed
	uncertain []int // the registers that an attempt starts by clearing
	enc       Encoding

	heat   atomic.Int64
	native atomic.Pointer[native]

	// What a search knows about the places where a match can start.
	anchored bool       // only at the subject's beginning
	prefix   string     // only where this text is
	starts   byteSet    // only before these
	seconds  byteSet    // only before any byte and then one of these
	openers  [256]uint8 // only before a firstByte and a secondByte
	leadRun  *class     // not inside a run of this class at whose start the match failed
}

// The places that a byte can have in the text from a match's start.
const (
	firstByte = 1 << iota
	secondByte
)
