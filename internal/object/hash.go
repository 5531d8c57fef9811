package object

import (
	"encoding/binary"
	"math"
	"math/bits"
	"math/rand/v2"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/arith"
)

// hashKey keeps the hashes of text unpredictable from outside the process.
var hashKey = [2]uint64{rand.Uint64(), rand.Uint64()}

// SetHashSeed makes the hashes of text repeatable. It must come before the first runtime.
func SetHashSeed(seed uint32) {
	source := rand.NewPCG(uint64(seed), 0)
	hashKey = [2]uint64{source.Uint64(), source.Uint64()}
}

func fold(a, b uint64) uint64 {
	hi, lo := bits.Mul64(a, b)
	return hi ^ lo
}

// HashString returns the hash of a str or bytes with the content s.
func HashString(s string) int64 {
	b, state := unsafe.Slice(unsafe.StringData(s), len(s)), hashKey[0]
	var x, y uint64
	switch n := len(b); {
	case n == 0:
		return 0
	case n < 4:
		x = uint64(b[0]) | uint64(b[n/2])<<8 | uint64(b[n-1])<<16
	case n < 8:
		x, y = uint64(binary.LittleEndian.Uint32(b)), uint64(binary.LittleEndian.Uint32(b[n-4:]))
	default:
		for rest := b; len(rest) > 16; rest = rest[16:] {
			state = fold(binary.LittleEndian.Uint64(rest)^hashKey[1], binary.LittleEndian.Uint64(rest[8:])^state)
		}
		x, y = binary.LittleEndian.Uint64(b[max(n-16, 0):]), binary.LittleEndian.Uint64(b[n-8:])
	}
	hash := int64(fold(fold(x^hashKey[1], y^state), hashKey[0]^uint64(len(b))))
	return validHash(uint64(hash >> 2)) // so that it is an immediate int, which __hash__ methods return without allocating
}

// validHash avoids -1, which no Python hash is.
func validHash(h uint64) int64 {
	if int64(h) == -1 {
		return -2
	}
	return int64(h)
}

// HashIdentity returns the default hash of an object.
func HashIdentity(v Value) int64 { return validHash(bits.RotateLeft64(v.ID(), -4)) }

// HashInt returns the hash of an int.
func HashInt(v Value) int64 {
	if n, ok := AsInt64(v); ok {
		return arith.HashInt(n)
	}
	return arith.HashBig(BigOf(v))
}

// HashFloat returns the hash of the float v.
func HashFloat(v Value) int64 {
	if f, _ := AsFloat(v); !math.IsNaN(f) {
		return arith.HashFloat(f)
	}
	return HashIdentity(v)
}

// Hash is hash(v).
func Hash(t *Thread, v Value) (int64, error) {
	if v.IsSmall() {
		return arith.HashInt(int64(v.Small())), nil
	}
	s := v.Shape()
	if s == &strType.root {
		return (*Str)(v.p).Hash(), nil
	}
	if hash := s.Type.Slots().Hash; hash != nil {
		return hash(t, v)
	}
	return 0, Unhashable(v)
}

// Unhashable returns the error for hashing v.
func Unhashable(v Value) error { return TypeError.Errorf("unhashable type: '%s'", v.TypeName()) }

// HashKey is Hash with the error that a container gives; role is "dict key" or "set element".
func HashKey(t *Thread, v Value, role string) (int64, error) {
	hash, err := Hash(t, v)
	if err != nil && AsError(err).Type() == TypeError {
		reason, _ := StrOf(t, AsError(err).Value())
		if reason != nil {
			err = TypeError.Errorf("cannot use '%s' as a %s (%s)", v.Type().FullName(), role, reason.s)
		}
	}
	return hash, err
}

// HashItems returns the hash of a tuple of items.
func HashItems(t *Thread, items []Value) (int64, error) {
	if hash, ok := quickHashOfItems(items, 0); ok {
		return hash, nil
	}
	if err := t.Enter(" while hashing"); err != nil {
		return 0, err
	}
	h := emptyTupleHash
	for _, item := range items {
		hash, err := Hash(t, item)
		if err != nil {
			t.Leave()
			return 0, err
		}
		h = h.with(hash)
	}
	t.Leave()
	return h.finish(len(items)), nil
}
