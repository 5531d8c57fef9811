package sqlite

import (
	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
)

// A Blob reads and writes one value in place.
type Blob struct {
	c      *Conn
	handle uintptr
	failed bool
}

// OpenBlob opens the value in a column of a row.
func (c *Conn) OpenBlob(schema, table, column string, row int64, writable bool) (*Blob, error) {
	out := c.tls.Alloc(8)
	defer c.pop(4)
	if err := c.check(lib.Xsqlite3_blob_open(&c.tls, c.db, c.push(schema), c.push(table), c.push(column), row, libc.Bool32(writable), out)); err != nil {
		return nil, err
	}
	b := &Blob{c: c, handle: *at[uintptr](out)}
	c.blobs[b] = struct{}{}
	return b, nil
}

// Closed reports whether b or its connection has been closed.
func (b *Blob) Closed() bool { return b.handle == 0 }

// Close commits b's changes, unless a transaction is open.
func (b *Blob) Close() error {
	handle := b.handle
	b.handle = 0
	delete(b.c.blobs, b)
	if code := lib.Xsqlite3_blob_close(&b.c.tls, handle); !b.failed { // else it repeats that error
		return b.c.check(code)
	}
	return nil
}

// Len is the size of the value.
func (b *Blob) Len() int { return int(lib.Xsqlite3_blob_bytes(&b.c.tls, b.handle)) }

// Read fills data from offset on.
func (b *Blob) Read(data []byte, offset int) error {
	return b.transfer(data, offset, func(piece []byte, offset int32) int32 {
		code := lib.Xsqlite3_blob_read(&b.c.tls, b.handle, b.c.scratch, int32(len(piece)), offset)
		copy(piece, cBytes(b.c.scratch, scratchSize))
		return code
	})
}

// Write stores data from offset on.
func (b *Blob) Write(data []byte, offset int) error {
	return b.transfer(data, offset, func(piece []byte, offset int32) int32 {
		copy(cBytes(b.c.scratch, scratchSize), piece)
		return lib.Xsqlite3_blob_write(&b.c.tls, b.handle, b.c.scratch, int32(len(piece)), offset)
	})
}

// transfer moves at least one piece, so that an expired blob always fails.
func (b *Blob) transfer(data []byte, offset int, move func(piece []byte, offset int32) int32) error {
	for done := 0; done == 0 || done < len(data); done += scratchSize {
		if err := b.c.check(move(data[done:min(len(data), done+scratchSize)], int32(offset+done))); err != nil {
			b.failed = true
			return err
		}
	}
	return nil
}
