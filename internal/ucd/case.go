package ucd

import (
	"cmp"
	"slices"

	"github.com/gorgon-py/gorgon/internal/wtf8"
)

// An expandingCaseRecord holds the full case mappings of a code point for
// which at least one of them is longer than one code point.
type expandingCaseRecord struct {
	code                      rune
	lower, upper, title, fold string
}

func expansion(r rune) *expandingCaseRecord {
	i, _ := slices.BinarySearchFunc(expandingCases[:], r, func(e expandingCaseRecord, r rune) int {
		return cmp.Compare(e.code, r)
	})
	return &expandingCases[i]
}

// ToLower returns the first code point of the lowercase of r, which is what re compares.
func ToLower(r rune) rune { return r + find(currentTrie, r).lower }

// ToUpper returns the first code point of the uppercase of r, which is what re compares.
func ToUpper(r rune) rune { return r + find(currentTrie, r).upper }

// AppendLower appends the full lowercase of r, out of context, to b.
func AppendLower(b []byte, r rune) []byte {
	if rec := find(currentTrie, r); rec.flags&expandingCase == 0 {
		return wtf8.Append(b, r+rec.lower)
	}
	return append(b, expansion(r).lower...)
}

// AppendUpper appends the full uppercase of r to b.
func AppendUpper(b []byte, r rune) []byte {
	if rec := find(currentTrie, r); rec.flags&expandingCase == 0 {
		return wtf8.Append(b, r+rec.upper)
	}
	return append(b, expansion(r).upper...)
}

// AppendTitle appends the full titlecase of r to b.
func AppendTitle(b []byte, r rune) []byte {
	if rec := find(currentTrie, r); rec.flags&expandingCase == 0 {
		return wtf8.Append(b, r+rec.title)
	}
	return append(b, expansion(r).title...)
}

// AppendFold appends the full case folding of r to b.
func AppendFold(b []byte, r rune) []byte {
	if rec := find(currentTrie, r); rec.flags&expandingCase == 0 {
		return wtf8.Append(b, r+rec.fold)
	}
	return append(b, expansion(r).fold...)
}
