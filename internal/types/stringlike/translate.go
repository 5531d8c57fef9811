package stringlike

import (
	"slices"
	"unicode/utf8"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/scratch"
	"github.com/gorgon-py/gorgon/internal/text"
	"github.com/gorgon-py/gorgon/internal/wtf8"
)

// A byteMap holds what is known of the ASCII characters that a table maps to one, or to nothing.
type byteMap [256]byte

const unknown, deleted = 0, 0xff

// learn reads a whole table, which is quicker than looking up the characters of a text as long.
func (known *byteMap) learn(table *object.Dict) {
	copy(known[:], identity[:utf8.RuneSelf])
	for key, mapped := range table.All {
		switch {
		case !key.IsSmall(): // it may be equal to an int
			*known = byteMap{}
			return
		case uint(key.Small()) >= utf8.RuneSelf:
		case mapped.IsNone():
			known[key.Small()] = deleted
		case mapped.IsSmall() && uint(mapped.Small()) < utf8.RuneSelf:
			known[key.Small()] = byte(mapped.Small())
		default:
			known[key.Small()] = unknown
		}
	}
}

// apply translates s from an offset on, and returns where it meets an unknown byte.
func (known *byteMap) apply(out []byte, s string, i int) ([]byte, int) {
	n := len(out)
	out = slices.Grow(out, len(s)-i)
	out = out[:cap(out)]
	for ; i < len(s) && known[s[i]] != unknown; i++ {
		out[n] = known[s[i]]
		n += 1 - int(known[s[i]]>>7)
	}
	return out[:n], i
}

func translateStr(t *object.Thread, s *object.Str, table object.Value) (object.Value, error) {
	var known byteMap
	if d, ok := object.ExactDict(table); ok && d.Len() <= 2*s.Len() {
		known.learn(d)
	}
	loan := scratch.Bytes.Borrow()
	out, content := loan.Items, s.String()
	for i := 0; ; i++ {
		if out, i = known.apply(out, content, i); i == len(content) {
			break
		}
		r, size := wtf8.Decode(content[i:])
		mapped, err := translateCharacter(t, table, r)
		if err != nil {
			return object.Nil, err
		}
		if replacement := mapped.String(); size == 1 && replacement == "" {
			known[r] = deleted
		} else if size == 1 && len(replacement) == 1 {
			known[r] = replacement[0]
		}
		if out, i = append(out, mapped.String()...), i+size-1; len(out) > t.Runtime.MaxAlloc {
			return object.Nil, object.NoMemory()
		}
	}
	loan.Items = out
	return object.TakeStr(loan).Value(), nil
}

func translateCharacter(t *object.Thread, table object.Value, r rune) (*object.Str, error) {
	mapped, err := object.LookupItem(t, table, object.Int(int(r)))
	switch {
	case err != nil && !object.ErrorIs(err, object.LookupError):
		return nil, err
	case err != nil || mapped.IsNil():
		return object.Char(r), nil
	case mapped.IsNone():
		return object.EmptyStr, nil
	case object.IsStr(mapped):
		return asStr(mapped), nil
	case !object.IsInt(mapped):
		return nil, object.TypeError.Errorf("character mapping must return integer, None or str")
	}
	if code, ok := object.AsInt64(mapped); ok && uint64(code) <= utf8.MaxRune {
		return object.Char(rune(code)), nil
	}
	return nil, object.ValueError.Errorf("character mapping must be in range(0x110000)")
}

func makeStrTable(t *object.Thread, x object.Value, to, dropped *object.Str) (object.Value, error) {
	if to == nil {
		return tableFromDict(t, x)
	}
	from, ok := object.AsStr(x)
	if !ok {
		return object.Nil, object.TypeError.Errorf("first maketrans argument must be a string if there is a second argument")
	}
	if from.Len() != to.Len() {
		return object.Nil, object.ValueError.Errorf("the first two maketrans arguments must have equal length")
	}
	var pairs []object.Pair
	for _, r := range wtf8.Runes(from.String()) {
		pairs = append(pairs, object.Pair{Key: object.Int(int(r)), Value: object.Int(int(to.At(len(pairs))))})
	}
	if dropped != nil {
		for _, r := range wtf8.Runes(dropped.String()) {
			pairs = append(pairs, object.Pair{Key: object.Int(int(r)), Value: object.None})
		}
	}
	return tableOf(t, pairs)
}

func tableFromDict(t *object.Thread, x object.Value) (object.Value, error) {
	source, ok := object.ExactDict(x)
	if !ok {
		return object.Nil, object.TypeError.Errorf("if you give only one argument to maketrans it must be a dict")
	}
	pairs := source.Pairs(t)
	for i, pair := range pairs {
		switch s, isStr := object.AsStr(pair.Key); {
		case isStr && s.Len() == 1:
			pairs[i].Key = object.Int(int(s.At(0)))
		case isStr:
			return object.Nil, object.ValueError.Errorf("string keys in translate table must be of length 1")
		case !object.IsInt(pair.Key):
			return object.Nil, object.TypeError.Errorf("keys in translate table must be strings or integers")
		}
	}
	return tableOf(t, pairs)
}

func tableOf(t *object.Thread, pairs []object.Pair) (object.Value, error) {
	table := object.NewDictSized(t, len(pairs))
	for _, pair := range pairs {
		if err := table.Set(t, pair.Key, pair.Value); err != nil {
			return object.Nil, err
		}
	}
	return table.Value(), nil
}

func translateBytes(t *object.Thread, self, tableValue, deletedValue object.Value) (_ object.Value, err error) {
	table := identity[:]
	if !tableValue.IsNone() {
		if table, err = object.BytesOf(t, tableValue); err != nil {
			return object.Nil, err
		}
	}
	if len(table) != len(identity) {
		return object.Nil, object.ValueError.Errorf("translation table must be 256 characters long")
	}
	dropped, err := object.BytesOf(t, deletedValue)
	if err != nil {
		return object.Nil, err
	}
	s := open(t, self)
	defer s.close(t)
	if len(dropped) == 0 {
		result, room := s.alloc(t, len(s.s), len(s.s))
		mapping := (*[len(identity)]byte)(table)
		for i, c := range readOnly(s.s)[:len(room)] {
			room[i] = mapping[c]
		}
		return result, nil
	}
	var drop [len(identity)]bool
	for _, c := range dropped {
		drop[c] = true
	}
	out := make([]byte, 0, len(s.s))
	for _, c := range readOnly(s.s) {
		if !drop[c] {
			out = append(out, table[c])
		}
	}
	return s.derived(t, text.View(out)), nil
}

func makeBytesTable(_ *object.Thread, from, to []byte) (object.Value, error) {
	if len(from) != len(to) {
		return object.Nil, object.ValueError.Errorf("maketrans arguments must have same length")
	}
	table := identity
	for i, c := range from {
		table[c] = to[i]
	}
	return object.NewBytes(table[:]).Value(), nil
}
