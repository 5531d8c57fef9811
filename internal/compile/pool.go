package compile

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/gorgon-py/gorgon/internal/constant"
)

// pool numbers distinct items in order of first use.
type pool[T comparable] struct {
	items []T
	index map[T]int // once there are too many to scan
}

const scanLimit = 12

// find returns an item's number, or -1.
func (p *pool[T]) find(item T) int {
	if p.index == nil {
		return slices.Index(p.items, item)
	}
	if i, ok := p.index[item]; ok {
		return i
	}
	return -1
}

func (p *pool[T]) add(item T) int {
	if i := p.find(item); i >= 0 {
		return i
	}
	if p.items == nil {
		p.items = make([]T, 0, 4)
	}
	p.items = append(p.items, item)
	n := len(p.items)
	if n > scanLimit {
		if p.index == nil {
			p.index = make(map[T]int, 2*n)
		}
		for i := len(p.index); i < n; i++ {
			p.index[p.items[i]] = i
		}
	}
	return n - 1
}

// constPool keeps apart constants that are equal but differ in type or sign.
type constPool struct {
	keys   pool[any]
	values []constant.Value
}

func (p *constPool) add(v constant.Value) int {
	i := p.keys.add(identityKey(v))
	if i == len(p.values) {
		p.values = append(p.values, v)
	}
	return i
}

// encoded is a comparable stand-in for a constant.
type encoded string

func identityKey(v constant.Value) any {
	switch v.(type) {
	case float64, complex128, *big.Int, constant.Tuple, constant.FrozenSet, constant.Slice:
		return encoded(appendKey(nil, v))
	}
	return v
}

func appendKey(key []byte, v constant.Value) []byte {
	tagged := func(tag byte, n int64) []byte { return append(strconv.AppendInt(append(key, tag), n, 36), ';') }
	var items []constant.Value
	switch v := v.(type) {
	case string:
		return append(tagged('s', int64(len(v))), v...)
	case constant.Bytes:
		return append(tagged('b', int64(len(v))), v...)
	case int64:
		return tagged('i', v)
	case float64:
		return tagged('f', int64(math.Float64bits(v)))
	case complex128:
		key, items = tagged('c', 2), []constant.Value{real(v), imag(v)}
	case constant.Tuple:
		key, items = tagged('t', int64(len(v))), v
	case constant.FrozenSet:
		members := make([]string, len(v))
		for i, member := range v {
			members[i] = string(appendKey(nil, member))
		}
		slices.Sort(members)
		return append(tagged('z', int64(len(v))), strings.Join(members, "")...)
	case constant.Slice:
		key, items = tagged(':', 3), []constant.Value{v.Start, v.Stop, v.Step}
	default:
		return fmt.Appendf(key, "%T%x;", v, v)
	}
	for _, item := range items {
		key = appendKey(key, item)
	}
	return key
}

// equalityKey is the same for constants that compare equal, like 1, 1.0 and True.
func equalityKey(v constant.Value) any { return identityKey(canonical(v)) }

func canonical(v constant.Value) constant.Value {
	switch v := v.(type) {
	case bool:
		n, _ := asInt(v)
		return fromBig(n)
	case float64:
		if v == math.Trunc(v) && !math.IsInf(v, 0) {
			n, _ := big.NewFloat(v).Int(nil)
			return fromBig(n)
		}
	case complex128:
		if imag(v) == 0 {
			return canonical(real(v))
		}
		return v + 0 // without a negative zero
	case constant.Tuple:
		items := make(constant.Tuple, len(v))
		for i, item := range v {
			items[i] = canonical(item)
		}
		return items
	}
	return v
}
