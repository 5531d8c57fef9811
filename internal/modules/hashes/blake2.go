package hashes

import (
	"bytes"
	"encoding/binary"
	"hash"
	"math"
	"slices"
	"strings"

	"golang.org/x/crypto/blake2b"
	"golang.org/x/crypto/blake2s"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

// blake is one of the two variants of BLAKE2 (RFC 7693).
type blake struct {
	*algorithm
	word int // in bytes
}

var blakes = []blake{
	{newAlgorithm("blake2b", "_blake2.blake2b", unkeyed(blake2b.New512)), 8},
	{newAlgorithm("blake2s", "_blake2.blake2s", unkeyed(blake2s.New256)), 4},
}

func unkeyed(start func(key []byte) (hash.Hash, error)) func() hash.Hash {
	return func() hash.Hash {
		h, _ := start(nil) // only a key can be wrong
		return h
	}
}

func init() {
	for _, b := range blakes {
		b.typ.Define(object.Spec{Members: func() []object.Member {
			return slices.Concat(b.members(), b.sizes(""), []object.Member{bind.New(bind.Many(b.name+
				"($type, /, data=?, *, digest_size=?, key=b'', salt=b'', person=b'', fanout=1, depth=1, leaf_size=0, node_offset=0, "+
				"node_depth=0, inner_size=0, last_node=False, usedforsecurity=True, string=?)", b.construct))})
		}})
	}
	object.RegisterModule("_blake2", func(t *object.Thread, m *object.Module) error {
		m.Add(t, bind.Const("_GIL_MINSIZE", largeInput))
		for _, b := range blakes {
			m.Add(t, append(b.sizes(strings.ToUpper(b.name)+"_"), b.typ)...)
		}
		return nil
	})
}

func (b blake) size() int { return 8 * b.word }

func (b blake) sizes(prefix string) []object.Member {
	return []object.Member{
		bind.Const(prefix+"SALT_SIZE", 2*b.word), bind.Const(prefix+"PERSON_SIZE", 2*b.word),
		bind.Const(prefix+"MAX_KEY_SIZE", b.size()), bind.Const(prefix+"MAX_DIGEST_SIZE", b.size()),
	}
}

// parameters builds the parameter block, and keeps the first error.
type parameters struct {
	t     *object.Thread
	block []byte
	err   error
}

func (p *parameters) fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

func (p *parameters) small(at int, v object.Value, name string, least, most int, unit string) {
	n, err := object.Size(p.t, v, nil)
	if p.fail(err); n < least || n > most {
		p.fail(object.ValueError.Errorf("%s must be between %d and %d%s", name, least, most, unit))
	}
	p.block[at] = byte(n)
}

func (p *parameters) wide(at, size int, v object.Value, name string) {
	if v == object.SmallInt(0) {
		return
	}
	n, err := object.Unsigned(p.t, v, 8*size, name+" is too large")
	p.fail(err)
	copy(p.block[at:at+size], binary.LittleEndian.AppendUint64(nil, n))
}

func (p *parameters) bytes(v object.Value, name string, most int) []byte {
	data, err := object.BytesOf(p.t, v)
	if p.fail(err); len(data) > most {
		p.fail(object.ValueError.Errorf("maximum %s length is %d bytes", name, most))
	}
	return data
}

func (b blake) construct(t *object.Thread, args []object.Value) (object.Value, error) {
	data, digestSize, lastNode, text := args[1], args[2], args[12], args[14]
	if digestSize.IsNil() {
		digestSize = object.Int(b.size())
	}
	p, offsetSize := parameters{t: t, block: make([]byte, 64)[:b.size()]}, 4+b.word/2
	p.small(0, digestSize, "digest_size", 1, b.size(), " bytes")
	key := p.bytes(args[3], "key", b.size())
	p.block[1] = byte(len(key))
	copy(p.block[4*b.word:], p.bytes(args[4], "salt", 2*b.word))
	copy(p.block[6*b.word:], p.bytes(args[5], "person", 2*b.word))
	p.small(2, args[6], "fanout", 0, math.MaxUint8, "")
	p.small(3, args[7], "depth", 1, math.MaxUint8, "")
	p.wide(4, 4, args[8], "leaf_size")
	p.wide(8, offsetSize, args[9], "node_offset")
	p.small(8+offsetSize, args[10], "node_depth", 0, math.MaxUint8, "")
	p.small(9+offsetSize, args[11], "inner_size", 0, b.size(), "")
	last, err := object.Truth(t, lastNode)
	if p.fail(err); last {
		p.fail(object.NotImplementedError.Errorf("last_node is not supported"))
	}
	if p.err != nil {
		return object.Nil, p.err
	}
	s, err := b.startWith(p.block, key)
	if err != nil {
		return object.Nil, err
	}
	return b.newHasher(t, s, data, text)
}

// startWith applies a parameter block, which x/crypto offers no way to give,
// by editing a marshalled state: a tag, eight words of chain value, two of
// count, and the digest size.
func (b blake) startWith(block, key []byte) (state, error) {
	s := b.start().(savedState)
	defaults := [64]byte{byte(b.size()), 0, 1, 1}
	if bytes.Equal(block, defaults[:b.size()]) {
		return s, nil
	}
	saved, err := s.MarshalBinary()
	if err != nil {
		return nil, err
	}
	const tagSize = 3
	for i := range block {
		saved[tagSize+(i^(b.word-1))] ^= defaults[i] ^ block[i] // words are saved big-endian
	}
	saved[tagSize+10*b.word] = block[0]
	if err = s.UnmarshalBinary(saved); err == nil && len(key) > 0 {
		_, err = s.Write(slices.Concat(key, make([]byte, s.BlockSize()-len(key))))
	}
	return s, err
}
