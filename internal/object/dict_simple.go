package object

// The methods in this file are for callers that can neither run Python code nor wait.

// seekSimple is seek for a key that is not hashed yet. If key is Nil, a tuple of items is sought.
func (tab *DictTable) seekSimple(key Value, items []Value) (pos int, hash int64) {
	if key.IsNil() {
		return tab.seekTuple(Nil, items)
	}
	hash, ok := knownHash(key)
	if !ok {
		if tuple, isTuple := ExactTuple(key); isTuple && !tuple.remembersHash() {
			return tab.seekTuple(key, tuple.Items())
		} else if hash, ok = quickHash(key, 0); !ok {
			return unsure, 0
		}
	}
	// The first probe settles most searches.
	if pos = tab.position(uint64(hash)); pos == absent {
		return absent, hash
	} else if pos >= 0 {
		if e := tab.Entry(pos); e.Key.Load() == key || int64(e.hash.Load()) == hash && areEqualStrs(e.Key.Load(), key) {
			return pos, hash
		}
	}
	return tab.seek(key, hash, nil), hash
}

// seekTuple is seekSimple for a tuple of items, which key is unless it is Nil.
func (tab *DictTable) seekTuple(key Value, items []Value) (pos int, hash int64) {
	hash, ok := quickHashOfItems(items, 0)
	if !ok {
		return unsure, 0
	}
	for p := probeFor(hash); ; p = p.next() {
		if pos = tab.position(p.slot); pos == absent {
			return absent, hash
		} else if pos >= 0 {
			e := tab.Entry(pos)
			same := int64(e.hash.Load()) == hash
			if k := e.Key.Load(); k.IsNil() {
				break
			} else if same {
				if k == key || holdsTheSame(k, items) {
					return pos, hash
				}
				break
			}
		}
	}
	return tab.seek(key, hash, items), hash
}

// GetSimple is Get, and reports whether it has the answer. If key is Nil, a tuple of items is sought.
func (d *Dict) GetSimple(key Value, items ...Value) (Value, bool) {
	tab := d.Table()
	pos, _ := tab.seekSimple(key, items)
	if pos < 0 {
		return Nil, pos == absent
	}
	v := tab.Entry(pos).Value.Load()
	return v, !v.IsNil()
}

// SetSimple is Set, and reports whether it has stored.
func (d *Dict) SetSimple(t *Thread, key, v Value, items ...Value) bool {
	if !t.MayWrite(&d.Lock) {
		return false
	}
	tab := d.Table()
	if !key.IsNil() {
		if hash, ok := knownHash(key); ok && tab.position(uint64(hash)) == absent {
			d.add(key, v, hash)
			return true
		}
	}
	pos, hash := tab.seekSimple(key, items)
	if pos >= 0 {
		tab.Entry(pos).Value.Store(v)
	} else if pos == absent {
		if key.IsNil() {
			key = NewTuple(items...).Value()
		}
		d.add(key, v, hash)
	}
	return pos != unsure
}

// SetDefaultSimple is SetDefault, or returns Nil.
func (d *Dict) SetDefaultSimple(t *Thread, key, v Value) Value {
	tab := d.Table()
	switch pos, hash := tab.seekSimple(key, nil); {
	case pos >= 0:
		return tab.Entry(pos).Value.Load()
	case pos == absent && t.MayWrite(&d.Lock):
		d.add(key, v, hash)
		return v
	}
	return Nil
}

// MoveToEndSimple makes a key the last, and otherwise is GetSimple.
func (d *Dict) MoveToEndSimple(t *Thread, key Value, items ...Value) (Value, bool) {
	if !t.MayWrite(&d.Lock) {
		return Nil, false
	}
	pos, _ := d.Table().seekSimple(key, items)
	if pos < 0 {
		return Nil, pos == absent
	}
	v := d.Table().Entry(pos).Value.Load()
	d.moveToBack(pos)
	return v, true
}

// CountSimple adds 1 to the value of a key, which is 0 if it is missing, and reports whether it has.
func (d *Dict) CountSimple(t *Thread, key Value) bool {
	if !t.MayWrite(&d.Lock) {
		return false
	}
	tab := d.Table()
	pos, hash := tab.seekSimple(key, nil)
	if pos == absent {
		d.add(key, SmallInt(1), hash)
	} else if pos == unsure || !tab.Entry(pos).Value.Load().IsSmall() {
		return false
	} else {
		count := &tab.Entry(pos).Value
		count.Store(Int(count.Load().Small() + 1))
	}
	return true
}

// DeleteSimple is Delete, and reports whether it has the answer.
func (d *Dict) DeleteSimple(t *Thread, key Value) (Value, bool) {
	if !t.MayWrite(&d.Lock) {
		return Nil, false
	}
	pos, _ := d.Table().seekSimple(key, nil)
	if pos < 0 {
		return Nil, pos == absent
	}
	return d.removeAt(pos).Value, true
}

// GetIfRecent is GetSimple for a key that at most n others follow, and otherwise returns Nil.
func (d *Dict) GetIfRecent(n int, key Value, items ...Value) Value {
	tab := d.Table()
	if pos, _ := tab.seekSimple(key, items); pos >= 0 && tab.Used()-1-pos <= n {
		return tab.Entry(pos).Value.Load()
	}
	return Nil
}
