// Package sre matches the regular expressions that Python's re package compiles.
//
// [Compile] checks the library's code words and parses them into a tree. On first use with each
// kind of subject, the tree becomes a program for a backtracking machine, in which every choice
// is guarded by the set of bytes that could follow it, so that most choices are never recorded.
// The machine keeps its choices on the heap and does not recurse. A program that is used often
// becomes machine code, which searches and passes over runs 16 bytes at a time.
//
// Locale-dependent patterns behave as in the "C" locale.
package sre

// The dialect of code that Compile accepts.
const (
	Magic     = 20230612  // the version that re._constants checks
	CodeSize  = 4         // bytes in a code word
	MaxRepeat = 1<<32 - 1 // an unbounded repeat's maximum
	MaxGroups = 1<<30 - 1
)

// The operators, numbered as in re._constants.
const (
	codeFailure = iota
	codeSuccess
	codeAny
	codeAnyAll
	codeAssert
	codeAssertNot
	codeAt
	codeBranch
	codeCategory
	codeCharset
	codeBigCharset
	codeGroupRef
	codeGroupRefExists
	codeIn
	codeInfo
	codeJump
	codeLiteral
	codeMark
	codeMaxUntil
	codeMinUntil
	codeNotLiteral
	codeNegate
	codeRange
	codeRepeat
	codeRepeatOne
	_ // SUBPATTERN never reaches the code
	codeMinRepeatOne
	codeAtomicGroup
	codePossessiveRepeat
	codePossessiveRepeatOne
	codeGroupRefIgnore
	codeInIgnore
	codeLiteralIgnore
	codeNotLiteralIgnore
	codeGroupRefLocIgnore
	codeInLocIgnore
	codeLiteralLocIgnore
	codeNotLiteralLocIgnore
	codeGroupRefUniIgnore
	codeInUniIgnore
	codeLiteralUniIgnore
	codeNotLiteralUniIgnore
	codeRangeUniIgnore
)

// The operands of codeAt.
const (
	atBeginning = iota
	atBeginningLine
	atBeginningString
	atBoundary
	atNonBoundary
	atEnd
	atEndLine
	atEndString
	atLocBoundary
	atLocNonBoundary
	atUniBoundary
	atUniNonBoundary
	atCount
)
