package sandbox

import "golang.org/x/sys/unix"

// Mapped returns how many bytes of the runtime's mappings no file of the embedder's backs.
func (h *Host) Mapped() int64 { return h.mapped.Load() }

func (h *Host) Map(fd int, offset int64, length, protection, flags int) (mapped []byte, err error) {
	if protection&^(unix.PROT_READ|unix.PROT_WRITE) != 0 || flags&^(unix.MAP_SHARED|unix.MAP_PRIVATE|unix.MAP_ANON) != 0 {
		return nil, unix.EPERM
	}
	if flags&unix.MAP_ANON != 0 {
		return h.mapCounted(-1, offset, length, protection, flags)
	}
	return getReal(h, fd, func(f *file) ([]byte, error) {
		switch shared := flags&unix.MAP_SHARED != 0; {
		case f.readOnly && shared && protection&unix.PROT_WRITE != 0:
			return nil, unix.EACCES
		case f.readOnly || !shared:
			return h.mapCounted(f.fd, offset, length, protection, flags)
		}
		return system.Map(f.fd, offset, length, protection, flags)
	})
}

func (h *Host) mapCounted(fd int, offset int64, length, protection, flags int) ([]byte, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if limit := h.grants.MaxMapped; limit > 0 && int64(length) > limit-h.mapped.Load() {
		return nil, unix.ENOMEM
	}
	mapped, err := system.Map(fd, offset, length, protection, flags)
	if err == nil {
		if h.regions == nil {
			h.regions = map[*byte]int{}
		}
		h.regions[&mapped[0]] = length
		h.mapped.Add(int64(length))
	}
	return mapped, err
}

func (h *Host) forget(mapped []byte) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.mapped.Add(-int64(h.regions[&mapped[0]]))
	delete(h.regions, &mapped[0])
}

func (h *Host) Detach(mapped []byte) error {
	h.forget(mapped)
	return system.Detach(mapped)
}

func (h *Host) Unmap(mapped []byte) error {
	h.forget(mapped)
	return system.Unmap(mapped)
}

func (h *Host) SyncMapped(mapped []byte) error { return system.SyncMapped(mapped) }

func (h *Host) Advise(mapped []byte, advice int) error {
	switch advice {
	case unix.MADV_NORMAL, unix.MADV_RANDOM, unix.MADV_SEQUENTIAL, unix.MADV_WILLNEED, unix.MADV_DONTNEED:
		return system.Advise(mapped, advice)
	}
	return unix.EPERM
}
