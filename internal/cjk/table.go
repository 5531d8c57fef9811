package cjk

import (
	"bufio"
	"compress/zlib"
	"embed"
	"encoding/binary"
	"math/bits"
	"sync"

	"github.com/gorgon-py/gorgon/internal/wtf8"
)

//go:embed tables
var tableFiles embed.FS

// A table is a codec with no state. A code is a sequence of bytes as a big-endian number.
type table struct {
	lengths [1 << 16]uint8 // of a sequence, by its first one or two bytes; 0 for just those
	// Most of a table is two-byte codes and characters of the first plane. Zero means to look in the maps.
	characters, codes [1 << 16]uint16
	meanings          map[uint64]meaning
	otherCodes        map[meaning]uint64
	combines          map[rune]bool // whether a mark may follow within one code
	keepsASCII        [128]bool
	revision          *table // whose added codes count as one fault, not as a fault of their first byte
	supplementary     bool   // GB 18030's rule for the other planes
}

var tables sync.Map // of func() *table

func tableNamed(name string) *table {
	load, _ := tables.LoadOrStore(name, sync.OnceValue(func() *table { return loadTable(name) }))
	return load.(func() *table)()
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// readColumns reads one list of the format that gen/tables.py describes.
func readColumns(r *bufio.Reader, count int) [][]int64 {
	columns, rows := make([][]int64, count), must(binary.ReadVarint(r))
	for i := range columns {
		columns[i] = make([]int64, rows)
		value := int64(0)
		for row := range rows {
			value += must(binary.ReadVarint(r))
			columns[i][row] = value
		}
	}
	return columns
}

func loadTable(name string) *table {
	r := bufio.NewReader(must(zlib.NewReader(must(tableFiles.Open("tables/" + name + ".zlib")))))
	t := &table{meanings: map[uint64]meaning{}, otherCodes: map[meaning]uint64{}, combines: map[rune]bool{}, supplementary: name == "gb18030"}
	if name == "shift_jisx0213" {
		t.revision = tableNamed("shift_jis_2004")
	}
	decodes := readColumns(r, 3)
	for i := len(decodes[0]) - 1; i >= 0; i-- {
		code, m := uint64(decodes[0][i]), pairOf(rune(decodes[1][i]), rune(decodes[2][i]))
		if code < 1<<16 && m < 1<<16 && m != 0 {
			t.characters[code] = uint16(m)
		} else {
			t.meanings[code] = m
		}
		t.setCode(m, code, true)
	}
	encodes := readColumns(r, 3)
	for i, code := range encodes[2] {
		t.setCode(pairOf(rune(encodes[0][i]), rune(encodes[1][i])), uint64(code-1), code != 0)
	}
	lengths := readColumns(r, 2)
	for i, prefix := range lengths[0] {
		t.lengths[prefix] = uint8(lengths[1][i])
	}
	for c := range t.keepsASCII {
		t.keepsASCII[c] = int(t.characters[c]) == c && int(t.codes[c]) == c
	}
	return t
}

func (t *table) setCode(m meaning, code uint64, defined bool) {
	if delete(t.otherCodes, m); m < 1<<16 {
		t.codes[m] = 0
	}
	switch {
	case !defined:
	case m < 1<<16 && code < 1<<16 && code != 0:
		t.codes[m] = uint16(code)
	case m>>32 != 0:
		t.combines[rune(m)] = true
		fallthrough
	default:
		t.otherCodes[m] = code
	}
}

// GB 18030's codes for the other planes count up from this one, in the bases 126, 10, 126 and 10.
const firstSupplementary = 0x90308130

func (t *table) meaningOf(code uint64) (meaning, bool) {
	if code < 1<<16 && t.characters[code] != 0 {
		return meaning(t.characters[code]), true
	} else if t.supplementary && code >= firstSupplementary {
		a, b, c, d := code>>24-0x90, code>>16&0xff-0x30, code>>8&0xff-0x81, code&0xff-0x30
		n := ((a*10+b)*126+c)*10 + d
		return meaning(1<<16 + n), c < 126 && d < 10 && n < 1<<20
	}
	m, ok := t.meanings[code]
	return m, ok
}

func (t *table) codeOf(m meaning) (uint64, bool) {
	if m < 1<<16 && t.codes[m] != 0 {
		return uint64(t.codes[m]), true
	} else if n := uint64(m) - 1<<16; t.supplementary && m >= 1<<16 {
		return firstSupplementary + (n/12600<<24 | n/1260%10<<16 | n/10%126<<8 | n%10), true
	}
	code, ok := t.otherCodes[m]
	return code, ok
}

// next returns what the next code of text stands for, and its size. That is 0 if it depends on text to come.
func (t *table) next(text string, final bool) (m meaning, size int) {
	r, size := wtf8.Decode(text)
	if len(t.combines) == 0 || !t.combines[r] {
		return meaning(r), size
	} else if size == len(text) && !final {
		return 0, 0
	} else if size < len(text) {
		mark, markSize := wtf8.Decode(text[size:])
		if _, ok := t.otherCodes[pairOf(r, mark)]; ok && mark != 0 {
			return pairOf(r, mark), size + markSize
		}
	}
	return meaning(r), size
}

func (*table) Start(bool) State                   { return State{} }
func (*table) Finish(_ *State, out []byte) []byte { return out }
func (*table) Restart(*State)                     {}

func (t *table) Encode(_ *State, out []byte, text string, final bool) ([]byte, int, Verdict) {
	for i := 0; i < len(text); {
		c := text[i]
		if c < 128 && t.keepsASCII[c] {
			out, i = append(out, c), i+1
			continue
		} else if c&0xf0 == 0xe0 && i+2 < len(text) && len(t.combines) == 0 {
			if code := t.codes[uint16(c)<<12|uint16(text[i+1]&63)<<6|uint16(text[i+2]&63)]; code > 0xff {
				out, i = append(out, byte(code>>8), byte(code)), i+3
				continue
			}
		}
		m, size := t.next(text[i:], final)
		code, ok := t.codeOf(m)
		if size == 0 {
			return out, i, Incomplete
		} else if !ok {
			return out, i, Illegal
		}
		for shift := (bits.Len64(code|1) - 1) &^ 7; shift >= 0; shift -= 8 {
			out = append(out, byte(code>>shift))
		}
		i += size
	}
	return out, len(text), Done
}

// appendThreeBytes writes a character from U+0800 on.
func appendThreeBytes(out []byte, r uint16) []byte {
	return append(out, 0xe0|byte(r>>12), 0x80|byte(r>>6)&63, 0x80|byte(r)&63)
}

func (t *table) Decode(_ *State, out []byte, data string) ([]byte, int, Verdict, int) {
	for i := 0; i < len(data); {
		c := data[i]
		if c < 128 && t.keepsASCII[c] {
			out, i = append(out, c), i+1
			continue
		}
		size := max(int(t.lengths[c]), 1)
		if size == 2 && i+1 < len(data) {
			pair := uint16(c)<<8 | uint16(data[i+1])
			if r := t.characters[pair]; r >= 0x800 {
				out, i = appendThreeBytes(out, r), i+2
				continue
			}
			size = max(size, int(t.lengths[pair]))
		}
		if i+size > len(data) {
			return out, i, Incomplete, 0
		}
		code := uint64(0)
		for j := range size {
			code = code<<8 | uint64(data[i+j])
		}
		m, ok := t.meaningOf(code)
		if !ok && t.revision != nil && size == 2 && t.revision.characters[code] != 0 {
			return out, i, Illegal, size
		} else if !ok {
			return out, i, Illegal, 1
		}
		out, i = m.appendTo(out), i+size
	}
	return out, len(data), Done, 0
}
