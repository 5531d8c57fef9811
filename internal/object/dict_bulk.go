package object

// EachItem calls visit for the entries of a mapping, which has keys() unless it is a plain dict.
func EachItem(t *Thread, mapping Value, visit func(key, value Value) error) error {
	if d, ok := AsDict(mapping); ok && SameSlot(&mapping.Type().Slots().Iter, &dictType.Slots().Iter) {
		for _, pair := range d.Pairs(t) {
			if err := visit(pair.Key, pair.Value); err != nil {
				return err
			}
		}
		return nil
	}
	keys, err := MappingKeys(t, mapping)
	for i := 0; err == nil && i < len(keys); i++ {
		var v Value
		if v, err = GetItem(t, mapping, keys[i]); err == nil {
			err = visit(keys[i], v)
		}
	}
	return err
}

// MappingKeys returns list(mapping.keys()).
func MappingKeys(t *Thread, mapping Value) ([]Value, error) {
	keys, err := CallMethod(t, mapping, nameKeys)
	if err != nil {
		return nil, err
	}
	if !IsIterable(keys) {
		return nil, TypeError.Errorf("%s.keys() returned a non-iterable (type %s)", mapping.TypeName(), keys.TypeName())
	}
	return Collect(t, keys)
}

// Merge sets the entries of a mapping in d. Merging a dict is atomic unless its keys need comparing
// by their methods.
func (d *Dict) Merge(t *Thread, mapping Value) error {
	other, ok := ExactDict(mapping)
	if !ok {
		return EachItem(t, mapping, func(key, v Value) error { return d.Set(t, key, v) })
	}
	if d == other || other.Len() == 0 || d.mergeQuickly(t, other) {
		return nil
	}
	owned, order := t.Owns(&other.Lock), other.Order()
	for _, pair := range other.Pairs(t) {
		if err := d.SetHashed(t, pair.Key, pair.Hash, pair.Value); err != nil {
			return err
		}
		// What another thread does to other comes after the snapshot, and is no error.
		if owned && t.Owns(&other.Lock) && other.Order() != order {
			return RuntimeError.Errorf("dict mutated during update")
		}
	}
	return nil
}

// MergeSimple is Merge for a caller that can neither run Python code nor wait. If it
// reports false, it has set only entries that Merge would set first, with no Python code.
func (d *Dict) MergeSimple(t *Thread, other *Dict) bool {
	const most = 1 << 12
	return d != other && t.MayWrite(&d.Lock) && t.MayRead(&other.Lock) && other.Len() <= most && d.mergeQuickly(t, other)
}

// mergeQuickly merges for as long as that needs no Python code, and reports whether it finished.
func (d *Dict) mergeQuickly(t *Thread, other *Dict) bool {
	t.AcquireWithSource(&d.Lock, &other.Lock)
	defer t.ReleaseWithSource(&d.Lock, &other.Lock)
	if tab := d.Table(); tab.Used() == 0 && int(tab.room) < other.Len() {
		d.table.Store(other.Table().clone(other.Len(), roomInCopy(other.Len())))
		d.length.Store(other.Len())
		return true
	}
	if tab := d.Table(); int(tab.room) < other.Len() {
		d.table.Store(tab.clone(d.Len(), other.Len()))
	}
	for pair, next := other.Next(0); !pair.Key.IsNil(); pair, next = other.Next(next) {
		switch pos := d.Table().seek(pair.Key, pair.Hash, nil); {
		case pos == unsure:
			return false
		case pos < 0:
			d.add(pair.Key, pair.Value, pair.Hash)
		default:
			d.Table().Entry(pos).Value.Store(pair.Value)
		}
	}
	return true
}

// QuicklyEqual compares two dicts at one moment, unless that might run Python code.
func (d *Dict) QuicklyEqual(t *Thread, other *Dict) (equal, sure bool) {
	t.AcquireBothToRead(&d.Lock, &other.Lock)
	defer t.ReleaseBothRead(&d.Lock, &other.Lock)
	if d.Len() != other.Len() {
		return false, true
	}
	for pair, next := d.Next(0); !pair.Key.IsNil(); pair, next = d.Next(next) {
		pos := other.Table().seek(pair.Key, pair.Hash, nil)
		if pos < 0 {
			return false, pos == absent
		}
		if v := other.Table().Entry(pos).Value.Load(); v != pair.Value {
			if !ComparesInertly(v) || !ComparesInertly(pair.Value) {
				return false, false
			} else if equal, err := Equal(t, pair.Value, v); !equal {
				return false, err == nil
			}
		}
	}
	return true, true
}
