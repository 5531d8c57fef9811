package zstream

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"hash/adler32"
	"io"
	"math/rand/v2"
	"slices"
	"testing"
)

func sample(random *rand.Rand, size int) (data []byte) {
	for len(data) < size {
		start := random.IntN(len(data) + 1)
		data = append(data, data[start:min(len(data), start+random.IntN(300))]...)
		data = append(data, byte(random.IntN(1+random.IntN(255))))
	}
	return data[:size]
}

// decompressInPieces cuts input and output at random, and copies the stream as it goes.
func decompressInPieces(t *testing.T, random *rand.Rand, d *Decompressor, in []byte) (data, rest []byte) {
	for !d.Done() {
		piece := in[:min(len(in), 1+random.IntN(500))]
		out, unused, err := d.Decompress(nil, piece, 1+random.IntN(5000))
		if err != nil || len(piece)+len(out) == 0 {
			t.Fatalf("stopped after %d bytes: %v", len(data), err)
		}
		data, in, d = append(data, out...), in[len(piece)-len(unused):], d.Clone()
	}
	return data, in
}

func TestRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 30 {
		format, level, windowBits := Format(i%3), i%10, MaxWindowBits-i%2*2
		data, dictionary := sample(random, random.IntN(100_000)), []byte(nil)
		if format != Gzip && i%4 == 0 {
			dictionary = data[:len(data)/3]
		}
		c := NewCompressor(format, level, windowBits, dictionary)
		for piece := range slices.Chunk(data, 1+len(data)/3) {
			c.Write(piece)
			c = c.Clone()
		}
		c.Finish()
		got, rest := decompressInPieces(t, random, NewDecompressor(format, windowBits, dictionary), append(c.Output(), "tail"...))
		if !bytes.Equal(got, data) || string(rest) != "tail" {
			t.Errorf("case %d: got %d bytes of %d, then %q", i, len(got), len(data), rest)
		}
	}
}

func TestGzipHeaderFields(t *testing.T) {
	var stream bytes.Buffer
	w := gzip.NewWriter(&stream)
	w.Name, w.Comment, w.Extra = "name", "comment", []byte{0, 1, 2}
	if _, err := io.WriteString(w, "data"); err != nil || w.Close() != nil {
		t.Fatal("cannot compress")
	}
	if out, _, err := NewDecompressor(ZlibOrGzip, 0, nil).Decompress(nil, stream.Bytes(), 100); string(out) != "data" || err != nil {
		t.Errorf("got %q, %v", out, err)
	}
}

func TestAdler32(t *testing.T) {
	data := bytes.Repeat([]byte{255}, 20_000)
	if got, want := Adler32(Adler32(1, data[:7]), data[7:]), adler32.Checksum(data); got != want {
		t.Errorf("got %#x, want %#x", got, want)
	}
}

func FuzzDecompress(f *testing.F) {
	for level := range 3 {
		c := NewCompressor(Raw, level, MaxWindowBits, nil)
		c.Write(sample(rand.New(rand.NewPCG(3, 4)), 2000))
		c.Finish()
		f.Add(c.Output())
	}
	f.Fuzz(func(t *testing.T, in []byte) {
		d := NewDecompressor(Raw, 0, nil)
		got, _, _ := d.Decompress(nil, in, 1<<20)
		if !d.Done() {
			return
		}
		if want, err := io.ReadAll(flate.NewReader(bytes.NewReader(in))); err != nil || !bytes.Equal(got, want) {
			t.Errorf("got %q; compress/flate gives %q, %v", got, want, err)
		}
	})
}
