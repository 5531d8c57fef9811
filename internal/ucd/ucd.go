// Package ucd is the Unicode character database at the version that Python 3.14
// specifies. The tables of Go and of x/text follow Go's releases instead.
//
// Character properties are static data. Names and decompositions are
// decompressed on first use.
package ucd

import (
	_ "embed" // for the tables
	"unicode"
)

//go:generate go run ./gen

// A Database is one version of the character database.
type Database struct {
	Version string
	// trie holds 16-bit words in blocks: first the block number for each run
	// of blockSize code points, then blocks of indexes into records.
	trie string
}

const blockSize = 128

var (
	//go:embed tables/16.0.0.trie
	currentTrie string
	//go:embed tables/3.2.0.trie
	legacyTrie string
)

// Current returns the database that str uses.
func Current() Database { return Database{"16.0.0", currentTrie} }

// Legacy returns Unicode 3.2, which IDNA is defined on.
func Legacy() Database { return Database{"3.2.0", legacyTrie} }

// A Record holds the properties of a code point. It must not be modified.
type Record struct {
	Category       string
	Bidirectional  string
	EastAsianWidth string
	value          float64
	// What each case mapping adds to the code point to give its first result.
	lower, upper, title, fold    rune
	flags                        flags
	Combining                    uint8
	decimalPlusOne, digitPlusOne uint8
	Mirrored, hasValue           bool
}

type flags uint16

const (
	alpha flags = 1 << iota
	decimal
	digit
	numeric
	space
	printable
	lower
	upper
	title
	caseIgnorable
	linebreak
	xidStart
	xidContinue
	expandingCase
)

func word(trie string, i uint32) uint32 { return uint32(trie[2*i]) | uint32(trie[2*i+1])<<8 }

func find(trie string, r rune) *Record {
	code := min(uint32(r), unicode.MaxRune)
	return &records[word(trie, word(trie, code/blockSize)*blockSize+code%blockSize)]
}

// Record returns the properties of r.
func (d Database) Record(r rune) *Record { return find(d.trie, r) }

func (d Database) isLegacy() bool { return d.Version == Legacy().Version }

// assigned reports whether r is a character in this version.
func (d Database) assigned(r rune) bool { return d.Record(r).Category != "Cn" }

// Decimal returns the value as a decimal digit, or -1.
func (rec *Record) Decimal() int { return int(rec.decimalPlusOne) - 1 }

// Digit returns the value as a digit, or -1.
func (rec *Record) Digit() int { return int(rec.digitPlusOne) - 1 }

// Numeric returns the numeric value, if there is one.
func (rec *Record) Numeric() (float64, bool) { return rec.value, rec.hasValue }

// Category returns the general category of r, such as "Lu".
func Category(r rune) string { return find(currentTrie, r).Category }

// Decimal returns the value of r as a decimal digit, or -1.
func Decimal(r rune) int { return find(currentTrie, r).Decimal() }

func has(r rune, mask flags) bool { return find(currentTrie, r).flags&mask != 0 }

// IsAlpha is str.isalpha for one code point.
func IsAlpha(r rune) bool { return has(r, alpha) }

// IsAlnum is str.isalnum for one code point.
func IsAlnum(r rune) bool { return has(r, alpha|decimal|digit|numeric) }

// IsDecimal is str.isdecimal for one code point.
func IsDecimal(r rune) bool { return has(r, decimal) }

// IsDigit is str.isdigit for one code point.
func IsDigit(r rune) bool { return has(r, digit) }

// IsNumeric is str.isnumeric for one code point.
func IsNumeric(r rune) bool { return has(r, numeric) }

// IsSpace is str.isspace for one code point.
func IsSpace(r rune) bool { return has(r, space) }

// IsPrintable is str.isprintable for one code point.
func IsPrintable(r rune) bool { return has(r, printable) }

// IsLower reports whether r is lowercase.
func IsLower(r rune) bool { return has(r, lower) }

// IsUpper reports whether r is uppercase.
func IsUpper(r rune) bool { return has(r, upper) }

// IsTitle reports whether r is a titlecase letter, such as U+01C5.
func IsTitle(r rune) bool { return has(r, title) }

// IsCased reports whether r is lowercase, uppercase or titlecase.
func IsCased(r rune) bool { return has(r, lower|upper|title) }

// IsCaseIgnorable reports whether case conversion looks past r for context.
func IsCaseIgnorable(r rune) bool { return has(r, caseIgnorable) }

// IsLinebreak reports whether str.splitlines splits at r.
func IsLinebreak(r rune) bool { return has(r, linebreak) }

// IsXIDStart reports whether r has the XID_Start property, which the underscore lacks.
func IsXIDStart(r rune) bool { return has(r, xidStart) }

// IsXIDContinue reports whether r may follow the first character of an identifier.
func IsXIDContinue(r rune) bool { return has(r, xidContinue) }
