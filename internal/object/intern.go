package object

import (
	"hash/maphash"
	"runtime"
	"strings"
	"sync"
	"weak"
)

// interned is shared by all runtimes, which cannot tell, as strs are immutable.
// The first maxPinned strs stay for good, since a weak pointer costs 400 ns.
var interned = struct {
	sync.Mutex
	pinned Ref[pinnedStrs]
	weak   map[string]weak.Pointer[Str]
}{pinned: RefOf(&pinnedStrs{slots: make([]Ref[Str], 1<<14)}), weak: map[string]weak.Pointer[Str]{}}

// pinnedStrs is an open-addressed set, read with no lock and written under interned's.
type pinnedStrs struct {
	slots []Ref[Str]
	used  int
}

var pinSeed = maphash.MakeSeed()

// find returns the str with the text, or nil and the slot where it belongs.
func (p *pinnedStrs) find(text string) (*Str, *Ref[Str]) {
	for i := maphash.String(pinSeed, text); ; i++ {
		slot := &p.slots[i&uint64(len(p.slots)-1)]
		if s := slot.Load(); s == nil || s.s == text {
			return s, slot
		}
	}
}

// with adds a str that p lacks, and returns the set, which is a new one if it had to grow.
func (p *pinnedStrs) with(s *Str) *pinnedStrs {
	if 2*p.used >= len(p.slots) {
		old := p.slots
		p = &pinnedStrs{slots: make([]Ref[Str], 4*len(old))}
		for i := range old {
			if kept := old[i].Load(); kept != nil {
				p.with(kept)
			}
		}
	}
	_, slot := p.find(s.s)
	slot.Store(s)
	p.used++
	return p
}

const (
	maxPinned     = 1 << 16
	maxPinnedSize = 64
)

// Intern returns the one str with the text s. Lookups by interned names are
// faster, but any equal str finds the same things.
func Intern(s string) *Str { return intern(s, nil) }

// Interned returns the one str equal to s, which is s itself if it is the first.
func (s *Str) Interned() *Str { return intern(s.s, s.Exact()) }

func intern(text string, candidate *Str) *Str {
	if len(text) <= 1 {
		return NewStr(text)
	}
	if s, _ := interned.pinned.Load().find(text); s != nil {
		return s
	}
	interned.Lock()
	defer interned.Unlock()
	pinned := interned.pinned.Load()
	if s, _ := pinned.find(text); s != nil {
		return s
	}
	if s := interned.weak[text].Value(); s != nil {
		return s
	}
	if candidate == nil {
		candidate = NewStr(text)
	}
	if pinned.used < maxPinned && len(text) <= maxPinnedSize {
		interned.pinned.Store(pinned.with(candidate))
		return candidate
	}
	key := strings.Clone(text)
	interned.weak[key] = weak.Make(candidate)
	runtime.AddCleanup(candidate, forgetInterned, key)
	return candidate
}

func forgetInterned(key string) {
	interned.Lock()
	defer interned.Unlock()
	if interned.weak[key].Value() == nil {
		delete(interned.weak, key)
	}
}

// ConstantStr returns the str for a literal, interned if it looks like a name.
func ConstantStr(s string) *Str {
	for i := range len(s) {
		if c := s[i]; c != '_' && (c|0x20 < 'a' || c|0x20 > 'z') && (c < '0' || c > '9') {
			return NewStr(s)
		}
	}
	return Intern(s)
}
