package ucd

import (
	"cmp"
	_ "embed" // for the table
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"github.com/gorgon-py/gorgon/internal/wtf8"
)

// A Form is a normalization form of Unicode Standard Annex 15.
//
// Package x/text/unicode/norm cannot serve: it has another Unicode version and
// none for 3.2, and it inserts U+034F into long runs of combining marks.
type Form struct{ compatibility, composed bool }

// The four normalization forms.
var (
	NFD  = Form{}
	NFC  = Form{composed: true}
	NFKD = Form{compatibility: true}
	NFKC = Form{compatibility: true, composed: true}
)

// Hangul syllables are numbered by their leading consonant, vowel and optional trailing consonant.
const (
	firstSyllable, syllableCount = 0xAC00, leadCount * vowelCount * trailCount
	firstLead, leadCount         = 0x1100, 19
	firstVowel, vowelCount       = 0x1161, 21
	noTrail, trailCount          = 0x11A7, 28
)

//go:embed tables/decompositions.zlib
var decompositionsTable string

type decomposition struct {
	text          string // as unicodedata.decomposition gives it
	parts         []rune
	legacyParts   []rune // set where a later version corrected Unicode 3.2
	compatibility bool
}

type decompositionIndex struct {
	pages        [(unicode.MaxRune + 1) / blockSize]*[blockSize]*decomposition
	compositions map[uint64]rune // by pairOf
	seconds      map[rune]bool   // of the compositions' pairs
}

var decompositions = sync.OnceValue(func() *decompositionIndex {
	index := &decompositionIndex{compositions: map[uint64]rune{}, seconds: map[rune]bool{}}
	for row := range rows(decompositionsTable) {
		code, text := parseCode(row[0]), row[1]
		tagLength := strings.IndexByte(text, '>') + 1
		parts := parseCodes(text[tagLength:])
		if index.pages[code/blockSize] == nil {
			index.pages[code/blockSize] = new([blockSize]*decomposition)
		}
		index.pages[code/blockSize][code%blockSize] = &decomposition{text, parts, parseCodes(row[3]), tagLength > 0}
		if row[2] != "" {
			index.compositions[pairOf(parts[0], parts[1])], index.seconds[parts[1]] = code, true
		}
	}
	return index
})

func pairOf(a, b rune) uint64 { return uint64(a)<<32 | uint64(b) }

func (index *decompositionIndex) of(r rune) *decomposition {
	if page := index.pages[r/blockSize]; page != nil {
		return page[r%blockSize]
	}
	return nil
}

func within(r, first, count rune) bool { return first <= r && r < first+count }

func appendJamo(runes []rune, syllable rune) []rune {
	n := syllable - firstSyllable
	runes = append(runes, firstLead+n/trailCount/vowelCount, firstVowel+n/trailCount%vowelCount)
	if n%trailCount != 0 {
		runes = append(runes, noTrail+n%trailCount)
	}
	return runes
}

// Decomposition returns the decomposition mapping of r as UnicodeData.txt writes it.
func (d Database) Decomposition(r rune) string {
	if within(r, firstSyllable, syllableCount) {
		return strings.Trim(fmt.Sprintf("%04X", appendJamo(nil, r)), "[]")
	}
	if entry := decompositions().of(r); entry != nil && d.assigned(r) {
		return entry.text
	}
	return ""
}

// Normalize returns s in the given form.
func Normalize(form Form, s string) string { return Current().Normalize(form, s) }

// Normalize returns s in the given form.
func (d Database) Normalize(form Form, s string) string {
	if wtf8.IsASCII(s) {
		return s
	}
	n := normalizer{d, form, decompositions(), d.isLegacy()}
	if n.legacy {
		return string(n.appendNormal(nil, s))
	}
	if !form.composed {
		if out, ok := n.decomposeInOrder(s); ok {
			return out
		}
	}
	var out []byte
	done := 0
	for start, end := n.unstable(s, 0); start < end; start, end = n.unstable(s, end) {
		if out == nil {
			out = make([]byte, 0, len(s)+len(s)/4)
		}
		out, done = n.appendNormal(append(out, s[done:start]...), s[start:end]), end
	}
	if out == nil {
		return s
	}
	return string(append(out, s[done:]...))
}

// decomposeInOrder decomposes s, unless that leaves marks to be sorted, which is rare.
func (n *normalizer) decomposeInOrder(s string) (_ string, ok bool) {
	var out strings.Builder
	var room [20]rune
	done, lastClass := 0, 0
	for i := 0; i < len(s); {
		if s[i] < utf8.RuneSelf {
			i, lastClass = i+1, 0
			continue
		}
		r, size := wtf8.Decode(s[i:])
		parts := n.appendDecomposed(room[:0], r)
		if parts[0] != r {
			if done == 0 {
				out.Grow(len(s) + len(s)/4 + utf8.UTFMax)
			}
			out.WriteString(s[done:i])
			done = i + size
		}
		for _, part := range parts {
			class := combiningClass(part)
			if class != 0 && class < lastClass {
				return "", false
			} else if lastClass = class; done > i {
				out.WriteRune(part)
			}
		}
		i += size
	}
	if done == 0 {
		return s, true
	}
	out.WriteString(s[done:])
	return out.String(), true
}

// unstable returns the first stretch of s, from an offset on, that normalizing might change.
func (n *normalizer) unstable(s string, from int) (start, end int) {
	start, end = from, -1
	for i := from; i < len(s); {
		r, size := rune(s[i]), 1
		if r >= utf8.RuneSelf {
			r, size = wtf8.Decode(s[i:])
		}
		switch {
		case size > 1 && !n.isStable(r):
			end = i + size
		case end >= 0:
			return start, end
		default:
			start = i // what follows may combine with it
		}
		i += size
	}
	return start, end
}

// stability holds two bits for each form of each of the first characters: whether it is known, and stable.
var stability [0x20000 / 4]atomic.Uint32

// isStable reports whether r is normal, and neither joins nor passes what precedes it.
func (n *normalizer) isStable(r rune) bool {
	const known, stable = 1, 2
	if int(r/4) >= len(stability) {
		return false
	}
	shift := uint(r%4) * 8
	if n.compatibility {
		shift += 4
	}
	if n.composed {
		shift += 2
	}
	verdict := stability[r/4].Load() >> shift
	if verdict&known == 0 {
		first, alone := n.appendDecomposed(nil, r)[0], wtf8.FromRune(r)
		joins := n.seconds[first] || within(first, firstVowel, vowelCount) || within(first, noTrail+1, trailCount-1)
		if verdict = known; combiningClass(first) == 0 && !joins && string(n.appendNormal(nil, alone)) == alone {
			verdict |= stable
		}
		stability[r/4].Or(verdict << shift)
	}
	return verdict&stable != 0
}

func (n *normalizer) appendNormal(out []byte, s string) []byte {
	runes := make([]rune, 0, 16)
	for _, r := range wtf8.Runes(s) {
		runes = n.appendDecomposed(runes, r)
	}
	sortMarks(runes)
	if n.composed {
		runes = n.compose(runes)
	}
	for _, r := range runes {
		out = wtf8.Append(out, r)
	}
	return out
}

type normalizer struct {
	Database
	Form
	*decompositionIndex
	legacy bool
}

func (n *normalizer) appendDecomposed(runes []rune, r rune) []rune {
	if r < utf8.RuneSelf {
		return append(runes, r)
	} else if within(r, firstSyllable, syllableCount) {
		return appendJamo(runes, r)
	}
	entry := n.of(r)
	if entry == nil || entry.compatibility && !n.compatibility || n.legacy && !n.assigned(r) {
		return append(runes, r)
	}
	if entry.legacyParts != nil && n.legacy {
		return append(runes, entry.legacyParts...)
	}
	for _, part := range entry.parts {
		runes = n.appendDecomposed(runes, part)
	}
	return runes
}

func combiningClass(r rune) int { return int(find(currentTrie, r).Combining) }

// sortMarks puts each run of combining marks in canonical order.
func sortMarks(runes []rune) {
	for start := 0; start < len(runes); start++ {
		end := start
		for end < len(runes) && combiningClass(runes[end]) != 0 {
			end++
		}
		if end-start > 1 {
			slices.SortStableFunc(runes[start:end], func(a, b rune) int {
				return cmp.Compare(combiningClass(a), combiningClass(b))
			})
		}
		start = end
	}
}

// compose joins, in place, each starter with the later characters that nothing blocks from it.
func (n *normalizer) compose(runes []rune) []rune {
	out, starter := runes[:0], -1
	for _, r := range runes {
		class, last := combiningClass(r), len(out)-1
		if starter >= 0 && (starter == last || combiningClass(out[last]) < class) {
			if composite, ok := n.composite(out[starter], r); ok {
				out[starter] = composite
				continue
			}
		}
		if class == 0 {
			starter = len(out)
		}
		out = append(out, r)
	}
	return out
}

func (n *normalizer) composite(a, b rune) (rune, bool) {
	switch {
	case within(a, firstLead, leadCount) && within(b, firstVowel, vowelCount):
		return firstSyllable + ((a-firstLead)*vowelCount+b-firstVowel)*trailCount, true
	case within(a, firstSyllable, syllableCount) && (a-firstSyllable)%trailCount == 0 && within(b, noTrail+1, trailCount-1):
		return a + b - noTrail, true
	}
	r, ok := n.compositions[pairOf(a, b)]
	return r, ok
}
