package object

import (
	"math/bits"
	"sync/atomic"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/arith"
)

// Most keys of dicts and sets can be hashed and compared with no Python code and no lock: numbers,
// strs, tuples of such, and objects that keep the default methods. The functions here do that, and
// decline anything else.

// Nested tuples can share their parts, so only limits on both keep the work in proportion to memory.
const (
	quickDepth      = 2
	quickNestedSize = 32
)

var noSlots Slots

// quickSlots returns the slots of s's type if they are resolved, which takes locks, or else none.
func (s *Shape) quickSlots() *Slots {
	if slots := s.Type.slots.Load(); slots != nil {
		return slots
	}
	return &noSlots
}

func (s *Shape) comparesAs(base *Shape) bool {
	slots := s.Type.slots.Load()
	return s == base || s.kind == base.kind && slots != nil && SameSlot(&slots.Compare, &base.quickSlots().Compare)
}

// isOwnHash reports whether v is an int whose hash is its value.
func isOwnHash(v Value) bool {
	return uint64(v.Small()+(MaxSmall-1)) < 2*MaxSmall-1 && v.Small() != -1
}

// knownHash returns the hash of the commonest keys if that takes no work. It is inlined.
func knownHash(v Value) (hash int64, known bool) {
	if v.IsObject() && (*Header)(v.p).shape.Load() == &strType.root {
		hash = int64((*Str)(v.p).hash.Load())
		return hash, hash != 0
	}
	return int64(v.Small()), isOwnHash(v)
}

// QuickHash is hash(v), unless that might run Python code.
func QuickHash(v Value) (hash int64, ok bool) { return quickHash(v, 0) }

func quickHash(v Value, depth int) (hash int64, ok bool) {
	if v.IsSmall() {
		return arith.HashInt(int64(v.Small())), true
	} else if !v.IsObject() {
		return HashFloat(v), true
	}
	s := (*Header)(v.p).shape.Load()
	if s == &strType.root {
		return (*Str)(v.p).Hash(), true
	} else if s == &tupleType.root {
		return quickTupleHash(v, depth)
	} else if s == &bytesType.root {
		return (*Bytes)(v.p).Hash(), true
	} else if quick := s.quickSlots().QuickHash; quick != nil {
		return quick(v, depth)
	} else if m := s.fieldMethod(FieldHash, depth); m != nil {
		return m.hash(v, depth)
	}
	return 0, false
}

func quickTupleHash(v Value, depth int) (hash int64, ok bool) {
	tuple := (*Tuple)(v.p)
	if depth > 0 && (depth > quickDepth || tuple.Len() > quickNestedSize) {
		return 0, false
	} else if tuple.remembersHash() {
		return tuple.quickLongHash(depth)
	}
	return quickHashOfItems(tuple.Items(), depth)
}

// tupleHash is xxHash's mixing, as in CPython, so that sets of tuples of numbers iterate in the same order.
type tupleHash uint64

const emptyTupleHash tupleHash = 2870177450012600261

func (h tupleHash) with(item int64) tupleHash {
	return tupleHash(bits.RotateLeft64(uint64(h)+uint64(item)*14029467366897019727, 31) * 11400714785074694791)
}

func (h tupleHash) finish(length int) int64 {
	if h += tupleHash(length) ^ (emptyTupleHash ^ 3527539); int64(h) == -1 {
		return 1546275796
	}
	return int64(h)
}

func quickHashOfItems(items []Value, depth int) (int64, bool) {
	h := emptyTupleHash
	for _, item := range items {
		hash, ok := knownHash(item)
		if !ok {
			if hash, ok = quickHash(item, depth+1); !ok {
				return 0, false
			}
		}
		h = h.with(hash)
	}
	return h.finish(len(items)), true
}

// quickKeyHash is QuickHash with a shorter way for pairs of ints.
func quickKeyHash(key Value) (int64, bool) {
	if pair, ok := ExactTuple(key); ok && pair.Len() == 2 {
		if x, y := pair.item(0), pair.item(1); isOwnHash(x) && isOwnHash(y) {
			return emptyTupleHash.with(int64(x.Small())).with(int64(y.Small())).finish(2), true
		}
	}
	return quickHash(key, 0)
}

// hashKeyAs is HashKey with a shorter way for the commonest keys.
func hashKeyAs(t *Thread, key Value, role string) (int64, error) {
	if hash, ok := knownHash(key); ok {
		return hash, nil
	} else if hash, ok = quickKeyHash(key); ok {
		return hash, nil
	}
	return HashKey(t, key, role)
}

// QuickEqual is Equal, unless that might run Python code.
func QuickEqual(a, b Value) (equal, sure bool) {
	if a == b {
		return true, true
	}
	return quickEqual(a, b, 0)
}

// quickEqual is QuickEqual for two values that are not one object.
func quickEqual(a, b Value, depth int) (equal, sure bool) {
	if IsIntWord(a.Word() & b.Word()) {
		return false, true
	} else if IsFloatWord(a.Word() & b.Word()) {
		return WordFloat(a.Word()) == WordFloat(b.Word()), true
	}
	s, other := a.Shape(), b.Shape()
	if (s == &strType.root || s == &bytesType.root) && other == s { // they keep their content alike
		return (*Str)(a.p).s == (*Str)(b.p).s, true
	} else if s == &tupleType.root && other == s {
		return quicklyEqualTuples(a, b, depth)
	} else if s == &intType.root && other == s && a.IsObject() && b.IsObject() {
		return (*BoxedInt)(a.p).order((*BoxedInt)(b.p)) == 0, true
	}
	switch x, y := s.quickSlots(), other.quickSlots(); {
	case x.QuickEqual == nil || y.QuickEqual == nil:
	case SameSlot(&x.QuickEqual, &y.QuickEqual):
		return x.QuickEqual(a, b, depth)
	default:
		return false, s.kind != kindBytes && other.kind != kindBytes // which may warn
	}
	if m := s.fieldMethod(FieldEqual, depth); m != nil && s == other {
		return m.equal(a, b, depth)
	}
	order, ok := orderOfOthers(a, b)
	return ok && order == 0, ok
}

// QuickEqualWithin is QuickEqual for a QuickEqual slot to compare parts with.
func QuickEqualWithin(a, b Value, depth int) (equal, sure bool) {
	if a == b {
		return true, true
	} else if depth > quickDepth {
		return false, false
	}
	return quickEqual(a, b, depth+1)
}

func quicklyEqualTuples(a, b Value, depth int) (equal, sure bool) {
	tuple := (*Tuple)(a.p)
	if depth > 0 && (depth > quickDepth || tuple.Len() > quickNestedSize) {
		return false, false
	}
	return tuple.quicklyHolds((*Tuple)(b.p).Items(), depth)
}

// quicklyHolds is quickEqual for a tuple of the items.
func (tuple *Tuple) quicklyHolds(items []Value, depth int) (equal, sure bool) {
	for i, item := range items[:min(len(items), tuple.Len())] {
		if own := tuple.item(i); own != item && !areEqualStrs(own, item) {
			if equal, sure = quickEqual(own, item, depth+1); !equal {
				return false, sure
			}
		}
	}
	return len(items) == tuple.Len(), true
}

// quicklyEqualLists gives up on long ones unless they differ early.
func quicklyEqualLists(a, b Value, depth int) (equal, sure bool) {
	x, y := (*List)(a.p).LockedItems(), (*List)(b.p).LockedItems() // read as Peek reads them
	if len(x) != len(y) {
		return false, true
	} else if depth > quickDepth {
		return false, false
	}
	for i := range min(len(x), quickNestedSize) {
		if v, w := (*Field)(&x[i]).Load(), (*Field)(&y[i]).Load(); v.IsNil() || w.IsNil() {
			return false, false
		} else if v != w && IsIntWord(v.Word()&w.Word()) {
			return false, true
		} else if v != w {
			if equal, sure = quickEqual(v, w, depth+1); !equal {
				return false, sure
			}
		}
	}
	return len(x) <= quickNestedSize, len(x) <= quickNestedSize
}

// matchesQuickly is quickEqual for a stored key and the one that is sought, which is a tuple of items if key is Nil.
func matchesQuickly(stored, key Value, items []Value) (equal, sure bool) {
	if !key.IsNil() {
		return quickEqual(stored, key, 0)
	} else if s := stored.Shape(); s != &tupleType.root && !s.comparesAs(&tupleType.root) {
		return false, s.kind != kindTuple && s.quickSlots().QuickEqual != nil
	}
	return (*Tuple)(stored.p).quicklyHolds(items, 0)
}

// areEqualStrs takes any two values, Nil included. It is inlined.
func areEqualStrs(a, b Value) bool {
	return isPlainStr(a) && isPlainStr(b) && (*Str)(a.p).s == (*Str)(b.p).s
}

func isPlainStr(v Value) bool {
	return uintptr(v.p)-1 < 1<<62-1 && atomic.LoadPointer((*unsafe.Pointer)(v.p)) == unsafe.Pointer(&strType.root)
}

// holdsTheSame reports whether stored is a tuple of these very items. It is inlined.
func holdsTheSame(stored Value, items []Value) bool {
	if !stored.hasShape(&tupleType.root) || (*Tuple)(stored.p).Len() != len(items) {
		return false
	}
	for i, item := range items {
		if *(*Value)(unsafe.Add(stored.p, (tupleWords+i)*8)) != item {
			return false
		}
	}
	return true
}

// ItemsContainSimple reports whether an item is among some, and whether it could tell with no Python code.
func ItemsContainSimple(items []Value, item Value) (found, sure bool) {
	i, sure := QuickIndex(items, item)
	return sure && i < len(items), sure
}

// QuickIndex returns the index of the first of items that equals x, or their number. If it is not
// sure, that is where it had to stop. Other threads may be changing the items.
func QuickIndex(items []Value, x Value) (index int, sure bool) {
	text, isText := ExactStr(x)
	for i := range items {
		switch item := (*Field)(&items[i]).Load(); {
		case item == x:
			return i, true
		case IsIntWord(item.Word() & x.Word()):
		case IsFloatWord(item.Word()&x.Word()) && WordFloat(item.Word()) != WordFloat(x.Word()):
		case item.IsNil():
			return i, false
		case isText && item.hasShape(&strType.root):
			if (*Str)(item.p).s == text.s {
				return i, true
			}
		default:
			if equal, sure := quickEqual(item, x, 1); equal || !sure {
				return i, sure
			}
		}
	}
	return len(items), true
}
