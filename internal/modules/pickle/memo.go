package pickle

import (
	"slices"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/collection"
	"github.com/gorgon-py/gorgon/internal/object"
)

// The memos are the objects that the memo attributes give, and any thread may use them at any time.
var (
	saveMemoType = object.NewType[saveMemo]("_pickle.PicklerMemoProxy", object.ObjectType, 0)
	loadMemoType = object.NewType[loadMemo]("_pickle.UnpicklerMemoProxy", object.ObjectType, 0)
)

type memo interface {
	clear(t *object.Thread)
	pairs(t *object.Thread) []object.Pair
	assign(t *object.Thread, pairs []object.Pair) error
	Value() object.Value
}

// memoAttribute declares the memo of an Owner. proxy names the memo's type in an error.
func memoAttribute[Owner any](proxy string, of func(Owner) memo) bind.Attr {
	get := func(_ *object.Thread, owner Owner) (object.Value, error) { return of(owner).Value(), nil }
	return bind.GetSet("memo", get, func(t *object.Thread, owner Owner, v object.Value) error {
		m := of(owner)
		switch {
		case v.IsNil():
			return object.TypeError.Errorf("attribute deletion is not supported")
		case v.Is(saveMemoType) && m.Value().Is(saveMemoType):
			return m.assign(t, object.Unchecked[saveMemo](v).pairs(t))
		case v.Is(loadMemoType) && m.Value().Is(loadMemoType):
			return m.assign(t, object.Unchecked[loadMemo](v).pairs(t))
		}
		if d, ok := object.AsDict(v); ok {
			return m.assign(t, d.Pairs(t))
		}
		return object.TypeError.Errorf("'memo' attribute must be %s object or dict, not %s", proxy, v.TypeName())
	})
}

func init() {
	saveMemoType.Define(object.Spec{Members: memoMembers[*saveMemo]})
	loadMemoType.Define(object.Spec{Members: memoMembers[*loadMemo]})
}

func memoMembers[M memo]() []object.Member {
	return []object.Member{
		bind.F1("clear($self, /)", func(t *object.Thread, m M) (object.Value, error) {
			m.clear(t)
			return object.None, nil
		}),
		bind.F1("copy($self, /)", func(t *object.Thread, m M) (object.Value, error) { return dictOf(t, m.pairs(t)) }),
		bind.F1("__reduce__($self, /)", func(t *object.Thread, m M) (object.Value, error) {
			d, err := dictOf(t, m.pairs(t))
			return tupleOf(object.DictType.Value(), tupleOf(d)), err
		}),
	}
}

func tupleOf(items ...object.Value) object.Value { return object.NewTuple(items...).Value() }

func dictOf(t *object.Thread, pairs []object.Pair) (object.Value, error) {
	d := object.NewDictSized(t, len(pairs))
	for _, pair := range pairs {
		if err := d.Set(t, pair.Key, pair.Value); err != nil {
			return object.None, err
		}
	}
	return d.Value(), nil
}

// A saveMemo numbers the objects that have been saved.
type saveMemo struct {
	object.Header
	lock    object.Lock
	numbers collection.Numbering
	skipped int // numbers that no object has
}

func newSaveMemo(t *object.Thread) *saveMemo {
	return &saveMemo{Header: saveMemoType.ObjectHeader(), lock: t.NewLock()}
}

func (m *saveMemo) find(t *object.Thread, v object.Value) (int, bool) {
	t.Acquire(&m.lock)
	number, ok := m.numbers.Find(v)
	t.Release(&m.lock)
	return number, ok
}

func (m *saveMemo) add(t *object.Thread, v object.Value) int {
	t.Acquire(&m.lock)
	number := m.numbers.Len() + m.skipped
	if v.IsNil() {
		m.skipped++
	} else {
		m.numbers.Set(v, number)
	}
	t.Release(&m.lock)
	return number
}

func (m *saveMemo) clear(t *object.Thread) { m.replace(t, collection.Numbering{}) }

func (m *saveMemo) replace(t *object.Thread, numbers collection.Numbering) {
	t.Acquire(&m.lock)
	defer t.Release(&m.lock)
	m.numbers = numbers
}

func (m *saveMemo) pairs(t *object.Thread) (pairs []object.Pair) {
	t.Acquire(&m.lock)
	defer t.Release(&m.lock)
	for v, number := range m.numbers.All {
		pairs = append(pairs, object.Pair{Key: object.Uint64(v.ID()), Value: tupleOf(object.Int(number), v)})
	}
	return pairs
}

func (m *saveMemo) assign(t *object.Thread, pairs []object.Pair) error {
	var numbers collection.Numbering
	for _, pair := range pairs {
		entry, ok := object.AsTuple(pair.Value)
		if !ok || entry.Len() != 2 {
			return object.TypeError.Errorf("'memo' values must be 2-item tuples")
		}
		number, err := object.Size(t, entry.At(0), object.OverflowError)
		if err != nil {
			return err
		}
		numbers.Set(entry.At(1), number)
	}
	m.replace(t, numbers)
	return nil
}

// A loadMemo holds loaded objects by number.
type loadMemo struct {
	object.Header
	lock object.Lock
	// dense holds the numbers from zero up. Others go in sparse, so that a large one costs nothing.
	dense  []object.Value
	sparse map[int]object.Value
}

func newLoadMemo(t *object.Thread) *loadMemo {
	return &loadMemo{Header: loadMemoType.ObjectHeader(), lock: t.NewLock()}
}

// get returns Nil for a number that is not in use.
func (m *loadMemo) get(t *object.Thread, number int) (v object.Value) {
	t.Acquire(&m.lock)
	if uint(number) < uint(len(m.dense)) {
		v = m.dense[number]
	} else {
		v = m.sparse[number]
	}
	t.Release(&m.lock)
	return v
}

// nextNumber asks put for the number of entries.
const nextNumber = -1

func (m *loadMemo) put(t *object.Thread, number int, v object.Value) {
	t.Acquire(&m.lock)
	if number == nextNumber {
		number = len(m.dense) + len(m.sparse)
	}
	switch {
	case number < len(m.dense):
		m.dense[number] = v
	case m.sparse != nil:
		m.sparse[number] = v
	case number == len(m.dense):
		if len(m.dense) == cap(m.dense) {
			m.dense = slices.Grow(m.dense, max(len(m.dense), 16))
		}
		m.dense = append(m.dense, v)
	default:
		m.sparse = map[int]object.Value{number: v}
	}
	t.Release(&m.lock)
}

func (m *loadMemo) clear(t *object.Thread) {
	t.Acquire(&m.lock)
	defer t.Release(&m.lock)
	m.dense, m.sparse = nil, nil
}

func (m *loadMemo) pairs(t *object.Thread) (pairs []object.Pair) {
	t.Acquire(&m.lock)
	defer t.Release(&m.lock)
	for number, v := range m.dense {
		pairs = append(pairs, object.Pair{Key: object.Int(number), Value: v})
	}
	for number, v := range m.sparse {
		pairs = append(pairs, object.Pair{Key: object.Int(number), Value: v})
	}
	return pairs
}

func (m *loadMemo) assign(t *object.Thread, pairs []object.Pair) error {
	m.clear(t)
	for _, pair := range pairs {
		if !object.IsInt(pair.Key) {
			return object.TypeError.Errorf("memo key must be integers")
		}
		number, err := object.Size(t, pair.Key, object.OverflowError)
		if err != nil {
			return err
		} else if number < 0 {
			return object.ValueError.Errorf("memo key must be positive integers.")
		}
		m.put(t, number, pair.Value)
	}
	return nil
}
