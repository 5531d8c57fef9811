package imp

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"path"
	"runtime"
	"strings"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/object"
)

// cache keeps the library's compiled modules in the user's cache folder. Any
// failure only means that a module is compiled again.
//
// An entry starts with the identity of the executable that wrote it and a
// checksum, so stale and damaged entries are replaced, never read. An executable's
// path picks one of a few folders, which bounds the space that all of them use.
type cache struct {
	dir   string // "" if there is no cache
	build string
	// These are marshal's own functions, whatever a program does to that module.
	loads, dumps object.Value
}

// inMemory is the cache of embedded runtimes, which write no files. Bytes are all that they share.
var inMemory sync.Map // name → []byte

const cacheFolders = 64

var (
	nameLoads = object.Intern("loads")
	nameDumps = object.Intern("dumps")
)

func (c *cache) open(t *object.Thread) error {
	h, settings := t.Runtime.Host, t.Runtime.Config
	base := userCacheDir(h)
	if binary, err := h.Stat(host.Cwd, settings.Binary, 0); err == nil && path.IsAbs(base) {
		c.dir = fmt.Sprintf("%s/gorgon/library-%02d", base, crc32.ChecksumIEEE([]byte(settings.Binary))%cacheFolders)
		c.build = fmt.Sprint(binary.Ino, binary.Size, binary.Ctim.Nano())
	}
	marshal, err := object.NewBuiltinModule(t, "marshal")
	c.loads, c.dumps = marshal.Dict(t).GetStr(nameLoads), marshal.Dict(t).GetStr(nameDumps)
	return err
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

func (c *cache) entry(t *object.Thread, name string) string {
	return fmt.Sprintf("%s/%sc%d", c.dir, strings.ReplaceAll(name, "/", "."), min(t.Runtime.Config.Optimize, 2))
}

func (c *cache) header(data []byte) string {
	return fmt.Sprintf("%s %x", c.build, crc32.ChecksumIEEE(data))
}

// load returns the cached code of a file of the library, or nil.
func (c *cache) load(t *object.Thread, name, filename string) *object.Code {
	data := c.read(t, name)
	if data == nil {
		return nil
	}
	v, err := object.Call(t, c.loads, object.AdoptBytes(data).Value())
	if err != nil {
		return nil
	}
	if code, ok := object.AsCode(v); ok && code.Filename == filename {
		return code
	}
	return nil
}

func (c *cache) read(t *object.Thread, name string) []byte {
	if kept, ok := inMemory.Load(name); ok && t.Runtime.Embedded {
		return kept.([]byte)
	} else if c.dir == "" {
		return nil
	}
	data, _ := host.ReadFile(t.Runtime.Host, c.entry(t, name))
	if header, data, _ := bytes.Cut(data, []byte("\n")); string(header) == c.header(data) {
		return data
	}
	return nil
}

func (c *cache) store(t *object.Thread, name string, code *object.Code) {
	if c.dir == "" && !t.Runtime.Embedded {
		return
	}
	v, err := object.Call(t, c.dumps, code.Value())
	if err != nil {
		return
	}
	if data := object.Unchecked[object.Bytes](v).Bytes(); t.Runtime.Embedded {
		inMemory.Store(name, data)
	} else {
		writeAtomically(t.Runtime.Host, c.entry(t, name), append([]byte(c.header(data)+"\n"), data...))
	}
}

func writeAtomically(h host.Host, name string, data []byte) {
	makeDirs(h, path.Dir(name))
	temporary := fmt.Sprintf("%s.%x", name, rand.Uint64())
	fd, err := h.Open(host.Cwd, temporary, unix.O_WRONLY|unix.O_CREAT|unix.O_EXCL, 0o600)
	if err != nil {
		return
	}
	written, _ := h.Write(fd, data)
	if h.Close(fd) != nil || written != len(data) || h.Rename(host.Cwd, temporary, host.Cwd, name) != nil {
		_ = h.Unlink(host.Cwd, temporary, 0)
	}
}

func makeDirs(h host.Host, dir string) {
	if h.Mkdir(host.Cwd, dir, 0o700) == unix.ENOENT {
		makeDirs(h, path.Dir(dir))
		_ = h.Mkdir(host.Cwd, dir, 0o700) // opening a file in it reports any failure
	}
}
