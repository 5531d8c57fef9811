package object

import (
	"hash/maphash"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"weak"
)

// interned is shared by all runtimes, which cannot tell, as strs are immutable.
// The first maxPinned strs stay for good, since a weak pointer costs 400 ns.
var interned = struct {
	sync.Mutex
	pinned Ref[pinnedStrs]
	weak   map[string]weak.Pointer[Str]
}{pinned: RefOf(newPinnedStrs(1 << 14)), weak: map[string]weak.Pointer[Str]{}}

// pinnedStrs is an open-addressed set, read with no lock and written under interned's.
// A slot holds an index into strs under the top bits of a hash, so a probe seldom reads the wrong str.
type pinnedStrs struct {
	slots []atomic.Uint32
	strs  []*Str // the first is unused
	used  int
}

const (
	maxPinned     = 1<<17 - 1 // also the mask of a slot's index
	maxPinnedSize = 64
)

var pinSeed = maphash.MakeSeed()

func newPinnedStrs(slots int) *pinnedStrs {
	return &pinnedStrs{slots: make([]atomic.Uint32, slots), strs: make([]*Str, slots*3/4)}
}

func pinHash(text string) uint64 { return maphash.String(pinSeed, text) }
func pinMark(hash uint64) uint32 { return uint32(hash>>32) &^ maxPinned }

// find returns the str with the text, or nil and the slot where it belongs.
func (p *pinnedStrs) find(text string, hash uint64) (*Str, *atomic.Uint32) {
	for i := hash; ; i++ {
		slot := &p.slots[i&uint64(len(p.slots)-1)]
		word := slot.Load()
		if word == 0 {
			return nil, slot
		}
		if word&^maxPinned == pinMark(hash) && p.strs[word&maxPinned].s == text {
			return p.strs[word&maxPinned], slot
		}
	}
}

// add puts s in the slot that find has given.
func (p *pinnedStrs) add(s *Str, hash uint64, slot *atomic.Uint32) {
	p.used++
	p.strs[p.used] = s
	slot.Store(pinMark(hash) | uint32(p.used))
}

func (p *pinnedStrs) grown() *pinnedStrs {
	larger := newPinnedStrs(4 * len(p.slots))
	for _, s := range p.strs[1:] {
		hash := pinHash(s.s)
		_, slot := larger.find(s.s, hash)
		larger.add(s, hash, slot)
	}
	return larger
}

// Intern returns the one str with the text s. Lookups by interned names are
// faster, but any equal str finds the same things.
func Intern(s string) *Str { return intern(s, nil) }

// Interned returns the one str equal to s, which is s itself if it is the first.
func (s *Str) Interned() *Str { return intern(s.s, s.Exact()) }

// IsInterned reports whether s is the str that Intern returns for its text.
func (s *Str) IsInterned() bool {
	if len(s.s) <= maxPinnedSize {
		if pinned, _ := interned.pinned.Load().find(s.s, pinHash(s.s)); pinned != nil {
			return pinned == s
		}
	}
	interned.Lock()
	defer interned.Unlock()
	return interned.weak[s.s].Value() == s
}

func intern(text string, candidate *Str) *Str {
	if len(text) <= 1 {
		return NewStr(text)
	}
	hash := pinHash(text)
	if s, _ := interned.pinned.Load().find(text, hash); s != nil {
		return s
	}
	if candidate == nil {
		candidate = NewStr(text)
	}
	interned.Lock()
	defer interned.Unlock()
	pinned := interned.pinned.Load()
	s, slot := pinned.find(text, hash)
	switch {
	case s != nil:
		return s
	case pinned.used == maxPinned || len(text) > maxPinnedSize:
		return internWeakly(candidate)
	}
	if pinned.add(candidate, hash, slot); pinned.used+1 == len(pinned.strs) {
		interned.pinned.Store(pinned.grown())
	}
	return candidate
}

func internWeakly(candidate *Str) *Str {
	if s := interned.weak[candidate.s].Value(); s != nil {
		return s
	}
	key := strings.Clone(candidate.s)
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
