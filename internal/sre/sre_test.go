package sre

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"errors"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/oracle"
	"github.com/gorgon-py/gorgon/internal/wtf8"
)

//go:embed testdata/cases.py
var casesProgram string

// A trial holds each match as its last index and then its spans.
type trial struct {
	Text             string
	Pos              int
	Match, FullMatch []int
	All              [][]int
}

func describe(m *Matcher, pos int, mode Mode, mustAdvance bool) []int {
	if found, _ := m.Find(pos, mode, mustAdvance); !found {
		return []int{}
	}
	result := []int{m.LastIndex()}
	for group := range m.pattern.groups + 1 {
		start, end := m.Span(group)
		result = append(result, start, end)
	}
	return result
}

func runTrial(p *Pattern, text string, pos int, enc Encoding, tier Tier) trial {
	m := Matcher{Tier: tier}
	m.Reset(p, text, enc)
	result := trial{text, pos, describe(&m, pos, Match, false), describe(&m, pos, FullMatch, false), [][]int{}}
	for match := describe(&m, pos, Search, false); len(match) > 0; {
		result.All = append(result.All, match)
		match = describe(&m, match[2], Search, match[1] == match[2])
	}
	return result
}

// tiers has the interpreter first, since a program that has become machine code stays so.
var tiers = []Tier{Never, AtOnce}

// guardedPage returns a function that copies text to a distance before memory that cannot be read.
func guardedPage(t *testing.T) func(text string, distance int) string {
	size := os.Getpagesize()
	memory, err := unix.Mmap(-1, 0, 2*size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err == nil {
		t.Cleanup(func() { _ = unix.Munmap(memory) })
		err = unix.Mprotect(memory[size:], unix.PROT_NONE)
	}
	if err != nil {
		t.Fatal(err)
	}
	return func(text string, distance int) string {
		start := size - distance - len(text)
		return unsafe.String(&memory[start], copy(memory[start:], text))
	}
}

func TestRandomPatternsAgreeWithCPython(t *testing.T) {
	cases := json.NewDecoder(bytes.NewReader(oracle.Run(t, casesProgram, nil)))
	count, atPageEnd := 0, guardedPage(t)
	for ; cases.More(); count++ {
		var c struct {
			Source string
			Code   []uint32
			Groups int
			Trials []trial
		}
		if err := cases.Decode(&c); err != nil {
			t.Fatal(err)
		}
		p, err := Compile(c.Code, c.Groups)
		if err != nil {
			t.Fatalf("%s: %v", c.Source, err)
		}
		for _, tier := range tiers {
			for _, want := range c.Trials {
				for _, enc := range []Encoding{Narrow, UTF8} {
					if enc == Narrow && !wtf8.IsASCII(want.Text) {
						continue
					}
					if got := runTrial(p, atPageEnd(want.Text, count%40), want.Pos, enc, tier); !reflect.DeepEqual(got, want) {
						t.Errorf("%s, encoding %d, tier %d:\n got %#v\nwant %#v", c.Source, enc, tier, got, want)
					}
				}
			}
		}
	}
	if count < 1000 {
		t.Errorf("only %d patterns were tried", count)
	}
}

// exponential is the code of (?:a+)*.b
var exponential = []uint32{
	codeRepeat, 10, 0, MaxRepeat, codeRepeatOne, 6, 1, MaxRepeat, codeLiteral, 'a', codeSuccess,
	codeMaxUntil, codeAny, codeLiteral, 'b', codeSuccess,
}

func TestPollInterruptsALongMatch(t *testing.T) {
	p, err := Compile(exponential, 0)
	if err != nil {
		t.Fatal(err)
	}
	for _, tier := range tiers {
		m := Matcher{Poll: func() bool { return false }, Tier: tier}
		m.Reset(p, strings.Repeat("a", 100), Narrow)
		if found, err := m.Find(0, Search, false); found || !errors.Is(err, ErrInterrupted) {
			t.Errorf("in tier %d, Find = %v, %v", tier, found, err)
		}
	}
}

func TestTruncatedCodeIsInvalid(t *testing.T) {
	for n := range exponential {
		if _, err := Compile(slices.Clone(exponential[:n]), 0); !errors.Is(err, ErrInvalidCode) {
			t.Errorf("the first %d words gave %v", n, err)
		}
	}
}

// FuzzCode checks that any code is refused or gives matches that lie inside the subject.
func FuzzCode(f *testing.F) {
	f.Add([]byte{codeBranch, 5, codeLiteral, 'a', codeJump, 7, 5, codeMark, 0, codeJump, 2, 0, codeSuccess}, "aé")
	f.Add([]byte{codeRepeat, 4, 0, 0xff, codeAny, codeMinUntil, codeAssert, 4, 1, codeAny, codeSuccess, codeSuccess}, "é€")
	f.Add([]byte{codeGroupRefExists, 0, 6, codeAny, codeJump, 2, codeAnyAll, codeIn, 4, codeCategory, 4, 0, codeSuccess}, "ab")
	f.Fuzz(func(t *testing.T, words []byte, text string) {
		code := make([]uint32, len(words))
		for i, word := range words {
			code[i] = uint32(int8(word))
		}
		p, err := Compile(code, 2)
		if err != nil {
			return
		}
		text = strings.ToValidUTF8(text, "?")
		for _, enc := range []Encoding{Narrow, UTF8} {
			for _, tier := range tiers {
				m := Matcher{Poll: func() bool { return false }, Tier: tier}
				m.Reset(p, text, enc)
				if match := describe(&m, 0, Search, false); len(match) > 0 && slices.Max(match[1:]) > len(text) {
					t.Errorf("spans %v lie outside %q", match[1:], text)
				}
			}
		}
	})
}
