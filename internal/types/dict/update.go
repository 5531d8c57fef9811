package dict

import (
	"github.com/gorgon-py/gorgon/internal/collection"
	"github.com/gorgon-py/gorgon/internal/object"
)

func updater(name string) object.NativeFunc {
	return func(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
		d := dictOf(args[0])
		sources, keywords := object.SplitArgs(args[1:], kw)
		err := object.CheckArgCount(name, len(sources), 0, 1)
		if err == nil && len(sources) == 1 {
			err = collection.UpdateDict(t, d, sources[0])
		}
		if len(keywords) > 0 {
			d.Expect(t, len(keywords))
		}
		for i := 0; err == nil && i < len(keywords); i++ {
			err = d.Set(t, kw.At(i), keywords[i])
		}
		return object.None, err
	}
}

func quickDict(t *object.Thread, source, _, _, _ object.Value) (object.Value, error) {
	d := object.NewDict(t)
	return d.Value(), collection.UpdateDict(t, d, source)
}
