package object

import "unsafe"

// A long tuple remembers its hash, in two counts after its items.
const (
	leastRemembering = 16
	hashWords        = 2
	remembersHashBit = 1 << 32 // of its length
)

func (tuple *Tuple) remembersHash() bool { return tuple.length.w&remembersHashBit != 0 }

func (tuple *Tuple) hashHalves() *[hashWords]Word {
	return (*[hashWords]Word)(unsafe.Pointer(fieldAt(unsafe.Pointer(tuple), tupleWords+tuple.Len())))
}

func (tuple *Tuple) rememberedHash() (hash int64, ok bool) {
	halves := tuple.hashHalves()
	low, high := halves[0].Load(), halves[1].Load()
	return int64(high<<32 | int(uint32(low))), low&high != 0
}

func (tuple *Tuple) rememberHash(hash int64) {
	halves := tuple.hashHalves()
	halves[0].Store(countTag | int(uint32(hash)))
	halves[1].Store(countTag | int(uint32(hash>>32)))
}

func (tuple *Tuple) quickLongHash(depth int) (hash int64, ok bool) {
	if hash, ok = tuple.rememberedHash(); ok {
		return hash, true
	}
	if hash, ok = quickHashOfItems(tuple.Items(), depth); ok {
		tuple.rememberHash(hash)
	}
	return hash, ok
}

// Hash is tuple.__hash__.
func (tuple *Tuple) Hash(t *Thread) (hash int64, err error) {
	if !tuple.remembersHash() {
		return HashItems(t, tuple.Items())
	} else if hash, ok := tuple.rememberedHash(); ok {
		return hash, nil
	}
	if hash, err = HashItems(t, tuple.Items()); err == nil {
		tuple.rememberHash(hash)
	}
	return hash, err
}
