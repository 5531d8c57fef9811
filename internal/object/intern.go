package object

import (
	"runtime"
	"strings"
	"sync"
	"weak"
)

// interned is shared by all runtimes, which cannot tell, as strs are immutable.
// The first maxPinned strs stay for good, since a weak pointer costs 400 ns.
var interned = struct {
	sync.Mutex
	pinned map[string]*Str
	weak   map[string]weak.Pointer[Str]
}{pinned: make(map[string]*Str, 4096), weak: map[string]weak.Pointer[Str]{}}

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
	interned.Lock()
	defer interned.Unlock()
	if s := interned.pinned[text]; s != nil {
		return s
	}
	if s := interned.weak[text].Value(); s != nil {
		return s
	}
	if candidate == nil {
		candidate = NewStr(text)
	}
	if len(interned.pinned) < maxPinned && len(text) <= maxPinnedSize {
		interned.pinned[candidate.s] = candidate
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
