package tlsengine

import (
	"encoding/binary"
	"net"
	"slices"
	"time"
)

const headerSize = 5

// wantInput is temporary, which keeps crypto/tls from taking it as the connection's end.
type wantInput struct{}

func (wantInput) Error() string   { return "more input is needed" }
func (wantInput) Timeout() bool   { return true }
func (wantInput) Temporary() bool { return true }

// A wire is the net.Conn under crypto/tls. It takes input one record at a time,
// so that plain text after a close_notify stays with the caller.
type wire struct {
	record []byte // as much of the current one as has come
	taken  int    // by crypto/tls
	out    []byte
	sent   int
	starve func() error // is called when there is nothing to read
}

// Feed lets read fill in more of the current record. It never asks for a byte beyond.
func (w *wire) Feed(read func(p []byte) (int, error)) error {
	if len(w.record) == w.recordSize() && w.taken == len(w.record) {
		w.record, w.taken = w.record[:0], 0
	}
	have, size := len(w.record), w.recordSize()
	if have == size {
		return nil
	}
	w.record = slices.Grow(w.record, size-have)
	n, err := read(w.record[have:size])
	w.record = w.record[:have+max(n, 0)]
	return err
}

func (w *wire) recordSize() int {
	if len(w.record) < headerSize {
		return headerSize
	}
	return headerSize + int(binary.BigEndian.Uint16(w.record[3:]))
}

// Flush gives write the output until there is none or it fails.
func (w *wire) Flush(write func(p []byte) (int, error)) error {
	for w.sent < len(w.out) {
		n, err := write(w.out[w.sent:])
		if err != nil {
			return err
		}
		w.sent += n
	}
	if w.out, w.sent = w.out[:0], 0; cap(w.out) > 32*maxPlaintext {
		w.out = nil
	}
	return nil
}

func (w *wire) Read(p []byte) (int, error) {
	for w.taken == len(w.record) {
		if err := w.starve(); err != nil {
			return 0, err
		}
	}
	n := copy(p, w.record[w.taken:])
	w.taken += n
	return n, nil
}

func (w *wire) Write(p []byte) (int, error) {
	w.out = append(w.out, p...)
	return len(p), nil
}

func (*wire) Close() error                     { return nil }
func (*wire) LocalAddr() net.Addr              { return &net.UnixAddr{} }
func (*wire) RemoteAddr() net.Addr             { return &net.UnixAddr{Name: "peer"} }
func (*wire) SetDeadline(time.Time) error      { return nil }
func (*wire) SetReadDeadline(time.Time) error  { return nil }
func (*wire) SetWriteDeadline(time.Time) error { return nil }
