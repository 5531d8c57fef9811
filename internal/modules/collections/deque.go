package collections

import (
	"math"
	"strconv"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/collection"
	"github.com/gorgon-py/gorgon/internal/object"
)

type deque struct {
	object.Header
	lock object.Lock
	ring
	limit object.Word // the most items that it keeps, or unlimited
	// published is the length between operations, for readers that take no lock.
	published object.Word
}

const unlimited = -1

var dequeType = object.NewType[deque]("collections.deque", object.ObjectType, object.Subclassable|object.WeakRefable|object.MatchSequence)

func init() {
	dequeType.Define(object.Spec{
		Doc: "A sequence that grows and shrinks quickly at both ends. With maxlen, adding an\nitem to a full deque drops one from the other end.",
		Slots: object.Slots{
			Repr: dequeRepr, Len: dequeLength, Compare: compareDeques, Iter: iterateDeque, Snapshot: dequeItems,
			GetItem: dequeGetItem, SetItem: dequeSetItem, Contains: dequeContains,
			Concat: dequeConcat, InplaceConcat: dequeInplaceConcat, Repeat: dequeRepeat, InplaceRepeat: dequeInplaceRepeat,
		},
		Members: dequeMembers,
	})
}

func dequeMembers() []object.Member {
	return []object.Member{
		bind.New(bind.Raw("deque($type, /, *args, **kwargs)", func(t *object.Thread, args []object.Value, _ *object.Tuple) (object.Value, error) {
			return newDeque(t, object.Unchecked[object.Type](args[0]), unlimited).Value(), nil
		})),
		bind.Init(bind.F3("deque($self, /, iterable=?, maxlen=None)", initDeque)),
		bind.F2("append($self, item, /)", right.append).Doc("Add an item at the right."),
		bind.F2("appendleft($self, item, /)", left.append).Doc("Add an item at the left."),
		bind.F2("extend($self, iterable, /)", right.extend).Doc("Add the items of an iterable at the right."),
		bind.F2("extendleft($self, iterable, /)", left.extend).Doc("Add the items of an iterable at the left, one by one."),
		bind.F1("pop($self, /)", right.pop).Doc("Remove and return the rightmost item."),
		bind.F1("popleft($self, /)", left.pop).Doc("Remove and return the leftmost item."),
		bind.F1("clear($self, /)", clearDeque).Doc("Remove every item."),
		bind.F1("copy($self, /)", copyDeque).Doc("Return a deque with the same items and maxlen."),
		bind.F2("count($self, value, /)", countInDeque).Doc("Return how many items equal value."),
		bind.F4("index($self, value, start=0, stop=sys.maxsize, /)", indexInDeque).Doc("Return the position of the first item that equals value, or raise ValueError."),
		bind.F3("insert($self, index, value, /)", insertInDeque).Doc("Add an item before a position."),
		bind.F2("remove($self, value, /)", removeFromDeque).Doc("Remove the first item that equals value, or raise ValueError."),
		bind.F1("reverse($self, /)", reverseDeque).Doc("Reverse the items in place."),
		bind.F2("rotate($self, n=1, /)", rotateDeque).Doc("Move the items n places to the right, wrapping around."),
		bind.F1("__copy__($self, /)", copyDeque),
		bind.F1("__reduce__($self, /)", reduceDeque),
		bind.F1("__reversed__($self, /)", func(t *object.Thread, d *deque) (object.Value, error) {
			return newDequeIterator(t, dequeReverseIteratorType, d, 0)
		}),
		bind.F1("__sizeof__($self, /)", func(t *object.Thread, d *deque) (object.Value, error) {
			t.Acquire(&d.lock)
			defer d.unlock(t)
			return collection.SizeOf(d.Value(), 8*len(d.slots))
		}),
		bind.Getter("maxlen", func(_ *object.Thread, d *deque) (object.Value, error) { return d.maxLen(), nil }).Doc("The most items that it keeps, or None."),
		bind.ClassGetItem(),
	}
}

func dequeOf(v object.Value) *deque { return object.Unchecked[deque](v) }

func newDeque(t *object.Thread, cls *object.Type, limit int) *deque {
	d := object.New[deque](t, cls)
	d.lock, d.limit = t.NewLock(), object.WordOf(limit)
	return d
}

func (d *deque) unlock(t *object.Thread) {
	if d.published.Load() != d.len() {
		d.published.Store(d.len())
	}
	t.Release(&d.lock)
}

func (d *deque) maxLen() object.Value {
	if limit := d.limit.Load(); limit != unlimited {
		return object.Int(limit)
	}
	return object.None
}

func initDeque(t *object.Thread, d *deque, iterable, maxLen object.Value) (_ object.Value, err error) {
	limit := unlimited
	if !maxLen.IsNone() {
		if limit, err = collection.StateIndex(maxLen); err != nil {
			return object.Nil, err
		} else if limit < 0 {
			return object.Nil, object.ValueError.Errorf("maxlen must be non-negative")
		}
	}
	t.Acquire(&d.lock)
	d.limit.Store(limit)
	d.clear()
	d.unlock(t)
	if iterable.IsNil() {
		return object.None, nil
	}
	return right.extend(t, d, iterable)
}

// add is push for a deque that may be full. The caller holds the lock.
func (d *deque) add(side end, item object.Value) {
	if n := d.len(); n == d.limit.Load() {
		if n == 0 {
			return
		}
		d.pop(!side)
	}
	d.push(side, item)
}

func (side end) append(t *object.Thread, d *deque, item object.Value) (object.Value, error) {
	t.Acquire(&d.lock)
	defer d.unlock(t)
	d.add(side, item)
	return object.None, nil
}

func (side end) extend(t *object.Thread, d *deque, iterable object.Value) (_ object.Value, err error) {
	items, known := object.Snapshot(t, iterable)
	if !known && iterable != d.Value() {
		return object.None, object.Each(t, iterable, func(item object.Value) error {
			_, err := side.append(t, d, item)
			return err
		})
	} else if !known {
		items, err = object.Collect(t, iterable)
	}
	t.Acquire(&d.lock)
	defer d.unlock(t)
	for _, item := range items {
		d.add(side, item)
	}
	return object.None, err
}

func (side end) pop(t *object.Thread, d *deque) (object.Value, error) {
	t.Acquire(&d.lock)
	defer d.unlock(t)
	if d.len() == 0 {
		return object.Nil, object.IndexError.Errorf("pop from an empty deque")
	}
	return d.pop(side), nil
}

func dequeLength(_ *object.Thread, v object.Value) (int, error) {
	return dequeOf(v).published.Load(), nil
}

func dequeItems(t *object.Thread, v object.Value) []object.Value {
	d := dequeOf(v)
	t.AcquireToRead(&d.lock)
	defer t.ReleaseRead(&d.lock)
	return d.items()
}

func dequeRepr(t *object.Thread, v object.Value) (object.Value, error) {
	items, err := object.Collect(t, v)
	if err != nil {
		return object.Nil, err
	}
	return collection.GuardedRepr(t, v, "[...]", func(b *collection.Text) {
		b.Add(v.Type().ShortName().String()).Add("([").Items(collection.ItemsOf(items)).Add("]")
		if limit := dequeOf(v).limit.Load(); limit != unlimited {
			b.Add(", maxlen=").Add(strconv.Itoa(limit))
		}
		b.Add(")")
	})
}

func compareDeques(t *object.Thread, a, b object.Value, op object.CompareOp) (object.Value, error) {
	if !dequeType.Accepts(b) {
		return object.NotImplemented, nil
	}
	if op.IsEquality() && (a == b || dequeOf(a).published.Load() != dequeOf(b).published.Load()) {
		return object.Bool((a == b) == (op == object.Eq)), nil
	}
	return collection.Compare(t, collection.ItemsOf(dequeItems(t, a)), collection.ItemsOf(dequeItems(t, b)), op)
}

func dequePosition(t *object.Thread, key object.Value) (int, error) {
	if !object.HasIndex(key) {
		return 0, object.TypeError.Errorf("sequence index must be integer, not '%s'", key.TypeName())
	}
	return object.Size(t, key, object.IndexError)
}

// resolve checks an index that may count from the end. The caller holds the lock.
func (d *deque) resolve(i int) (int, error) {
	if i < 0 {
		i += d.len()
	}
	if i < 0 || i >= d.len() {
		return 0, object.IndexError.Errorf("deque index out of range")
	}
	return i, nil
}

func dequeGetItem(t *object.Thread, v, key object.Value) (object.Value, error) {
	i, err := dequePosition(t, key)
	if err != nil {
		return object.Nil, err
	}
	d := dequeOf(v)
	t.AcquireToRead(&d.lock)
	defer t.ReleaseRead(&d.lock)
	if i, err = d.resolve(i); err != nil {
		return object.Nil, err
	}
	return *d.at(i), nil
}

func dequeSetItem(t *object.Thread, v, key, x object.Value) error {
	i, err := dequePosition(t, key)
	if err != nil {
		return err
	}
	d := dequeOf(v)
	t.Acquire(&d.lock)
	defer d.unlock(t)
	if i, err = d.resolve(i); err != nil {
		return err
	} else if x.IsNil() {
		d.remove(i)
	} else {
		*d.at(i) = x
	}
	return nil
}

func mutatedError(cls *object.Type) error { return cls.Errorf("deque mutated during iteration") }

// find returns the index of the first item from start to stop that equals x, or -1. The caller
// holds the lock. If a comparison changes the deque, the error is a mutated.
func (d *deque) find(t *object.Thread, x object.Value, start, stop int, mutated *object.Type) (int, error) {
	changes := d.changes
	for i := start; i < min(stop, d.len()); i++ {
		switch equal, err := object.EqualUnlocking(t, &d.lock, *d.at(i), x); {
		case err != nil:
			return i, err
		case changes != d.changes:
			return i, mutatedError(mutated)
		case equal:
			return i, nil
		}
	}
	return -1, nil
}

func dequeContains(t *object.Thread, v, x object.Value) (bool, error) {
	d := dequeOf(v)
	t.Acquire(&d.lock)
	defer d.unlock(t)
	i, err := d.find(t, x, 0, math.MaxInt, object.RuntimeError)
	return i >= 0, err
}

func countInDeque(t *object.Thread, d *deque, x object.Value) (object.Value, error) {
	t.Acquire(&d.lock)
	defer d.unlock(t)
	for count, start := 0, 0; ; count++ {
		i, err := d.find(t, x, start, math.MaxInt, object.RuntimeError)
		if i < 0 || err != nil {
			return object.Int(count), err
		}
		start = i + 1
	}
}

func indexInDeque(t *object.Thread, d *deque, x object.Value, start, stop collection.Bound) (object.Value, error) {
	t.Acquire(&d.lock)
	defer d.unlock(t)
	i, err := d.find(t, x, start.In(d.len()), stop.In(d.len()), object.RuntimeError)
	if i < 0 {
		err = object.ValueError.Errorf("deque.index(x): x not in deque")
	}
	return object.Int(i), err
}

func removeFromDeque(t *object.Thread, d *deque, x object.Value) (object.Value, error) {
	t.Acquire(&d.lock)
	defer d.unlock(t)
	i, err := d.find(t, x, 0, math.MaxInt, object.IndexError)
	if i < 0 {
		err = object.ValueError.Errorf("deque.remove(x): x not in deque")
	} else if err == nil {
		d.remove(i)
	}
	return object.None, err
}

func insertInDeque(t *object.Thread, d *deque, i int, item object.Value) (object.Value, error) {
	t.Acquire(&d.lock)
	defer d.unlock(t)
	if d.len() == d.limit.Load() {
		return object.Nil, object.IndexError.Errorf("deque already at its maximum size")
	}
	d.insert(min(collection.Bound(i).In(d.len()), d.len()), item)
	return object.None, nil
}

func clearDeque(t *object.Thread, d *deque) (object.Value, error) {
	t.Acquire(&d.lock)
	defer d.unlock(t)
	d.clear()
	return object.None, nil
}

func reverseDeque(t *object.Thread, d *deque) (object.Value, error) {
	t.Acquire(&d.lock)
	defer d.unlock(t)
	for i, j := 0, d.len()-1; i < j; i, j = i+1, j-1 {
		*d.at(i), *d.at(j) = *d.at(j), *d.at(i)
	}
	d.changes++
	return object.None, nil
}

func rotateDeque(t *object.Thread, d *deque, n int) (object.Value, error) {
	t.Acquire(&d.lock)
	defer d.unlock(t)
	d.rotate(n)
	return object.None, nil
}

func copyDeque(t *object.Thread, d *deque) (object.Value, error) {
	args := []object.Value{d.Value()}
	if limit := d.maxLen(); !limit.IsNone() {
		args = append(args, limit)
	}
	result, err := object.Call(t, d.Type().Value(), args...)
	if err == nil && !dequeType.Accepts(result) {
		err = object.TypeError.Errorf("%s() must return a deque, not %s", d.Type().Name(), result.TypeName())
	}
	return result, err
}

func dequeConcat(t *object.Thread, a, b object.Value) (object.Value, error) {
	if !dequeType.Accepts(b) {
		return object.Nil, object.TypeError.Errorf(`can only concatenate deque (not "%s") to deque`, b.TypeName())
	}
	result, err := copyDeque(t, dequeOf(a))
	if err != nil {
		return object.Nil, err
	}
	return dequeInplaceConcat(t, result, b)
}

func dequeInplaceConcat(t *object.Thread, a, b object.Value) (object.Value, error) {
	_, err := right.extend(t, dequeOf(a), b)
	return a, err
}

func dequeRepeat(t *object.Thread, v object.Value, times int) (object.Value, error) {
	result, err := copyDeque(t, dequeOf(v))
	if err != nil {
		return object.Nil, err
	}
	return dequeInplaceRepeat(t, result, times)
}

func dequeInplaceRepeat(t *object.Thread, v object.Value, times int) (object.Value, error) {
	d := dequeOf(v)
	t.Acquire(&d.lock)
	defer d.unlock(t)
	items := d.items()
	if limit := d.limit.Load(); limit != unlimited && len(items) > 0 && times > limit/len(items) {
		times = limit/len(items) + 1 // further copies would push out their like
	}
	n, err := collection.RepeatedLength(len(items), times)
	if n == 0 && err == nil {
		d.clear()
	}
	for i := len(items); i < n; i++ {
		d.add(right, items[i%len(items)])
	}
	return v, err
}

func reduceDeque(t *object.Thread, d *deque) (object.Value, error) {
	state, err := collection.State(t, d.Value())
	if err != nil {
		return object.Nil, err
	}
	items, err := object.Iter(t, d.Value())
	if err != nil {
		return object.Nil, err
	}
	args := collection.Tuple()
	if limit := d.maxLen(); !limit.IsNone() {
		args = collection.Tuple(args, limit)
	}
	return collection.Tuple(d.Type().Value(), args, state, items), nil
}
