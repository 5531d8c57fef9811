package zstandard

import (
	"io"
	"strings"
	"testing"
)

func FuzzDecoderEndsWhereFrameSizeSays(f *testing.F) {
	for _, options := range []Options{{}, {Checksum: true, WindowLog: 10}} {
		e := NewEncoder(options)
		if _, err := e.Write([]byte(strings.Repeat("a rose is a rose, ", 200))); err != nil || e.Close() != nil {
			f.Fatal("cannot compress")
		}
		f.Add(append(e.Output(), "rest"...))
	}
	f.Add([]byte("P*M\x18\x02\x00\x00\x00skipped"))
	f.Fuzz(func(t *testing.T, data []byte) {
		size, sizeErr := FrameSize(data)
		d := NewDecoder(nil, 1<<20)
		for read := 0; ; {
			out, used, err := d.Step(data[read:])
			if read += used; err == io.EOF && (sizeErr != nil || read != size) {
				t.Errorf("read %d bytes, but the size is %d, %v", read, size, sizeErr)
			}
			if err != nil || used == 0 && len(out) == 0 {
				return
			}
		}
	})
}
