package pickle

import (
	"bytes"

	"github.com/gorgon-py/gorgon/internal/object"
)

// input is what a loader has in memory. A file is never read beyond the end of the pickle.
type input struct {
	// window is the rest of the current frame, or outside frames the rest of the data.
	window []byte
	// afterFrame is the data that follows the current frame.
	afterFrame []byte
	inFrame    bool
}

func truncated() error { return unpicklingError.Errorf("pickle data was truncated") }

// next returns the next n bytes, which nothing changes later.
func (l *loader) next(n uint64) (data []byte, err error) {
	if n > uint64(len(l.window)) {
		return l.nextBeyondWindow(n)
	}
	data, l.window = l.window[:n], l.window[n:]
	return data, nil
}

// leaveFrame moves past a frame that has been used up.
func (l *loader) leaveFrame() error {
	if l.inFrame && len(l.window) > 0 {
		return unpicklingError.Errorf("pickle exhausted before end of frame")
	} else if l.inFrame {
		l.input = input{window: l.afterFrame}
	}
	return nil
}

func (l *loader) nextBeyondWindow(n uint64) ([]byte, error) {
	switch err := l.leaveFrame(); {
	case err != nil:
		return nil, err
	case n <= uint64(len(l.window)):
		return l.next(n)
	case l.read.IsNil():
		return nil, truncated()
	}
	return l.readFile(n)
}

// readFile asks for growing pieces, so that a false length costs no more memory than the file has data.
func (l *loader) readFile(n uint64) (data []byte, _ error) {
	const firstPiece = 1 << 20
	for uint64(len(data)) < n {
		size := int(min(n-uint64(len(data)), uint64(max(len(data), firstPiece))))
		piece, err := l.callFile(l.read, object.Int(size))
		switch {
		case err != nil:
			return nil, err
		case len(piece) < size:
			return nil, truncated()
		case data == nil:
			data = piece[:size:size]
		default:
			data = append(data, piece[:size]...)
		}
	}
	return data, nil
}

func (l *loader) callFile(method object.Value, args ...object.Value) ([]byte, error) {
	result, err := object.Call(l.t, method, args...)
	if err != nil {
		return nil, err
	}
	return immutableBytes(l.t, result)
}

// nextLine returns the next line without its newline.
func (l *loader) nextLine() (_ []byte, err error) {
	if bytes.IndexByte(l.window, '\n') < 0 {
		if err = l.leaveFrame(); err == nil && !l.readLine.IsNil() {
			l.window, err = l.callFile(l.readLine)
		}
	}
	line, rest, found := bytes.Cut(l.window, []byte{'\n'})
	if l.window = rest; err == nil && !found {
		err = truncated()
	}
	return line, err
}

// nextUnsigned reads a little-endian number of the given size.
func (l *loader) nextUnsigned(size int) (n uint64, _ error) {
	data, err := l.next(uint64(size))
	for i, c := range data {
		n |= uint64(c) << (8 * i)
	}
	return n, err
}

// nextCounted reads a length of the given size, and then that many bytes.
func (l *loader) nextCounted(size int) ([]byte, error) {
	n, err := l.nextUnsigned(size)
	if err != nil {
		return nil, err
	} else if int64(n) < 0 {
		return nil, object.OverflowError.Errorf("length exceeds system's maximum size of %d bytes", uint64(1<<63-1))
	}
	return l.next(n)
}

// nextSignedCounted is nextCounted for the named opcode, whose length is a signed 32-bit number.
func (l *loader) nextSignedCounted(opcode string) ([]byte, error) {
	n, err := l.nextUnsigned(4)
	if err != nil {
		return nil, err
	} else if int32(n) < 0 {
		return nil, unpicklingError.Errorf("%s pickle has negative byte count", opcode)
	}
	return l.next(n)
}

func (l *loader) enterFrame() error {
	const lengthSize = frameHeader - 1
	if l.inFrame && len(l.window) > lengthSize {
		return unpicklingError.Errorf("beginning of a new frame before end of current frame")
	}
	frame, err := l.nextCounted(lengthSize)
	if err == nil {
		err = l.leaveFrame()
	}
	l.input = input{frame, l.window, true}
	return err
}
