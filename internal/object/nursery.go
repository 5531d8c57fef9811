package object

// A Nursery holds recent objects strongly, and so puts off telling Go's collector
// about them. Many no longer need it by then, and the rest cost less in a batch,
// newest first: Go keeps a list for each span of memory, sorted by address.
//
// What it holds may be large, so it holds no more than a quarter of the items
// of one of Go's cycles. Its owner locks it, and drains it after each cycle.
type Nursery[T any] struct {
	items []T
	// added counts the items since the last Drain, and addedBefore those before that.
	added, addedBefore int
}

// NurseryLimit is the most items that a Nursery holds.
const NurseryLimit = 8192

// Add appends item. Once there are too many, and at least floor, it passes the older half to age.
func (n *Nursery[T]) Add(item T, floor int, age func(T)) {
	n.items = append(n.items, item)
	if n.added++; len(n.items) > min(max(n.added/4, n.addedBefore/4, floor), NurseryLimit) {
		n.ageOldest((len(n.items)+1)/2, age)
	}
}

// Newest returns the place of the last item, or nil.
func (n *Nursery[T]) Newest() *T {
	if len(n.items) == 0 {
		return nil
	}
	return &n.items[len(n.items)-1]
}

// Drain passes every item to age.
func (n *Nursery[T]) Drain(age func(T)) {
	n.ageOldest(len(n.items), age)
	n.added, n.addedBefore = 0, n.added
}

func (n *Nursery[T]) ageOldest(count int, age func(T)) {
	for i := count - 1; i >= 0; i-- {
		age(n.items[i])
	}
	kept := copy(n.items, n.items[count:])
	clear(n.items[kept:])
	n.items = n.items[:kept]
}
