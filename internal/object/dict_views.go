package object

// DictPart says what a view or iterator gives for each entry.
type DictPart uint8

// The parts, in the order of DictViewTypes.
const (
	DictKeys DictPart = iota
	DictValues
	DictItems
)

// Of returns the part of an entry.
func (part DictPart) Of(pair Pair) Value {
	switch part {
	case DictKeys:
		return pair.Key
	case DictValues:
		return pair.Value
	}
	return NewPair(pair.Key, pair.Value)
}

// Snapshot returns the part of each of d's entries, as they were at one moment.
func (part DictPart) Snapshot(t *Thread, d *Dict) []Value {
	t.AcquireToRead(&d.Lock)
	defer t.ReleaseRead(&d.Lock)
	items := MakeValues(d.Len())
	part.fill(items, d.Table())
	return items
}

// list is Snapshot as a list.
func (part DictPart) list(t *Thread, d *Dict) *List {
	t.AcquireToRead(&d.Lock)
	defer t.ReleaseRead(&d.Lock)
	list, items := MakeList(t, d.Len())
	part.fill(items, d.Table())
	return list
}

// fill stores the part of each entry of a locked table in dst, which has room for just them.
func (part DictPart) fill(dst []Value, tab *DictTable) {
	for i, pos := 0, tab.first.Load(); i < len(dst); pos++ {
		e := tab.Entry(pos)
		switch key := e.Key.Load(); {
		case key.IsNil():
			continue
		case part == DictKeys:
			dst[i] = key
		case part == DictValues:
			dst[i] = e.Value.Load()
		default:
			dst[i] = NewPair(key, e.Value.Load())
		}
		i++
	}
}

// DictView is what keys(), values() and items() return.
type DictView struct {
	Header
	Dict *Dict
	Part DictPart
}

// DictViewTypes holds the type of each part's view.
var DictViewTypes = [...]*Type{
	NewType[DictView]("dict_keys", ObjectType, 0),
	NewType[DictView]("dict_values", ObjectType, 0),
	NewType[DictView]("dict_items", ObjectType, 0),
}
