package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"maps"
	"os"
	"path"
	"slices"
	"time"
)

const executable = "gorgon"

// contents maps names in an archive to the files that they are read from.
type contents map[string]string

// modified is the time of every file. It is one that zip can store too, should somebody repack them.
var modified = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

// pack returns a gzipped tar file with everything in one folder. Only the names and the files' bytes affect it.
func pack(folder string, files contents) ([]byte, error) {
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipper)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		data, err := os.ReadFile(files[name])
		if err != nil {
			return nil, err
		}
		header := tar.Header{Name: path.Join(folder, name), Size: int64(len(data)), Mode: 0o644, ModTime: modified}
		if name == executable {
			header.Mode = 0o755
		}
		if err := archive.WriteHeader(&header); err != nil {
			return nil, err
		}
		if _, err := archive.Write(data); err != nil {
			return nil, err
		}
	}
	err := errors.Join(archive.Close(), zipper.Close())
	return packed.Bytes(), err
}
