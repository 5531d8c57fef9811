package codecs

import (
	"slices"
	"sync"

	"github.com/gorgon-py/gorgon/internal/object"
)

// A registry holds the codecs and error handlers of a runtime.
type registry struct {
	mu       sync.Mutex
	searches []object.Value // replaced, never changed
	found    map[string]object.Value
	handlers map[string]object.Value
}

var registries = object.NewPerRuntime[registry]()

// lockRegistry returns the registry of t's runtime, locked.
func lockRegistry(t *object.Thread) *registry {
	r := registries.Get(t)
	r.mu.Lock()
	if r.found == nil {
		r.found, r.handlers = map[string]object.Value{}, map[string]object.Value{}
	}
	return r
}

// searchFunctions imports encodings if need be, so that its search function comes first.
func searchFunctions(t *object.Thread) ([]object.Value, error) {
	current := func() []object.Value {
		r := lockRegistry(t)
		defer r.mu.Unlock()
		return r.searches
	}
	if searches := current(); len(searches) > 0 {
		return searches, nil
	}
	_, err := object.Import(t, "encodings")
	return current(), err
}

func register(t *object.Thread, search object.Value) (object.Value, error) {
	if search.Type().Slots().Call == nil {
		return object.Nil, object.TypeError.Errorf("argument must be callable")
	}
	if _, err := searchFunctions(t); err != nil {
		return object.Nil, err
	}
	r := lockRegistry(t)
	defer r.mu.Unlock()
	r.searches = append(slices.Clip(r.searches), search)
	return object.None, nil
}

func unregister(t *object.Thread, search object.Value) (object.Value, error) {
	r := lockRegistry(t)
	defer r.mu.Unlock()
	if i := slices.Index(r.searches, search); i >= 0 {
		r.searches = slices.Concat(r.searches[:i], r.searches[i+1:])
		clear(r.found)
	}
	return object.None, nil
}

// normalize lowers the case of an encoding's name, and joins its ASCII words with underscores.
func normalize(name string) string {
	normal, inWord := make([]byte, 0, 32), false
	for i := range len(name) {
		c := name[i]
		if isLetter := (c|0x20)-'a' < 26; isLetter {
			c |= 0x20
		} else if c != '.' && c-'0' > 9 {
			inWord = false
			continue
		}
		if !inWord && len(normal) > 0 {
			normal = append(normal, '_')
		}
		normal, inWord = append(normal, c), true
	}
	if string(normal) == name {
		return name
	}
	return string(normal)
}

func lookup(t *object.Thread, name string) (object.Value, error) {
	key := normalize(name)
	r := lockRegistry(t)
	info, ok := r.found[key]
	r.mu.Unlock()
	if ok {
		return info, nil
	}
	info, err := search(t, key)
	if err != nil {
		return object.Nil, err
	} else if info.IsNone() {
		return object.Nil, object.LookupError.Errorf("unknown encoding: %s", name)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.found[key] = info
	return info, nil
}

// search returns the first answer of a search function, or None.
func search(t *object.Thread, key string) (object.Value, error) {
	searches, err := searchFunctions(t)
	if err != nil {
		return object.Nil, err
	} else if len(searches) == 0 {
		return object.Nil, object.LookupError.Errorf("no codec search functions registered: can't find encoding")
	}
	for _, function := range searches {
		info, err := object.Call(t, function, object.NewStr(key).Value())
		if err != nil {
			return object.Nil, err
		}
		if tuple, ok := object.AsTuple(info); ok && tuple.Len() == 4 {
			return info, nil
		} else if !info.IsNone() {
			return object.Nil, object.TypeError.Errorf("codec search functions must return 4-tuples")
		}
	}
	return object.None, nil
}

// A role is one of the two functions of a registered codec.
type role struct {
	index  int // in the CodecInfo
	stem   string
	result string // the type that a text encoding gives
}

var (
	encoding = role{0, "encod", "bytes"}
	decoding = role{1, "decod", "str"}
)

func (r role) byName(t *object.Thread, v object.Value, name, errors string) (object.Value, error) {
	info, err := lookup(t, name)
	if err != nil {
		return object.Nil, err
	}
	return r.call(t, info, v, name, errors)
}

func (r role) call(t *object.Thread, info, v object.Value, name, errors string) (object.Value, error) {
	result, err := object.Call(t, object.Unchecked[object.Tuple](info).At(r.index), v, object.NewStr(errors).Value())
	if err != nil {
		return object.Nil, object.AddNote(t, err, "%sing with '%s' codec failed", r.stem, name)
	}
	if pair, ok := object.AsTuple(result); ok && pair.Len() == 2 {
		return pair.At(0), nil
	}
	return object.Nil, object.TypeError.Errorf("%ser must return a tuple (object, integer)", r.stem)
}

var nameIsTextEncoding = object.Intern("_is_text_encoding")

// byTextEncoding is byName for a codec that must convert between str and bytes.
func (r role) byTextEncoding(t *object.Thread, v object.Value, name, errors string) (object.Value, error) {
	info, err := lookup(t, name)
	if err != nil {
		return object.Nil, err
	}
	isText := true
	flag, err := object.LookupAttr(t, info, nameIsTextEncoding)
	if err == nil && !flag.IsNil() {
		isText, err = object.Truth(t, flag)
	}
	if err != nil {
		return object.Nil, err
	} else if !isText {
		return object.Nil, object.LookupError.Errorf("'%s' is not a text encoding; use codecs.%se() to handle arbitrary codecs", name, r.stem)
	}
	return r.call(t, info, v, name, errors)
}

func (r role) wrongResult(name string, result object.Value) error {
	return object.TypeError.Errorf("'%s' %ser returned '%s' instead of '%s'; use codecs.%[2]se() to %[2]se to arbitrary types",
		name, r.stem, result.TypeName(), r.result)
}
