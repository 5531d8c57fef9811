package datetime

import (
	"slices"
	"sync"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

// A zoneInfo is a zone of the IANA database. The library's Python class reads
// the file, once; the questions that every aware datetime asks are answered here.
type zoneInfo struct {
	object.Header
	*zoneHistory
	key       object.Value
	source    object.Value // the repr of the file that from_file read, or Nil
	fromCache bool
}

var zoneInfoType = object.NewType[zoneInfo]("zoneinfo.ZoneInfo", tzInfoType, object.Subclassable|object.WeakRefable)

// zoneCache is that of ZoneInfo itself. A subclass has a weak one, in an attribute.
type zoneCache struct {
	weak   object.Field
	adding object.ReentrantLock
	mu     sync.Mutex
	recent []*zoneInfo // the latest first
}

const recentZones = 8

var (
	zoneCaches    = object.NewPerRuntime[zoneCache]()
	nameWeakCache = object.Intern("_weak_cache")
)

func init() {
	object.RegisterModule("_zoneinfo", func(t *object.Thread, m *object.Module) error {
		if class, err := object.ImportFrom(t, "datetime", "timedelta"); err != nil {
			return err
		} else if class != deltaType.Value() {
			return object.ImportError.Errorf("_zoneinfo needs the types of _datetime")
		}
		m.Add(t, zoneInfoType)
		weak, err := newWeakCache(t)
		if err == nil {
			zoneCaches.Get(t).weak.CompareAndSwap(object.Nil, weak)
		}
		return err
	})
	zoneInfoType.Define(object.Spec{
		Doc:     "A time zone of the IANA database.",
		Slots:   object.Slots{Repr: zoneInfoRepr, Str: zoneInfoStr},
		Members: zoneInfoMembers,
	})
}

func zoneInfoMembers() []object.Member {
	answer := func(name string, part func(*period) object.Value) bind.Def {
		return bind.F2(name+"($self, dt, /)", func(t *object.Thread, z *zoneInfo, v object.Value) (object.Value, error) {
			p, err := z.periodOf(t, v)
			if p == nil {
				return object.None, err
			}
			return part(p), nil
		})
	}
	return []object.Member{
		bind.New(bind.F2("ZoneInfo($type, /, key)", cachedZone)),
		bind.F2("no_cache($type, /, key)", uncachedZone),
		bind.F3("from_file($type, file_obj, /, key=None)", zoneFromFile),
		bind.F2("clear_cache($type, /, *, only_keys=None)", clearZoneCache),
		bind.F3("_unpickle($type, key, from_cache, /)", func(t *object.Thread, cls *object.Type, key object.Value, cached bool) (object.Value, error) {
			if cached {
				return cachedZone(t, cls, key)
			}
			return uncachedZone(t, cls, key)
		}),
		bind.F3("__init_subclass__($type, /, *args, **kwargs)", func(t *object.Thread, cls *object.Type, _ *object.Tuple, _ *object.Dict) (object.Value, error) {
			weak, err := newWeakCache(t)
			if err == nil {
				err = object.SetAttr(t, cls.Value(), nameWeakCache, weak)
			}
			return object.None, err
		}),
		answer("utcoffset", func(p *period) object.Value { return p.offset }),
		answer("dst", func(p *period) object.Value { return p.saving }),
		answer("tzname", func(p *period) object.Value { return p.name }),
		bind.F2("fromutc($self, dt, /)", zoneFromUTC),
		bind.F1("__reduce__($self, /)", reduceZoneInfo),
		bind.ReadOnly("key", func(z *zoneInfo) object.Value { return z.key }),
	}
}

func newWeakCache(t *object.Thread) (object.Value, error) {
	class, err := object.ImportFrom(t, "weakref", "WeakValueDictionary")
	if err != nil {
		return object.Nil, err
	}
	return object.Call(t, class)
}

func weakCacheOf(t *object.Thread, cls *object.Type) (object.Value, error) {
	if cls == zoneInfoType {
		return zoneCaches.Get(t).weak.Load(), nil
	}
	return object.GetAttr(t, cls.Value(), nameWeakCache)
}

// find returns the recent zone that has the key, and makes it the latest.
func (c *zoneCache) find(key object.Value) *zoneInfo {
	wanted, ok := object.ExactStr(key)
	c.mu.Lock()
	defer c.mu.Unlock()
	for i, z := range c.recent {
		if name, isStr := object.ExactStr(z.key); ok && isStr && name.String() == wanted.String() {
			copy(c.recent[1:], c.recent[:i])
			c.recent[0] = z
			return z
		}
	}
	return nil
}

func (c *zoneCache) change(edit func([]*zoneInfo) []*zoneInfo) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.recent = edit(c.recent)
}

func cachedZone(t *object.Thread, cls *object.Type, key object.Value) (object.Value, error) {
	cache := zoneCaches.Get(t)
	if cls == zoneInfoType {
		if z := cache.find(key); z != nil {
			return z.Value(), nil
		}
	}
	v, err := weaklyCachedZone(t, cls, key)
	if err != nil {
		return object.Nil, err
	}
	z, ok := object.Cast[zoneInfo](v, cls)
	if !ok {
		return object.Nil, object.Raisef(t, object.RuntimeError, "Unexpected instance of %s in %s weak cache for key %v", v.TypeName(), cls.ShortName().String(), key)
	} else if cls == zoneInfoType {
		cache.change(func(recent []*zoneInfo) []*zoneInfo {
			recent = slices.DeleteFunc(recent, func(other *zoneInfo) bool { return other == z })
			return slices.Insert(recent[:min(len(recent), recentZones-1)], 0, z)
		})
	}
	return v, nil
}

func weaklyCachedZone(t *object.Thread, cls *object.Type, key object.Value) (object.Value, error) {
	weak, err := weakCacheOf(t, cls)
	if err != nil {
		return object.Nil, err
	}
	if v, err := object.CallMethod(t, weak, object.Intern("get"), key, object.None); err != nil || !v.IsNone() {
		return v, err
	}
	z, err := readZone(t, cls, "no_cache", key, key)
	if err != nil {
		return object.Nil, err
	}
	z.fromCache = true
	// The weak dictionary's setdefault is not atomic, and zones are compared by identity.
	lock := &zoneCaches.Get(t).adding
	lock.MustLock(t)
	defer lock.Unlock(t)
	return object.CallMethod(t, weak, object.Intern("setdefault"), key, z.Value())
}

func uncachedZone(t *object.Thread, cls *object.Type, key object.Value) (object.Value, error) {
	z, err := readZone(t, cls, "no_cache", key, key)
	if err != nil {
		return object.Nil, err
	}
	return z.Value(), nil
}

func zoneFromFile(t *object.Thread, cls *object.Type, file, key object.Value) (object.Value, error) {
	z, err := readZone(t, cls, "from_file", file, key)
	if err != nil {
		return object.Nil, err
	}
	source, err := object.Repr(t, file)
	if err != nil {
		return object.Nil, err
	}
	z.source = source.Value()
	return z.Value(), nil
}

// readZone calls a constructor of the library's class.
func readZone(t *object.Thread, cls *object.Type, constructor string, argument, key object.Value) (*zoneInfo, error) {
	v, err := object.ImportFrom(t, "zoneinfo._zoneinfo", "ZoneInfo")
	if err == nil {
		v, err = object.CallMethod(t, v, object.Intern(constructor), argument)
	}
	if err != nil {
		return nil, err
	}
	history, err := historyOf(t, v)
	if err != nil {
		return nil, err
	}
	z := object.New[zoneInfo](t, cls)
	z.zoneHistory, z.key = history, key
	return z, nil
}

func clearZoneCache(t *object.Thread, cls *object.Type, keys object.Value) (object.Value, error) {
	weak, err := weakCacheOf(t, cls)
	if err != nil {
		return object.Nil, err
	}
	forget := func(chosen func(*zoneInfo) bool) {
		if cls == zoneInfoType {
			zoneCaches.Get(t).change(func(recent []*zoneInfo) []*zoneInfo { return slices.DeleteFunc(recent, chosen) })
		}
	}
	if keys.IsNone() {
		forget(func(*zoneInfo) bool { return true })
		return object.CallMethod(t, weak, object.Intern("clear"))
	}
	return object.None, object.Each(t, keys, func(key object.Value) error {
		removed, err := object.CallMethod(t, weak, object.Intern("pop"), key, object.None)
		forget(func(z *zoneInfo) bool { return z.Value() == removed })
		return err
	})
}

func zoneInfoRepr(t *object.Thread, v object.Value) (object.Value, error) {
	z := object.Unchecked[zoneInfo](v)
	if source, ok := object.AsStr(z.source.OrNone()); ok && z.key.IsNone() {
		return object.Sprintf(t, "%s.from_file(%s)", v.TypeName(), source.String())
	}
	return object.Sprintf(t, "%s(key=%v)", v.TypeName(), z.key)
}

func zoneInfoStr(t *object.Thread, v object.Value) (object.Value, error) {
	if key := object.Unchecked[zoneInfo](v).key; !key.IsNone() {
		return key, nil
	}
	return zoneInfoRepr(t, v)
}

func reduceZoneInfo(t *object.Thread, z *zoneInfo) (object.Value, error) {
	if !z.source.IsNil() {
		class, err := object.ImportFrom(t, "pickle", "PicklingError")
		if err != nil {
			return object.Nil, err
		}
		return object.Nil, object.Raise(t, class, str("Cannot pickle a ZoneInfo file from a file stream."))
	}
	constructor, err := object.GetAttr(t, z.Value(), object.Intern("_unpickle"))
	if err != nil {
		return object.Nil, err
	}
	cached := 0
	if z.fromCache {
		cached = 1
	}
	return object.NewTuple(constructor, object.NewTuple(z.key, object.Int(cached)).Value()).Value(), nil
}
