//go:build !amd64 || race

package sched

import (
	"sync/atomic"
	"unsafe"
)

// StoreWord stores with release order.
func StoreWord(p *uint64, w uint64) { atomic.StoreUint64(p, w) }

// StorePointer stores with release order.
func StorePointer(p *unsafe.Pointer, v unsafe.Pointer) { atomic.StorePointer(p, v) }

// PlainStores reports whether ordinary stores and copies may publish values.
const PlainStores = false
