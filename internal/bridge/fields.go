package bridge

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/gorgon-py/gorgon/internal/object"
)

// A field is an exported field of a struct, or one that is promoted to it.
type field struct {
	names []*object.Str // the first is the usual one
	index []int
	typ   reflect.Type
}

type structFields struct {
	list   []*field
	byName map[string]*field
}

var knownFields sync.Map // reflect.Type → *structFields

func fieldsOf(typ reflect.Type) *structFields {
	if known, ok := knownFields.Load(typ); ok {
		return known.(*structFields)
	}
	fields := &structFields{byName: map[string]*field{}}
	var hidden [][]int
	for _, f := range reflect.VisibleFields(typ) {
		tag, _, _ := strings.Cut(cmp.Or(f.Tag.Get("py"), f.Tag.Get("json")), ",")
		if tag == "-" || f.Anonymous && tag != "" {
			hidden = append(hidden, f.Index)
		}
		inHidden := slices.ContainsFunc(hidden, func(outer []int) bool {
			return len(f.Index) > len(outer) && slices.Equal(f.Index[:len(outer)], outer)
		})
		if f.IsExported() && tag != "-" && !inHidden && (tag != "" || !isEmbeddedStruct(f)) {
			fields.add(f, tag)
		}
	}
	knownFields.Store(typ, fields)
	return fields
}

func isEmbeddedStruct(f reflect.StructField) bool {
	typ := f.Type
	if typ.Kind() == reflect.Pointer {
		typ = typ.Elem()
	}
	return f.Anonymous && typ.Kind() == reflect.Struct && typ != timeType && typ != bigType
}

func (s *structFields) add(from reflect.StructField, tag string) {
	f, names := &field{index: from.Index, typ: from.Type}, pythonNames(from.Name)
	if tag != "" {
		names = []string{tag}
	}
	for _, name := range names {
		if s.byName[name] == nil {
			f.names, s.byName[name] = append(f.names, intern(name)), f
		}
	}
	if len(f.names) > 0 {
		s.list = append(s.list, f)
	}
}

// pythonNames returns a Go name in snake case, and as it is.
func pythonNames(name string) []string {
	var snake strings.Builder
	runes := []rune(name)
	for i, r := range runes {
		if i > 0 && unicode.IsUpper(r) && runes[i-1] != '_' && startsWord(runes[i-1], runes[i+1:]) {
			snake.WriteByte('_')
		}
		snake.WriteRune(unicode.ToLower(r))
	}
	return []string{snake.String(), name}
}

// startsWord judges a capital by its neighbours: it does in HTTPServer, but not in the plural IDs.
func startsWord(before rune, after []rune) bool {
	plural := len(after) > 0 && after[0] == 's' && (len(after) == 1 || !unicode.IsLower(after[1]))
	return !unicode.IsUpper(before) || len(after) > 0 && unicode.IsLower(after[0]) && !plural
}

// fieldLock keeps Python threads from seeing half of a string, slice or
// interface that another is storing. Readers seldom share a shard.
type fieldLock [8]struct {
	sync.Mutex
	_ [56]byte
}

// snapshot copies a variable that Python threads can write to.
func (c *converter) snapshot(v reflect.Value) reflect.Value {
	lock := &states.Get(c.T).fields
	shard := &lock[c.T.Ident%uint64(len(lock))]
	shard.Lock()
	defer shard.Unlock()
	return copyOf(v)
}

func (c *converter) assign(variable, v reflect.Value) {
	lock := &states.Get(c.T).fields
	for i := range lock {
		lock[i].Lock()
	}
	variable.Set(v)
	for i := range lock {
		lock[i].Unlock()
	}
}
