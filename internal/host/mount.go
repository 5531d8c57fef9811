package host

import (
	"cmp"
	"errors"
	"hash/crc32"
	"io/fs"
	"path"
	"strings"

	"golang.org/x/sys/unix"
)

// Mount returns h with files showing as a read-only folder at an absolute path.
//
// Opening one of them gives a nameless file of the operating system, so that
// whatever takes a descriptor works. A folder's holds its path, and its position
// is past the start once it has been listed.
func Mount(h Host, at string, files fs.FS) Host { return &mount{h, strings.TrimSuffix(at, "/"), files} }

type mount struct {
	Host
	at    string
	files fs.FS
}

const (
	mountedFile   = unix.S_IFREG | 0o444
	mountedFolder = unix.S_IFDIR | 0o555
	// folderMark is the mode that tells the descriptor of a folder from other nameless files.
	folderMark = unix.S_IFREG | unix.S_ISVTX | 0o555
	// earliestTime stands in for a missing time. A ZIP file can record it, in any zone.
	earliestTime = 315619200
)

// nameOf returns the name in m.files of a path, and whether it leads there.
func (m *mount) nameOf(dir int, full string) (string, bool) {
	if dir != Cwd && !path.IsAbs(full) {
		folder, ok := m.folderOf(dir)
		if !ok {
			return "", false
		}
		full = m.at + "/" + folder + "/" + full
	}
	if !path.IsAbs(full) || !strings.HasPrefix(full, m.at) {
		return "", false
	}
	name, ok := strings.CutPrefix(path.Clean(full)+"/", m.at+"/")
	return path.Clean("./" + name), ok
}

// folderOf returns the name of the mounted folder that fd is open on, if it is.
func (m *mount) folderOf(fd int) (string, bool) {
	st, _ := OS{}.Fstat(fd)
	return m.folderIn(fd, &st)
}

func (m *mount) folderIn(fd int, st *Stat) (string, bool) {
	if st.Mode != folderMark || st.Nlink != 0 {
		return "", false
	}
	full := make([]byte, unix.PathMax)
	n, _ := unix.Pread(fd, full, 0)
	return m.nameOf(Cwd, string(full[:max(n, 0)]))
}

func errnoOf(err error) unix.Errno {
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, fs.ErrInvalid):
		return unix.ENOENT
	case errors.Is(err, fs.ErrPermission):
		return unix.EACCES
	}
	return unix.EIO
}

func (m *mount) status(name string) (st Stat, err error) {
	info, err := fs.Stat(m.files, name)
	if err != nil {
		return st, errnoOf(err)
	}
	if st.Mode = mountedFile; info.IsDir() {
		st.Mode = mountedFolder
	}
	st.Ino, st.Nlink, st.Size, st.Blksize, st.Blocks = inodeOf(name), 1, info.Size(), 4096, (info.Size()+511)/512
	st.Mtim.Sec = max(info.ModTime().Unix(), earliestTime)
	st.Atim, st.Ctim = st.Mtim, st.Mtim
	return st, nil
}

func inodeOf(name string) uint64 {
	return uint64(len(name))<<32 | uint64(crc32.ChecksumIEEE([]byte(name)))
}

func (m *mount) Stat(dir int, path string, flags int) (Stat, error) {
	if name, ok := m.nameOf(dir, path); ok {
		return m.status(name)
	}
	return m.Host.Stat(dir, path, flags)
}

func (m *mount) Fstat(fd int) (Stat, error) {
	st, err := m.Host.Fstat(fd)
	if name, ok := m.folderIn(fd, &st); ok {
		return m.status(name)
	}
	return st, err
}

func (m *mount) Access(dir int, path string, mode uint32, flags int) error {
	name, ok := m.nameOf(dir, path)
	if !ok {
		return m.Host.Access(dir, path, mode, flags)
	}
	switch st, err := m.status(name); {
	case err != nil:
		return err
	case mode&unix.W_OK != 0:
		return unix.EROFS
	case mode&unix.X_OK != 0 && st.Mode == mountedFile:
		return unix.EACCES
	}
	return nil
}

func (m *mount) Open(dir int, path string, flags int, mode uint32) (int, error) {
	name, ok := m.nameOf(dir, path)
	if !ok {
		return m.Host.Open(dir, path, flags, mode)
	}
	switch st, err := m.status(name); {
	case flags&(unix.O_ACCMODE|unix.O_CREAT|unix.O_TRUNC) != unix.O_RDONLY:
		return -1, unix.EROFS
	case err != nil:
		return -1, err
	case st.Mode == mountedFolder:
		return namelessCopy([]byte(m.at+"/"+name), folderMark)
	case flags&unix.O_DIRECTORY != 0:
		return -1, unix.ENOTDIR
	}
	data, err := fs.ReadFile(m.files, name)
	if err != nil {
		return -1, errnoOf(err)
	}
	return namelessCopy(data, mountedFile)
}

// namelessCopy returns a descriptor from which data can be read.
func namelessCopy(data []byte, mode uint32) (int, error) {
	fd, err := namelessFile()
	if err != nil {
		return -1, err
	}
	for done, n := 0, 0; done < len(data) && err == nil; done += n {
		n, err = unix.Pwrite(fd, data[done:], int64(done))
	}
	if err == nil {
		err = unix.Fchmod(fd, mode&^unix.S_IFMT)
	}
	if err != nil {
		closeAll([]int{fd})
		return -1, err
	}
	return fd, nil
}

func (m *mount) ReadDir(fd int) ([]DirEntry, error) {
	folder, ok := m.folderOf(fd)
	if !ok {
		return m.Host.ReadDir(fd)
	}
	listed, err := fs.ReadDir(m.files, folder)
	if err != nil {
		return nil, errnoOf(err)
	}
	if end, err := unix.Seek(fd, int64(len(listed)), unix.SEEK_CUR); err != nil || end > int64(len(listed)) {
		return nil, err
	}
	entries := make([]DirEntry, len(listed))
	for i, entry := range listed {
		if entries[i] = (DirEntry{entry.Name(), inodeOf(path.Join(folder, entry.Name())), unix.DT_REG}); entry.IsDir() {
			entries[i].Type = unix.DT_DIR
		}
	}
	return entries, nil
}

func (m *mount) Readlink(dir int, path string) (string, error) {
	name, ok := m.nameOf(dir, path)
	if !ok {
		return m.Host.Readlink(dir, path)
	}
	if _, err := m.status(name); err != nil {
		return "", err
	}
	return "", unix.EINVAL
}

func (m *mount) Mkdir(dir int, path string, mode uint32) error {
	if name, ok := m.nameOf(dir, path); ok {
		if _, err := m.status(name); err == nil {
			return unix.EEXIST
		}
		return unix.EROFS
	}
	return m.Host.Mkdir(dir, path, mode)
}

func (m *mount) Unlink(dir int, path string, flags int) error {
	if name, ok := m.nameOf(dir, path); ok {
		_, err := m.status(name)
		return cmp.Or(err, error(unix.EROFS))
	}
	return m.Host.Unlink(dir, path, flags)
}
