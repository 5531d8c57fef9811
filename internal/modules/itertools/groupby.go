package itertools

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/collection"
	"github.com/gorgon-py/gorgon/internal/object"
)

type groupBy struct {
	object.Header
	source   object.Source
	function object.Value
	// item has been read and not yet given out, or is Nil. key is its key.
	item, key object.Field
	groupKey  object.Field      // of the latest group, or Nil
	current   object.Ref[group] // the one group that may still give items
}

type group struct {
	object.Header
	parent *groupBy
	key    object.Value
}

var (
	groupByType = declare[groupBy]("groupby")
	groupType   = object.NewType[group]("itertools._grouper", object.ObjectType, 0)
)

func init() {
	define(groupByType, collection.PairsAsTuples(nextGroup), bind.F3("groupby($type, /, iterable, key=None)", newGroupBy),
		"Give a key and an iterator for each run of items that have equal keys.")
	groupByType.Define(object.Spec{Slots: object.Slots{NextPair: nextGroup}})
	define(groupType, nextInGroup, bind.F3("_grouper($type, parent, tgtkey, /)", func(_ *object.Thread, _ *object.Type, parent *groupBy, key object.Value) (object.Value, error) {
		return parent.open(key), nil
	}), "")
}

func newGroupBy(t *object.Thread, cls *object.Type, source object.Source, function object.Value) (object.Value, error) {
	g := create[groupBy](t, cls)
	g.source, g.function = source, function
	return g.Value(), nil
}

// read moves to the next item and returns its key, or Nil at the end or with an error.
func (g *groupBy) read(t *object.Thread) (key object.Value, err error) {
	item, err := g.source.Next(t)
	if key = item; !item.IsNil() && !g.function.IsNone() {
		key, err = object.Call1(t, g.function, item)
	}
	if err != nil || item.IsNil() {
		return object.Nil, err
	}
	g.key.Store(key)
	g.item.Store(item)
	return key, nil
}

// pendingKey is read, unless an item is waiting.
func (g *groupBy) pendingKey(t *object.Thread) (object.Value, error) {
	if g.item.Load().IsNil() {
		return g.read(t)
	}
	return g.key.Load(), nil
}

func (g *groupBy) open(key object.Value) object.Value {
	current := object.NewWords[group]()
	current.Header, current.parent, current.key = groupType.ObjectHeader(), g, key
	g.current.Store(current)
	return current.Value()
}

func nextGroup(t *object.Thread, v object.Value) (key, items object.Value, err error) {
	g := object.Unchecked[groupBy](v)
	g.current.Store(nil)
	previous := g.groupKey.Load()
	for key, err = g.pendingKey(t); !key.IsNil(); key, err = g.read(t) {
		same := false
		if !previous.IsNil() {
			same, err = object.Equal(t, previous, key)
		}
		if err == nil {
			err = t.Poll()
		}
		if err != nil {
			break
		} else if !same {
			g.groupKey.Store(key)
			return key, g.open(key), nil
		}
	}
	return object.Nil, object.Nil, err
}

func nextInGroup(t *object.Thread, v object.Value) (object.Value, error) {
	own := object.Unchecked[group](v)
	g := own.parent
	if g.current.Load() != own {
		return object.Nil, nil
	}
	key, err := g.pendingKey(t)
	if key.IsNil() {
		return object.Nil, err
	}
	if key != own.key {
		if same, err := object.Equal(t, own.key, key); !same || err != nil {
			return object.Nil, err
		}
	}
	item := g.item.Load()
	g.item.Store(object.Nil)
	return item, nil
}
