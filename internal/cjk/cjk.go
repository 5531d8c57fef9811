// Package cjk holds the multibyte codecs for Chinese, Japanese and Korean.
//
// The mappings are generated from CPython. Those of golang.org/x/text are the
// web's, which merge encodings that Python tells apart and lack a third of them.
package cjk

//go:generate go run ./gen

import "github.com/gorgon-py/gorgon/internal/wtf8"

// State is what a codec remembers between characters. Python programs can see and set it.
type State [8]byte

// A Verdict says how a run of conversion ended.
type Verdict int

// The verdicts.
const (
	Done Verdict = iota
	// Incomplete input may go on in the next piece.
	Incomplete
	Illegal
)

// A Codec converts until it meets a fault, and returns how many bytes it has read before that.
type Codec interface {
	// Start returns the state at the start of a stream.
	Start(decoding bool) State
	// Encode is told if no text follows. A fault is one character.
	Encode(state *State, out []byte, text string, final bool) (_ []byte, read int, _ Verdict)
	// Finish returns an encoder to ASCII.
	Finish(state *State, out []byte) []byte
	// Restart returns a decoder to ASCII.
	Restart(state *State)
	// Decode also returns the size of an illegal sequence.
	Decode(state *State, out []byte, data string) (_ []byte, read int, _ Verdict, size int)
}

// Families lists the codecs by the suffix of the module that has them.
var Families = [...]struct{ Suffix, Names string }{
	{"cn", "gb2312 gbk gb18030 hz"},
	{"hk", "big5hkscs"},
	{"iso2022", "iso2022_kr iso2022_jp iso2022_jp_1 iso2022_jp_2 iso2022_jp_2004 iso2022_jp_3 iso2022_jp_ext"},
	{"jp", "shift_jis cp932 euc_jp shift_jis_2004 euc_jis_2004 euc_jisx0213 shift_jisx0213"},
	{"kr", "euc_kr johab cp949"},
	{"tw", "big5 cp950"},
}

// Lookup takes a name from [Families].
func Lookup(name string) Codec {
	if name == "hz" {
		return hz{tableNamed("gb2312")}
	} else if c := newISO2022(name); c != nil {
		return c
	}
	return tableNamed(name)
}

// A meaning is one character, or one in the low half and a combining mark in the high half.
type meaning uint64

func pairOf(first, second rune) meaning { return meaning(first) | meaning(second)<<32 }

func (m meaning) appendTo(out []byte) []byte {
	if out = wtf8.Append(out, rune(m)); m>>32 != 0 {
		return wtf8.Append(out, rune(m>>32))
	}
	return out
}
