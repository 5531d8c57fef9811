package imp

import (
	"fmt"
	"hash/crc32"
	"path"
	"runtime"
	"sync"

	"github.com/gorgon-py/gorgon/internal/archive"
	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/object"
)

// A cache keeps the library's compiled modules, by their file names. Any failure
// only means that a module is compiled again.
type cache interface {
	get(filename string) []byte
	put(filename string, data []byte)
}

// memoryCache is the cache of embedded runtimes, which write no files. Bytes are all that they share.
type memoryCache struct{ entries sync.Map }

func (c *memoryCache) put(filename string, data []byte) { c.entries.Store(filename, data) }

func (c *memoryCache) get(filename string) []byte {
	kept, _ := c.entries.Load(filename)
	data, _ := kept.([]byte)
	return data
}

var (
	inMemory memoryCache
	packs    sync.Map // path → func() *pack, as a process opens each once
)

// An executable's path picks one of a few packs, which bounds the space that all of them use.
const numPacks = 64

// openCache returns a runtime's cache, or nil.
func openCache(r *object.Runtime) cache {
	if r.Embedded {
		return &inMemory
	}
	base := userCacheDir(r.Host)
	binary, err := r.Host.Stat(host.Cwd, r.Config.Binary, 0)
	if err != nil || !path.IsAbs(base) {
		return nil
	}
	name := fmt.Sprintf("%s/gorgon/library-%02d.opt-%d", base, crc32.ChecksumIEEE([]byte(r.Config.Binary))%numPacks, min(r.Config.Optimize, 2))
	open, _ := packs.LoadOrStore(name, sync.OnceValue(func() *pack {
		return openPack(r.Host, name, fmt.Sprintf("%x %x %x", binary.Ino, binary.Size, binary.Ctim.Nano()))
	}))
	if p := open.(func() *pack)(); p != nil {
		return p
	}
	return nil
}

func userCacheDir(h host.Host) string {
	if dir, _ := h.LookupEnv("XDG_CACHE_HOME"); dir != "" {
		return dir
	}
	home, _ := h.LookupEnv("HOME")
	if home == "" {
		return ""
	}
	if runtime.GOOS == "darwin" {
		return home + "/Library/Caches"
	}
	return home + "/.cache"
}

// cached returns the code of a file of the library, or nil.
func (l *library) cached(t *object.Thread, filename string) *object.Code {
	if l.cache == nil {
		return nil
	}
	return archive.Open(t, l.cache.get(filename), archive.Trusted)
}

func (l *library) store(t *object.Thread, code *object.Code) {
	if l.cache == nil {
		return
	}
	// A copy of the module has marshal's own function, whatever a program has done to it.
	marshal, err := object.NewBuiltinModule(t, "marshal")
	if err != nil {
		return
	}
	if data, err := object.CallMethod(t, marshal.Value(), object.Intern("dumps"), code.Value()); err == nil {
		l.cache.put(code.Filename, object.Unchecked[object.Bytes](data).Bytes())
	}
	if l.scout != nil {
		l.scout.awaitUsage(code)
	}
}
