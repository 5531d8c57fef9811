package imp

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"path"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/host"
)

// A pack is a file of named records: a header, a hash table, and then the records in order of
// arrival. Processes share it without a lock, as a record that another has overwritten fails
// its checksum and is added again. Its descriptor stays open, so reading never takes one
// that the program might count on.
type pack struct {
	host host.Host
	fd   int

	mu    sync.Mutex
	front []byte // the header and the table
}

// A slot of the table locates a record, which is its name, a newline and its data.
type slot struct{ key, offset, size, checksum uint32 }

const (
	headerSize = 64
	slotSize   = 16
	numSlots   = 4096
	frontSize  = headerSize + numSlots*slotSize
	// maxPackSize is several times that of the whole library. A larger pack is begun afresh.
	maxPackSize = 64 << 20
	// packDescriptor is the last before the kernel must grow its table, and far from those that programs use.
	packDescriptor = 63
)

// openPack opens the pack with a header, replacing any other file of that name. It returns nil on failure.
func openPack(h host.Host, name, header string) *pack {
	p := &pack{host: h, front: make([]byte, frontSize)}
	header = fmt.Sprintf("%-*s", headerSize, header)
	if !p.open(name, header) && !p.create(name, header) {
		return nil
	}
	if fd, err := h.Fcntl(p.fd, unix.F_DUPFD_CLOEXEC, packDescriptor); err == nil {
		_ = h.Close(p.fd) // the copy has it open
		p.fd = fd
		host.Reserve(fd)
		return p
	}
	_ = h.Close(p.fd) // descriptors are too scarce to keep one
	return nil
}

func (p *pack) open(name, header string) bool {
	var err error
	if p.fd, err = p.host.Open(host.Cwd, name, unix.O_RDWR, 0); err != nil {
		if p.fd, err = p.host.Open(host.Cwd, name, unix.O_RDONLY, 0); err != nil {
			return false
		}
	}
	if n, _ := p.host.Pread(p.fd, p.front, 0); n == frontSize && string(p.front[:headerSize]) == header && p.size() < maxPackSize {
		return true
	}
	_ = p.host.Close(p.fd) // nothing was written
	return false
}

// create leaves the old file to the processes that have it open.
func (p *pack) create(name, header string) bool {
	h, temporary := p.host, fmt.Sprintf("%s.%x", name, rand.Uint64())
	makeDirs(h, path.Dir(name))
	var err error
	if p.fd, err = h.Open(host.Cwd, temporary, unix.O_RDWR|unix.O_CREAT|unix.O_EXCL, 0o600); err != nil {
		return false
	}
	clear(p.front[copy(p.front, header):])
	if p.write(p.front, 0) && h.Rename(host.Cwd, temporary, host.Cwd, name) == nil {
		return true
	}
	_, _ = h.Close(p.fd), h.Unlink(host.Cwd, temporary, 0) // there is no more to try
	return false
}

func makeDirs(h host.Host, dir string) {
	if h.Mkdir(host.Cwd, dir, 0o700) == unix.ENOENT {
		makeDirs(h, path.Dir(dir))
		_ = h.Mkdir(host.Cwd, dir, 0o700) // opening a file in it reports any failure
	}
}

func (p *pack) size() int64 {
	status, err := p.host.Fstat(p.fd)
	if err != nil {
		return maxPackSize
	}
	return status.Size
}

func (p *pack) write(data []byte, offset int64) bool {
	n, _ := p.host.Pwrite(p.fd, data, offset)
	return n == len(data)
}

// find returns the slot for a name. Its size is 0 if it is free.
func (p *pack) find(name string) slot {
	p.mu.Lock()
	defer p.mu.Unlock()
	found, _ := p.place(name)
	return found
}

// place is find under the lock. It also returns where the slot lies, or 0 if the table is full.
func (p *pack) place(name string) (found slot, place int) {
	key := crc32.ChecksumIEEE([]byte(name))
	for i := range uint32(numSlots) {
		place := headerSize + int((key+i)%numSlots)*slotSize
		word := func(n int) uint32 { return binary.LittleEndian.Uint32(p.front[place+4*n:]) }
		if word(0) == key || word(2) == 0 {
			return slot{key, word(1), word(2), word(3)}, place
		}
	}
	return slot{}, 0
}

func (p *pack) has(name string) bool { return p.find(name).size != 0 }

// get returns a record's data, or nil.
func (p *pack) get(name string) []byte {
	s := p.find(name)
	if int(s.size) <= len(name) || s.size >= maxPackSize {
		return nil
	}
	record := make([]byte, s.size)
	n, _ := p.host.Pread(p.fd, record, int64(s.offset))
	if n != len(record) || crc32.ChecksumIEEE(record) != s.checksum || string(record[:len(name)+1]) != name+"\n" {
		return nil
	}
	return record[len(name)+1:]
}

func (p *pack) put(name string, data []byte) {
	record := append([]byte(name+"\n"), data...)
	p.mu.Lock()
	defer p.mu.Unlock()
	// Other processes may have taken slots since the table was read.
	if n, _ := p.host.Pread(p.fd, p.front, 0); n != frontSize {
		return
	}
	s, place := p.place(name)
	end := max(p.size(), frontSize)
	if place == 0 || end >= maxPackSize || !p.write(record, end) {
		return
	}
	entry := p.front[place:place]
	for _, word := range [...]uint32{s.key, uint32(end), uint32(len(record)), crc32.ChecksumIEEE(record)} {
		entry = binary.LittleEndian.AppendUint32(entry, word)
	}
	p.write(entry, int64(place))
}
