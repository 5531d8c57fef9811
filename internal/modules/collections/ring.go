package collections

import "github.com/gorgon-py/gorgon/internal/object"

// A ring is the storage of a deque. It is touched only under the deque's lock.
type ring struct {
	slots   []object.Value // none, or a power of two
	head    int
	length  int
	changes int // counts everything but replacing an item
}

const minRingSlots = 8

func (r *ring) len() int { return r.length }

func (r *ring) at(i int) *object.Value { return &r.slots[(r.head+i)&(len(r.slots)-1)] }

func (r *ring) setLength(n int) {
	r.length = n
	r.changes++
}

// copyTo stores the items at the start of dst.
func (r *ring) copyTo(dst []object.Value) []object.Value {
	items := dst[:r.len()]
	if len(items) <= minRingSlots { // a loop is faster for so few
		for i := range items {
			items[i] = *r.at(i)
		}
		return dst
	}
	copy(items[copy(items, r.slots[r.head:]):], r.slots)
	return dst
}

func (r *ring) items() []object.Value { return r.copyTo(object.MakeValues(r.len())) }

func (r *ring) resize(slots int) {
	if slots > object.MaxItems {
		panic(object.NoMemory())
	}
	r.slots, r.head = r.copyTo(object.MakeValues(slots)), 0
}

// An end is the left or the right of a deque.
type end bool

const (
	left  end = false
	right end = true
)

func (r *ring) push(side end, item object.Value) {
	n := r.len()
	if n == len(r.slots) {
		r.resize(max(2*n, minRingSlots))
	}
	if side == right {
		*r.at(n) = item
	} else {
		r.head = (r.head - 1) & (len(r.slots) - 1)
		*r.at(0) = item
	}
	r.setLength(n + 1)
}

// pop removes an item, which there must be.
func (r *ring) pop(side end) object.Value {
	n := r.len() - 1
	slot := r.at(n)
	if side == left {
		slot = r.at(0)
		r.head = (r.head + 1) & (len(r.slots) - 1)
	}
	item := *slot
	*slot = object.Nil
	if r.setLength(n); len(r.slots) > max(64, 8*n) {
		r.resize(len(r.slots) / 2)
	}
	return item
}

// rotate moves the items n places to the right, by the shorter way round.
func (r *ring) rotate(n int) {
	length := r.len()
	if length < 2 {
		return
	}
	n = (n%length + length) % length
	from := right
	if n > length/2 {
		from, n = left, length-n
	}
	r.changes++
	for range n {
		r.push(!from, r.pop(from))
	}
}

// insert moves the shorter side to make room at an index from 0 to the length.
func (r *ring) insert(i int, item object.Value) {
	if n := r.len(); i > n/2 {
		r.push(right, item)
		r.slide(n, i)
	} else {
		r.push(left, item)
		r.slide(0, i)
	}
}

func (r *ring) remove(i int) {
	if n := r.len(); i > n/2 {
		r.slide(i, n-1)
		r.pop(right)
	} else {
		r.slide(i, 0)
		r.pop(left)
	}
}

// slide moves one item to another index, and shifts those between.
func (r *ring) slide(from, to int) {
	item, step := *r.at(from), 1
	if to < from {
		step = -1
	}
	for i := from; i != to; i += step {
		*r.at(i) = *r.at(i + step)
	}
	*r.at(to) = item
}

func (r *ring) clear() {
	if r.len() > 0 {
		r.slots, r.head = nil, 0
		r.setLength(0)
	}
}
