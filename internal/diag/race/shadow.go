package race

import (
	"runtime"
	"sync"
	"weak"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// The shadow remembers the last write to each place. It has a fixed size, and
// forgets the places least likely to be shared, which can only hide a race.
type shadow [1 << 13]bucket

type bucket struct {
	sync.Mutex
	entries [4]entry
	turn    uint8
}

// An entry must never be taken for that of a later object at the same address.
// So it keeps its object alive until the next collection, and then points to it weakly.
type entry struct {
	address, key uint64
	strong       object.Value
	weak         weak.Pointer[object.Header]
	rank         uint8
	write        access
	reads        *[2]access // of two threads, under -X race=all
}

func (s *shadow) bucketOf(p place) *bucket { return &s[p.hash()>>32%uint64(len(s))] }

// find returns p's entry, or nil.
func (b *bucket) find(p place) *entry {
	for i := range b.entries {
		e := &b.entries[i]
		if e.address != p.owner.Word() || e.key != p.key {
			continue
		}
		if e.strong.IsNil() && e.weak.Value() == nil {
			*e = entry{}
			return nil
		}
		return e
	}
	return nil
}

// add gives p the entry of least rank.
func (b *bucket) add(p place) *entry {
	b.turn++
	victim := &b.entries[int(b.turn)%len(b.entries)]
	for i := range b.entries {
		if b.entries[i].rank < victim.rank {
			victim = &b.entries[i]
		}
	}
	*victim = entry{address: p.owner.Word(), key: p.key, strong: p.owner, rank: 1}
	return victim
}

// rankOf says how well worth remembering the write w is.
func rankOf(w *access, shared bool) uint8 {
	switch {
	case shared || w.site.Kind == vm.Global:
		return 5
	case w.check == nil:
		return 2
	case w.site.Kind == vm.Item || w.site.Kind == vm.Size:
		return 3
	}
	return 4
}

// loosenAfterCollections lets the objects in s die, for as long as s lives.
func loosenAfterCollections(pointer weak.Pointer[shadow]) {
	if s := pointer.Value(); s != nil {
		for i := range s {
			s[i].loosen()
		}
		runtime.AddCleanup(new(*byte), loosenAfterCollections, pointer)
	}
}

func (b *bucket) loosen() {
	b.Lock()
	defer b.Unlock()
	for i := range b.entries {
		if e := &b.entries[i]; !e.strong.IsNil() {
			e.weak, e.strong = weak.Make(object.Unchecked[object.Header](e.strong)), object.Nil
		} else if e.rank != 0 && e.weak.Value() == nil {
			*e = entry{}
		}
	}
}

// gateOf returns the gate of a deque or event, through which threads hand things over without a lock.
func (t *Thread) gateOf(v object.Value) *Gate {
	if t.lastChannel == v {
		return t.lastGate
	}
	header := object.Unchecked[object.Header](v)
	key, gates := weak.Make(header), t.gates
	gate, known := gates.Load(key)
	if !known {
		if gate, known = gates.LoadOrStore(key, new(Gate)); !known {
			runtime.AddCleanup(header, func(key weak.Pointer[object.Header]) { gates.Delete(key) }, key)
		}
	}
	t.lastChannel, t.lastGate = v, gate.(*Gate)
	return t.lastGate
}
