package blocks

import "unsafe"

// A Kind is a struct type whose values come from pools, once they have proved to be common.
type Kind struct {
	make  func() unsafe.Pointer
	words int
	// made counts the values up to common. A pool would be wasted on a type of which there are few.
	made  int
	pools *[maxKindProcs]*pool
}

const (
	common       = 256
	maxKindProcs = 64
)

// KindOf returns the Kind for T, which must have a pointer among its fields.
func KindOf[T any]() Kind {
	return Kind{make: func() unsafe.Pointer { return unsafe.Pointer(new(T)) }, words: int(unsafe.Sizeof(*(*T)(nil)) / wordSize)}
}

// New returns a zero value of the type.
func (k *Kind) New() unsafe.Pointer {
	if !takesRuns {
		return k.make()
	}
	if proc, pools := procPin(), k.pools; pools != nil && uint(proc) < maxKindProcs && pools[proc].hasSome() {
		block := pools[proc].take()
		procUnpin()
		return block
	}
	procUnpin()
	return k.refill()
}

// refill races with other threads, which may at worst lose a count or a pool.
func (k *Kind) refill() unsafe.Pointer {
	block := k.make()
	if k.words < 2 || k.words > maxWords {
		return block
	} else if k.made < common {
		k.made++
		return block
	} else if !outwaitMarking() {
		return block
	} else if k.pools == nil {
		k.pools = new([maxKindProcs]*pool)
	}
	if proc := procPin(); uint(proc) < maxKindProcs {
		if p := emptyPool(&k.pools[proc]); p != nil {
			p.count = takeRun(k.make(), true, &p.blocks)
		}
	}
	procUnpin()
	return block
}
