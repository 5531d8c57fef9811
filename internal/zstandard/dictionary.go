package zstandard

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"slices"
	"sync"

	"github.com/klauspost/compress/dict"
	"github.com/klauspost/compress/zstd"
)

// A Dictionary is data that frames refer to. It keeps the library's idle readers and writers, which have digested it.
type Dictionary struct {
	content     []byte
	id          uint32 // 0 for plain bytes
	workspaces  sync.Pool
	idleWriters sync.Map // of *sync.Pool, by recipe
}

var noDictionary Dictionary

// ID returns the number in a dictionary's header, or 0 if it has none.
func ID(content []byte) uint32 {
	if len(content) < 8 || !bytes.HasPrefix(content, []byte("7\xa40\xec")) {
		return 0
	}
	return binary.LittleEndian.Uint32(content[4:])
}

// NewDictionary keeps content. If plain is set, it does not look for a header.
func NewDictionary(content []byte, plain bool) *Dictionary {
	if plain {
		return &Dictionary{content: content}
	}
	return &Dictionary{content: content, id: ID(content)}
}

// Verify reports whether d can be used.
func (d *Dictionary) Verify() error {
	w, err := d.workspace()
	if err == nil {
		d.workspaces.Put(w)
	}
	return err
}

func (d *Dictionary) workspace() (*workspace, error) {
	if w, ok := d.workspaces.Get().(*workspace); ok {
		return w, nil
	}
	options := []zstd.DOption{zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(1 << 31)}
	if d.id != 0 {
		options = append(options, zstd.WithDecoderDicts(d.content))
	} else if d.content != nil {
		options = append(options, zstd.WithDecoderDictRaw(0, d.content))
	}
	reader, err := zstd.NewReader(nil, options...)
	if err != nil {
		return nil, ErrDictionary
	}
	return &workspace{reader: reader}, nil
}

func (d *Dictionary) writers(r recipe) *sync.Pool {
	pool, ok := d.idleWriters.Load(r)
	if !ok {
		pool, _ = d.idleWriters.LoadOrStore(r, new(sync.Pool))
	}
	return pool.(*sync.Pool)
}

func (d *Dictionary) writer(r recipe) (*zstd.Encoder, error) {
	if w, ok := d.writers(r).Get().(*zstd.Encoder); ok {
		return w, nil
	}
	options := []zstd.EOption{
		zstd.WithEncoderConcurrency(1), zstd.WithZeroFrames(true), zstd.WithAllLitEntropyCompression(true),
		zstd.WithEncoderLevel(r.level), zstd.WithWindowSize(1 << r.windowLog), zstd.WithEncoderCRC(r.checksum),
	}
	if d.id != 0 {
		options = append(options, zstd.WithEncoderDict(d.content))
	} else if d.content != nil {
		options = append(options, zstd.WithEncoderDictRaw(0, d.content))
	}
	w, err := zstd.NewWriter(nil, options...)
	if err != nil {
		return nil, ErrDictionary
	}
	return w, nil
}

// MinDictionarySize leaves room for the header and its tables.
const MinDictionarySize = 256

// Train makes a dictionary of at most size bytes, for data like the samples.
func Train(samples [][]byte, size int) (_ []byte, err error) {
	defer blameSamples(&err)
	if len(samples) == 0 {
		return nil, ErrSize
	} else if size < MinDictionarySize {
		return nil, ErrRoom
	}
	content, err := dict.BuildRawDict(samples, dict.Options{MaxDictSize: size, HashBytes: 6})
	if err != nil {
		return nil, ErrSize
	}
	return Finalize(content, samples, size, 0)
}

// Finalize makes a dictionary from as much of the end of content as fits, with tables for the samples.
func Finalize(content []byte, samples [][]byte, size, level int) (_ []byte, err error) {
	defer blameSamples(&err)
	const firstFreeID = 1 << 15
	for size >= MinDictionarySize && len(content) >= 8 {
		id := firstFreeID + crc32.ChecksumIEEE(content)%(1<<31-firstFreeID)
		made, err := zstd.BuildDict(zstd.BuildDictOptions{
			ID: id, Contents: samples, History: slices.Clip(content), Offsets: [3]int{1, 4, 8}, CompatV155: true, Level: libraryLevel(level),
		})
		if err != nil {
			return nil, ErrSize
		} else if len(made) <= size {
			return made, nil
		}
		content = content[min(len(made)-size, len(content)):]
	}
	return nil, ErrRoom
}

// blameSamples ends the panics of the library's builders, which samples with too little in common cause.
func blameSamples(err *error) {
	if recover() != nil {
		*err = ErrSize
	}
}
