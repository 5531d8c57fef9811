package sqlite

import (
	"net/url"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
)

// ownFiles is SQLite's usual file system, except that the host names each database and the handler sleeps.
var usualFiles, ownFiles lib.Tsqlite3_vfs

// fileSystem returns the name of ownFiles.
var fileSystem = sync.OnceValue(func() uintptr {
	withTLS(func(tls *libc.TLS) {
		usualFiles = *at[lib.Tsqlite3_vfs](lib.Xsqlite3_vfs_find(tls, 0))
		ownFiles = usualFiles
		ownFiles.FzName = uintptr(unsafe.Pointer(unsafe.StringData("gorgon\x00")))
		ownFiles.FxFullPathname, ownFiles.FxOpen, ownFiles.FxSleep = cFunction(onFullPath), cFunction(onOpen), cFunction(onSleep)
		lib.Xsqlite3_vfs_register(tls, uintptr(unsafe.Pointer(&ownFiles)), 0)
	})
	return ownFiles.FzName
})

// onFullPath precedes the opening of every database. Its journals lie beside it.
func onFullPath(tls *libc.TLS, vfs, name uintptr, size int32, out uintptr) int32 {
	c := connOf(tls)
	native, err := c.host.NativePath(libc.GoString(name))
	if err != nil {
		return lib.SQLITE_CANTOPEN
	}
	defer c.pop(1)
	return goFunction[func(*libc.TLS, uintptr, uintptr, int32, uintptr) int32](usualFiles.FxFullPathname)(tls, vfs, c.push(native), size, out)
}

// onOpen keeps a confined connection from temporary files, and from the file that a forged journal names.
func onOpen(tls *libc.TLS, vfs, name, file uintptr, flags int32, granted uintptr) int32 {
	named := flags&lib.SQLITE_OPEN_SUPER_JOURNAL != 0 && flags&lib.SQLITE_OPEN_CREATE == 0
	if connOf(tls).confined && (name == 0 || named) {
		*at[uintptr](file) = 0 // no methods, so nothing to close
		return lib.SQLITE_CANTOPEN
	}
	return goFunction[func(*libc.TLS, uintptr, uintptr, uintptr, int32, uintptr) int32](usualFiles.FxOpen)(tls, vfs, name, file, flags, granted)
}

// staysConfined reports whether a name chooses neither another file system nor a cache that the process shares.
func staysConfined(name string) bool {
	_, query, _ := strings.Cut(name, "?")
	if !strings.HasPrefix(name, "file:") {
		return true
	}
	parameters, err := url.ParseQuery(query)
	parameters.Del("mode")
	parameters.Del("immutable")
	return err == nil && len(parameters) == 0
}

// escapes reports whether an action reaches past a confined connection.
func escapes(action int32, subject, argument uintptr) bool {
	switch action {
	case lib.SQLITE_ATTACH:
		return subject == 0 || !staysConfined(cText(subject))
	case lib.SQLITE_PRAGMA:
		shared := []string{"temp_store_directory", "data_store_directory", "hard_heap_limit", "soft_heap_limit"}
		name := strings.ToLower(cText(subject))
		return slices.Contains(shared, name) || name == "temp_store" && argument != 0
	}
	return false
}
