package imp

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"path"
	"runtime"
	"strings"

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
	dir     string // "" if there is no cache
	build   string
	marshal *object.Module
}

const cacheFolders = 64

var (
	nameLoads = object.Intern("loads")
	nameDumps = object.Intern("dumps")
)

func (c *cache) open(t *object.Thread) (err error) {
	h, settings := t.Runtime.Host, t.Runtime.Config
	base := userCacheDir(h)
	if binary, err := h.Stat(host.Cwd, settings.Binary, 0); err == nil && path.IsAbs(base) {
		c.dir = fmt.Sprintf("%s/gorgon/library-%02d", base, crc32.ChecksumIEEE([]byte(settings.Binary))%cacheFolders)
		c.build = fmt.Sprint(binary.Ino, binary.Size, binary.Ctim.Nano())
	}
	c.marshal, err = object.NewBuiltinModule(t, "marshal")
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
	if c.dir == "" {
		return nil
	}
	data, _ := host.ReadFile(t.Runtime.Host, c.entry(t, name))
	header, data, _ := bytes.Cut(data, []byte("\n"))
	if string(header) != c.header(data) {
		return nil
	}
	v, err := object.CallMethod(t, c.marshal.Value(), nameLoads, object.AdoptBytes(data).Value())
	if err != nil {
		return nil
	}
	if code, ok := object.AsCode(v); ok && code.Filename == filename {
		return code
	}
	return nil
}

func (c *cache) store(t *object.Thread, name string, code *object.Code) {
	if c.dir == "" {
		return
	}
	if v, err := object.CallMethod(t, c.marshal.Value(), nameDumps, code.Value()); err == nil {
		data := object.Unchecked[object.Bytes](v).Bytes()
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
