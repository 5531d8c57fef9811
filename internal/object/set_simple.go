package object

// ContainsSimple is Contains for a caller that cannot run Python code, and reports whether it has the answer.
func (s *Set) ContainsSimple(key Value) (found, sure bool) {
	if tuple, ok := ExactTuple(key); ok {
		return s.ContainsItems(tuple.Items())
	} else if !isSimpleItem(key) {
		return false, false
	}
	return s.seekSimple(hashOfItem(key), key, nil)
}

// ContainsItems is ContainsSimple for a tuple of the items.
func (s *Set) ContainsItems(items []Value) (found, sure bool) {
	if hash, simple := hashOfSimpleItems(items); simple {
		return s.seekSimple(hash, Nil, items)
	}
	return false, false
}

// seekSimple looks for a simple item, or if that is Nil for a tuple of items.
func (s *Set) seekSimple(hash int64, key Value, items []Value) (found, sure bool) {
	tab := s.storage()
	for p := probeFor(hash); ; p = p.next() {
		run := tab.run(p)
		for i := range run {
			if k := run[i].key.Load(); k.IsNil() || k == key {
				return !k.IsNil(), true
			} else if int64(run[i].hash.Load()) == hash && k != removedKey {
				found = surelyEqual(k, key, items)
				if found || !isSimple(k) {
					return found, found
				}
			}
		}
	}
}

// ItemsContainSimple reports whether a simple item is among some, and whether it could tell.
func ItemsContainSimple(items []Value, item Value) (found, sure bool) {
	for i := 0; i < len(items) && isSimpleItem(item); i++ {
		other := (*Field)(&items[i]).Load()
		if other.IsNil() || !isSimpleItem(other) && !other.IsNone() {
			return false, false
		} else if sameSimpleItem(other, item) {
			return true, true
		}
	}
	return false, isSimpleItem(item)
}
