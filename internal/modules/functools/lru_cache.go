package functools

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

// A cache is a function with lru_cache applied. Its dict's order is the order of use.
type cache struct {
	object.Header
	function, infoType object.Value
	results            *object.Dict
	limit              int // or unbounded
	typed              bool
	hits, misses       tally
	// mover is the Ident of a thread that is reordering results, or 0.
	mover object.Word
	// crowded is set for a while after two threads have done that at once. The order of their
	// uses is then a matter of chance, so those of the newer half of the results go unrecorded.
	crowded object.Word
}

const unbounded = -1

var (
	cacheType    = object.NewType[cache]("functools._lru_cache_wrapper", object.ObjectType, object.HasDict|object.WeakRefable)
	nameQualName = object.Intern("__qualname__")
	// keywordMark separates positional arguments from keywords in a key.
	keywordMark = (&placeholderObject{placeholderType.ObjectHeader()}).Value()
)

func init() {
	cacheType.Define(object.Spec{
		Doc:   "A callable that remembers the results of a function, for its latest maxsize calls.",
		Slots: object.Slots{Call: callCached, DescrGet: bindAsMethod},
		Members: func() []object.Member {
			return []object.Member{
				bind.New(bind.F5("lru_cache($type, /, user_function, maxsize, typed, cache_info_type)", newCache)),
				bind.F1("cache_info($self, /)", cacheInfo).Doc("Return the hits, misses, maximum size and current size."),
				bind.F1("cache_clear($self, /)", clearCache).Doc("Forget the results and the statistics."),
				bind.F1("__reduce__($self, /)", func(t *object.Thread, v object.Value) (object.Value, error) {
					return object.GetAttr(t, v, nameQualName)
				}),
				bind.F1("__copy__($self, /)", object.Self),
				bind.F2("__deepcopy__($self, memo, /)", func(_ *object.Thread, v, _ object.Value) (object.Value, error) { return v, nil }),
				bind.DictAttr(),
			}
		},
	})
}

func newCache(t *object.Thread, cls *object.Type, function, maxSize object.Value, typed bool, infoType object.Value) (object.Value, error) {
	if !object.Callable(function) {
		return object.Nil, object.TypeError.Errorf("the first argument must be callable")
	}
	limit := unbounded
	if !maxSize.IsNone() {
		if !object.HasIndex(maxSize) {
			return object.Nil, object.TypeError.Errorf("maxsize should be integer or None")
		}
		n, err := object.Size(t, maxSize, object.OverflowError)
		if err != nil {
			return object.Nil, err
		}
		limit = max(n, 0)
	}
	c := object.New[cache](t, cls)
	c.function, c.infoType, c.results, c.limit, c.typed = function, infoType, object.NewDict(t), limit, typed
	return c.Value(), nil
}

// keyParts returns the items of the key of a call, which may lie in room.
func (c *cache) keyParts(room, args []object.Value, kw *object.Tuple) []object.Value {
	if kw == nil && !c.typed {
		return args
	}
	given, values := object.SplitArgs(args, kw)
	parts := append(room, given...)
	if kw != nil {
		parts = append(parts, keywordMark)
	}
	for i, value := range values {
		parts = append(parts, kw.At(i), value)
	}
	for i := 0; c.typed && i < len(args); i++ {
		parts = append(parts, args[i].Type().Value())
	}
	return parts
}

func keyOf(parts []object.Value) object.Value {
	if isOwnKey(parts) {
		return parts[0]
	}
	return object.NewTuple(parts...).Value()
}

func (c *cache) compute(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	c.misses.add(t, &c.results.Lock)
	if err := t.Enter(" while calling a Python object"); err != nil {
		return object.Nil, err
	}
	defer t.Leave()
	return object.CallKw(t, c.function, args, kw)
}

func (c *cache) noteHit(t *object.Thread) {
	const crowdedHits = 1024
	if c.hits.add(t, &c.results.Lock)%crowdedHits == 0 && c.crowded.Load() != 0 {
		c.crowded.Store(0)
	}
}

func (c *cache) lookUp(t *object.Thread, key object.Value, hash int64) (object.Value, error) {
	if c.limit == unbounded {
		return c.results.GetHashed(t, key, hash)
	}
	if mover := c.mover.Load(); mover != 0 && mover != int(t.Ident) {
		c.crowded.Store(1)
	}
	c.mover.Store(int(t.Ident))
	defer c.mover.Store(0)
	return c.results.MoveToEnd(t, key, hash, true)
}

func callCached(t *object.Thread, callee object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
	c := object.Unchecked[cache](callee)
	if c.limit == 0 {
		return c.compute(t, args, kw)
	}
	parts := c.keyParts(make([]object.Value, 0, 8), args, kw)
	result, sure := c.lookUpSimply(t, parts)
	if !result.IsNil() {
		c.noteHit(t)
		return result, nil
	}
	key := keyOf(parts)
	hash, err := object.Hash(t, key)
	if err != nil {
		return object.Nil, err
	}
	if !sure {
		result, err = c.lookUp(t, key, hash)
	}
	if err != nil {
		return object.Nil, err
	} else if !result.IsNil() {
		c.noteHit(t)
		return result, nil
	}
	if result, err = c.compute(t, args, kw); err == nil {
		err = c.results.SetHashed(t, key, hash, result)
	}
	c.trim(t)
	return result, err
}

func (c *cache) trim(t *object.Thread) {
	if c.limit != unbounded && c.results.Len() > c.limit {
		c.results.TrimFront(t, c.limit)
	}
}

// lookUpSimply is lookUp for a key that can be sought with no Python code, and no tuple. It reports whether it has the answer.
func (c *cache) lookUpSimply(t *object.Thread, parts []object.Value) (result object.Value, sure bool) {
	var key object.Value
	if isOwnKey(parts) {
		key = parts[0]
	}
	if c.limit == unbounded {
		return c.results.GetSimple(key, parts...)
	} else if c.crowded.Load() == 0 {
		return c.results.MoveToEndSimple(t, key, parts...)
	}
	result = c.results.GetIfRecent(c.limit/2, key, parts...)
	return result, !result.IsNil()
}

func isOwnKey(args []object.Value) bool {
	return len(args) == 1 && (args[0].Is(object.IntType) || args[0].Is(object.StrType))
}

func cacheInfo(t *object.Thread, c *cache) (object.Value, error) {
	limit, size := object.None, c.results.Len()
	if c.limit != unbounded {
		limit, size = object.Int(c.limit), min(size, c.limit) // another thread may be about to trim
	}
	return object.Call(t, c.infoType, c.hits.total(), c.misses.total(), limit, object.Int(size))
}

func clearCache(t *object.Thread, c *cache) (object.Value, error) {
	c.results.Clear(t)
	t.Acquire(&c.results.Lock) // so that no other thread owns it
	c.hits.reset()
	c.misses.reset()
	c.crowded.Store(0)
	t.Release(&c.results.Lock)
	return object.None, nil
}
