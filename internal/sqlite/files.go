package sqlite

import (
	"errors"
	"strings"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"

	"github.com/gorgon-py/gorgon/internal/host"
)

// hosts maps the ID of each connection's TLS to its host. SQLite has one table
// of system calls, which an embedding program's own connections share.
var hosts sync.Map

// original holds the system calls that the table had.
var original struct{ open, close, access, getcwd, unlink, mkdir, rmdir uintptr }

// fileSystem returns the name of SQLite's usual file system, with sleeps
// given to the handler and the calls that name files given to the host.
var fileSystem = sync.OnceValue(func() (name uintptr) {
	withTLS(func(tls *libc.TLS) {
		usual := lib.Xsqlite3_vfs_find(tls, 0)
		vfs := at[lib.Tsqlite3_vfs](usual)
		replace := func(call string, old *uintptr, replacement uintptr) {
			text := pushText(tls, call)
			defer tls.Free(0)
			*old = goFunction[func(*libc.TLS, uintptr, uintptr) uintptr](vfs.FxGetSystemCall)(tls, usual, text)
			goFunction[func(*libc.TLS, uintptr, uintptr, uintptr) int32](vfs.FxSetSystemCall)(tls, usual, text, replacement)
		}
		replace("open", &original.open, cFunction(onOpen))
		replace("close", &original.close, cFunction(onClose))
		replace("access", &original.access, cFunction(onAccess))
		replace("getcwd", &original.getcwd, cFunction(onGetcwd))
		replace("unlink", &original.unlink, cFunction(onUnlink))
		replace("mkdir", &original.mkdir, cFunction(onMkdir))
		replace("rmdir", &original.rmdir, cFunction(onRmdir))

		name = uintptr(unsafe.Pointer(unsafe.StringData("gorgon\x00")))
		ownFileSystem = *vfs
		ownFileSystem.FzName, ownFileSystem.FxSleep = name, cFunction(onSleep)
		lib.Xsqlite3_vfs_register(tls, uintptr(unsafe.Pointer(&ownFileSystem)), 0)
	})
	return name
})

var ownFileSystem lib.Tsqlite3_vfs

func hostOf(tls *libc.TLS) host.Host {
	found, _ := hosts.Load(tls.ID)
	h, _ := found.(host.Host)
	return h
}

// pathAt copies a name, which a host may keep.
func pathAt(p uintptr) string { return strings.Clone(cText(p)) }

// status returns what a system call would.
func status(tls *libc.TLS, result int, err error) int32 {
	if err == nil {
		return int32(result)
	}
	errno := unix.EACCES
	errors.As(err, &errno)
	*at[int32](libc.X__errno_location(tls)) = int32(errno)
	return -1
}

func onOpen(tls *libc.TLS, path uintptr, flags, mode int32) int32 {
	if h := hostOf(tls); h != nil {
		fd, err := h.Open(host.Cwd, pathAt(path), int(flags), uint32(mode))
		return status(tls, fd, err)
	}
	return goFunction[func(*libc.TLS, uintptr, int32, int32) int32](original.open)(tls, path, flags, mode)
}

func onClose(tls *libc.TLS, fd int32) int32 {
	if h := hostOf(tls); h != nil {
		return status(tls, 0, h.Close(int(fd)))
	}
	return goFunction[func(*libc.TLS, int32) int32](original.close)(tls, fd)
}

func onAccess(tls *libc.TLS, path uintptr, mode int32) int32 {
	if h := hostOf(tls); h != nil {
		return status(tls, 0, h.Access(host.Cwd, pathAt(path), uint32(mode), 0))
	}
	return goFunction[func(*libc.TLS, uintptr, int32) int32](original.access)(tls, path, mode)
}

func onGetcwd(tls *libc.TLS, buffer uintptr, size uint64) uintptr {
	h := hostOf(tls)
	if h == nil {
		return goFunction[func(*libc.TLS, uintptr, uint64) uintptr](original.getcwd)(tls, buffer, size)
	}
	folder, err := h.Getwd()
	if len(folder) >= int(size) {
		err = unix.ERANGE
	}
	if status(tls, 0, err) != 0 {
		return 0
	}
	copy(cBytes(buffer, int(size)), folder+"\x00")
	return buffer
}

func onUnlink(tls *libc.TLS, path uintptr) int32 { return remove(tls, path, 0, original.unlink) }

func onRmdir(tls *libc.TLS, path uintptr) int32 {
	return remove(tls, path, unix.AT_REMOVEDIR, original.rmdir)
}

func remove(tls *libc.TLS, path uintptr, flags int, otherwise uintptr) int32 {
	if h := hostOf(tls); h != nil {
		return status(tls, 0, h.Unlink(host.Cwd, pathAt(path), flags))
	}
	return goFunction[func(*libc.TLS, uintptr) int32](otherwise)(tls, path)
}

func onMkdir(tls *libc.TLS, path uintptr, mode lib.Tmode_t) int32 {
	if h := hostOf(tls); h != nil {
		return status(tls, 0, h.Mkdir(host.Cwd, pathAt(path), uint32(mode)))
	}
	return goFunction[func(*libc.TLS, uintptr, lib.Tmode_t) int32](original.mkdir)(tls, path, mode)
}
