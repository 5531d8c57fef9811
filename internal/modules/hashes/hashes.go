// Package hashes is the modules behind hashlib: _md5, _sha1, _sha2, _sha3, _blake2
// and _hashlib, which here has no OpenSSL behind it.
package hashes

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha3"
	"crypto/sha512"
	"encoding"
	"encoding/hex"
	"hash"
	"io"
	"slices"
	"strings"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/sched"
	"github.com/gorgon-py/gorgon/internal/scratch"
)

// largeInput is the size from which hashing counts as a long computation.
const largeInput = 2048

// state is a hash.Hash or a *sha3.SHAKE.
type state interface {
	io.Writer
	BlockSize() int
}

// savedState is what the state of every algorithm is too, unless it is keyed.
type savedState interface {
	state
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}

type algorithm struct {
	name  string
	typ   *object.Type
	start func() any // returns a state
}

type hasher struct {
	object.Header
	algorithm *algorithm
	mu        sched.Mutex
	state     state
}

func newAlgorithm[H any](name, typeName string, start func() H) *algorithm {
	return &algorithm{name, object.NewType[hasher](typeName, object.ObjectType, 0), func() any { return start() }}
}

var modules = map[string][]*algorithm{
	"_md5":  {newAlgorithm("md5", "_md5.md5", md5.New)},
	"_sha1": {newAlgorithm("sha1", "_sha1.sha1", sha1.New)},
	"_sha2": {
		newAlgorithm("sha224", "_sha2.SHA224Type", sha256.New224), newAlgorithm("sha256", "_sha2.SHA256Type", sha256.New),
		newAlgorithm("sha384", "_sha2.SHA384Type", sha512.New384), newAlgorithm("sha512", "_sha2.SHA512Type", sha512.New),
	},
	"_sha3": {
		newAlgorithm("sha3_224", "_sha3.sha3_224", sha3.New224), newAlgorithm("sha3_256", "_sha3.sha3_256", sha3.New256),
		newAlgorithm("sha3_384", "_sha3.sha3_384", sha3.New384), newAlgorithm("sha3_512", "_sha3.sha3_512", sha3.New512),
		newAlgorithm("shake_128", "_sha3.shake_128", sha3.NewSHAKE128), newAlgorithm("shake_256", "_sha3.shake_256", sha3.NewSHAKE256),
	},
}

func init() {
	for module, algorithms := range modules {
		for _, a := range algorithms {
			a.typ.Define(object.Spec{Members: a.members})
		}
		object.RegisterModule(module, func(t *object.Thread, m *object.Module) error {
			m.Add(t, bind.Const("_GIL_MINSIZE", largeInput))
			for _, a := range algorithms {
				m.Add(t, a.constructor(""))
			}
			return nil
		})
	}
}

func (a *algorithm) constructor(prefix string) bind.Def {
	return bind.F3(prefix+a.name+"(data=?, *, usedforsecurity=True, string=?)",
		func(t *object.Thread, data object.Value, _ bool, text object.Value) (object.Value, error) {
			return a.newHasher(t, a.start().(state), data, text)
		})
}

// extendable reports whether the digest has whatever length is asked for.
func (a *algorithm) extendable() bool { return strings.HasPrefix(a.name, "shake") }

func (a *algorithm) members() []object.Member {
	return append(hasherMembers(a.extendable()),
		bind.F1("copy($self, /)", func(t *object.Thread, h *hasher) (object.Value, error) {
			return a.newHasher(t, h.snapshot(t), object.Nil, object.Nil)
		}),
		bind.ReadOnly("name", func(*hasher) object.Value { return object.Intern(a.name).Value() }))
}

func hasherMembers(extendable bool) []object.Member {
	members := []object.Member{
		bind.F2("update($self, /, msg)", update),
		bind.ReadOnly("block_size", func(h *hasher) object.Value { return object.Int(h.state.BlockSize()) }),
		bind.ReadOnly("digest_size", digestSize),
	}
	for name, show := range map[string]func([]byte) object.Value{
		"digest":    showBytes,
		"hexdigest": showHex,
	} {
		if extendable {
			members = append(members, bind.F2(name+"($self, /, length)", func(t *object.Thread, h *hasher, length int) (object.Value, error) {
				sum, err := h.squeeze(t, length)
				return show(sum), err
			}))
		} else {
			members = append(members, bind.F1(name+"($self, /)", func(t *object.Thread, h *hasher) (object.Value, error) { return h.show(t, show), nil }))
		}
	}
	return members
}

// newHasher takes the first input under either of its names.
func (a *algorithm) newHasher(t *object.Thread, s state, data, text object.Value) (_ object.Value, err error) {
	h := &hasher{Header: a.typ.ObjectHeader(), algorithm: a, state: s}
	switch {
	case !data.IsNil() && !text.IsNil():
		err = object.TypeError.Errorf("'data' and 'string' are mutually exclusive and support for 'string' keyword parameter is slated for removal in a future version.")
	case !data.IsNil():
		_, err = update(t, h, data)
	case !text.IsNil():
		_, err = update(t, h, text)
	}
	return h.Value(), err
}

func digestSize(h *hasher) object.Value {
	if fixed, ok := h.state.(hash.Hash); ok {
		return object.Int(fixed.Size())
	}
	return object.Int(0)
}

func update(t *object.Thread, h *hasher, v object.Value) (object.Value, error) {
	if object.IsStr(v) {
		return object.Nil, object.TypeError.Errorf("Strings must be encoded before hashing")
	} else if !object.HasBuffer(v) {
		return object.Nil, object.TypeError.Errorf("object supporting the buffer API required")
	}
	data, err := object.BytesOf(t, v)
	if err != nil {
		return object.Nil, err
	}
	h.mu.Lock(&t.Thread)
	defer h.mu.Unlock()
	if len(data) >= largeInput {
		t.Block(sched.Wait{Kind: sched.ForWork})
		defer t.Unblock()
	}
	for piece := range slices.Chunk(data, 256<<10) {
		if _, err = h.state.Write(piece); err == nil && len(piece) < len(data) {
			err = t.CheckStop()
		}
		if err != nil {
			break
		}
	}
	return object.None, err
}

func showBytes(sum []byte) object.Value { return object.NewBytes(sum).Value() }

func showHex(sum []byte) object.Value {
	if len(sum) == 0 {
		return object.EmptyStr.Value()
	}
	s, room := object.MakeStr(2*len(sum), 2*len(sum))
	hex.Encode(room, sum)
	return s.Value()
}

// show returns the digest so far, in some form.
func (h *hasher) show(t *object.Thread, form func([]byte) object.Value) object.Value {
	sum := scratch.Bytes.Borrow()
	h.mu.Lock(&t.Thread)
	sum.Items = h.state.(hash.Hash).Sum(sum.Items)
	h.mu.Unlock()
	shown := form(sum.Items)
	sum.Return()
	return shown
}

func (h *hasher) snapshot(t *object.Thread) state {
	h.mu.Lock(&t.Thread)
	defer h.mu.Unlock()
	return h.algorithm.copyOf(h.state.(savedState))
}

// copyOf cannot fail: Go's hashes always accept what they have marshalled.
func (a *algorithm) copyOf(s savedState) savedState {
	saved, _ := s.MarshalBinary()
	copied := a.start().(savedState)
	_ = copied.UnmarshalBinary(saved)
	return copied
}

func (h *hasher) squeeze(t *object.Thread, length int) ([]byte, error) {
	if length < 0 {
		return nil, object.ValueError.Errorf("Cannot convert negative int")
	} else if length >= 1<<29 {
		return nil, object.ValueError.Errorf("length is too large")
	} else if err := object.CheckAlloc(length, 1); err != nil {
		return nil, err
	}
	sum := make([]byte, length)
	_, err := h.snapshot(t).(io.Reader).Read(sum)
	return sum, err
}
