package object

// DictOrder identifies a dict's keys and their order. Two are equal if neither has changed between them.
type DictOrder struct {
	table               *DictTable
	used, front, length int
}

// Order returns the dict's current order.
func (d *Dict) Order() DictOrder {
	tab := d.Table()
	return DictOrder{tab, tab.Used(), tab.front.Load(), d.Len()}
}

// End returns the position after the last entry, from which Previous starts.
func (d *Dict) End(t *Thread) int {
	tab := d.Table()
	if used := tab.Used(); used == 0 || !tab.Entry(used-1).Key.Load().IsNil() {
		return used
	}
	t.Acquire(&d.Lock)
	defer t.Release(&d.Lock)
	if d.Len() == 0 {
		return 0
	}
	return d.Table().last() + 1
}

// Previous returns the last entry before a position, and its own. The Key is Nil at the end.
func (d *Dict) Previous(pos int) (Pair, int) {
	tab := d.Table()
	if pos > tab.Used() {
		return Pair{}, 0 // the position was in an earlier table
	}
	for pos--; pos >= tab.first.Load(); pos-- {
		if pair := tab.Entry(pos).pair(); !pair.Key.IsNil() && !pair.Value.IsNil() {
			return pair, pos
		}
	}
	return Pair{}, 0
}

// PopFirst removes the oldest entry. Its Key is Nil if there is none.
func (d *Dict) PopFirst(t *Thread) Pair {
	t.Acquire(&d.Lock)
	defer t.Release(&d.Lock)
	if d.Len() == 0 {
		return Pair{}
	}
	return d.removeAt(d.Table().first.Load())
}

// MoveToEnd makes key the last or the first, and returns its value, or Nil. Readers never miss it.
func (d *Dict) MoveToEnd(t *Thread, key Value, hash int64, last bool) (Value, error) {
	pos, err := d.lockAt(t, key, hash)
	if err != nil {
		return Nil, err
	}
	defer t.Release(&d.Lock)
	if pos < 0 {
		return Nil, nil
	}
	v := d.Table().Entry(pos).Value.Load()
	if last {
		d.moveToBack(pos)
	} else {
		d.moveToFront(pos)
	}
	return v, nil
}

func (d *Dict) moveToBack(pos int) {
	tab := d.Table()
	if pos == tab.Used()-1 || pos == tab.last() {
		return
	}
	if tab.isFull() {
		tab, pos = d.rebuild(0, pos)
	}
	tab.move(pos, tab.Used())
}

func (d *Dict) moveToFront(pos int) {
	tab := d.Table()
	if pos == tab.first.Load() {
		return
	}
	// Passing many tombstones again and again would take quadratic time.
	if front := tab.front.Load(); front == 0 || tab.first.Load()-front > 64+d.Len()/8 {
		tab, pos = d.rebuild(d.Len()/2+1, pos)
	}
	tab.front.Store(tab.front.Load() - 1)
	tab.move(pos, tab.front.Load())
}

// rebuild gives d a table with room at the back, and front unused entries. It returns where the
// entry at pos now is.
func (d *Dict) rebuild(front, pos int) (*DictTable, int) {
	old, tab := d.Table(), newDictTable(powerOfTwoFor(2*d.Len()+1))
	tab.front.Store(front)
	tab.first.Store(front)
	tab.used.Store(front)
	d.table.Store(old.copyTo(tab))
	moved := front
	for i := old.first.Load(); i < pos; i++ {
		if !old.Entry(i).Key.Load().IsNil() {
			moved++
		}
	}
	return tab, moved
}

// StorageSize returns the bytes that the dict's table takes.
func (d *Dict) StorageSize() int {
	if tab := d.Table(); tab != noEntries {
		return int(tab.mask+1)*4 + int(tab.room)*3*int(wordSize)
	}
	return 0
}

// TrimFront removes the oldest entries until at most limit are left.
func (d *Dict) TrimFront(t *Thread, limit int) {
	t.Acquire(&d.Lock)
	defer t.Release(&d.Lock)
	for d.Len() > limit {
		d.removeAt(d.Table().first.Load())
	}
}
