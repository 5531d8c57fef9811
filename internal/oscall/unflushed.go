package oscall

import (
	"maps"
	"slices"
	"sync"

	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/object"
)

// CPython flushes a file as soon as it is dropped, and programs rely on that.
// Here a dropped file waits for the collector, so its data is written whenever
// the delay could show instead.

// FileID identifies a regular file. The zero FileID stands for any other stream.
type FileID struct{ device, inode uint64 }

// IDOf returns the identity of the file that st describes.
func IDOf(st *host.Stat) FileID { return FileID{uint64(st.Dev), st.Ino} }

// A Flusher holds data for a file. It must not keep the file's Python object alive.
type Flusher interface {
	// FlushQuietly writes what it can. An error is left for the file's own flush or close to meet.
	FlushQuietly(t *object.Thread)
	// FlushFinally reports an error instead, since no flush or close will follow.
	FlushFinally(t *object.Thread)
}

type unflushedFiles struct {
	mu    sync.Mutex
	files map[FileID][]Flusher // each in the order that they were written to
}

var unflushed = object.NewPerRuntime[unflushedFiles]()

// NoteUnflushed records that f holds data for a file, until ForgetUnflushed.
func NoteUnflushed(t *object.Thread, id FileID, f Flusher) {
	u := unflushed.Get(t)
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.files == nil {
		u.files = map[FileID][]Flusher{}
	}
	u.files[id] = append(u.files[id], f)
}

// ForgetUnflushed undoes NoteUnflushed.
func ForgetUnflushed(t *object.Thread, id FileID, f Flusher) {
	u := unflushed.Get(t)
	u.mu.Lock()
	defer u.mu.Unlock()
	if rest := slices.DeleteFunc(u.files[id], func(other Flusher) bool { return other == f }); len(rest) > 0 {
		u.files[id] = rest
	} else {
		delete(u.files, id)
	}
}

func (u *unflushedFiles) ids() []FileID {
	u.mu.Lock()
	defer u.mu.Unlock()
	return slices.Collect(maps.Keys(u.files))
}

func (u *unflushedFiles) of(id FileID) []Flusher {
	u.mu.Lock()
	defer u.mu.Unlock()
	return slices.Clone(u.files[id])
}

func (u *unflushedFiles) anyRegular() bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	_, streams := u.files[FileID{}]
	return len(u.files) > 1 || len(u.files) == 1 && !streams
}

// FlushFile writes what is held for one file, and reports whether there may have been anything.
func FlushFile(t *object.Thread, id FileID) bool {
	flushers := unflushed.Get(t).of(id)
	for _, f := range flushers {
		f.FlushQuietly(t)
	}
	return len(flushers) > 0
}

// FlushPath is FlushFile by name. It precedes opening or renaming a file.
func FlushPath(t *object.Thread, dir int, path string) {
	if !unflushed.Get(t).anyRegular() {
		return
	}
	if st, err := Get(t, func(h host.Host) (host.Stat, error) { return h.Stat(dir, path, 0) }); err == nil {
		FlushFile(t, IDOf(&st))
	}
}

// FlushRegularFiles precedes starting a child.
func FlushRegularFiles(t *object.Thread) {
	for _, id := range unflushed.Get(t).ids() {
		if id != (FileID{}) {
			FlushFile(t, id)
		}
	}
}

// FlushFiles writes everything that is held.
func FlushFiles(t *object.Thread) {
	FlushRegularFiles(t)
	FlushFile(t, FileID{})
}

// FlushFinally is the last flush of a runtime, which reports the data that is lost.
func FlushFinally(t *object.Thread) {
	FlushFiles(t)
	u := unflushed.Get(t)
	for _, id := range u.ids() {
		for _, f := range u.of(id) {
			f.FlushFinally(t)
		}
	}
}
