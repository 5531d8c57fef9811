package mmap

import (
	"cmp"
	"math"
	"runtime"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
)

const readWrite = unix.PROT_READ | unix.PROT_WRITE

func newMap(t *object.Thread, cls *object.Type, fd int32, size int, flags, protection, access int32, offset int, trackFD bool) (object.Value, error) {
	switch {
	case size < 0:
		return object.Nil, object.OverflowError.Errorf("memory mapped length must be positive")
	case offset < 0:
		return object.Nil, object.OverflowError.Errorf("memory mapped offset must be positive")
	}
	if err := openMaps.Get(t).MakeRoom(t); err != nil {
		return object.Nil, err
	}
	m := object.New[memoryMap](t, cls)
	defer t.Pop(t.Hold(m.Value()))
	m.claim, m.trackFD, m.offset = &claim{fd: -1, tally: openMaps.Get(t)}, trackFD, int64(offset)
	err := m.setMode(int(flags), int(protection), int(access))
	if err == nil {
		err = object.Hooks.Audit(t, "mmap.__new__", object.Int(int(fd)), object.Int(size), object.Int(m.access), object.Int(offset))
	}
	if fd == -1 {
		m.flags |= unix.MAP_ANON
	} else if err == nil {
		size, err = m.sizeInFile(t, int(fd), size)
	}
	if err == nil {
		err = oscall.Do(t, func(h host.Host) error { return m.open(h, int(fd), size) })
	}
	if err != nil {
		return object.Nil, object.OSErrorFrom(t, err)
	}
	m.count(size)
	if !object.SameSlot(&cls.Slots().Finalize, &mapType.Slots().Finalize) { // a subclass's __del__ doesn't close it
		runtime.AddCleanup(m, func(c *claim) { _ = c.release() }, m.claim)
	}
	return m.Value(), nil
}

func (m *memoryMap) setMode(flags, protection, access int) error {
	if access != accessDefault && (flags != unix.MAP_SHARED || protection != readWrite) {
		return object.ValueError.Errorf("mmap can't specify both access and flags, prot.")
	}
	switch access {
	case accessRead:
		protection = unix.PROT_READ
	case accessWrite:
	case accessCopy:
		flags = unix.MAP_PRIVATE
	case accessDefault:
		if protection&unix.PROT_WRITE == 0 {
			access = accessRead
		} else if protection&unix.PROT_READ == 0 {
			access = accessWrite
		}
	default:
		return object.ValueError.Errorf("mmap invalid access parameter.")
	}
	// Unreadable memory, or memory over the process's own, would crash it.
	m.flags, m.protection, m.access = flags&^unix.MAP_FIXED, protection|unix.PROT_READ, access
	return nil
}

// sizeInFile checks a size against the file's. 0 stands for all that follows the offset.
func (m *memoryMap) sizeInFile(t *object.Thread, fd, size int) (int, error) {
	stat, err := oscall.Get(t, func(h host.Host) (host.Stat, error) { return h.Fstat(fd) })
	if err == nil && oscall.FlushFile(t, oscall.IDOf(&stat)) {
		stat, err = oscall.Get(t, func(h host.Host) (host.Stat, error) { return h.Fstat(fd) })
	}
	switch rest := int(stat.Size - m.offset); {
	case err != nil || stat.Mode&unix.S_IFMT != unix.S_IFREG:
		return size, err
	case size == 0 && stat.Size == 0:
		return 0, object.ValueError.Errorf("cannot mmap an empty file")
	case size == 0 && rest <= 0:
		return 0, object.ValueError.Errorf("mmap offset is greater than file size")
	case size > rest:
		return 0, object.ValueError.Errorf("mmap length is greater than file size")
	default:
		return cmp.Or(size, rest), nil
	}
}

func (m *memoryMap) open(h host.Host, fd, size int) error {
	r, err := m.newRegion(h, fd, size)
	if err != nil {
		return err
	}
	if fd >= 0 && m.trackFD {
		if fd, err = h.Dup(fd); err != nil {
			return err
		}
		m.fd, m.host = fd, h
	}
	m.region.Store(r)
	return nil
}

func closeMap(t *object.Thread, m *memoryMap) (object.Value, error) {
	m.mutex.Lock(&t.Thread)
	defer m.mutex.Unlock()
	r := m.region.Load()
	if r == nil {
		return object.None, nil
	}
	m.region.Store(nil)
	return oscall.None(t, func(h host.Host) error { return cmp.Or(h.Detach(r.data), m.release()) })
}

func resize(t *object.Thread, m *memoryMap, size int) (object.Value, error) {
	m.mutex.Lock(&t.Thread)
	defer m.mutex.Unlock()
	switch old, err := m.memory(); {
	case err != nil:
		return object.Nil, err
	case !m.trackFD:
		return object.Nil, object.ValueError.Errorf("mmap can't resize with trackfd=False.")
	case m.access == accessRead || m.access == accessCopy:
		return object.Nil, object.TypeError.Errorf("mmap can't resize a readonly or copy-on-write memory map.")
	case size < 0 || int64(size) > math.MaxInt64-m.offset:
		return object.Nil, object.ValueError.Errorf("new size out of range")
	case m.fd < 0 && m.flags&unix.MAP_PRIVATE == 0 && size > len(old):
		return object.Nil, object.ValueError.Errorf("mmap: can't expand a shared anonymous mapping on Linux")
	default:
		return oscall.None(t, func(h host.Host) error { return m.remap(h, old, size) })
	}
}

func (m *memoryMap) remap(h host.Host, old []byte, size int) error {
	r, err := m.newRegion(h, m.fd, size)
	if err == nil && m.fd >= 0 {
		err = h.Ftruncate(m.fd, m.offset+int64(size))
	}
	if err != nil {
		return err
	}
	if m.fd < 0 || m.flags&unix.MAP_PRIVATE != 0 {
		copy(r.data, old)
	}
	m.region.Store(r)
	m.count(size)
	return h.Detach(old)
}

func fileSize(t *object.Thread, m *memoryMap) (object.Value, error) {
	m.mutex.Lock(&t.Thread)
	defer m.mutex.Unlock()
	if _, err := m.memory(); err != nil {
		return object.Nil, err
	}
	return oscall.Int(t, func(h host.Host) (int64, error) {
		stat, err := h.Fstat(m.fd)
		return stat.Size, err
	})
}

func flush(t *object.Thread, m *memoryMap, offset int, sizeValue object.Value) (object.Value, error) {
	size, err := optionalSize(t, sizeValue, len(m.Bytes()))
	data, closed := m.memory()
	switch err = cmp.Or(err, closed); {
	case err != nil:
		return object.Nil, err
	case size < 0 || offset < 0 || len(data)-offset < size:
		return object.Nil, object.ValueError.Errorf("flush values out of range")
	case m.access == accessRead || m.access == accessCopy:
		return object.None, nil
	}
	return oscall.None(t, func(h host.Host) error { return h.SyncMapped(data[offset:][:size]) })
}

func advise(t *object.Thread, m *memoryMap, option int32, start int, sizeValue object.Value) (object.Value, error) {
	size, err := optionalSize(t, sizeValue, len(m.Bytes()))
	data, closed := m.memory()
	switch err = cmp.Or(err, closed); {
	case err != nil:
		return object.Nil, err
	case start < 0 || start >= len(data):
		return object.Nil, object.ValueError.Errorf("madvise start out of bounds")
	case size < 0:
		return object.Nil, object.ValueError.Errorf("madvise length invalid")
	case size > math.MaxInt-start:
		return object.Nil, object.OverflowError.Errorf("madvise length too large")
	}
	return oscall.None(t, func(h host.Host) error { return h.Advise(data[start:min(start+size, len(data))], int(option)) })
}

func optionalSize(t *object.Thread, v object.Value, absent int) (int, error) {
	if v.IsNone() {
		return absent, nil
	}
	return object.Size(t, v, object.OverflowError)
}

// newRegion maps memory, whose addresses stay reserved until m is unreachable.
func (m *memoryMap) newRegion(h host.Host, fd, size int) (*region, error) {
	data, err := h.Map(fd, m.offset, size, m.protection, m.flags)
	if err != nil {
		return nil, err
	}
	runtime.AddCleanup(m, func(data []byte) { _ = h.Unmap(data) }, data)
	return &region{data}, nil
}

// finalize gives back the descriptor of a map that was never closed.
func finalize(t *object.Thread, v object.Value) error {
	_, err := closeMap(t, mapOf(v))
	return err
}
