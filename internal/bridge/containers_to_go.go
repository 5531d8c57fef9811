package bridge

import (
	"reflect"

	"github.com/gorgon-py/gorgon/internal/object"
)

func isMapping(v object.Value) bool { return v.Type().CollectionKind() == object.MatchMapping }

// storeItems fills a slice or array from any iterable but a str or a mapping, whose items are seldom what was meant.
func (c *converter) storeItems(v object.Value, into reflect.Value) error {
	typ := into.Type()
	if isBytes(typ) && object.HasBuffer(v) {
		return c.storeBytes(v, into)
	}
	if !object.IsIterable(v) || object.IsStr(v) || isMapping(v) {
		return wrongType(v, typ)
	}
	isArray, count := typ.Kind() == reflect.Array, 0
	if !isArray {
		into.Set(reflect.MakeSlice(typ, 0, 0))
	}
	err := object.EachAtOnce(c.T, v, func(item object.Value) error {
		if !isArray {
			into.Grow(1)
			into.SetLen(count + 1)
		} else if count == typ.Len() {
			return misfit(object.ValueError, v, typ, "it has more than %d items", count)
		}
		if err := c.store(item, into.Index(count)); err != nil {
			return within(err, "[%d]", count)
		}
		count++
		return c.spend(int(typ.Elem().Size()))
	})
	if err == nil && count < into.Len() {
		return misfit(object.ValueError, v, typ, "it has only %d items", count)
	}
	return err
}

func (c *converter) storeBytes(v object.Value, into reflect.Value) error {
	data, err := object.BytesOf(c.T, v)
	if err == nil {
		err = c.spend(len(data))
	}
	switch {
	case err != nil:
		return err
	case into.Kind() == reflect.Slice:
		into.SetBytes(append([]byte{}, data...))
	case len(data) != into.Len():
		return misfit(object.ValueError, v, into.Type(), "it has %d bytes", len(data))
	default:
		copy(into.Bytes(), data)
	}
	return nil
}

func (c *converter) storeMap(v object.Value, into reflect.Value) error {
	typ := into.Type()
	into.Set(reflect.MakeMap(typ))
	add := func(key, value object.Value) error {
		if err := c.storeEntry(v, key, value, into); err != nil {
			return within(err, "[%s]", printable(object.SafeRepr(c.T, key)))
		}
		return c.spend(int(typ.Key().Size() + typ.Elem().Size()))
	}
	switch {
	case isMapping(v):
		return c.eachEntry(v, add)
	case isSet(v) && typ.Elem() == emptyType:
		return object.EachAtOnce(c.T, v, func(key object.Value) error { return add(key, object.None) })
	case isSet(v) && typ.Elem().Kind() == reflect.Bool:
		return object.EachAtOnce(c.T, v, func(key object.Value) error { return add(key, object.True) })
	}
	return wrongType(v, typ)
}

// eachEntry sees a dict as it was at one moment.
func (c *converter) eachEntry(mapping object.Value, visit func(key, value object.Value) error) error {
	dict, ok := object.ExactDict(mapping)
	if !ok {
		return object.EachItem(c.T, mapping, visit)
	}
	for _, pair := range dict.Pairs(c.T) {
		if err := visit(pair.Key, pair.Value); err != nil {
			return err
		}
		if err := c.T.Poll(); err != nil {
			return err
		}
	}
	return nil
}

func (c *converter) storeEntry(whole, key, value object.Value, into reflect.Value) error {
	k, err := c.toGo(key, into.Type().Key())
	switch {
	case err != nil:
		return err
	case !k.Comparable():
		return misfit(object.TypeError, whole, into.Type(), "a %s cannot be a key", key.TypeName())
	case into.MapIndex(k).IsValid():
		return misfit(object.ValueError, whole, into.Type(), "two keys would be equal")
	}
	item, err := c.toGo(value, into.Type().Elem())
	into.SetMapIndex(k, item)
	return err
}

// storeStruct takes a mapping, all of whose keys must name fields, or an object
// with attributes. struct{} takes anything, for results that are not wanted.
func (c *converter) storeStruct(v object.Value, into reflect.Value) error {
	typ := into.Type()
	fields := fieldsOf(typ)
	if typ.NumField() == 0 {
		return nil
	} else if !isMapping(v) {
		return c.storeAttributes(v, into, fields)
	}
	return c.eachEntry(v, func(key, value object.Value) error {
		name, _ := plainString(key)
		f := fields.byName[name]
		if f == nil {
			return misfit(object.TypeError, v, typ, "it has no field %s", printable(object.SafeRepr(c.T, key)))
		}
		return c.storeField(value, into, f)
	})
}

func (c *converter) storeAttributes(v object.Value, into reflect.Value, fields *structFields) error {
	found := false
	for _, f := range fields.list {
		for _, name := range f.names {
			value, err := object.LookupAttr(c.T, v, name)
			if err == nil && value.IsNil() {
				continue
			} else if err == nil {
				err = c.storeField(value, into, f)
			}
			if found = true; err != nil {
				return err
			}
			break
		}
	}
	if !found {
		return wrongType(v, into.Type())
	}
	return nil
}

// storeField makes the embedded structs on the way to the field.
func (c *converter) storeField(v object.Value, into reflect.Value, f *field) error {
	for _, i := range f.index {
		if into.Kind() == reflect.Pointer {
			if into.IsNil() && !into.CanSet() {
				return within(misfit(object.TypeError, v, f.typ, "it is behind an unexported pointer"), ".%s", f.names[0])
			} else if into.IsNil() {
				into.Set(reflect.New(into.Type().Elem()))
			}
			into = into.Elem()
		}
		into = into.Field(i)
	}
	converted, err := c.toGo(v, f.typ)
	if err != nil {
		return within(err, ".%s", f.names[0])
	}
	into.Set(converted)
	return nil
}
