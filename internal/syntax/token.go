package syntax

// kind is a token's type. Up to tNL the values are those of Python's token module.
type kind uint8

const (
	tEOF kind = iota
	tName
	tNumber
	tString
	tNewline
	tIndent
	tDedent
	tLParen
	tRParen
	tLBracket
	tRBracket
	tColon
	tComma
	tSemi
	tPlus
	tMinus
	tStar
	tSlash
	tBar
	tAmp
	tLess
	tGreater
	tAssign
	tDot
	tPercent
	tLBrace
	tRBrace
	tEq
	tNotEq
	tLessEq
	tGreaterEq
	tTilde
	tCaret
	tLShift
	tRShift
	tStarStar
	tPlusAssign
	tMinusAssign
	tStarAssign
	tSlashAssign
	tPercentAssign
	tAmpAssign
	tBarAssign
	tCaretAssign
	tLShiftAssign
	tRShiftAssign
	tStarStarAssign
	tSlashSlash
	tSlashSlashAssign
	tAt
	tAtAssign
	tArrow
	tEllipsis
	tWalrus
	tBang
	tOp // any other punctuation
	tTypeIgnore
	tTypeComment
	_
	tFStringStart
	tFStringMiddle
	tFStringEnd
	tTStringStart
	tTStringMiddle
	tTStringEnd
	tComment
	tNL

	tFalse
	tNone
	tTrue
	tAnd
	tAs
	tAssert
	tAsync
	tAwait
	tBreak
	tClass
	tContinue
	tDef
	tDel
	tElif
	tElse
	tExcept
	tFinally
	tFor
	tFrom
	tGlobal
	tIf
	tImport
	tIn
	tIs
	tLambda
	tNonlocal
	tNot
	tOr
	tPass
	tRaise
	tReturn
	tTry
	tWhile
	tWith
	tYield
)

// spellings holds the text of each operator and keyword.
var spellings = [...]string{
	tLParen: "(", ")", "[", "]", ":", ",", ";", "+", "-", "*", "/", "|", "&", "<", ">", "=",
	".", "%", "{", "}", "==", "!=", "<=", ">=", "~", "^", "<<", ">>", "**", "+=", "-=", "*=",
	"/=", "%=", "&=", "|=", "^=", "<<=", ">>=", "**=", "//", "//=", "@", "@=", "->", "...", ":=", "!",
	tFalse: "False", "None", "True", "and", "as", "assert", "async", "await", "break", "class",
	"continue", "def", "del", "elif", "else", "except", "finally", "for", "from", "global", "if",
	"import", "in", "is", "lambda", "nonlocal", "not", "or", "pass", "raise", "return", "try",
	"while", "with", "yield",
}

// byFirstByte lists the operators or keywords that start with a byte, longest first.
var byFirstByte = func() (table [128][]kind) {
	for length := len("continue"); length > 0; length-- {
		for k, s := range spellings {
			if len(s) == length {
				table[s[0]] = append(table[s[0]], kind(k))
			}
		}
	}
	return table
}()

// wordKind classifies an ASCII identifier.
func wordKind(word string) kind {
	for _, k := range byFirstByte[word[0]] {
		if spellings[k] == word {
			return k
		}
	}
	return tName
}

// A token holds no pointer, so the collector skips the parser's buffer.
type token struct {
	Span             // the columns are -1 if it stands for no text
	start, end int32 // its text, as offsets in the source
	kind       kind
	level      uint8 // brackets open after it
}
