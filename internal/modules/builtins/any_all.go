package builtins

import "github.com/gorgon-py/gorgon/internal/object"

// seekTruth returns any, or with false all.
func seekTruth(sought bool) object.UnaryFunc {
	return func(t *object.Thread, iterable object.Value) (object.Value, error) {
		if list, ok := object.ExactList(iterable); ok {
			if result := seekPlainTruth(list.LockedItems(), sought); !result.IsNil() {
				return result, nil
			}
		}
		found, err := object.Seek(t, iterable, object.None, func(item object.Value) (bool, error) {
			truth, err := object.Truth(t, item)
			return truth == sought, err
		})
		return object.Bool(found == sought), err
	}
}

// seekPlainTruth is seekTruth for items that are bools and immediate ints. It returns Nil on meeting anything else.
func seekPlainTruth(items []object.Value, sought bool) object.Value {
	for i := range items {
		item := load(items, i)
		if !item.IsSmall() && item != object.True && item != object.False {
			return object.Nil
		} else if (item != object.False && item != object.SmallInt(0)) == sought {
			return object.Bool(sought)
		}
	}
	return object.Bool(!sought)
}
