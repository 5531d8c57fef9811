package xz

import (
	"bytes"
	"io"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gorgon-py/gorgon/internal/oracle"
)

// decodeAll offers the input so many bytes at a time, and stops after a few megabytes of output.
func decodeAll(data []byte, piece int) (all []byte, err error) {
	d, _ := NewDecoder(Auto, nil, math.MaxUint64)
	for offered := 0; err == nil && len(all) < 4<<20; {
		var out []byte
		var used int
		out, used, err = d.Step(data[:offered])
		all, data, offered = append(all, out...), data[used:], offered-used
		if used == 0 && len(out) == 0 && err == nil {
			if offered == len(data) {
				return all, io.ErrUnexpectedEOF
			}
			offered = min(offered+piece, len(data))
		}
	}
	return all, err
}

func sample() []byte {
	random := rand.New(rand.NewPCG(1, 2))
	var data []byte
	for len(data) < 700_000 {
		if length := random.IntN(300); len(data) > length && random.IntN(4) > 0 {
			data = append(data, data[max(0, len(data)-length-1<<random.IntN(14)):][:length]...)
		} else {
			data = append(data, "\x00\xff\xe8abcdefgh"[random.IntN(11)])
		}
	}
	return data
}

func TestReadsWhatCPythonWrites(t *testing.T) {
	data := sample()
	for _, options := range []string{
		`preset=1`, `format=2, preset=6`, `check=1, filters=[dict(id=3, dist=3), dict(id=4), dict(id=33, dict_size=4096, lc=1, lp=3, pb=4)]`,
	} {
		packed := oracle.Run(t, "import lzma, sys; sys.stdout.buffer.write(lzma.compress(sys.stdin.buffer.read(), "+options+"))", data)
		for _, piece := range []int{7, len(packed)} {
			if got, err := decodeAll(packed, piece); err != io.EOF || !bytes.Equal(got, data) {
				t.Errorf("%s, in pieces of %d: %d bytes, %v", options, piece, len(got), err)
			}
		}
	}
}

func encodeAll(t testing.TB, format Format, data []byte, chain ...Filter) []byte {
	e, err := NewEncoder(format, NoCheck, chain)
	if err == nil {
		_, err = e.Write(data)
	}
	if err == nil {
		err = e.Close()
	}
	if err != nil {
		t.Fatal(err)
	}
	return e.Output()
}

// Python has no name for this filter, but reads files that use it.
func TestCPythonUndoesARM64(t *testing.T) {
	code := make([]byte, 40_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(code)
	packed := encodeAll(t, XZ, code, Filter{ID: ARM64, StartOffset: 1 << 20}, Preset(0))
	theirs := oracle.Run(t, "import lzma, sys; sys.stdout.buffer.write(lzma.decompress(sys.stdin.buffer.read()))", packed)
	if ours, _ := decodeAll(packed, 99); !bytes.Equal(theirs, code) || !bytes.Equal(ours, code) {
		t.Error("the code has changed")
	}
}

func FuzzDecoder(f *testing.F) {
	text, alone := []byte(strings.Repeat("a rose is a rose, ", 40)), Preset(0)
	alone.ID = LZMA1
	f.Add(encodeAll(f, XZ, text, Filter{ID: X86}, Preset(0)))
	f.Add(encodeAll(f, Alone, text, alone))
	f.Fuzz(func(t *testing.T, data []byte) {
		whole, wholeErr := decodeAll(data, len(data))
		pieces, piecesErr := decodeAll(data, 3)
		if wholeErr == io.EOF && (piecesErr != io.EOF || !bytes.Equal(whole, pieces)) {
			t.Errorf("in pieces: %d bytes of %d, %v", len(pieces), len(whole), piecesErr)
		}
	})
}
